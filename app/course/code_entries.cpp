#include "app/course/code_entries.h"

#include "app/base/assets.h"
#include "app/io/toml_file.h"

namespace gridlens {

CodeEntry entryOf(FindingCode code) {
  static const toml::table all = parseToml(asset("codes.toml"), "codes.toml");
  const auto found = all[nameOf(code)];
  CodeEntry entry{.example = found["example"].value_or("")};
  for (const Language& language : Language::all()) {
    if (const auto words = found[language.code].value<std::string>()) entry.meaning.byLanguage[language.code] = *words;
  }
  return entry;
}

}  // namespace gridlens
