// One run of a WASI command.

import {WASI} from "@bjorn3/browser_wasi_shim";
import type {Fd} from "@bjorn3/browser_wasi_shim";

export type Exports = {memory: WebAssembly.Memory; _start: () => unknown};

const kTimeOfDay = 0;

export class Command<Own extends Exports = Exports> {
  readonly exports: Own;
  #wasi: WASI;

  constructor(module: WebAssembly.Module, words: string[], variables: string[], files: Fd[], imports: WebAssembly.Imports = {}) {
    const wasi = (this.#wasi = new WASI(words, variables, files, {debug: false}));
    const view = () => new DataView(this.exports.memory.buffer);
    const calls = {
      ...wasi.wasiImport,
      // The shim's time of day goes in milliseconds, which is too coarse for a program that times itself.
      clock_time_get: (clock: number, precision: bigint, time: number) => {
        if (clock !== kTimeOfDay) return wasi.wasiImport.clock_time_get(clock, precision, time);
        view().setBigUint64(time, BigInt(Math.round(performance.timeOrigin)) * 1000000n + BigInt(Math.round(performance.now() * 1e6)), true);
        return 0;
      },
      // The shim counts letters, where it must count bytes.
      args_sizes_get: (count: number, bytes: number) => {
        view().setUint32(count, words.length, true);
        view().setUint32(bytes, new TextEncoder().encode(words.join("\0")).length + 1, true);
        return 0;
      },
    };
    this.exports = new WebAssembly.Instance(module, {wasi_snapshot_preview1: calls, ...imports}).exports as unknown as Own;
  }

  // Gives the exit status.
  run(): number {
    try {
      return this.#wasi.start(this);
    } finally {
      for (const file of this.#wasi.fds) file?.fd_close();
    }
  }
}
