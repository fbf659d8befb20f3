#include "app/program/linux/call_sites.h"

#include <fmt/format.h>

#include "app/base/process.h"
#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "app/compile/sources.h"

namespace gridlens {

CallSites::CallSites(const Executable& executable) {
  Path reader;
  for (const char* name : {"addr2line", "x86_64-conda-linux-gnu-addr2line", "aarch64-conda-linux-gnu-addr2line"}) {
    if (reader.empty()) reader = programIn(findNvcc().parent_path(), name);
  }
  if (reader.empty()) reader = programOnPath("addr2line");
  if (reader.empty()) return;
  Descriptor theirs;
  std::tie(socket_, theirs) = socketPair();
  reader_.emplace(reader, std::vector<std::string>{"addr2line", "-a", "-i", "-e", utf8(executable.file)},
                  ChildProcess::Surroundings{
                      {{0, theirs.number()}, {1, theirs.number()}, {2, -1}}, {}, {}, true, sandboxOf(executable)});
}

std::string CallSites::nextAnswer() {
  while (socket_ && unread_.find('\n') == std::string::npos) {
    std::array<char, 4096> text;
    const std::size_t bytes = socket_.receive(std::as_writable_bytes(std::span(text)));
    unread_.append(text.data(), bytes);
    if (bytes == 0) socket_ = Descriptor();
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

// An answer is the address and then "file:line" for each inlined call. Asking for address 0 too shows where it ends.
const std::vector<FileLine>& CallSites::linesAt(Word address) {
  const auto [known, isNew] = lines_.try_emplace(address);
  const std::string question = fmt::format("{:x}\n0\n", address - 1);
  if (!isNew || !socket_ || !socket_.send(std::as_bytes(std::span(question)))) return known->second;
  nextAnswer();
  for (std::string answer = nextAnswer(); !answer.empty() && !answer.starts_with("0x"); answer = nextAnswer()) {
    const std::string_view place = std::string_view(answer).substr(0, answer.find(" (discriminator"));
    const std::string_view file = place.substr(0, place.rfind(':'));
    const Count line = parseInteger(place.substr(place.rfind(':') + 1)).value_or(0);
    if (line > 0 && !isLibraryFile(pathFromUtf8(file)))
      known->second.push_back({pathFromUtf8(file), static_cast<int>(line)});
  }
  nextAnswer();
  return known->second;
}

CallSite CallSites::find(const runtime::Stack& stack) {
  CallSite site;
  for (const Word frame : stack.frames) {
    if (frame == 0) break;
    if (site.lines.empty()) site.address = frame;
    const std::vector<FileLine>& lines = linesAt(frame);
    site.lines.insert(site.lines.end(), lines.begin(), lines.end());
  }
  return site;
}

}  // namespace gridlens
