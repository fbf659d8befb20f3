// pack.ts CHECKOUT RESULT: packs what clang needs for a program. That is its own headers and libraries without those for other
// machines, our CUDA headers, and app/runtime, which it compiles here.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import {WASI} from "node:wasi";
import {crc32} from "node:zlib";
import {createTar, parseTar} from "nanotar";

const [checkout, result] = process.argv.slice(2);
const npm = path.join(checkout, "app/web/node_modules/@yowasp/clang/gen");
const runtime = path.join(checkout, "app/runtime");
const headers = path.join(checkout, "app/web/toolchain/include");

const kWanted = new RegExp("^include/(c\\+\\+/v1/(?!__cxx03)|wasm32-wasip1/|cuda_wrappers/|(__clang_cuda_(cmath|math_forward)|__float|__std|std|float|" +
                           "inttypes|iso646|limits|tgmath|unwind)[^/]*$)|^lib/[^/]*/(crt1-command.o|lib(c|wasi-emulated)[^/]*(?<!profile|point|experimental)\\.a)$");
// Headers of the toolkit or of Linux whose contents stand elsewhere.
const kAliases: Record<string, string[]> = {
  "cuda_runtime.h": ["cuda.h", "builtin_types.h", "channel_descriptor.h", "crt/host_defines.h", "cuda_device_runtime_api.h", "cuda_profiler_api.h",
                     "cuda_texture_types.h", "device_atomic_functions.h", "device_functions.h", "device_launch_parameters.h", "device_types.h",
                     "driver_functions.h", "host_defines.h", "math_functions.h", "sm_20_atomic_functions.h", "sm_60_atomic_functions.h",
                     "texture_fetch_functions.h", "vector_functions.h"],
  "cuda_pipeline.h": ["cuda_pipeline_primitives.h"],
  "cooperative_groups/reduce.h": ["cooperative_groups/scan.h"],
};

const files = new Map<string, Uint8Array>();
const addText = (name: string, text: string) => files.set(name, new TextEncoder().encode(text));

for (const {name, type, data} of parseTar(fs.readFileSync(path.join(npm, "llvm-resources.tar")))) {
  if (type === "file" && kWanted.test(name)) files.set(name.replace(/^lib\/[^/]*/, "lib"), data ?? new Uint8Array());
}
for (const name of fs.readdirSync(headers, {recursive: true, encoding: "utf8"}).filter((each) => each.endsWith(".h")).sort()) {
  files.set(`cuda/${name}`, fs.readFileSync(path.join(headers, name)));
}
files.set("cuda/gridlens/errors.h", fs.readFileSync(path.join(runtime, "errors.h")));
addText("cuda/gridlens/empty.h", "");
for (const [target, names] of Object.entries(kAliases)) names.forEach((name) => addText(`cuda/${name}`, `#include <${target}>\n`));

function compileRuntime(work: string): Uint8Array {
  for (const [name, data] of files) {
    fs.mkdirSync(path.dirname(path.join(work, name)), {recursive: true});
    fs.writeFileSync(path.join(work, name), data);
  }
  // The runtime has this header beside it too, and must see it as one file.
  fs.writeFileSync(path.join(work, "cuda/gridlens/errors.h"), '#include "/runtime/errors.h"\n');
  const sources = fs.readdirSync(runtime, {recursive: true, encoding: "utf8"}).filter((name) => /(?<!_linux)\.cpp$/.test(name)).sort();
  fs.writeFileSync(path.join(work, "runtime.cpp"), sources.map((name) => `#include "/runtime/${name}"\n`).join(""));
  const folders = ["cuda", "include/c++/v1", "include", "include/wasm32-wasip1"].flatMap((name) => ["-internal-isystem", `/work/${name}`]);
  const flags = "-triple wasm32-unknown-wasip1 -emit-obj -O2 -std=gnu++17 -fgnuc-version=4.2.1 -D_GNU_SOURCE -ffunction-sections -fdata-sections -Wall -Werror";
  const args = ["llvm", "clang", "-cc1", ...flags.split(" "), ...folders, "/work/runtime.cpp", "-o", "/work/runtime.o"];
  const wasi = new WASI({version: "preview1", args, preopens: {"/work": work, "/runtime": runtime}});
  const clang = new WebAssembly.Module(fs.readFileSync(path.join(npm, "llvm.core.wasm")));
  if (wasi.start(new WebAssembly.Instance(clang, wasi.getImportObject() as WebAssembly.Imports)) !== 0) throw new Error("app/runtime does not compile.");
  return fs.readFileSync(path.join(work, "runtime.o"));
}

const work = fs.mkdtempSync(path.join(os.tmpdir(), "gridlens-"));
try {
  files.set("lib/runtime.o", compileRuntime(work));
} finally {
  fs.rmSync(work, {recursive: true});
}
addText("version", String([...files.values()].reduce((sum, data) => crc32(data, sum), 0)));
fs.writeFileSync(result, createTar([...files].map(([name, data]) => ({name, data, attrs: {mtime: 0}}))));
