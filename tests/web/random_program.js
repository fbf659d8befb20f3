// A program of random kernels that has no undefined behaviour, and prints a checksum for each.

const kIntegers = ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long long", "unsigned long long"];
const kKernels = 12;

class Writer {
  constructor(seed) {
    this.state = seed;
  }

  below(count) {
    this.state = (Math.imul(this.state, 1103515245) + 12345) >>> 0;
    return (this.state >>> 8) % count;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  index(count, depth) {
    return `(unsigned)${this.integer(depth)} % ${count}`;
  }

  variable(depth) {
    const index = (count) => this.index(count, depth - 1);
    return this.pick([() => `v${this.below(6)}`, () => `v${this.below(6)}`, () => `v${this.below(6)}`, () => `local[${index(5)}]`,
                      () => `item.${this.pick(["tag", "count", "wide", "pair.x", "pair.y"])}`, () => "*chosen"])();
  }

  // Small multiples of 1/4, whose products are exact whether or not they are fused.
  real(depth) {
    const type = this.pick(["float", "double"]);
    const small = () => `((${type})(signed char)${this.integer(depth - 1)} / 4)`;
    return this.pick([small, () => `(${small()} * ${small()} ${this.pick(["+", "-"])} ${small()})`, () => `(${small()} - ${small()} * ${small()})`,
                      () => `${this.pick(["floor", "ceil", "trunc", "rint", "round", "fabs"])}(${small()})`, () => `sqrt(fabs(${small()}))`,
                      () => `${this.pick(["min", "max", "copysign"])}((${type})${small()}, (${type})${small()})`, () => `(${small()} / (1 + fabs(${small()})))`])();
  }

  integer(depth) {
    const index = (count) => this.index(count, depth - 1);
    const leaf = () => this.pick([`v${this.below(6)}`, `v${this.below(6)}`, "thread", `${this.below(300) - 40}`, `${this.below(1 << 24) * 251}U`]);
    if (depth <= 0) return `(${leaf()})`;
    const any = () => this.integer(depth - 1 - this.below(2));
    const [wide, bits] = this.pick([["unsigned", 32], ["unsigned long long", 64]]);
    const signed = wide.replace("unsigned", "signed");
    const type = this.pick(kIntegers);
    return `(${this.pick([
      () => `(${wide})${any()} ${this.pick(["+", "-", "*", "&", "|", "^"])} (${wide})${any()}`,
      () => `(${wide})${any()} ${this.pick(["<<", ">>"])} (${any()} & ${bits - 1})`,
      () => `(${signed})${any()} >> (${any()} & ${bits - 1})`,
      () => `(${type})${any()} ${this.pick(["/", "%"])} (${type})((${any()} & 63) + 1)`,
      () => `(${type})${any()} ${this.pick(["/", "%"])} ${1 + this.below(17)}`,
      () => `(${type})${any()} ${this.pick(["<", "<=", "==", "!=", ">"])} (${type})${any()}`,
      () => `${any()} ${this.pick(["&&", "||"])} !${any()}`,
      () => `${any()} & 1 ? (${type})${any()} : (${type})${any()}`,
      () => `(${type})${any()}`,
      () => `${this.pick(["min", "max"])}((${signed})${any()}, (${signed})${any()})`,
      () => `${this.pick(["__popc", "__clz", "__ffs", "__brev", "__popcll", "__clzll"])}(${any()})`,
      () => `${this.pick(["rotated", "clamped", "mixed"])}<${this.pick(kIntegers.filter((name) => name.startsWith("un")))}>(${any()}, ${any()})`,
      () => `abs((int)(short)${any()})`,
      () => `(int)(16 * ${this.real(depth)})`,
      () => `${this.real(depth)} ${this.pick(["<", ">=", "==", "!="])} ${this.real(depth)}`,
      () => this.pick([`in[${index(64)}]`, `tile[${index(64)}]`, `table[${index(8)}]`, `((const unsigned char*)in)[${index(256)}]`]),
      () => this.variable(depth),
    ])()})`;
  }

  statement(depth) {
    const value = () => this.integer(3);
    const assign = () => `{ const auto value = ${value()}; ${this.variable(2)} ${this.pick(["=", "^=", "|="])} value; }`;
    if (depth <= 0) return assign();
    const body = () => `{\n${Array.from({length: 1 + this.below(3)}, () => this.statement(depth - 1)).join("\n")}\n}`;
    const turn = `i${depth}`;
    return this.pick([
      assign,
      () => `if (${value()} & 1) ${body()} else ${body()}`,
      () => `for (int ${turn} = ${this.index(6, 1)}; ${turn} > 0; --${turn}) { if (${this.index(7, 1)} == 0) ${this.pick(["break", "continue"])}; v0 ^= ${turn}; ${body()} }`,
      () => `for (int ${turn} = 0; ${turn} < 5; ++${turn}) local[${turn}] ^= ${value()};`,
      () => `switch (${this.index(5, 2)}) { case 0: ${body()} case 1: ${body()} break; case 3: ${body()} break; default: ${body()} }`,
      () => `item = changed(item, ${value()});`,
      () => `chosen = ${this.pick(["&item.count", "&own[thread]", "&out[64 + thread]", "&cell"])};`,
      () => `{ const uint4 four = ((const uint4*)in)[${this.index(16, 1)}]; v1 ^= four.x + four.w; v2 ^= four.y - four.z; }`,
    ])();
  }

  kernel(number) {
    const variables = Array.from({length: 6}, (_, i) => `${this.pick(kIntegers)} v${i} = in[(thread + ${i}) % 64] * 0x10001000100ULL >> ${this.below(30)};`);
    const parts = Array.from({length: 3}, () => `${this.statement(2)}\n${this.statement(2)}\nv3 ^= __shfl_xor_sync(~0U, v4, ${this.below(32)});`);
    return `__global__ void kernel${number}(const unsigned* in, unsigned* out, Item item) {
__shared__ unsigned tile[64], own[64];
const int thread = threadIdx.x;
unsigned cell = 1, *chosen = &cell;
short local[5] = {1, -2, 3};
out[64 + thread] = own[thread] = tile[63 - thread] = in[thread];
__syncthreads();
${variables.join("\n")}
${parts.join("\n")}
unsigned long long sum = 0;
for (const unsigned long long each : {${["v0", "v1", "v2", "v3", "v4", "v5", "item.tag", "item.count", "item.wide", "item.pair.x", "item.pair.y", "cell", "own[thread]"].map((name) => `0ULL + ${name}`)}}) sum = sum * 31 + each;
for (const short each : local) sum = sum * 31 + each;
out[thread] = sum ^ sum >> 32;
}`;
  }
}

function randomProgram(seed) {
  const writer = new Writer(seed);
  const numbers = Array.from({length: kKernels}, (_, i) => i);
  return `#include <cstdio>
#include <initializer_list>
struct Item { signed char tag; unsigned count; long long wide; short2 pair; };
__constant__ int table[8] = {3, -1, 4, -1, 5, -9, 2, 6};
template <class T> __device__ T rotated(T a, unsigned by) { by %= 8 * sizeof a; return by == 0 ? a : a << by | a >> (8 * sizeof a - by); }
template <class T> __device__ T clamped(T a, T b) { return b & 1 ? (a > b ? a - b : 0) : ((T)(a + b) < a ? ~(T)0 : a + b); }
template <class T> __device__ __noinline__ T mixed(T a, T b) { return a < 8 ? b : mixed<T>(a / 16, b * 3U + a); }
__device__ __noinline__ Item changed(Item item, int by) { item.tag ^= by; item.wide ^= item.count; item.pair.y = item.pair.x ^ by; return item; }
${numbers.map((i) => writer.kernel(i)).join("\n")}
int main() {
  unsigned *in, *out;
  cudaMallocManaged(&in, 64 * sizeof *in);
  cudaMallocManaged(&out, 128 * sizeof *out);
  for (unsigned i = 0; i < 64; ++i) in[i] = (i + ${seed}) * 2654435761U >> i % 4 * 8;
  for (const auto kernel : {${numbers.map((i) => `kernel${i}`)}}) {
    kernel<<<1, 64>>>(in, out, Item{-3, 7, -1234567890123, {5, -6}});
    cudaDeviceSynchronize();
    unsigned sum = 0;
    for (int i = 0; i < 128; ++i) sum = sum * 31 + out[i];
    std::printf("%08x\\n", sum);
  }
}
`;
}

module.exports = {randomProgram};
