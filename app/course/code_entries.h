#pragma once

// What each code of a finding means, from assets/codes.toml.

#include "app/course/lesson.h"

namespace gridlens {

struct CodeEntry {
  LessonText meaning;
  std::string example;  // each line starts with - if it is wrong, + if it mends that, or else a space
};

CodeEntry entryOf(FindingCode code);

}  // namespace gridlens
