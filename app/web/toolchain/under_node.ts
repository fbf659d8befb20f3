// gridlens's command line as the page has it, under Node: what ./run web run starts. The tests import it.

import fs from "node:fs";
import {createRequire} from "node:module";
import path from "node:path";
import {Toolchain} from "./toolchain.ts";
import type {DeviceSide} from "./toolchain.ts";

type Program = DeviceSide & {toolchain: Toolchain; ENV: Record<string, string | undefined>; callMain(words: string[]): number};

// This script is built into the folder of the other files.
const folder = import.meta.dirname;
const read = (name: string) => fs.readFileSync(path.join(folder, name));
const createProgram: (settings: object) => Promise<Program> = createRequire(import.meta.url)("./web_files.js");
const code = new WebAssembly.Module(read("web_files.wasm"));
const clang = new WebAssembly.Module(read("clang.wasm"));
const sysroot = read("sysroot.tar");

// Gives the exit status.
export async function runGridlens(words: string[]): Promise<number> {
  const program = await createProgram({
    instantiateWasm: (imports: WebAssembly.Imports, take: (made: WebAssembly.Instance) => void) => void WebAssembly.instantiate(code, imports).then(take),
    preRun: [(starting: Program) => Object.assign(starting.ENV, {GRIDLENS_WEB_CACHE: path.join(folder, "cache")}, process.env)],
  });
  program.toolchain = new Toolchain(program, clang, sysroot);
  return program.callMain([...words]);
}

if (process.argv[1] === import.meta.filename) process.exitCode = await runGridlens(process.argv.slice(2));
