// Shared memory that is read while a cp.async may still be filling it.

#include "app/checks/first_sighting.h"
#include "app/checks/wording.h"

namespace gridlens {
namespace {

class PendingCopies : public ptx::Observer {
 public:
  struct EarlyRead : ptx::Sighting {
    ptx::Site copy;
    bool isCommitted;
  };

  explicit PendingCopies(const ptx::Setup& setup)
      : words_(setup.sharedBytes / kWordBytes + 1), groups_(setup.threadsPerBlock) {}

  bool watches(const ptx::Instruction& /*instruction*/, int /*allocation*/) override { return false; }
  bool watchesShared(const ptx::Instruction& /*instruction*/) override { return true; }

  void startBlock() override {
    std::ranges::fill(words_, Copy());
    std::ranges::fill(groups_, Groups());
  }

  void access(const ptx::AccessEvent& event) override {
    const ptx::Instruction& instruction = event.instruction;
    ptx::forEachLane(event.performed, [&](int lane) {
      const std::uint32_t thread = event.warp * ptx::kLanes + lane;
      for (Count at = event.offset(lane); at < event.offset(lane) + event.pattern.bytes(); at += kWordBytes) {
        Copy& copy = words_[at / kWordBytes];
        if (instruction.mode.isAsync) {
          copy = {&instruction, thread, groups_[thread].committed};
        } else if (instruction.op != ptx::Op::store && copy.by && copy.group >= groups_[copy.thread].finished) {
          const bool isCommitted = copy.group < groups_[copy.thread].committed;
          ptx::keepLowest(first, std::optional(EarlyRead{{running, event, lane}, copy.by->site(), isCommitted}));
        }
      }
    });
  }

  void notice(const ptx::Instruction& instruction, std::uint32_t warp, ptx::LaneMask lanes) override {
    if (instruction.op != ptx::Op::notice) return;
    ptx::forEachLane(lanes, [&](int lane) {
      Groups& groups = groups_[warp * ptx::kLanes + lane];
      if (instruction.mode.notice == ptx::Notice::commitsCopies) ++groups.committed;
      if (instruction.mode.notice == ptx::Notice::waitsForCopies)
        groups.finished = std::max(groups.finished, groups.committed - static_cast<Count>(instruction.offset));
    });
  }

  std::optional<EarlyRead> first;

 private:
  static constexpr Count kWordBytes = 4;
  struct Copy {
    const ptx::Instruction* by = nullptr;
    std::uint32_t thread = 0;
    Count group = 0;
  };
  struct Groups {
    Count committed = 0;
    Count finished = 0;
  };

  std::vector<Copy> words_;     // the last copy into each
  std::vector<Groups> groups_;  // by thread
};

void findEarlyReads(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const auto read = FirstSighting<PendingCopies>::in(trace, FindingCode::missingSync);
  if (!read) return;
  const NamedElement place = elementAt(trace, ptx::kSharedMemory, read->offset, read->elementBytes);
  Finding finding{
      FindingCode::missingSync, "{0} is read before its asynchronous copy has arrived"_t(place.array),
      "The first is {0}: at {1} it {2} {3}."_t(threadName(trace, read->thread), trace.kernel->lineText(read->site),
                                               verbOf(read->kind), place.element)
          .then("The copy starts at {0}."_t(trace.kernel->lineText(read->copy))),
      read->isCommitted ? "Wait for it with __pipeline_wait_prior (cp.async.wait_group), and then __syncthreads()."_t
                        : "Call __pipeline_commit(), then __pipeline_wait_prior(0), and then __syncthreads()."_t};
  pointAt(finding, trace, read->thread, {read->site, read->copy});
  findings.push_back(finding);
}

}  // namespace

LaunchCheck launch_checks::asyncCopies() {
  return {findEarlyReads, [](const ptx::Setup& setup) {
            return FirstSighting<PendingCopies>::ifAny(setup,
                                                       [](const ptx::Instruction& each) { return each.mode.isAsync; });
          }};
}

}  // namespace gridlens
