#include "app/cli/output.h"

#include <cerrno>

namespace gridlens {

bool print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return true;
  if (errno == EPIPE || errno == EINVAL) return false;  // the second is Windows' word for a closed pipe
  throw BadInput("The output cannot be written: {0}"_t(std::generic_category().message(errno)));
}

void printNote(std::string_view text) { std::fputs(("gridlens: " + std::string(text) + "\n").c_str(), stderr); }

Phrase fallbackNote(const Trace& trace) {
  const Phrase& why = trace.provenance.whyNotGpu;
  return why.empty() ? why : why.then("The CPU engine ran the same kernel source."_t);
}

void noteFallback(const Invocation& invocation, const Trace& trace) {
  if (const Phrase note = fallbackNote(trace); !note.empty()) printNote(invocation.say(note));
}

}  // namespace gridlens
