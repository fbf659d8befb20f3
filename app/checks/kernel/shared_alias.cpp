// All extern __shared__ arrays start at one address, so what is written through one name changes the others.

#include "app/checks/first_sighting.h"
#include "app/checks/wording.h"
#include "app/model/code/debug_info.h"
#include "app/ptx/symbols.h"

namespace gridlens {
namespace {

class AliasedWords : public ptx::Observer {
 public:
  struct Crossing {
    Count thread;
    ptx::Site read, write;
    std::string readName, writtenName;  // as symbols
  };

  explicit AliasedWords(const ptx::Setup& setup) : program_(setup.program), writers_(setup.sharedBytes) {}

  bool watches(const ptx::Instruction& /*instruction*/, int /*allocation*/) override { return false; }
  bool watchesShared(const ptx::Instruction& instruction) override {
    return instruction.externName >= 0 || instruction.op != ptx::Op::load;
  }
  void startBlock() override { std::ranges::fill(writers_, nullptr); }

  void access(const ptx::AccessEvent& event) override {
    const ptx::Instruction& now = event.instruction;
    ptx::forEachLane(event.performed, [&](int lane) {
      const ptx::Instruction* writer = writers_[event.offset(lane)];
      if (now.op != ptx::Op::load) std::fill_n(writers_.begin() + event.offset(lane), event.pattern.bytes(), &now);
      const bool crosses =
          writer && std::min(writer->externName, now.externName) >= 0 && writer->externName != now.externName;
      if (!crosses || now.op == ptx::Op::store || first || writer->mode.type.bytes() != now.mode.type.bytes()) return;
      first = {running.threadAt(event.warp, lane), now.site(), writer->site(), program_.externNames[now.externName],
               program_.externNames[writer->externName]};
    });
  }

  std::optional<Crossing> first;

 private:
  const ptx::Program& program_;
  std::vector<const ptx::Instruction*> writers_;  // by byte
};

// 0 if the declaration is not known.
Count elementBytesOf(const KernelProgram& program, const std::string& symbol) {
  if (!program.debug) return 0;
  const auto declared = std::ranges::find(program.debug->shared, symbol, &SharedDeclaration::symbol);
  return declared == program.debug->shared.end() ? 0 : declared->type.bytes;
}

void findSharedAlias(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const auto crossing = FirstSighting<AliasedWords>::in(trace, FindingCode::sharedAlias);
  const KernelLaunch& kernel = *trace.kernel;
  if (!crossing ||
      elementBytesOf(*kernel.program, crossing->readName) != elementBytesOf(*kernel.program, crossing->writtenName))
    return;
  const std::string read = ptx::unqualifiedName(crossing->readName);
  const std::string written = ptx::unqualifiedName(crossing->writtenName);
  Finding finding{
      FindingCode::sharedAlias, "{0} and {1} are the same memory"_t(read, written),
      "At {0}, {1} reads through {2} what was written through {3} at {4}."_t(kernel.lineText(crossing->read),
                                                                             threadName(trace, crossing->thread), read,
                                                                             written, kernel.lineText(crossing->write)),
      "All extern __shared__ arrays start at one address. Declare one, and let a pointer start further in: b = a + n."_t};
  pointAt(finding, trace, crossing->thread, {crossing->read, crossing->write});
  findings.push_back(finding);
}

}  // namespace

LaunchCheck launch_checks::sharedAlias() {
  return {findSharedAlias, [](const ptx::Setup& setup) {
            return FirstSighting<AliasedWords>::ifAny(setup,
                                                      [](const ptx::Instruction& each) { return each.externName > 0; });
          }};
}

}  // namespace gridlens
