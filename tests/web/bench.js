// bench.js DESKTOP times the lesson kernel at 1920x1080 in that program and in wasm, each on one core.

const {spawn} = require("node:child_process");
const readline = require("node:readline");

const {runGridlens} = require("./command_line.js");

const kBench = ["bench", "--lang", "en"];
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

// The first time of that size is the lesson kernel's, and the rest of the benchmark is not needed.
desktopTime().then((desktop) => runGridlens(kBench, (line) => {
  const wasm = timeIn(line);
  if (!wasm) return;
  console.log(`1920x1080: desktop ${desktop} ms; wasm ${wasm} ms; ratio ${(wasm / desktop).toFixed(2)}`);
  process.exit();
}));
