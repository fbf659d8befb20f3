#include "app/course/lesson_file.h"
#include "app/ui/course/cards.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {
namespace {

constexpr double kLessonRow = 2.0;
constexpr double kPartHeading = 2.0;
constexpr double kSummaryHeight = 2.2;
constexpr double kLeastWidthOfColumns = 48;

// A column of the dialog.
struct CoursePart {
  Phrase title;
  std::span<const Lesson> lessons;
};

std::array<CoursePart, 3> courseParts() {
  const std::vector<Lesson>& course = builtInLessons();
  const auto hardware = std::ranges::find(course, "warps", &Lesson::id);
  const auto inside = std::ranges::find(course, "strided-loads", &Lesson::id);
  return {{{"Threads and data"_t, {course.begin(), hardware}},
           {"Which block size?"_t, {hardware, inside}},
           {"Inside a block"_t, {inside, course.end()}}}};
}

// In ems.
double listHeight(std::size_t headings, std::size_t lessons) {
  return static_cast<double>(headings) * kPartHeading + static_cast<double>(lessons) * kLessonRow;
}

double courseListHeight() {
  std::size_t rows = 0;
  for (const CoursePart& part : courseParts()) rows = std::max(rows, part.lessons.size());
  return listHeight(1, rows);
}

class CourseDialog final : public Dialog {
 public:
  Phrase title() const override { return "Lessons"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {70, courseListHeight() + kSummaryHeight + 3}; }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    const std::vector<Lesson>& course = builtInLessons();
    const Progress& progress = ui.work.course.progress;
    const auto isFinished = [&](const Lesson& lesson) { return progress.isFinished(lesson); };
    const auto unfinished = std::ranges::find_if_not(course, isFinished);
    const Lesson* next = unfinished == course.end() ? nullptr : &*unfinished;
    const bool isNarrow = body.w < ui.em * kLeastWidthOfColumns;
    const Rect footer = isNarrow ? body.cutTop(ui.em * 1.6) : Rect(body).cutBottom(ui.em * 2);
    label(ui, footer, "{0} of {1} lessons finished"_t(std::ranges::count_if(course, isFinished), course.size()),
          ui.aside());
    const Phrase action = !next ? "Find the bug"_t : progress.stepsDone.empty() ? "Start the course"_t : "Continue"_t;
    chosen_ = nullptr;
    if (dialogButtons(ui, *this, body, action)) {
      finished = true;
      if (!next) return openPuzzle(ui.work);
      chosen_ = next;
    }
    const Rect summary = body.cutBottom(isNarrow ? 0 : ui.em * kSummaryHeight).inset(ui.em * 0.6, 0);
    described_ = next;
    drawParts(ui, body, next, isNarrow);
    if (described_ && !isNarrow) {
      fittedLabel(ui, summary,
                  "{0}: {1}"_t(numberedTitle(*described_, ui.language), described_->summary.in(ui.language)),
                  ui.body());
    }
    if (!chosen_) return;
    finished = true;
    openLesson(ui.work, *chosen_);
  }

 private:
  void drawParts(Ui& ui, Rect body, const Lesson* next, bool inOneColumn) {
    const std::array parts = courseParts();
    ScrollArea scroll("lessons", body,
                      ui.em * (inOneColumn ? listHeight(parts.size(), builtInLessons().size()) : courseListHeight()));
    const double gap = ui.em * 0.8;
    const double width = (scroll.content.w + gap) / static_cast<double>(parts.size()) - gap;
    for (const CoursePart& part : parts) {
      Rect column = inOneColumn ? scroll.content.cutTop(ui.em * listHeight(1, part.lessons.size()))
                                : scroll.content.cutLeft(width, gap);
      const Rect heading = column.cutTop(ui.em * (kPartHeading - 0.3), ui.em * 0.3).inset(ui.em * 0.6, 0);
      label(ui, heading, part.title, ui.heading());
      ui.canvas.fill({heading.x, heading.bottom(), heading.w, 1}, ui.palette.border);
      for (const Lesson& lesson : part.lessons)
        drawEntry(ui, lesson, column.cutTop(ui.em * kLessonRow).inset(0, ui.em * 0.06), &lesson == next);
    }
  }

  void drawEntry(Ui& ui, const Lesson& lesson, Rect rect, bool isNext) {
    const ButtonState state = invisibleButton(ui, "lesson:" + lesson.id, rect);
    if (state.pressed) chosen_ = &lesson;
    if (state.hovered || (ImGui::IsItemFocused() && ImGui::GetIO().NavVisible)) described_ = &lesson;
    if (state.hovered || isNext)
      ui.canvas.fill(rect, state.hovered ? ui.palette.fieldHover : ui.palette.field, ui.em * 0.4);
    Rect inside = rect.inset(ui.em * 0.6, 0);
    for (std::size_t step = lesson.steps.size(); step-- > 0;) {
      const Vec2 centre = inside.cutRight(ui.em * 0.45, ui.em * 0.16).centre();
      ui.canvas.fill(Rect::around(centre, Vec2(0.45, 0.45) * ui.em), stepColor(ui, lesson, step), ui.em);
    }
    fittedLabel(ui, inside, numberedTitle(lesson, ui.language), ui.body());
  }

  // In this frame.
  const Lesson* chosen_ = nullptr;
  const Lesson* described_ = nullptr;
};

}  // namespace

std::unique_ptr<Dialog> courseDialog() { return std::make_unique<CourseDialog>(); }

}  // namespace gridlens
