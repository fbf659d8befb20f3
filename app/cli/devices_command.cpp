#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/engine/engine.h"

namespace gridlens {
namespace {

ExitStatus runDevices(Invocation& invocation) {
  std::string text;
  try {
    int number = 0;
    for (const std::string& device : describeCudaDevices()) {
      text += "cuda " + std::to_string(number++) + ": " + device + "\n";
    }
    makeCudaEngine();  // a GPU may be there and still not run this build's kernels
  } catch (const EngineFailure& failure) {
    text += "cuda: " + invocation.say("not available."_t.then(failure.message())) + "\n";
  }
  print(text + "cpu: " + invocation.say(makeCpuEngine()->provenance().device) + "\n");
  return ExitStatus::clean;
}

}  // namespace

Command devicesCommand() { return {"devices", "List the GPUs and the CPU engine", false, {}, runDevices}; }

}  // namespace gridlens
