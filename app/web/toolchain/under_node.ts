// gridlens's command line as the page has it, under Node: what ./run web run starts. The tests import it.

import fs from "node:fs";
import {createRequire} from "node:module";
import path from "node:path";
import {Toolchain} from "./toolchain.ts";
import type {DeviceSide} from "./toolchain.ts";

export interface Program extends DeviceSide {
  toolchain: Toolchain;
  ENV: Record<string, string | undefined>;
  // Gives the exit status, and may be called again.
  callMain(words: string[]): number;
}

// This script is built into the folder of the other files.
const folder = import.meta.dirname;
const read = (name: string) => fs.readFileSync(path.join(folder, name));

export async function loadGridlens(): Promise<Program> {
  const create: (settings: object) => Promise<Program> = createRequire(import.meta.url)("./web_files.js");
  const variables = {GRIDLENS_WEB_CACHE: path.join(folder, "cache"), ...process.env};
  const program = await create({preRun: [(starting: Program) => Object.assign(starting.ENV, variables)]});
  program.toolchain = new Toolchain(program, new WebAssembly.Module(read("clang.wasm")), read("sysroot.tar"));
  return program;
}

if (process.argv[1] === import.meta.filename) process.exitCode = (await loadGridlens()).callMain(process.argv.slice(2));
