#pragma once

#include "app/model/coverage.h"
#include "app/program/launch_input.h"
#include "app/program/linux/footprint.h"
#include "app/program/linux/journal.h"
#include "app/program/linux/page_guard.h"

namespace gridlens {

// The device: it answers a program's calls, one at a time. Each serve_*.cpp has one family of them.
class Server {
 public:
  Server(const Executable& executable, const RunOptions& options, std::stop_token stop);

  Host& host() { return host_; }
  Journal& journal() { return journal_; }
  Host::Clock::time_point deadline() const { return deadline_; }
  // Gives the call's error. Throws as runProgram does, or HostGone.
  Task<int> serve(runtime::Call call);
  // The last words, once the program has ended.
  void finish(bool endedItself);

 private:
  struct Module {
    std::shared_ptr<const KernelProgram> program;
    std::vector<Word> variables;
    std::map<std::string, Word> symbols;  // the addresses of those and of the constants
  };
  struct Kernel {
    const Module* module;
    const Signature* signature;
    Count mostDynamicShared;
  };
  // What the host learns of a launch only by waiting for it.
  struct Unseen {
    Streams::Ticket ticket;
    FileLine place;
    std::string printed;
    std::string complaint;
    runtime::CudaError error;
  };
  // One end of a copy or a fill.
  struct Side {
    Word address;
    Word pitch;
    Word slice;
    LiveRegion* region;

    Count offset() const { return static_cast<Count>(address - region->address); }
    Count offsetOfRow(Word number, Word row) const {
      return offset() + static_cast<Count>(number * slice + row * pitch);
    }
    bool isDeviceOnly() const { return region && !region->hostMayUse(); }
    // Whether this process has its bytes.
    bool isHere() const { return region && region->kind != MemoryKind::registered; }
  };
  struct Box {
    Word bytes;
    Word rows;
    Word slices;

    Word spanAt(const Side& side) const;
    // Calls visit(slice, row).
    template <class Visit>
    void forEachRow(Visit visit) const {
      for (Word slice = 0; slice < slices; ++slice) {
        for (Word row = 0; row < rows; ++row) visit(slice, row);
      }
    }
  };
  struct Trial {
    Trace trace;
    CoverageCounts counts;
  };

  // server.cpp
  void dispatch();
  void greet();
  void explainCrash();
  void explainBadAddress(Word address);
  void settle();
  Word argument(std::size_t position) const { return call_.arguments[position]; }
  const CallSite& site();
  FileLine place() { return site().place(); }
  Phrase function() const;
  bool checksAll() const { return options_.scene.kernel.checksAll; }
  void putBytes(Word address, const void* bytes, Word count);
  // Into the call's first argument, unless told where.
  template <class Value>
  void put(const Value& value, std::optional<Word> address = {}) {
    putBytes(address.value_or(argument(0)), &value, sizeof value);
  }

  // serve_memory.cpp
  void allocate();
  void mapForHost(LiveRegion& region);
  void release();
  void forget(LiveRegion& region);
  void registerMemory();
  void mapPointer();
  void createTexture();
  void destroyTexture();

  // serve_copies.cpp
  void copy();
  void fill();
  Side sideAt(std::size_t position);
  void checkDirection(const Side& to, const Side& from, Word kind);
  void checkExtent(const Side& side, const Box& box);
  void checkHostExtent(const Side& side, const Box& box, Word size);
  [[noreturn]] void refuseCopy(const Phrase& what, const Phrase& why, runtime::CudaError error);
  void transfer(const Side& to, const Side& from, const Box& box);
  void noteFill(const Side& to, const Box& box);

  // check_output.cpp
  void checkCopyBack(const Side& from, const Box& box);
  void checkUnusedBuffer(const LiveRegion& region);
  void reportShortCopy(LiveRegion& region);
  void checkShortGrid(LiveRegion& region, const FileLine& taken);
  void checkUnreadEnd(const LiveRegion& region);
  void checkLastUse(LiveRegion& region);
  std::optional<Trial> tryAgain(const PastLaunch& launch, const Region& region, bool withLargerGrid);

  // serve_modules.cpp
  void loadModule();
  void addKernel();
  void addVariable();
  void initialiseVariables(const Module& module);
  Kernel& kernelAt(std::size_t position);
  Count blocksPerSm(const Kernel& kernel, Count threads, Count sharedBytes) const;
  void describeKernel();
  void describeDevice();
  void allowShared();

  // serve_launches.cpp
  Task<int> launch();
  LaunchInput inputOf(const Kernel& kernel);
  void checkLaunch(const Kernel& kernel, const Step& step, const LaunchInput& input);
  void checkConstants(const Kernel& kernel);
  std::vector<LiveRegion*> visibleRegions(LaunchInput& input);
  std::shared_ptr<const Region> snapshotOf(LiveRegion& region);
  void noteWrites(const LaunchInput& input, const std::vector<LiveRegion*>& regions, const Footprint& footprint,
                  Streams::Ticket ticket, std::size_t step);

  const RunOptions& options_;
  const std::stop_token stop_;
  Journal journal_;
  CallSites sites_;
  Host host_;
  Host::Clock::time_point deadline_ = Host::Clock::time_point::max();
  Heap heap_;
  Streams streams_;
  PageGuard guard_{host_};
  Multiprocessor sm_;
  Word toolkitVersion_ = 0;
  std::vector<std::string> buildNotes_;
  std::map<Word, Module> modules_;
  std::map<Word, Kernel> kernels_;
  std::map<Word, Word> symbols_;  // from the host's variable to the device's
  std::vector<ptx::Texture> textures_;
  std::deque<Unseen> unseen_;
  std::set<std::pair<std::size_t, FileLine>> triedLarger_;  // a step and its output, so that a loop pays only once
  runtime::CudaError sticky_ = runtime::kSuccess;
  std::atomic<Count> snapshotBytes_ = 0;

  runtime::Call call_{};
  std::optional<CallSite> site_;
};

constexpr Word kWorkspaceAddress = Word{0x2000} << 32;
constexpr Count kWorkspaceBytes = 16;
// The device has this many SMs. With few, the grids that programs fit to it stay small.
constexpr Count kMultiprocessors = 4;

// Whether the kernel's guard is the region's length n, and its grid is n / blockDim with something left over.
bool isRoundedDownFor(const LaunchInput& input, const Region& region, Dim3 grid, Dim3 block);

// The findings of a program's launch, in words that fit a program, and the error that a GPU would give for it.
struct LaunchVerdict {
  std::vector<Finding> findings;  // and hints
  std::optional<WarpCosts> costs;
  runtime::CudaError error = runtime::kSuccess;
  std::string complaint;  // what a GPU would print on standard error
};
LaunchVerdict judgeLaunch(const Trace& trace, const LaunchInput& input, Heap& heap, const FileLine& place,
                          const std::stop_token& stop);

}  // namespace gridlens
