#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/engine/engine.h"
#include "app/engine/ptx_gpu.h"
#include "app/ptx/cpu/run.h"

namespace gridlens::ptx {

// A module with one entry around `body`, which starts on line kBodyLine. It has the buffers %out and %in, the flat id
// %t, the id in the block %i, and spare registers. Afterwards each thread stores %r to out[%t], unless it has left.
inline constexpr std::uint32_t kBodyLine = 3;
inline std::string kernelWith(const std::string& body, const std::string& declarations = "") {
  return ".version 8.0 .target sm_75 .address_size 64 " + declarations +
         "\n.visible .entry k(.param .u64 out, .param .u64 in) { .reg .b64 %out, %in, %R, %A, %B, %C; "
         ".reg .b32 %t, %i, %r, %a, %b, %c; .reg .b16 %h, %ha, %hb, %hc; .reg .pred %p, %q; ld.param.u64 %out, [out]; "
         "ld.param.u64 %in, [in]; mov.u32 %i, %tid.x; mov.u32 %t, %ctaid.x; mov.u32 %r, %ntid.x; "
         "mad.lo.u32 %t, %t, %r, %i; mov.u32 %r, 0;\n" +
         body + "\nmad.wide.u32 %R, %t, 4, %out; st.global.u32 [%R], %r; }";
}

template <class T>
Bytes bytesOf(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

template <class T = std::uint32_t>
std::vector<T> valuesOf(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

struct TestLaunch : Launch {
  std::vector<Bytes> buffers;  // as they start
  std::stop_token stop;
};

// A finished launch with all of its accesses.
struct Outcome : Result {
  std::int64_t threads = 0;
  std::vector<Bytes> buffers;
  std::vector<std::vector<Access>> ofThread;

  const std::vector<Access>& accessesOf(std::int64_t thread) const { return ofThread.at(thread); }
};

inline std::shared_ptr<const Setup> setupOf(const Module& module, TestLaunch launch) {
  Device device;
  for (const Bytes& bytes : launch.buffers) std::ranges::copy(bytes, device.allocate(std::ssize(bytes)).data.get());
  launch.module = module;
  return std::make_shared<const Setup>(launch, device);
}

inline std::vector<Bytes> buffersOf(const Device& device) {
  std::vector<Bytes> buffers;
  buffers.reserve(device.allocations.size());
  for (const Allocation& each : device.allocations) buffers.emplace_back(each.bytes().begin(), each.bytes().end());
  return buffers;
}

inline Outcome interpret(
    const Module& module, const TestLaunch& launch, const MakeObservers& observers = [] { return Observers(); }) {
  const std::shared_ptr<const Setup> setup = setupOf(module, launch);
  Outcome outcome{runOnCpu(setup, observers, launch.stop).finish(), setup->threads, buffersOf(setup->device)};
  outcome.accesses->forEachBlock([&](std::int64_t /*block*/, const BlockAccesses& listed) {
    outcome.ofThread.insert(outcome.ofThread.end(), listed.ofThread.begin(), listed.ofThread.end());
    return true;
  });
  return outcome;
}

inline Outcome interpret(const std::string& text, const TestLaunch& launch) { return interpret(parse(text), launch); }

// The buffers that a kernel of kernelWith() leaves on the GPU. It must have no fault on the CPU.
inline std::vector<Bytes> buffersOnGpu(std::string text, TestLaunch launch) {
  // The GPU's own target has all the instructions that it can run.
  const std::string device = describeCudaDevices()[0];
  const std::string capability(split(std::string_view(device).substr(device.find("capability ") + 11), ',')[0]);
  text = replaceAll(text, ".version 8.0 .target sm_75", ".version 8.7 .target sm_" + replaceAll(capability, ".", ""));
  launch.module = parse(text);
  const Outcome checked = interpret(launch.module, launch);
  if (!checked.faults.empty()) throw std::logic_error("The launch has a fault: " + text);
  return buffersOf(
      runOnGpu({text, launch, {{0, 0}, {8, 1}}, checked.accesses->copyOfInput(), checked.accesses->output()}).memory);
}

// The input holds the words 100 to 163.
inline TestLaunch launchOf(std::uint32_t threads, std::uint32_t blocks = 1) {
  std::vector<std::uint32_t> input(64);
  for (std::uint32_t i = 0; i < input.size(); ++i) input[i] = 100 + i;
  return {{.grid = {blocks, 1, 1},
           .block = {threads, 1, 1},
           .parameters = bytesOf(std::vector{addressOf(0), addressOf(1)})},
          {Bytes(std::size_t{4} * threads * blocks), bytesOf(input)}};
}

// Empty if there is a GPU.
inline const std::string& whyNoGpu() {
  static const std::string why = [] {
    try {
      describeCudaDevices();
      return std::string();
    } catch (const EngineFailure& failure) {
      return std::string("There is no GPU: ") + failure.what();
    }
  }();
  return why;
}

class OnEachEngine : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "gpu" && !whyNoGpu().empty()) GTEST_SKIP() << whyNoGpu();
  }

  // The buffers after a launch without a fault.
  static std::vector<Bytes> run(const std::string& text, const TestLaunch& launch) {
    if (GetParam() == "gpu") return buffersOnGpu(text, launch);
    const Outcome outcome = interpret(text, launch);
    EXPECT_TRUE(outcome.faults.empty()) << text;
    return outcome.buffers;
  }

  // Runs `body` in one block, which must end without a fault and with the right %r in each thread.
  template <class Expected>
  static void expectEach(const std::string& body, std::uint32_t threads, Expected expected,
                         const std::string& declarations = "") {
    const std::vector<Bytes> buffers = run(kernelWith(body, declarations), launchOf(threads));
    std::vector<std::uint32_t> wanted(threads);
    for (std::uint32_t t = 0; t < threads; ++t) wanted[t] = static_cast<std::uint32_t>(expected(t));
    EXPECT_EQ(valuesOf(buffers[0]), wanted) << body;
  }
};

#define GRIDLENS_ON_EACH_ENGINE(Suite) \
  using Suite = OnEachEngine;          \
  INSTANTIATE_TEST_SUITE_P(Ptx, Suite, testing::Values("cpu", "gpu"), [](const auto& each) { return each.param; })

}  // namespace gridlens::ptx
