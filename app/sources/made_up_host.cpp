#include "app/sources/made_up_host.h"

#include <cstring>

#include "app/device/memory_host.h"

namespace gridlens {
namespace {

using runtime::Word;

constexpr Word kKernelHandle = 1;

class MadeUpHost {
 public:
  MadeUpHost(const KernelLaunch& kernel, DeviceOptions options, const std::stop_token& stop)
      : kernel_(kernel),
        scene_(options.scene),
        journal_(scene_.checks),
        device_(memory_, journal_, std::move(options), stop) {}

  // Before the module, so that its variables come after them. Gives the parameters with their addresses.
  ptx::Bytes allocateBuffers() {
    const Binding& binding = kernel_.binding;
    ptx::Bytes parameters = binding.parameterBytes;
    for (std::size_t i = 0; i < binding.parameters.size(); ++i) {
      const int number = binding.parameters[i].buffer;
      if (number < 0) continue;
      const auto bytes = static_cast<Word>(binding.buffers[number].bytes());
      const runtime::Reply reply = send(runtime::Allocate{runtime::MemoryKind::managed, {bytes}});
      if (reply.error != runtime::kSuccess) throw std::bad_alloc();
      const Word address = reply.answerTo<runtime::Allocate>().address;
      fillBuffer(scene_, binding.buffers[number], number, memory_.bytesAt(address, bytes));
      std::memcpy(&parameters[kernel_.offsetOf(kernel_.signature->parameters[i])], &address,
                  kernel_.program->module.pointerBytes);
    }
    return parameters;
  }

  void loadKernel() {
    const Word module = memory_.holdModule(kernel_.program);
    send(runtime::LoadModule{module});
    send(runtime::AddKernel{module, kKernelHandle, memory_.holdText(kernel_.signature->symbol)});
    send(
        runtime::AllowShared{kKernelHandle, static_cast<int>(std::min<Count>(kernel_.binding.sharedBytes, INT32_MAX))});
    for (const auto& [symbol, bytes] : kernel_.binding.constants) {
      const Word name = memory_.holdText(symbol);
      const Word constant = send(runtime::AddVariable{module, name, name, false}).answerTo<runtime::AddVariable>();
      send(runtime::Copy{{constant}, {memory_.hold(bytes)}, {bytes.size()}});
    }
  }

  Task<runtime::Reply> launch(const ptx::Bytes& parameters) {
    const Binding& binding = kernel_.binding;
    ptx::Bytes values;
    for (const ptx::Parameter& each : kernel_.entry().parameters) {
      values.insert(values.end(), parameters.begin() + each.offset, parameters.begin() + each.offset + each.bytes);
    }
    const auto shapeOf = [](Dim3 size) { return runtime::Shape{size.x, size.y, size.z}; };
    return device_.submit({runtime::Launch{kKernelHandle, shapeOf(binding.grid), shapeOf(binding.block),
                                           memory_.holdArguments(values), static_cast<Word>(binding.sharedBytes)}});
  }

  const DrawnLaunch& drawn() const { return device_.drawn(); }

 private:
  runtime::Reply send(const runtime::Command& command) { return device_.submit({command}).finish(); }

  const KernelLaunch& kernel_;
  Scene scene_;
  MemoryHost memory_;
  Journal journal_;
  Device device_;
};

}  // namespace

Task<DrawnLaunch> launchFromMadeUpHost(Scene scene, KernelLaunch kernel, std::vector<Projection> followed,
                                       std::stop_token stop) {
  // A student waits for the answer, so a thread may not run for ever.
  DeviceOptions options{.scene = scene,
                        .sm = kernel.sm,
                        .pointerBytes = kernel.program->module.pointerBytes,
                        .stepLimit = ptx::Limits().steps};
  options.drawing = Drawing{kernel.binding, followed};
  MadeUpHost host(kernel, options, stop);
  const ptx::Bytes parameters = host.allocateBuffers();
  host.loadKernel();
  co_await host.launch(parameters);
  co_return host.drawn();
}

}  // namespace gridlens
