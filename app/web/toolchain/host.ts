// A user's host code. app/runtime/wasm is inside it, and app/program/web is its device.

import {ConsoleStdout, Fd, wasi} from "@bjorn3/browser_wasi_shim";
import {Command} from "./command.ts";
import type {Exports} from "./command.ts";
import {Folder} from "./files.ts";
import type {FileSystem} from "./files.ts";

// Each gives -1 if the program is to end.
export interface DeviceSide {
  FS: FileSystem;
  HEAPU8: Uint8Array;
  _hostCalls(message: number, answer: number): number;
  _hostIdles(): number;
  _hostPrints(stream: number, bytes: number): number;
  _hostWrites(bytes: number): number;
  _hostReads(bytes: number): number;
}

type HostExports = Exports & {__stack_pointer: WebAssembly.Global; trapped: (cause: number) => void};

// As runtime::Crash::Cause numbers them.
const [kBadAddress, kStackOverflow, kIllegalInstruction] = [0, 1, 3];
const kStackBottom = 1 << 20;
const kWasmPage = 1 << 16;

class Ended extends Error {}

function goOn(answer: number): number {
  if (answer < 0) throw new Ended();
  return answer;
}

class Input extends Fd {
  constructor(private read: (bytes: number) => Uint8Array) {
    super();
  }

  fd_fdstat_get() {
    return {ret: 0, fdstat: new wasi.Fdstat(wasi.FILETYPE_CHARACTER_DEVICE, 0)};
  }

  fd_read(bytes: number) {
    return {ret: 0, data: this.read(bytes)};
  }
}

export class Host {
  #command: Command<HostExports>;

  // What it prints and reads passes through `room` bytes of the device's memory, at `staging`.
  constructor(private device: DeviceSide, wasm: Uint8Array<ArrayBuffer>, [folder, ...words]: string[], staging: number, room: number) {
    const output = (stream: number) =>
      new ConsoleStdout((data) => {
        for (let done = 0; done < data.length; done += room) {
          const piece = data.subarray(done, done + room);
          device.HEAPU8.set(piece, staging);
          goOn(device._hostPrints(stream, piece.length));
        }
      });
    const input = new Input((bytes) => {
      const read = device._hostReads(Math.min(bytes, room));
      return device.HEAPU8.slice(staging, staging + read);
    });
    const files = new Folder(device.FS, "", (bytes) => goOn(device._hostWrites(bytes)));
    const gridlens = {call: (message: number, answer: number) => goOn(device._hostCalls(message, answer)), idle: () => goOn(device._hostIdles())};
    this.#command = new Command(new WebAssembly.Module(wasm), words, [`PWD=${folder}`], [input, output(1), output(2), files], {gridlens});
  }

  // Gives the exit status, or -1 if the program did not reach its end.
  run(): number {
    const {__stack_pointer: stack, trapped} = this.#command.exports;
    const top: number = stack.value;
    try {
      return this.#command.run() & 0xFF;
    } catch (failure) {
      if (failure instanceof Ended) return -1;
      // Firefox has an error of its own for deep recursion.
      const isTooDeep = failure instanceof Error && /call stack|recursion/i.test(failure.message);
      if (!isTooDeep && !(failure instanceof WebAssembly.RuntimeError) && !(failure instanceof RangeError)) throw failure;
      const overflows = isTooDeep || stack.value < kStackBottom || stack.value > top;
      stack.value = top;
      try {
        trapped(overflows ? kStackOverflow : /unreachable/i.test(String(failure)) ? kIllegalInstruction : kBadAddress);
      } catch {
        // It never returns.
      }
      return -1;
    }
  }

  #bytesAt(address: number, bytes: number): Uint8Array | undefined {
    const {buffer} = this.#command.exports.memory;
    return address + bytes <= buffer.byteLength ? new Uint8Array(buffer, address, bytes) : undefined;
  }

  read(ours: number, address: number, bytes: number): boolean {
    const theirs = this.#bytesAt(address, bytes);
    if (theirs) this.device.HEAPU8.set(theirs, ours);
    return theirs !== undefined;
  }

  write(ours: number, address: number, bytes: number): boolean {
    const theirs = this.#bytesAt(address, bytes);
    theirs?.set(this.device.HEAPU8.subarray(ours, ours + bytes));
    return theirs !== undefined;
  }

  grow(end: number): boolean {
    const {memory} = this.#command.exports;
    try {
      memory.grow(Math.max(0, Math.ceil((end - memory.buffer.byteLength) / kWasmPage)));
      return true;
    } catch {
      return false;
    }
  }
}
