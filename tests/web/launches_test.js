const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const {test} = require("node:test");

const {runGridlens} = require("./command_line.js");

const source = path.join(__dirname, "..", "..");

test("the stored launches give the desktop's answers", async () => {
  const cases = fs.readFileSync(path.join(source, "tests/cli/launches.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  assert.ok(cases.length > 100);
  for (const {name, args, exit, expect} of cases) {
    const command = ["report", "--json", ...args];
    const {status, out, err} = await runGridlens(command);
    assert.equal(status, exit, `${name}: ${err}`);
    const report = JSON.parse(out);
    assert.equal(report.engine, "cpu");
    for (const [key, value] of Object.entries(expect)) assert.deepEqual(report[key], value, `${name}: ${key}`);
    if (status === 1) assert.equal((await runGridlens([...command, ...report.findings[0].fix_args])).status, 0, name);
  }
});

test("every example runs without a compiler", async () => {
  const examples = fs.readdirSync(path.join(source, "assets/examples")).filter((file) => file.endsWith(".toml"));
  assert.ok(examples.length > 5);
  for (const file of examples) {
    const {status, out, err} = await runGridlens(["report", "--json", "--example", path.basename(file, ".toml")]);
    assert.ok(status === 0 || status === 1, `${file}: ${err}`);
    assert.ok(JSON.parse(out).threads.launched > 0, file);
  }
});
