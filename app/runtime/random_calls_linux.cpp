// The host API of cuRAND. The toolkit's own library makes the numbers, with a generator for the host, and a copy in the
// generator's stream takes them to the device. A toolkit may lack its header, so the types here are plain.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

#include "capture.h"
#include "copy.h"

namespace gridlens::runtime {
namespace {

// With the numbers of curandStatus_t.
enum RandomStatus : std::uint8_t { randomDone = 0, noGenerator = 101, noRoom = 102, randomLaunchFailed = 201 };

struct RandomGenerator {
  void* real = nullptr;
  bool isForHost = false;
  cudaStream_t stream = nullptr;
};

void* openCurand() {
  for (const char* folder : {GRIDLENS_TOOLKIT "/lib64/", GRIDLENS_TOOLKIT "/lib/", ""}) {
    if (void* library = dlopen((std::string(folder) + "libcurand.so.10").c_str(), RTLD_LAZY)) return library;
  }
  std::fputs("gridlens: the host API of cuRAND needs the toolkit's libcurand.so.10, which is not installed.\n", stderr);
  std::exit(2);
}

// Has the device report a failure, past any capture and the runtime's last error.
int toldStatus(const char* function, int status) {
  if (status != randomDone) exchange(messageOf(function, RandomFailure{status}, currentStack()));
  return status;
}

template <class... Arguments>
int callCurand(const char* function, Arguments... arguments) {
  static void* const library = openCurand();
  return toldStatus(function, reinterpret_cast<int (*)(Arguments...)>(dlsym(library, function))(arguments...));
}

template <class... Arguments>
int callGenerator(const char* function, void* handle, Arguments... arguments) {
  const RandomGenerator* generator = Live<RandomGenerator>::find(handle);
  return generator ? callCurand(function, generator->real, arguments...) : toldStatus(function, noGenerator);
}

int createGenerator(void** out, int type, bool isForHost) {
  if (!out) return noGenerator;
  void* real = nullptr;
  if (const int status = callCurand("curandCreateGeneratorHost", &real, type)) return status;
  *out = Live<RandomGenerator>::add(new RandomGenerator{real, isForHost});
  return randomDone;
}

template <class Number, class... Parameters>
int generateNumbers(const char* function, void* handle, Number* out, std::size_t count, Parameters... parameters) {
  const RandomGenerator* generator = Live<RandomGenerator>::find(handle);
  if (!generator || generator->isForHost) return callGenerator(function, handle, out, count, parameters...);
  // A graph would repeat the numbers, where a GPU makes new ones.
  if (isCapturing(generator->stream)) {
    fail(function, cudaErrorStreamCaptureUnsupported);
    return randomLaunchFailed;
  }
  const std::unique_ptr<Number, void (*)(void*)> numbers(static_cast<Number*>(std::calloc(count, sizeof(Number))),
                                                         std::free);
  if (!numbers) return noRoom;
  // The device refuses a copy that does not fit, so its numbers need not be made.
  PointerFacts facts{};
  const std::size_t bytes = count * sizeof(Number);
  if (fetch(function, &facts, DescribePointer{wordOf(out)}) != cudaSuccess) return randomLaunchFailed;
  if (facts.kind != MemoryKind::pageable && bytes <= facts.start + facts.bytes - wordOf(out)) {
    if (const int status = callCurand(function, generator->real, numbers.get(), count, parameters...)) return status;
  }
  const Copy copy{sideOf(out, bytes),      sideOf(numbers.get(), bytes), {bytes},
                  Direction::hostToDevice, wordOf(generator->stream),    true};
  return askInOrder(function, copy) == cudaSuccess ? randomDone : randomLaunchFailed;
}

}  // namespace
}  // namespace gridlens::runtime

using namespace gridlens::runtime;
using std::size_t;

extern "C" {

int curandCreateGenerator(void** out, int type) { return createGenerator(out, type, false); }
int curandCreateGeneratorHost(void** out, int type) { return createGenerator(out, type, true); }
int curandDestroyGenerator(void* handle) {
  const std::unique_ptr<RandomGenerator> generator(Live<RandomGenerator>::find(handle));
  const int status = callGenerator(__func__, handle);
  Live<RandomGenerator>::remove(generator.get());
  return status;
}
int curandSetStream(void* handle, cudaStream_t stream) {
  RandomGenerator* generator = Live<RandomGenerator>::find(handle);
  if (generator) generator->stream = stream;
  return generator ? randomDone : toldStatus(__func__, noGenerator);
}

int curandSetPseudoRandomGeneratorSeed(void* handle, unsigned long long seed) {
  return callGenerator(__func__, handle, seed);
}
int curandSetGeneratorOffset(void* handle, unsigned long long offset) {
  return callGenerator(__func__, handle, offset);
}
int curandSetGeneratorOrdering(void* handle, int order) { return callGenerator(__func__, handle, order); }
int curandSetQuasiRandomGeneratorDimensions(void* handle, unsigned count) {
  return callGenerator(__func__, handle, count);
}
int curandGenerateSeeds(void* handle) { return callGenerator(__func__, handle); }

int curandGenerate(void* handle, unsigned* out, size_t count) { return generateNumbers(__func__, handle, out, count); }
int curandGenerateLongLong(void* handle, unsigned long long* out, size_t count) {
  return generateNumbers(__func__, handle, out, count);
}
int curandGenerateUniform(void* handle, float* out, size_t count) {
  return generateNumbers(__func__, handle, out, count);
}
int curandGenerateUniformDouble(void* handle, double* out, size_t count) {
  return generateNumbers(__func__, handle, out, count);
}
int curandGenerateNormal(void* handle, float* out, size_t count, float mean, float deviation) {
  return generateNumbers(__func__, handle, out, count, mean, deviation);
}
int curandGenerateNormalDouble(void* handle, double* out, size_t count, double mean, double deviation) {
  return generateNumbers(__func__, handle, out, count, mean, deviation);
}
int curandGenerateLogNormal(void* handle, float* out, size_t count, float mean, float deviation) {
  return generateNumbers(__func__, handle, out, count, mean, deviation);
}
int curandGenerateLogNormalDouble(void* handle, double* out, size_t count, double mean, double deviation) {
  return generateNumbers(__func__, handle, out, count, mean, deviation);
}
int curandGeneratePoisson(void* handle, unsigned* out, size_t count, double lambda) {
  return generateNumbers(__func__, handle, out, count, lambda);
}

// These need no device.
int curandGetVersion(int* out) { return callCurand(__func__, out); }
int curandGetProperty(int type, int* out) { return callCurand(__func__, type, out); }
int curandGetDirectionVectors32(void* out, int set) { return callCurand(__func__, out, set); }
int curandGetDirectionVectors64(void* out, int set) { return callCurand(__func__, out, set); }
int curandGetScrambleConstants32(void* out) { return callCurand(__func__, out); }
int curandGetScrambleConstants64(void* out) { return callCurand(__func__, out); }

}  // extern "C"
