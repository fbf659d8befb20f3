#include "app/model/code/program.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr std::size_t kMostKernelsListed = 12;

bool answersTo(const Signature& kernel, const std::string& entry) {
  const std::string name = replaceAll(kernel.name, " ", "");
  for (const std::string& form : {name, name.substr(0, name.find('<'))}) {
    if (form == entry || form.ends_with("::" + entry)) return true;
  }
  return false;
}

}  // namespace

std::string SourceFile::name() const { return excerpt(utf8(path.filename())); }

std::vector<std::string_view> SourceFile::lines() const {
  return split(std::string_view(text).substr(0, text.size() - (text.ends_with('\n') ? 1 : 0)), '\n');
}

bool SourceFile::definesMain() const {
  constexpr std::string_view kName = "main";
  const std::string_view code = text;
  for (std::size_t at = code.find(kName); at != std::string_view::npos; at = code.find(kName, at + 1)) {
    const std::string_view before = trim(code.substr(0, at));
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const bool hasType = line.ends_with("int") || line.ends_with("void") || line.ends_with("auto");
    const bool isWord = hasType && std::isspace(static_cast<unsigned char>(code[at - 1])) != 0;
    if (isWord && !contains(line, "//") && trim(code.substr(at + kName.size())).starts_with('(')) return true;
  }
  return false;
}

std::vector<const Signature*> KernelProgram::matching(std::string_view entry) const {
  const std::string wanted = replaceAll(entry, " ", "");
  std::vector<const Signature*> exact;
  std::vector<const Signature*> loose;
  for (const Signature& kernel : kernels) {
    if (kernel.symbol == wanted || replaceAll(kernel.name, " ", "") == wanted) exact.push_back(&kernel);
    if (wanted.empty() ? !kernel.fromLibrary : answersTo(kernel, wanted)) loose.push_back(&kernel);
  }
  return exact.empty() ? loose : exact;
}

std::string KernelProgram::entryOf(const Signature& kernel) const {
  return matching(kernel.name).size() == 1 ? kernel.name : kernel.symbol;
}

std::string KernelProgram::asInSource(const std::string& name) const {
  std::string decoded;
  for (std::string_view rest = name; !rest.empty();) {
    const std::size_t length = rest.starts_with("_u") ? 6 : rest.starts_with("_U") ? 10 : 0;
    std::uint32_t code = 0;
    const bool isEscape = length > 0 && length <= rest.size() &&
                          std::from_chars(&rest[2], rest.data() + length, code, 16).ptr == rest.data() + length &&
                          code >= 0xA0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    isEscape ? appendCharacter(decoded, code) : decoded.push_back(rest[0]);
    rest.remove_prefix(isEscape ? length : 1);
  }
  // A name such as pixels_u16be only looks that way.
  const auto spellsIt = [&](const SourceFile& source) { return contains(source.text, name); };
  return decoded == name || std::ranges::any_of(sources, spellsIt) ? name : decoded;
}

std::string KernelProgram::placeText(SourcePlace place) const {
  return sources.at(place.file).name() + (place.line > 0 ? ":" + std::to_string(place.line) : "");
}

const Signature& findKernel(const KernelProgram& program, std::string_view entry) {
  const Path& file = program.sources.front().path;
  const std::vector<const Signature*> found = program.matching(entry);
  if (found.size() == 1) return *found.front();
  if (found.empty() && program.matching("").empty()) {
    throw fileError(file, "there is no __global__ function in it. For a template, write --entry 'name<float>'."_t);
  }
  std::vector<std::string> names;
  for (const Signature* kernel : found.empty() ? program.matching("") : found) {
    if (names.size() <= kMostKernelsListed) {
      names.push_back(names.size() < kMostKernelsListed ? excerpt(program.entryOf(*kernel), 200) : "…");
    }
  }
  if (!found.empty()) throw fileError(file, "choose one of its kernels with --entry: {0}"_t(join(names, ", ")));
  throw fileError(file, "it has no kernel \"{0}\", only: {1}"_t(excerpt(entry), join(names, ", ")));
}

}  // namespace gridlens
