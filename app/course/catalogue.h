#pragma once

#include <span>

#include "app/course/lesson.h"

namespace gridlens {

struct Chapter {
  LessonText title;
  std::span<const Lesson> lessons;
};

// The built-in lessons, all of them and in order, as assets/lessons/chapters.json divides them.
const std::vector<Chapter>& courseChapters();

}  // namespace gridlens
