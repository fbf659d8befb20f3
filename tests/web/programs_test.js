// Whole programs get the same verdict and output from the page's compiler as from nvcc.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const {test} = require("node:test");

const {checkout, filesUnder, jsonLinesOf, needsDesktop, runBoth, verdictOf, writeSource} = require("./both_compilers.js");
const {randomProgram} = require("./random_program.js");

const programs = path.join(checkout, "tests/program");

async function expectSame(words, input) {
  const {nvcc, page} = await runBoth(["run", ...words], input);
  assert.deepEqual(verdictOf(page), verdictOf(nvcc), `The page says:\n${page.err}\nnvcc's build says:\n${nvcc.err}`);
  // What a wrong program prints is a matter of luck.
  if (nvcc.report?.findings.length === 0) assert.equal(page.out, nvcc.out);
  return {nvcc, page};
}

test("programs with one mistake, and mended", needsDesktop, async (context) => {
  const cases = filesUnder("tests/program/cases", "case.json");
  assert.ok(cases.length >= 16);
  for (const file of cases) {
    const folder = path.dirname(file);
    const {code, lines, fixed_prints: prints} = JSON.parse(fs.readFileSync(file, "utf8"));
    await context.test(path.basename(folder), async () => {
      const {report} = (await expectSame([path.join(folder, "bug.cu")])).page;
      assert.ok([...report.findings, ...report.hints].some((each) => each.code === code && each.lines.some((line) => lines.includes(line))));
      const {page} = await expectSame([path.join(folder, "fixed.cu")]);
      assert.equal(page.out, prints);
      assert.ok(page.report.hints.every((hint) => hint.code !== code));
    });
  }
});

test("programs that are easy to misjudge", needsDesktop, async (context) => {
  for (const {program, args = [], prints} of jsonLinesOf(path.join(programs, "verdicts/cases.jsonl"))) {
    await context.test([program, ...args].join(" "), async () => {
      const {page} = await expectSame([path.join(programs, "verdicts", program), ...args]);
      if (prints) assert.equal(page.out, prints);
    });
  }
});

// What the page refuses, by the words that name it.
const kRefused = {joined: "std::thread", threads: "std::thread"};
// A signal to the parent; and a size_t for %d, which has 4 bytes in the page and gets clang's warning there.
const kLeftOut = new Set(["ended", "print-long"]);

for (const [name, ...flags] of [["values.cu", "-arch=sm_80"], ["order.cu"], ["scenarios.cu"]]) {
  test(`each scenario of ${name}`, needsDesktop, async (context) => {
    const file = path.join(programs, name);
    const scenarios = new Set([...fs.readFileSync(file, "utf8").matchAll(/what == "([^"]*)"/g)].map((match) => match[1]));
    assert.ok(scenarios.size > 10);
    for (const scenario of [...scenarios].filter((each) => !kLeftOut.has(each))) {
      await context.test(scenario, async () => {
        // Some scenarios run until they are stopped. The busy ones take thousands of page faults, and must not be.
        const words = [file, ...flags, "--time-limit", scenario.startsWith("busy") ? "120" : "2", "--", scenario, "3"];
        if (!(scenario in kRefused)) return void (await expectSame(words, "x"));
        const {page} = await runBoth(["run", ...words]);
        assert.equal(page.status, 2, page.err);
        assert.match(page.err, new RegExp(`${name}:\\d+: .*${kRefused[scenario]}`));
      });
    }
  });
}

test("launches and the heap in kernels, and linked device code", needsDesktop, async (context) => {
  const features = path.join(programs, "features");
  for (const [name, ...flags] of [["children.cu", "-rdc=true"], ["heap.cu"]]) {
    const file = path.join(features, name);
    for (const scenario of new Set([...fs.readFileSync(file, "utf8").matchAll(/(?:name|scenario) == "([^"]*)"/g)].map((match) => match[1]))) {
      await context.test(`${name} ${scenario}`, () => expectSame([file, ...flags, "--", scenario]));
    }
  }
  const linked = [...filesUnder("tests/program/features/linked", ".cu"), "-rdc=true"];
  assert.equal((await expectSame(linked)).page.out, "there here 1204 1110 4");
  assert.equal((await expectSame([...linked, "--", "too-far"])).page.status, 1);
  // The editor has no flags.
  assert.equal((await runBoth(["run", path.join(features, "child-launch.cu")])).page.out, "252\n");
});

test("the runtime's calls give the same answers", needsDesktop, async (context) => {
  for (const file of filesUnder("tests/program/recorded", ".cu")) {
    // The page has no threads, and no size above 4 GB.
    const text = fs.readFileSync(file, "utf8").replaceAll(/.*(std::thread\(|<< 50).*/g, "");
    await context.test(path.basename(file), async () => {
      for (const mistake of file.endsWith("sticky.cu") ? ["null", "host", "misaligned", "assert", "trap"] : [""]) {
        const {nvcc, page} = await expectSame([writeSource(path.basename(file), text), "--", mistake]);
        assert.equal(page.out, nvcc.out);
      }
    });
  }
});

test("the language and the device's library", needsDesktop, async (context) => {
  for (const file of filesUnder("tests/web/programs", ".cu")) {
    await context.test(path.basename(file), async () => {
      const {nvcc} = await expectSame([file, "-arch=sm_80"]);
      assert.deepEqual(verdictOf(nvcc), {status: 0, findings: []}, nvcc.err);
    });
  }
});

test("the lessons' programs, and pasted code", needsDesktop, async (context) => {
  for (const file of [...filesUnder("assets/lessons/programs", ".cu"), ...filesUnder("tests/program/pasted", ".cu")]) {
    await context.test(path.basename(file), async () => {
      const {nvcc, page} = await expectSame([file]);
      if (nvcc.status === 2) assert.ok(nvcc.err.startsWith(page.err.trim()), page.err);
    });
  }
});

test("a finding names the store that ran", needsDesktop, async () => {
  const {page} = await expectSame([writeSource("arms.cu", `__global__ void k(int* out, int n) {
  const int i = threadIdx.x;
  if (i < n / 2)
    out[i] = i * n;
  else
    out[i] = i / n;
}
int main() { int* out; cudaMalloc(&out, 40); k<<<1, 12>>>(out, 10); }`)]);
  assert.deepEqual(verdictOf(page).findings, ["fault out_of_bounds at arms.cu:6"]);
});

test("random kernels compute the same", needsDesktop, async (context) => {
  const [first, last] = (process.env.GRIDLENS_SEEDS ?? "1-3").split("-").map(Number);
  for (let seed = first; seed <= last; ++seed) {
    await context.test(`seed ${seed}`, async () => {
      const {nvcc} = await expectSame([writeSource(`random-${seed}.cu`, randomProgram(seed)), "-w"]);
      assert.deepEqual(verdictOf(nvcc), {status: 0, findings: []}, nvcc.err);
    });
  }
});
