#include <condition_variable>
#include <thread>
#include <utility>

#include "app/engine/kernel/sources.h"
#include "app/ui/kernel/kernel_ui.h"

namespace gridlens {
namespace {

// Reads the files a few times a second, which works alike on every system and with every editor's way of saving.
class Watcher {
 public:
  // Whether the file has changed since the last call.
  bool follow(const Path& file, const std::function<void()>& wake) {
    if (file != file_) {
      file_ = file;
      thread_ = {};
      if (!file.empty())
        thread_ = std::jthread([this, file, wake](const std::stop_token& quit) { watch(file, wake, quit); });
    }
    return changed_.exchange(false);
  }

 private:
  static std::vector<SourceFile> read(const Path& file) {
    try {
      return readSources(file);
    } catch (const std::exception&) {
      return {};
    }
  }

  void watch(const Path& file, const std::function<void()>& wake, const std::stop_token& quit) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    for (std::vector<SourceFile> seen = read(file); !quit.stop_requested();) {
      never.wait_for(lock, quit, std::chrono::milliseconds(300), [] { return false; });
      if (const std::vector<SourceFile> before = std::exchange(seen, read(file)); before == seen) continue;
      changed_ = true;
      wake();
    }
  }

  Path file_;
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace

void followKernelFile(Workspace& work) {
  const KernelChoice& kernel = work.scene().kernel;
  if (work.part<Watcher>().follow(kernel.isExample() ? Path() : kernel.file, work.wake)) work.relaunch();
}

}  // namespace gridlens
