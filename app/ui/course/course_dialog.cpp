#include "app/course/lesson_file.h"
#include "app/ui/course/cards.h"
#include "app/ui/dialogs/dialogs.h"
#include "app/ui/widgets.h"

namespace gridlens {
namespace {

constexpr double kRowHeight = 3.1;

class CourseDialog final : public Dialog {
 public:
  Phrase title() const override { return "Lessons"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {68, rows() * kRowHeight + 3}; }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    const std::vector<Lesson>& course = builtInLessons();
    const Progress& progress = ui.work.course.progress;
    const auto isFinished = [&](const Lesson& lesson) { return progress.isFinished(lesson); };
    const auto next = std::ranges::find_if_not(course, isFinished);
    const Rect footer{body.x, body.bottom() - ui.em * 2, body.w / 2, ui.em * 2};
    label(ui, footer, "{0} of {1} lessons finished"_t(std::ranges::count_if(course, isFinished), course.size()),
          ui.aside());
    const Phrase action = next == course.end()         ? "Find the bug"_t
                          : progress.stepsDone.empty() ? "Start the course"_t
                                                       : "Continue"_t;
    const Lesson* chosen = nullptr;
    if (dialogButtons(ui, *this, body, action)) {
      finished = true;
      if (next == course.end()) return openPuzzle(ui.work);
      chosen = &*next;
    }
    const double height = ui.em * kRowHeight;
    const ScrollArea scroll("lessons", body, height * static_cast<double>(rows()));
    for (Count i = 0; i < std::ssize(course); ++i) {
      const Vec2 size{scroll.content.w / 2, height};
      const Rect cell = Rect::at(scroll.content.corner() + size * Vec2(i / rows(), i % rows()), size);
      if (drawEntry(ui, course[i], cell.inset(ui.em * 0.2, ui.em * 0.08), course.begin() + i == next))
        chosen = &course[i];
    }
    if (!chosen) return;
    finished = true;
    openLesson(ui.work, *chosen);
  }

 private:
  static Count rows() { return ceilDivide(std::ssize(builtInLessons()), 2); }

  static bool drawEntry(Ui& ui, const Lesson& lesson, Rect rect, bool isNext) {
    const ButtonState state = invisibleButton(ui, "lesson:" + lesson.id, rect);
    if (state.hovered || isNext)
      ui.canvas.fill(rect, state.hovered ? ui.palette.fieldHover : ui.palette.field, ui.em * 0.4);
    Rect inside = rect.inset(ui.em * 0.6, ui.em * 0.2);
    Rect top = inside.cutTop(inside.h * 0.54);
    for (std::size_t step = lesson.steps.size(); step-- > 0;) {
      const Vec2 centre = top.cutRight(ui.em * 0.55, ui.em * 0.22).centre();
      ui.canvas.fill(Rect::around(centre, Vec2(0.55, 0.55) * ui.em), stepColor(ui, lesson, step), ui.em);
    }
    label(ui, top, numberedTitle(lesson, ui.language), ui.heading());
    label(ui, inside, lesson.summary.in(ui.language), ui.aside());
    return state.pressed;
  }
};

}  // namespace

std::unique_ptr<Dialog> courseDialog() { return std::make_unique<CourseDialog>(); }

}  // namespace gridlens
