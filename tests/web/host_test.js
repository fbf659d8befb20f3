// What only the page's host code must do for itself: crashes, files, arguments, limits and refusals.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const {test} = require("node:test");

const {inPage, scratch, verdictOf, writeSource} = require("./both_compilers.js");

const kHeaders = ["cassert", "cstdio", "fstream", "iostream", "stdexcept", "vector"].map((name) => `#include <${name}>\n`).join("");
const kFirstLine = 8;

// Each statement is a line of main, and the first argument picks one.
function programOf(name, statements, before = "") {
  const cases = statements.map((code, i) => `  if (chosen == ${i}) { ${code} }\n`).join("");
  const start = `${before} int main(int, char** argv) { const int chosen = atoi(argv[1]); int *device, zero = 0; cudaMalloc(&device, 64);\n`;
  const file = writeSource(name, `${kHeaders}${start}${cases}}\n`);
  return (i, ...flags) => inPage(["run", file, ...flags, "--", String(i)]);
}

test("a crash names its line and its cause", async () => {
  const crashes = [
    ["int* none = nullptr; none[100] = 1;", "host_crash", "null pointer"],
    ["printf(\"%d\", 5 % zero);", "host_crash", "by zero"],
    ["const int none = 0; printf(\"%d\", chosen / none);", "host_crash", "by zero"],
    ["float large[zero + 4000000]; fread(large, 1, 1, stdin);", "host_crash", "stack overflows"],
    ["atoi(argv[2]);", "host_crash", "null pointer"],
    ["fscanf(fopen(\"missing\", \"r\"), \"%d\", &zero);", "host_crash", "null pointer"],
    ["assert(zero);", "host_crash", "Assertion failed"],
    ["std::vector<int>(3).at(5);", "host_crash", "aborts"],
    ["*(int*)0x30000000 = 1;", "host_crash", "0x30000000"],
    ["std::cout << device[3];", "invalid_pointer", "device, which is in device memory"],
    ["memset(device, 0, 64);", "invalid_pointer", "device memory"],
    ["std::vector<int> copy(device, device + 4);", "invalid_pointer", "device memory"],
    ["free(device);", "invalid_pointer", "freed with cudaFree"],
    ["int* shared; cudaMallocManaged(&shared, 4); cudaFree(shared); *shared = 1;", "invalid_pointer", "was freed"],
  ];
  const run = programOf("crashes.cu", crashes.map(([code]) => code));
  for (const [i, [code, finding, words]] of crashes.entries()) {
    const outcome = await run(i);
    assert.deepEqual(verdictOf(outcome), {status: 1, findings: [`fault ${finding} at crashes.cu:${kFirstLine + i}`]}, code);
    assert.ok(outcome.err.includes(words), outcome.err);
  }
});

test("endless recursion and a large array overflow the stack", async () => {
  const run = programOf("stack.cu", ["deeper(1);", "large();"], "int deeper(int n) { return deeper(n + 1) + 1; } void large() { double cells[2048][2048]; fread(cells, 1, 1, stdin); }");
  for (const i of [0, 1]) {
    const outcome = await run(i);
    assert.deepEqual(verdictOf(outcome).findings, [`fault host_crash at stack.cu:${kFirstLine - 1}`]);
    assert.match(outcome.err, /stack overflows/);
  }
});

test("what the page cannot do is no fault of the program", async () => {
  const refusals = [
    ["try { throw std::runtime_error(\"no\"); } catch (...) {}", "the page cannot catch"],
    ["cudaMalloc(&device, 3000U << 20);", "more memory than the page has"],
    ["for (;;) printf(\"%p\", new char[100 << 20]);", "more memory than the page has"],
  ];
  const run = programOf("refusals.cu", [...refusals.map(([code]) => code), "for (;;) {}"]);
  for (const [i, [, words]] of refusals.entries()) {
    const {status, err} = await run(i);
    assert.equal(status, 2, err);
    assert.match(err, new RegExp(`refusals.cu:${kFirstLine + i}: .*${words}`));
  }
  assert.deepEqual(verdictOf(await run(refusals.length, "--time-limit", "0.2")), {status: 1, findings: ["fault time_limit"]});
});

test("what the page lacks is named at its line", async () => {
  const lacks = [
    ["\n#include <thrust/device_vector.h>\nint main() {}", /lacks.cu:2: the page cannot run thrust\/device_vector.h/],
    ["\n\n#include <cublas_v2.h>\nint main() {}", /lacks.cu:3: the page cannot run cublas_v2.h/],
    ["#include <mma.h>\n__global__ void k() {\n  nvcuda::wmma::fragment<int> a;\n}\nint main() {}", /lacks.cu:3: the page cannot run wmma/],
    ["int missing(int);\nint main() {\n  return missing(1);\n}", /lacks.cu:3: error: 'missing' is defined neither/],
    ["__global__ void k(__int128* a) {\n  *a *= *a;\n}\nint main() {}", /lacks.cu.*2.*__int128/],
    ["__global__ void k() {\n  int a = b;\n}\nint main() {}", /lacks.cu:2: error: use of undeclared identifier 'b'/],
    ["__global__ void k(float* a) { __shared__ float s[20000]; s[*a > 0] = 1; *a = s[5]; }\nint main() {}", /80000 bytes of static shared memory/],
    ["__global__ void k() {}", /no main/],
  ];
  for (const [code, words] of lacks) {
    const {status, err} = await inPage(["run", writeSource("lacks.cu", code)]);
    assert.equal(status, 2, err);
    assert.match(err, words);
  }
});

test("several files, with arguments, input and files of their own", async () => {
  writeSource("作业 1/include/scale.h", "void scale(float* values, int count);\nextern \"C\" int fromC(void);\n");
  const kernel = writeSource("作业 1/scale.cu", `#include "scale.h"
__global__ void times(float* values) { values[threadIdx.x] *= FACTOR; }
void scale(float* values, int count) { times<<<1, count>>>(values); cudaDeviceSynchronize(); }`);
  const plain = writeSource("作业 1/plain.c", "int fromC(void) { int new = 7; return new; }");
  const main = writeSource("作业 1/main.cpp", `${kHeaders}#include <cuda_runtime.h>
#include "scale.h"
int main(int, char** argv) {
  float* values;
  cudaMallocManaged(&values, 8);
  std::cin >> values[0];
  std::ifstream("in.txt") >> values[1];
  scale(values, 2);
  std::ofstream(argv[1]) << values[0] << ' ' << values[1];
  std::ofstream(argv[1], std::ios::app) << " end";
  std::cout << argv[1] << fromC();
  return 3;
}`);
  writeSource("in.txt", "2.5");
  process.chdir(scratch);
  const {status, out, err, report} = await inPage(["run", main, kernel, plain, "-I", "作业 1/include", "-DFACTOR=4", "-O2", "--", "结果.txt"], "1.5\n");
  assert.deepEqual([status, out, report?.exit_code, report?.findings], [1, "结果.txt7", 3, []], err);
  assert.equal(fs.readFileSync(path.join(scratch, "结果.txt"), "utf8"), "6 10 end");
});

test("the zeros that fill a file count as written", async () => {
  const web = path.join(__dirname, "../../app/web");
  const outfile = path.join(scratch, "files.cjs");
  require(`${web}/node_modules/esbuild`).buildSync({entryPoints: [`${web}/toolchain/files.ts`], bundle: true, format: "cjs", outfile});
  const {FS} = await require(path.join(process.env.GRIDLENS_WEB_BUILD, "bin/web_files.js"))();
  const counts = [];
  const [creates, writes] = [1, 64n];
  const {fd_obj: file} = new (require(outfile).Folder)(FS, scratch, (bytes) => counts.push(bytes)).path_open(0, "holes", creates, writes, 0n, 0);
  file.fd_filestat_set_size(1000n);
  file.fd_pwrite(new Uint8Array(3), 10n);
  file.fd_pwrite(new Uint8Array(3), 1500n);
  file.fd_close();
  assert.deepEqual(counts, [1000, 3, 503]);
});
