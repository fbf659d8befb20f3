// The worker: the compiler, the user's program and its Device. app/web/runner_web.cpp does the jobs.

import {Toolchain} from "../toolchain/toolchain.ts";
import type {Files, FromWorker, Tools, ToWorker} from "./messages.ts";

const kScript = `./runner.js${location.search}`;
const kCache = "/tmp/cache";
const kSmallestHeader = 1 << 20;  // the cache's smaller files are quickly made again

type RunnerModule = ConstructorParameters<typeof Toolchain>[0] & {
  FS: typeof FS;
  HEAPU8: Uint8Array;
  toolchain: Toolchain;
  _malloc(size: number): number;
  _free(place: number): void;
  _runnerDo(place: number, size: number): void;
};

let module: RunnerModule;
let attachments: Uint8Array[] = [];
let given: Files = new Map();
const handedOver = new Set<string>();

function post(message: FromWorker, moved: Uint8Array[] = []) {
  postMessage(message, {transfer: moved.map((bytes) => bytes.buffer)});
}

const isFolder = (path: string) => module.FS.isDir(module.FS.lstat(path).mode);

// By their paths below the folder. A folder comes after what it holds.
function allBelow(folder: string): string[] {
  const names: string[] = module.FS.readdir(folder);
  return names.filter((name) => name !== "." && name !== "..").flatMap((name) =>
    isFolder(`${folder}/${name}`) ? [...allBelow(`${folder}/${name}`).map((below) => `${name}/${below}`), name] : [name]);
}

const filesBelow = (folder: string) => allBelow(folder).filter((name) => !isFolder(`${folder}/${name}`));

function write(path: string, bytes: Uint8Array) {
  module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  module.FS.writeFile(path, bytes, {canOwn: true} as object);
}

// They outlive a worker that Stop has ended.
function handOverHeaders() {
  for (const name of filesBelow(kCache)) {
    if (handedOver.has(name) || module.FS.stat(`${kCache}/${name}`).size < kSmallestHeader) continue;
    handedOver.add(name);
    post({kind: "cached", name, blob: new Blob([module.FS.readFile(`${kCache}/${name}`) as BlobPart])});
  }
}

async function start(tools: Tools, cached: Map<string, Blob>) {
  const {default: createModule} = await import(kScript);
  const runner = {
    attach: (bytes: Uint8Array) => attachments.push(bytes),
    reply(reply: Uint8Array) {
      post({kind: "reply", reply, attachments}, [reply, ...attachments]);
      attachments = [];
    },
  };
  module = await new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, take: (instance: WebAssembly.Instance) => void) =>
      void WebAssembly.instantiate(tools.runner, imports).then(take).catch(reject);
    createModule({runner, instantiateWasm}).then(resolve, reject);
  });
  module.toolchain = new Toolchain(module, tools.clang, new Uint8Array(await tools.sysroot.arrayBuffer()));
  module.FS.mkdirTree(kCache);
  for (const [name, blob] of cached) {
    write(`${kCache}/${name}`, new Uint8Array(await blob.arrayBuffer()));
    handedOver.add(name);
  }
}

// Each run starts from the page's files, without what the run before has written.
function enter(folder: string, files: Files) {
  module.FS.mkdirTree(folder);
  for (const path of allBelow(folder).map((name) => `${folder}/${name}`)) {
    if (isFolder(path)) module.FS.rmdir(path);
    else module.FS.unlink(path);
  }
  for (const [name, bytes] of files) module.FS.writeFile(`${folder}/${name}`, bytes);
  module.FS.chdir(folder);
  given = files;
}

function writtenFiles(): Files {
  const isAsGiven = (bytes: Uint8Array, before?: Uint8Array) => before?.length === bytes.length && bytes.every((byte, i) => byte === before[i]);
  const folder = module.FS.cwd();
  const all = filesBelow(folder).map((name) => [name, module.FS.readFile(`${folder}/${name}`)] as const);
  return new Map(all.filter(([name, bytes]) => !isAsGiven(bytes, given.get(name))));
}

function carryOut(job: Uint8Array, folder: string, files: Files) {
  if (folder) enter(folder, files);
  const place = module._malloc(job.length);
  module.HEAPU8.set(job, place);
  module._runnerDo(place, job.length);
  module._free(place);
  handOverHeaders();
  const written = folder ? new Map() : writtenFiles();
  post({kind: "written", files: written}, [...written.values()]);
}

let queue = Promise.resolve();
onmessage = ({data}: MessageEvent<ToWorker>) => {
  queue = queue
      .then(() => (data.kind === "start" ? start(data.tools, data.cached) : carryOut(data.job, data.folder, data.files)))
      .catch((failure) => post({kind: "crash", detail: String(failure?.message ?? failure)}));
};
