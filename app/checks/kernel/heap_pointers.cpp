// What a kernel does wrong with the memory from its own malloc and new.

#include "app/checks/first_sighting.h"
#include "app/checks/wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

using HeapUse = ptx::KernelHeap::Use;

struct HeapPointers : ptx::Observer {
  struct Misuse {
    Count thread;
    ptx::Site site;
    std::optional<HeapUse> use;  // none for a free
  };

  explicit HeapPointers(const ptx::Setup& setup) : heap(setup.launch.resident->heap), device(setup.device) {}
  bool watches(const ptx::Instruction& instruction, int allocation) override {
    return device.allocations[allocation].address == heap.address && !instruction.callsHeap();
  }
  void access(const ptx::AccessEvent& event) override {
    ptx::forEachLane(event.performed, [&](int lane) {
      const HeapUse use = heap.useOf(event.values.memory, event.offset(lane), event.pattern.bytes());
      if (use != HeapUse::inBlock) note({running.threadAt(event.warp, lane), event.instruction.site(), use});
    });
  }
  void notice(const ptx::Instruction& instruction, std::uint32_t warp, ptx::LaneMask lanes) override {
    if (instruction.op == ptx::Op::notice && instruction.mode.notice == ptx::Notice::freesNoBlock)
      note({running.threadAt(warp, std::countr_zero(lanes)), instruction.site(), std::nullopt});
  }
  void note(const Misuse& misuse) { ptx::keepLowest(first, std::optional(misuse)); }

  ptx::KernelHeap heap;
  const ptx::Device& device;
  std::optional<Misuse> first;
};

void findHeapMisuse(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const auto misuse = FirstSighting<HeapPointers>::in(trace, FindingCode::invalidPointer);
  if (!misuse) return;
  Finding finding{FindingCode::invalidPointer,
                  !misuse->use                    ? "A kernel frees memory twice, or not as malloc or new gave it"_t
                  : misuse->use == HeapUse::freed ? "A kernel uses memory that it has freed"_t
                                                  : "A kernel reaches outside what malloc or new gave it"_t,
                  firstIs(trace, misuse->thread, misuse->site)};
  pointAt(finding, trace, misuse->thread, {misuse->site});
  findings.push_back(finding);
}

}  // namespace

LaunchCheck launch_checks::heapPointers() {
  if constexpr (!ptx::kHasKernelHeap) return none();
  return {findHeapMisuse, [](const ptx::Setup& setup) -> std::shared_ptr<Watcher> {
            if (!setup.launch.resident || setup.launch.resident->heap.address == 0) return nullptr;
            return std::make_shared<FirstSighting<HeapPointers>>(setup);
          }};
}

}  // namespace gridlens
