#include "app/ptx/block/lines.h"

#include <cstring>

#include "app/ptx/cpu/replay.h"

namespace gridlens::ptx {
namespace {

constexpr std::size_t kMostVisits = std::size_t{1} << 15;

class LineRecorder final : public Tracer {
 public:
  LineRecorder(WarpLines& lines, const Setup& code, std::uint32_t warp, std::span<const VariablePlace> variables)
      : lines_(lines),
        program_(code.program),
        variables_(variables),
        isInOwnFile_(program_.code.size()),
        gone_(~BlockStart{0, code.threadsPerBlock}.lanesOf(warp)) {
    onlyWarp = warp;
    const Syntax& syntax = *code.launch.module.syntax;
    const auto fileOf = [&](const LinkedFunction& linked) {
      return syntax.places[syntax.functions[linked.function].place].source.file;
    };
    for (const LinkedFunction& linked : program_.functions) {
      const bool isOwn = syntax.lines == Lines::ptx || fileOf(linked) == fileOf(program_.functions.front());
      std::fill(isInOwnFile_.begin() + linked.firstInstruction, isInOwnFile_.begin() + linked.endInstruction, isOwn);
      for (std::size_t i = 0; i < variables.size(); ++i) {
        if (variables[i].function == syntax.functions[linked.function].name) watch(i, syntax, linked);
      }
    }
  }

  bool hasSeenEnough() const override { return gone_ == kAllLanes || lines_.visits.size() > kMostVisits; }
  bool watches(const Instruction& /*instruction*/, int /*allocation*/) override { return false; }
  void access(const AccessEvent& /*event*/) override {}
  void passBarrier(int /*number*/, bool wholeBlock) override { phase_ += wholeBlock; }
  void endBlock() override { lines_.isCut = gone_ != kAllLanes; }

  void before(const WarpAt& at) override {
    const Instruction& instruction = at.instruction;
    std::vector<LineVisit>& visits = lines_.visits;
    // A jump belongs to no statement, and the toolkit's functions belong to the line that called them.
    const bool isJump = instruction.op == Op::branch && instruction.guard == kNoSlot;
    if (!isJump && isInOwnFile_[program_.numberOf(instruction)]) {
      const bool goesOn = !visits.empty() && visits.back().line == instruction.line &&
                          visits.back().lanes == at.lanes && visits.back().phase == phase_;
      if (!goesOn) visits.push_back({instruction.line, at.lanes, gone_, phase_});
    }
    if (instruction.op == Op::barrier && !visits.empty()) visits.back().waitsAtBarrier = true;
    if (instruction.op == Op::exit || instruction.op == Op::fault) gone_ |= at.guarded();
  }

  void after(const WarpAt& at) override {
    const Instruction& instruction = at.instruction;
    for (const SlotId slot : std::span(instruction.results).first(instruction.resultCount)) {
      for (auto [found, end] = inRegisters_.equal_range(slot); found != end; ++found) {
        note(found->second, at, [&](int lane, std::uint8_t* to, std::size_t bytes) {
          const Word value = at.read(slot, lane);
          std::memcpy(to, &value, std::min(bytes, sizeof value));
        });
      }
    }
    if (instruction.op != Op::store) return;
    for (const InLocals& each : inLocals_) {
      const std::uint32_t number = program_.numberOf(instruction);
      if (number < each.function->firstInstruction || number >= each.function->endInstruction) continue;
      note(each.variable, at, [&](int lane, std::uint8_t* to, std::size_t bytes) {
        const Word offset = at.read(kFrameSlot, lane) + each.offsetInFrame;
        if (offset > program_.localBytes || bytes > program_.localBytes - offset) return;
        std::memcpy(to, &localMemory[(at.warp * kLanes + lane) * program_.localBytes + offset], bytes);
      });
    }
  }

 private:
  struct InLocals {
    std::size_t variable;
    const LinkedFunction* function;
    Word offsetInFrame;
  };

  void watch(std::size_t variable, const Syntax& syntax, const LinkedFunction& linked) {
    const VariablePlace& place = variables_[variable];
    const Function& function = syntax.functions[linked.function];
    for (const std::size_t local : function.locals) {
      if (place.offsetInLocals && syntax.declarations[local].space == Space::local)
        inLocals_.push_back({variable, &linked, program_.addresses[local] + *place.offsetInLocals});
    }
    std::set<SlotId> slots;
    for (const Statement& statement : function.statements) {
      if (statement.operands.empty()) continue;
      for (const Term& term : statement.operands.front().terms) {
        if (term.kind == Term::reg && place.registers.contains(term.name))
          slots.insert(linked.firstRegister + static_cast<SlotId>(term.value));
      }
    }
    for (const SlotId slot : slots) inRegisters_.emplace(slot, variable);
  }

  template <class Read>
  void note(std::size_t variable, const WarpAt& at, Read read) {
    const VariablePlace& place = variables_[variable];
    if (lines_.visits.empty() || !place.lines.contains(at.instruction.line)) return;
    std::vector<Assignment>& all = lines_.assignments;
    const std::size_t visit = lines_.visits.size() - 1;
    const auto known = std::find_if(all.rbegin(), all.rend(), [&](const Assignment& each) {
      return each.visit != visit || each.variable == variable;
    });
    Assignment& assignment = known != all.rend() && known->visit == visit
                                 ? *known
                                 : all.emplace_back(Assignment{variable, visit, Bytes(place.bytes * kLanes)});
    forEachLane(at.lanes, [&](int lane) { read(lane, &assignment.values[lane * place.bytes], place.bytes); });
  }

  WarpLines& lines_;
  const Program& program_;
  std::span<const VariablePlace> variables_;
  std::vector<bool> isInOwnFile_;  // by instruction
  std::multimap<SlotId, std::size_t> inRegisters_;
  std::vector<InLocals> inLocals_;
  LaneMask gone_;
  std::uint32_t phase_ = 0;
};

}  // namespace

// The other build's variables become resident at the addresses that their namesakes have.
std::shared_ptr<const Setup> withOtherBuild(const Setup& setup, const Module& other, std::size_t entry) {
  Launch launch = setup.launch;
  Resident resident = launch.resident.value_or(Resident());
  resident.variables.assign(other.variables.size(), 0);
  const std::vector<Declaration>& known = launch.module.syntax->declarations;
  for (const std::size_t variable : reachOf(*other.syntax, other.syntax->entries[entry]).variables) {
    const Declaration& declared = other.syntax->declarations[variable];
    if (!declared.recordedAs) continue;
    const auto namesake = std::ranges::find(known, declared.name, &Declaration::name);
    if (namesake == known.end()) return nullptr;
    resident.variables[*declared.recordedAs] = setup.program.addresses[namesake - known.begin()];
  }
  launch.module = other;
  launch.entry = entry;
  launch.resident = std::move(resident);
  launch.limits.steps = kNoStepLimit;
  try {
    return std::make_shared<const Setup>(std::move(launch), setup.device);
  } catch (const BadInput&) {
    return nullptr;
  }
}

WarpLines recordLines(const Replay& replay, const Setup& code, std::int64_t block, std::uint32_t warp,
                      std::span<const VariablePlace> variables) {
  WarpLines lines;
  replay.trace({&block, 1}, code, std::make_unique<LineRecorder>(lines, code, warp, variables));
  return lines;
}

}  // namespace gridlens::ptx
