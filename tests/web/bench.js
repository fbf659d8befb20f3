// bench.js DESKTOP times the lesson kernel at 1920x1080 in that program and in wasm, each on one core. Then it times an edit of
// the exported program, from its text to its verdict, with each compiler.

const {execFileSync, spawn} = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");

const {inPage, onDesktop, scratch} = require("./both_compilers.js");
const {runGridlens} = require("./command_line.js");

const kBench = ["bench", "--lang", "en"];
const kEdits = 7;
const timeIn = (line) => /^ *1920x1080 +([\d.]+) ms/.exec(line)?.[1];

async function desktopTime() {
  const child = spawn(process.argv[2], kBench, {env: {...process.env, GRIDLENS_THREADS: "1"}});
  for await (const line of readline.createInterface(child.stdout)) {
    if (!timeIn(line)) continue;
    child.kill();
    return timeIn(line);
  }
  throw new Error("The desktop's benchmark gave no time.");
}

// The median, in ms. The first run fills the caches that an edit leaves whole.
async function editTime(run, file) {
  const times = [];
  for (let edit = 0; edit <= kEdits; ++edit) {
    fs.appendFileSync(file, `// ${Math.random()}\n`);
    const start = performance.now();
    const {status, err} = await run(["run", file]);
    if (status !== 0) throw new Error(err);
    if (edit > 0) times.push(performance.now() - start);
  }
  return Math.round(times.sort((a, b) => a - b)[kEdits >> 1]);
}

const report = (what, desktop, wasm) => console.log(`${what}: desktop ${desktop} ms; wasm ${wasm} ms; ratio ${(wasm / desktop).toFixed(2)}`);

async function main() {
  const program = path.join(scratch, "threshold.cu");
  execFileSync(process.argv[2], ["export", "-o", program]);
  report("An edit", await editTime(onDesktop, program), await editTime(inPage, program));
  const desktop = await desktopTime();
  // The first time of that size is the lesson kernel's, and the rest of the benchmark is not needed.
  await runGridlens(kBench, (line) => {
    if (!timeIn(line)) return;
    report("1920x1080", desktop, timeIn(line));
    process.exit();
  });
}

main();
