#include "app/base/language.h"

#include <nlohmann/json.hpp>

#include "app/base/assets.h"
#include "app/base/phrase.h"
#include "app/base/text.h"

namespace gridlens {

const std::vector<Language>& Language::all() {
  static const std::vector<Language> languages = [] {
    std::vector<Language> found{{"en", "English", {}}};
    for (const Asset& file : assetsIn("translations/")) {
      const std::string code(split(file.name, '/').at(1));
      if (found.back().code != code) found.push_back({code, code, {}});
      found.back().table.merge(nlohmann::json::parse(file.bytes).get<Table>());
    }
    // Each language gives its own name as the translation of this word.
    for (Language& language : found) language.name = "English"_t.in(language);
    return found;
  }();
  return languages;
}

const Language* Language::find(std::string_view locale) {
  const std::string wanted = lowercase(locale.substr(0, locale.find_first_of("_-.:@")));
  for (const Language& language : all()) {
    if (language.code == wanted) return &language;
  }
  return nullptr;
}

std::string_view Language::translate(std::string_view english) const {
  const auto entry = table.find(english);
  return entry == table.end() ? english : std::string_view(entry->second);
}

}  // namespace gridlens
