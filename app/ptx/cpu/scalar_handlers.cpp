#include "app/ptx/cpu/registers.h"

namespace gridlens::ptx {
namespace {

void computeByLane(const Step& step, Cell* registers, LaneMask lanes) {
  const Instruction& instruction = *step.instruction;
  const std::array from{step.source(0), step.source(1), step.source(2), step.source(3)};
  const Location to = step.result();
  // A lane with the same sources as the one before gets the same result.
  std::array<Word, 4> last{};
  std::optional<Word> result;
  forEachLane(lanes, [&](int lane) {
    const Word a = from[0].read(registers, lane), b = from[1].read(registers, lane);
    const Word c = from[2].read(registers, lane), d = from[3].read(registers, lane);
    if (!result || ((a ^ last[0]) | (b ^ last[1]) | (c ^ last[2]) | (d ^ last[3])) != 0) {
      result = instruction.formula(instruction.mode, a, b, c, d);
      last = {a, b, c, d};
    }
    to.write(registers, lane, *result);
    if (instruction.carry) from[3].write(registers, lane, instruction.carry(instruction.mode, a, b, c, d));
  });
}

void pack(const Step& step, Cell* registers, LaneMask lanes) {
  const Type& part = step.instruction->mode.type;
  forEachLane(lanes, [&](int lane) {
    Word whole = 0;
    for (int i = 0; i < step.instruction->sourceCount; ++i) {
      whole |= (step.source(i).read(registers, lane) & part.mask) << (i * part.bits);
    }
    step.result().write(registers, lane, whole);
  });
}

void unpack(const Step& step, Cell* registers, LaneMask lanes) {
  const Type& part = step.instruction->mode.type;
  forEachLane(lanes, [&](int lane) {
    const Word whole = step.source(0).read(registers, lane);
    for (int i = 0; i < step.instruction->resultCount; ++i)
      step.result(i).write(registers, lane, whole >> (i * part.bits));
  });
}

}  // namespace

Handler scalarHandler(const Step& step) {
  const Op op = step.instruction->op;
  return op == Op::pack ? forEachWarp<pack> : op == Op::unpack ? forEachWarp<unpack> : forEachWarp<computeByLane>;
}

}  // namespace gridlens::ptx
