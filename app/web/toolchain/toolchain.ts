// Clang and users' programs, for the C++ in app/compile/web and app/program/web. app/web/library.js passes its calls on to
// `Module.toolchain`, which is one of these.

import {ConsoleStdout, Directory, File, OpenFile, PreopenDirectory} from "@bjorn3/browser_wasi_shim";
import type {Inode} from "@bjorn3/browser_wasi_shim";
import {parseTar} from "nanotar";
import {Command} from "./command.ts";
import {Folder} from "./files.ts";
import {Host} from "./host.ts";
import type {DeviceSide} from "./host.ts";

export type {DeviceSide};

function unpack(tar: Uint8Array): Map<string, Inode> {
  const root = new Map<string, Inode>();
  for (const {name, data} of parseTar(tar)) {
    const parts = name.split("/");
    let folder = root;
    for (const part of parts.slice(0, -1)) {
      if (!folder.has(part)) folder.set(part, new Directory([]));
      folder = (folder.get(part) as Directory).contents;
    }
    folder.set(parts.at(-1)!, new File(data ?? [], {readonly: true}));
  }
  return root;
}

export class Toolchain {
  // Precompiled headers hold only for the headers that they were made from.
  readonly version: number;
  host?: Host;
  #files: Map<string, Inode>;

  constructor(private device: DeviceSide, private clang: WebAssembly.Module, sysroot: Uint8Array) {
    this.#files = unpack(sysroot);
    this.version = Number(new TextDecoder().decode((this.#files.get("version") as File).data));
  }

  #wordsAt(start: number, bytes: number): string[] {
    return new TextDecoder().decode(this.device.HEAPU8.subarray(start, start + bytes)).split("\0");
  }

  // Gives the exit status, or -1 after a crash.
  runTool(words: number, bytes: number, outputFile: string): number {
    const {FS} = this.device;
    const output = FS.open(outputFile, "w");
    const print = new ConsoleStdout((data) => FS.write(output, data, 0, data.length));
    const files = [new OpenFile(new File([])), print, print, new Folder(FS), new PreopenDirectory("/gridlens-toolchain", this.#files)];
    try {
      return new Command(this.clang, ["llvm", ...this.#wordsAt(words, bytes)], [], files).run();
    } catch (failure) {
      print.write(new TextEncoder().encode(String(failure)));
      return -1;
    } finally {
      FS.close(output);
    }
  }

  runHost(wasm: number, wasmBytes: number, words: number, wordBytes: number, staging: number, room: number): number {
    this.host = new Host(this.device, this.device.HEAPU8.slice(wasm, wasm + wasmBytes), this.#wordsAt(words, wordBytes), staging, room);
    try {
      return this.host.run();
    } finally {
      this.host = undefined;
    }
  }
}
