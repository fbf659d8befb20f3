#include "app/course/lesson.h"

namespace gridlens {

const std::string& LessonText::in(const Language& language) const {
  static const std::string nothing;
  auto found = byLanguage.find(language.code);
  if (found == byLanguage.end()) found = byLanguage.find(Language::english().code);
  if (found == byLanguage.end()) found = byLanguage.begin();
  return found == byLanguage.end() ? nothing : found->second;
}

}  // namespace gridlens
