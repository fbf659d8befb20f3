#include "app/device/host_source.h"

#include <regex>

#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr int kLinesOfCall = 3;
constexpr int kLinesSearchedBack = 100;
constexpr std::size_t kLongestLine = 1000;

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

const std::vector<std::string>& HostSource::linesOf(const Path& file) {
  const auto [known, isNew] = files_.try_emplace(file);
  const std::string text = isNew && !file.empty() ? host_.sourceText(file) : "";
  for (const std::string_view line : text.empty() ? std::vector<std::string_view>() : split(text, '\n')) {
    known->second.emplace_back(line.substr(0, std::min(line.find("//"), kLongestLine)));
  }
  return known->second;
}

std::string HostSource::statementAt(const FileLine& place) {
  const std::vector<std::string>& lines = linesOf(place.file);
  std::string statement;
  for (Count i = std::max(place.line, 1) - 1; i < std::min<Count>(place.line + kLinesOfCall, std::ssize(lines)); ++i) {
    if (statement.find(';') == std::string::npos) statement += lines[i];
  }
  return statement;
}

std::string HostSource::configurationAt(const FileLine& launch) {
  const std::string statement = statementAt(launch);
  const std::size_t start = statement.find("<<<");
  return start == std::string::npos ? "" : statement.substr(start + 3, statement.find(">>>", start) - start - 3);
}

std::string HostSource::nameAllocatedAt(const CallSite& site) {
  const auto [known, isNew] = names_.try_emplace(site.address);
  if (!isNew || site.lines.empty()) return known->second;
  const std::vector<std::string> names = variablesAllocatedIn(statementAt(site.place()));
  if (!names.empty()) known->second = names[allocationsOn_[site.place()]++ % names.size()];
  return known->second;
}

int HostSource::lineThatSets(const std::string& name, const FileLine& before) {
  const std::regex sets(R"(\b)" + name + R"((\.[xyz])?\s*(=[^=]|[({]))");
  const std::vector<std::string>& lines = linesOf(before.file);
  for (int line = before.line - 1; line > std::max(0, before.line - kLinesSearchedBack); --line) {
    if (std::regex_search(lines[line - 1], sets)) return line;
  }
  return 0;
}

std::vector<FileLine> HostSource::placesOfGrid(const FileLine& launch) {
  static const std::regex variable(R"(^\s*([A-Za-z_]\w*)\s*,)");
  static const std::regex argument(R"([({,=]\s*([A-Za-z_]\w*)\s*(?=[,;)}]))");
  const std::string configuration = configurationAt(launch);
  std::smatch name;
  const FileLine declared{launch.file,
                          std::regex_search(configuration, name, variable) ? lineThatSets(name.str(1), launch) : 0};
  if (declared.line == 0) return {launch};
  const std::vector<std::string>& lines = linesOf(launch.file);
  const std::string& text = lines[declared.line - 1];
  const auto divides = [&](int line) { return line > 0 && lines[line - 1].find('/') != std::string::npos; };
  std::vector<FileLine> places;
  for (std::sregex_iterator used(text.begin(), text.end(), argument), end; used != end && !divides(declared.line);
       ++used) {
    if (const int line = lineThatSets(used->str(1), declared); divides(line)) places.push_back({launch.file, line});
  }
  places.push_back(declared);
  return places;
}

std::string HostSource::commaExpressionAt(const FileLine& launch) {
  static const std::regex commas(R"((^|,)\s*(\([^(),]+,[^()]+\)))");
  const std::string configuration = configurationAt(launch);
  std::smatch found;
  return std::regex_search(configuration, found, commas) ? excerpt(found.str(2)) : "";
}

}  // namespace gridlens
