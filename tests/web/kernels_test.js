// Kernels without a main get the same guesses, counts and verdict from the page's compiler as from nvcc.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const {test} = require("node:test");

const {checkout, filesUnder, jsonLinesOf, needsDesktop, runBoth, verdictOf} = require("./both_compilers.js");

async function expectSame(file, args) {
  const {nvcc, page} = await runBoth(["report", "--json", "--engine", "cpu", "--kernel", file, ...args]);
  const factsOf = (outcome) => ({...verdictOf(outcome), threads: outcome.report?.threads, pixels: outcome.report?.pixels});
  assert.deepEqual(factsOf(page), factsOf(nvcc), page.err + nvcc.err);
  return page;
}

test("the cases whose answers an H100 gave", needsDesktop, async (context) => {
  for (const list of filesUnder("tests/kernel/cases", "cases.jsonl")) {
    for (const {kernel, args, exit} of jsonLinesOf(list)) {
      const file = path.join(path.dirname(list), kernel);
      await context.test(path.relative(checkout, file), async () => assert.equal((await expectSame(file, args)).status, exit));
    }
  }
});

test("submissions beside their reference", needsDesktop, async (context) => {
  for (const file of filesUnder("tests/kernel/marking", ".cu").filter((name) => !name.endsWith("reference.cu"))) {
    const beside = (name) => path.join(path.dirname(file), name);
    const args = [...fs.readFileSync(beside("args"), "utf8").trim().split(/\s+/), "--reference", beside("reference.cu")];
    await context.test(path.relative(checkout, file), () => expectSame(file, args));
  }
});

// The page has no cuRAND; and where a limit stops an endless loop depends on the number of its instructions.
const kLeftOut = new Set(["random.cu k", "inside.cu endless"]);

test("every other kernel, with what is guessed for it", needsDesktop, async (context) => {
  const files = [...filesUnder("tests/kernel/cases", ".cu").filter((name) => path.dirname(name).endsWith("cases")),
                 ...filesUnder("assets/examples", ".cu"), ...filesUnder("assets/lessons/kernels", ".cu")];
  for (const file of files) {
    const code = fs.readFileSync(file, "utf8");
    for (const [, entry] of code.matchAll(/(?<!template <.*>\s*)__global__ void (?:__launch_bounds__\([^)]*\) )?(\w+)\(/g)) {
      const name = `${path.basename(file)} ${entry}`;
      if (!kLeftOut.has(name)) await context.test(name, () => expectSame(file, ["--entry", entry]));
    }
  }
});
