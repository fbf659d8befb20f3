// gridlens's command line, compiled to wasm, inside this process.

const fs = require("node:fs");
const path = require("node:path");

const built = path.join(process.env.GRIDLENS_WEB_BUILD, "bin", "web_command_line");
const createModule = require(built + ".js");
const program = new WebAssembly.Module(fs.readFileSync(built + ".wasm"));

async function runGridlens(words, onLine = () => {}) {
  const outcome = {out: "", err: ""};
  const module = await createModule({
    print: (line) => onLine(line) ?? (outcome.out += line + "\n"),
    printErr: (line) => (outcome.err += line + "\n"),
    instantiateWasm: (imports, take) => void WebAssembly.instantiate(program, imports).then(take),
  });
  const {exitCode} = process;
  outcome.status = module.callMain([...words]);
  process.exitCode = exitCode;  // emscripten sets it as if the program were the process
  return outcome;
}

module.exports = {runGridlens};
