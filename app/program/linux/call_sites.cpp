#include "app/program/linux/call_sites.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "app/base/files.h"
#include "app/base/process.h"
#include "app/base/text.h"
#include "app/engine/kernel/nvcc.h"

namespace gridlens {
namespace {

bool isLibraryCode(std::string_view file) {
  const auto holds = [&](std::string_view part) { return file.find(part) != std::string_view::npos; };
  return std::ranges::any_of(split("/usr/include/ /include/c++/ /lib/gcc/ /thrust/ /cub/ /include/cuda/ /cccl/ "
                                   "/cuda_runtime.h tmpxft_ /sysdeps/",
                                   ' '),
                             holds);
}

// The variable in an argument such as "(void**)&(image.data)".
std::string variableIn(std::string_view argument) {
  if (const std::size_t address = argument.find('&'); address != std::string_view::npos) {
    argument.remove_prefix(address + 1);
  } else if (const std::size_t cast = argument.rfind('*'); cast != std::string_view::npos) {
    argument.remove_prefix(cast + 1);
  }
  argument.remove_prefix(std::min(argument.size(), argument.find_first_not_of(" \t\n()>")));
  return excerpt(argument.substr(0, argument.find_last_not_of(" \t\n)") + 1));
}

std::vector<std::string> variablesAllocatedIn(const std::string& text) {
  static const std::regex call(
      R"(cuda(Malloc|HostAlloc|HostRegister)\w{0,12}\s{0,9}(<[^<>]{0,40}>)?\(([^,;]{1,120}),)");
  std::vector<std::string> names;
  for (std::sregex_iterator found(text.begin(), text.end(), call), end; found != end; ++found) {
    names.push_back(variableIn(found->str(3)));
  }
  return names;
}

}  // namespace

std::string sourceText(const Path& file) {
  try {
    return readTextFile(file);
  } catch (const BadInput&) {
    return {};  // the program may have been built elsewhere
  }
}

CallSites::CallSites(const Path& executable) {
  Path reader;
  for (const char* name : {"addr2line", "x86_64-conda-linux-gnu-addr2line", "aarch64-conda-linux-gnu-addr2line"}) {
    if (reader.empty()) reader = programIn(findNvcc().parent_path(), name);
  }
  if (reader.empty()) reader = programOnPath("addr2line");
  if (reader.empty()) return;
  Descriptor theirs;
  const Descriptor nowhere = emptyInput();
  std::tie(socket_, theirs) = socketPair(Framing::stream);
  reader_.emplace(reader, std::vector<std::string>{"addr2line", "-a", "-i", "-e", utf8(executable)},
                  ChildProcess::Surroundings{{{0, &theirs}, {1, &theirs}, {2, &nowhere}}, {}, true});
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
    if (line > 0 && !isLibraryCode(file)) known->second.push_back({pathFromUtf8(file), static_cast<int>(line)});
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

std::string CallSites::nameAllocatedAt(const CallSite& site) {
  constexpr int kLinesOfCall = 3;
  const auto [known, isNew] = names_.try_emplace(site.address);
  if (!isNew || site.lines.empty()) return known->second;
  const FileLine place = site.place();
  const std::string text = sourceText(place.file);
  const std::vector<std::string_view> lines = split(text, '\n');
  if (place.line > std::ssize(lines)) return {};
  std::string statement(lines[place.line - 1]);
  for (int i = place.line; i < std::min<Count>(place.line + kLinesOfCall, std::ssize(lines)); ++i) {
    if (statement.find(';') == std::string::npos) statement += lines[i];
  }
  const std::vector<std::string> names = variablesAllocatedIn(statement);
  if (!names.empty()) known->second = names[allocationsOn_[place]++ % names.size()];
  return known->second;
}

}  // namespace gridlens
