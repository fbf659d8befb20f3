// What a kernel does wrong with the memory from its own malloc and new.

#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

using HeapUse = ptx::KernelHeap::Use;

// A GPU with 64 SMs runs this many threads at once. Here they take turns, so they never hold their blocks together.
constexpr Count kThreadsAtOnce = Count{64} * 2048;

struct HeapSighting {
  Count thread;
  ptx::Site site;
  std::optional<HeapUse> use;  // none for a call
};

struct HeapSummary {
  std::optional<HeapSighting> misuse;
  std::optional<HeapSighting> firstRequest;
  std::uint64_t bytesAtOnce = 0;  // the largest request of each thread that would run with the first
  bool frees = false;
};

class HeapObserver final : public ptx::Observer {
 public:
  HeapObserver(const ptx::Setup& setup, HeapSummary& ofLaunch)
      : heap_(setup.launch.resident->heap), device_(setup.device), ofLaunch_(ofLaunch) {}

  bool watches(const ptx::Instruction& /*instruction*/, int allocation) override {
    return device_.allocations[allocation].address == heap_.address;
  }
  void startBlock() override { largestRequests_.assign(running.threads, 0); }
  void access(const ptx::AccessEvent& event) override {
    if (event.instruction.callsHeap()) return noteCall(event);
    ptx::forEachLane(event.performed, [&](int lane) {
      const HeapUse use = heap_.useOf(event.values.memory, event.offset(lane), event.pattern.bytes());
      if (use != HeapUse::inBlock) note(own_.misuse, event.instruction, event.warp, lane, use);
    });
  }
  void notice(const ptx::Instruction& instruction, std::uint32_t warp, ptx::LaneMask lanes) override {
    if (instruction.op == ptx::Op::notice && instruction.mode.notice == ptx::Notice::freesNoBlock)
      note(own_.misuse, instruction, warp, std::countr_zero(lanes));
  }
  void finish() override {
    ptx::keepLowest(ofLaunch_.misuse, own_.misuse);
    ptx::keepLowest(ofLaunch_.firstRequest, own_.firstRequest);
    ofLaunch_.bytesAtOnce += own_.bytesAtOnce;
    ofLaunch_.frees |= own_.frees;
  }

 private:
  void note(std::optional<HeapSighting>& lowest, const ptx::Instruction& instruction, std::uint32_t warp, int lane,
            std::optional<HeapUse> use = std::nullopt) const {
    ptx::keepLowest(lowest, std::optional(HeapSighting{running.threadAt(warp, lane), instruction.site(), use}));
  }
  void noteCall(const ptx::AccessEvent& event) {
    own_.frees |= event.instruction.mode.atomic == ptx::AtomicOp::release;
    if (event.instruction.mode.atomic != ptx::AtomicOp::allocate || running.threadAt(0) >= kThreadsAtOnce) return;
    ptx::forEachLane(event.performed, [&](int lane) {
      std::uint64_t bytes = 0;
      for (int i = 0; i < 8; ++i) bytes |= std::uint64_t{event.values.stored(lane, i)} << 8 * i;
      std::uint64_t& largest = largestRequests_[event.warp * ptx::kLanes + lane];
      if (bytes <= largest || bytes >= heap_.bytes) return;
      own_.bytesAtOnce += bytes - std::exchange(largest, bytes);
      note(own_.firstRequest, event.instruction, event.warp, lane);
    });
  }

  ptx::KernelHeap heap_;
  const ptx::Device& device_;
  HeapSummary& ofLaunch_;
  HeapSummary own_;
  std::vector<std::uint64_t> largestRequests_;
};

struct HeapWatcher final : Watcher {
  explicit HeapWatcher(const ptx::Setup& itsSetup) : setup(itsSetup), heapBytes(setup.launch.resident->heap.bytes) {}
  std::unique_ptr<ptx::Observer> observer() override { return std::make_unique<HeapObserver>(setup, seen); }

  const ptx::Setup& setup;  // while the launch runs
  std::uint64_t heapBytes;
  HeapSummary seen;
};

void findHeapMisuse(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const auto* watcher = trace.kernel->observed->watcherOf<HeapWatcher>(FindingCode::invalidPointer);
  if (!watcher) return;
  const auto add = [&](const HeapSighting& at, const Phrase& what) -> Finding& {
    Finding finding{FindingCode::invalidPointer, what, firstIs(trace, at.thread, at.site)};
    pointAt(finding, trace, at.thread, {at.site});
    return findings.emplace_back(finding);
  };
  const auto& [misuse, firstRequest, bytesAtOnce, frees] = watcher->seen;
  if (misuse) {
    add(*misuse, !misuse->use                    ? "A kernel frees memory twice, or not as malloc or new gave it"_t
                 : misuse->use == HeapUse::freed ? "A kernel uses memory that it has freed"_t
                                                 : "A kernel reaches outside what malloc or new gave it"_t);
  } else if (firstRequest && frees && bytesAtOnce > watcher->heapBytes) {
    // A launch that frees nothing has had its null pointers here too.
    Finding& finding = add(*firstRequest, "On a GPU, malloc or new may give null here"_t);
    finding.severity = Severity::warning;
    finding.why =
        "Threads that run at once ask for {0} bytes, and the heap has {1}. Raise cudaLimitMallocHeapSize, or test for null."_t(
            grouped(static_cast<Count>(bytesAtOnce)), grouped(static_cast<Count>(watcher->heapBytes)));
  }
}

}  // namespace

LaunchCheck launch_checks::heapPointers() {
  return {findHeapMisuse, [](const ptx::Setup& setup) -> std::shared_ptr<Watcher> {
            if (!setup.launch.resident || setup.launch.resident->heap.address == 0) return nullptr;
            return std::make_shared<HeapWatcher>(setup);
          }};
}

}  // namespace gridlens
