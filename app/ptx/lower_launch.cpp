// The calls that <<<>>> in a kernel turns into. app/program/device_runtime.cpp has the rest of the device runtime.

#include <algorithm>

#include "app/ptx/child_launch.h"
#include "app/ptx/linker.h"

namespace gridlens::ptx {
namespace {

// nvcc passes the launch's shape to the first. After the second, which clang calls, the page's header stores it.
constexpr std::string_view kBufferWithHead = "__cudaCDP2GetParameterBufferV2";
constexpr std::string_view kBareBuffer = "cudaGetParameterBuffer";

bool asksForBuffer(const Statement& statement) {
  return std::ranges::any_of(statement.operands, [](const Operand& operand) {
    return !operand.terms.empty() && (operand.terms[0].name == kBufferWithHead || operand.terms[0].name == kBareBuffer);
  });
}

}  // namespace

Word Linker::launchBufferBytes() const {
  return kChildHeadBytes +
         roundUp(std::ranges::max(module_.entries, {}, &Entry::parameterBytes).parameterBytes, kFrameUnit);
}

// Each place has its own buffer, since the arguments of one launch may make another.
Word Linker::launchAreaBytes(const Function& function) const {
  const auto places = static_cast<Word>(std::ranges::count_if(function.statements, asksForBuffer));
  return places == 0 ? 0 : places * launchBufferBytes();
}

std::optional<SlotId> Linker::lowerRuntimeCall(std::string_view name, const std::vector<Term>& arguments) {
  if (!resident_ || blank_.guard != kNoSlot) return std::nullopt;
  if (name == kBareBuffer || (name == kBufferWithHead && arguments.size() == 4)) {
    const Word head = std::exchange(nextLaunchBuffer_, nextLaunchBuffer_ + launchBufferBytes());
    if (name == kBufferWithHead) {
      moveFrame(Op::storeFrame, argumentOf(arguments[0], 64), head);
      for (Word at = 0; at < sizeof(Extent); at += sizeof(std::uint32_t)) {
        moveFrame(Op::storeFrame, argumentOf(arguments[1], 32, at), head + offsetof(ChildHead, grid) + at);
        moveFrame(Op::storeFrame, argumentOf(arguments[2], 32, at), head + offsetof(ChildHead, block) + at);
      }
      moveFrame(Op::storeFrame, argumentOf(arguments[3], 32), head + offsetof(ChildHead, dynamicSharedBytes));
    }
    return calculated("add.u64", 64, {kFrameSlot, constant(startOf(Window::local) + head + kChildHeadBytes)});
  }
  if (name == kLaunchFunction && arguments.size() == 2) {
    const SlotId error = temporary(32);
    emit(Op::launch, {}, {error}, {argumentOf(arguments[0], 64), argumentOf(arguments[1], 64)});
    calculate("selp.b32", kLastErrorSlot, {kLastErrorSlot, error, calculated("setp.eq.b32", 1, {error, kNoSlot})});
    return error;
  }
  const bool clears = name == "__cudaCDP2GetLastError";
  if (!clears && name != "__cudaCDP2PeekAtLastError") return std::nullopt;
  const SlotId error = calculated("mov.b32", 32, {kLastErrorSlot});
  if (clears) calculate("mov.b32", kLastErrorSlot, {kNoSlot});
  return error;
}

}  // namespace gridlens::ptx
