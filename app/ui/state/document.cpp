#include "app/ui/state/document.h"

#include "app/base/text.h"
#include "app/ui/state/program_state.h"

namespace gridlens {
namespace {

constexpr double kQuickLaunchSeconds = 0.4;

}  // namespace

bool definesMain(const SourceFile& source) {
  constexpr std::string_view kName = "main";
  const std::string_view text = source.text;
  for (std::size_t at = text.find(kName); at != std::string_view::npos; at = text.find(kName, at + 1)) {
    const std::string_view before = trim(text.substr(0, at));
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const bool hasType = line.ends_with("int") || line.ends_with("void") || line.ends_with("auto");
    const bool isWord = hasType && std::isspace(static_cast<unsigned char>(text[at - 1])) != 0;
    if (isWord && line.find("//") == std::string_view::npos && trim(text.substr(at + kName.size())).starts_with('('))
      return true;
  }
  return false;
}

void Document::update(double now) {
  now_ = now;
  if (submitted_ != scene()) relaunch();
  launches.poll(now);
}

void Document::relaunch() {
  if (launches.upToDate()) submittedAt_ = now_;
  submitted_ = scene();
  if (!lacksLaunch()) launches.submit(scene());
  scheduler.wake();
}

bool Document::launchIsSlow() const {
  return !launches.upToDate() && (!result() || now_ - submittedAt_ > kQuickLaunchSeconds);
}

bool Document::lacksLaunch() const { return program && !program->launch; }

bool Document::followKernelFile(double now) {
  const KernelChoice& kernel = scene().kernel;
  const bool hasFile = kernel.chosen() && !kernel.isExample();
  if (hasFile && kernelFile_.changed(kernel, now)) relaunch();
  const bool hasMain = hasFile && kernelFile_.source() && definesMain(*kernelFile_.source());
  if (std::exchange(fileHasMain_, hasMain) != hasMain) scheduler.wake();
  return hasFile;
}

}  // namespace gridlens
