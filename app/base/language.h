#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

// English, or one folder of assets/translations, whose JSON files map each English pattern to its translation.
class Language {
 public:
  using Table = std::map<std::string, std::string, std::less<>>;

  static const std::vector<Language>& all();
  static const Language& english() { return all().front(); }
  // Takes a code ("zh") or a locale ("zh_CN.UTF-8"); null if there is no such language.
  static const Language* find(std::string_view locale);

  std::string_view translate(std::string_view english) const;

  std::string code;
  std::string name;
  Table table;
};

}  // namespace gridlens
