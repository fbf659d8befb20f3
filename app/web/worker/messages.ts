// Between runner.ts, in the page, and worker.ts. The jobs and replies inside are app/program/parcel's.

export type Files = Map<string, Uint8Array>;

export interface Tools {
  runner: WebAssembly.Module;
  clang: WebAssembly.Module;
  sysroot: Blob;
}

export type ToWorker =
  | {kind: "start"; tools: Tools; cached: Map<string, Blob>}
  | {kind: "job"; job: Uint8Array; folder: string; files: Files};

export type FromWorker =
  | {kind: "reply"; reply: Uint8Array; attachments: Uint8Array[]}
  | {kind: "cached"; name: string; blob: Blob}
  | {kind: "written"; files: Files}
  | {kind: "crash"; detail: string};

export type Trouble = "load" | "memory" | "crash";
