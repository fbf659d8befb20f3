#include "app/cli/progress_line.h"

#include <unistd.h>

namespace gridlens {

void ProgressLine::show(const TaskProgress& progress) {
  // Work that cannot say how far it is will not pause again, so it is named at once.
  constexpr std::chrono::milliseconds kWorthShowing(200);
  if (progress.done && shown_.empty() && std::chrono::steady_clock::now() - started_ < kWorthShowing) return;
  write(progress.text().in(language_));
}

void ProgressLine::write(const std::string& text) {
  if (text == shown_ || isatty(STDERR_FILENO) == 0) return;
  shown_ = text;
  // The cursor goes back to where it was, which may be after something that the user's program has printed.
  std::fputs(("\x1B[K\0337" + text + "\0338").c_str(), stderr);
}

}  // namespace gridlens
