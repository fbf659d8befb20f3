#include "app/course/catalogue.h"
#include "app/course/lesson_file.h"
#include "app/ui/course/cards.h"
#include "app/ui/course/course.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {
namespace {

constexpr double kLessonRow = 1.75;
constexpr double kChapterHeading = 2.3;
constexpr double kSummaryHeight = 2.2;
constexpr double kLeastWidthOfColumns = 48;
constexpr std::size_t kColumns = 3;

struct ChapterColumns {
  std::vector<std::vector<const Chapter*>> columns;
  double height = 0;  // in ems
};

// The lowest arrangement that keeps each chapter whole.
ChapterColumns chapterColumns(std::size_t count) {
  for (int rows = 1;; ++rows) {
    ChapterColumns arranged;
    double used = 0;
    for (const Chapter& chapter : courseChapters()) {
      const double height = kChapterHeading + static_cast<double>(chapter.lessons.size()) * kLessonRow;
      if (arranged.columns.empty() || used + height > rows * kLessonRow) {
        arranged.columns.emplace_back();
        used = 0;
      }
      arranged.columns.back().push_back(&chapter);
      used += height;
      arranged.height = std::max(arranged.height, used);
    }
    if (arranged.columns.size() <= count) return arranged;
  }
}

class CourseDialog final : public Dialog {
 public:
  Phrase title() const override { return "Lessons"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {70, chapterColumns(kColumns).height + kSummaryHeight + 3}; }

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
    drawChapters(ui, body, next, isNarrow ? 1 : kColumns);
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
  void drawChapters(Ui& ui, Rect body, const Lesson* next, std::size_t columns) {
    const ChapterColumns arranged = chapterColumns(columns);
    ScrollArea scroll("lessons", body, ui.em * arranged.height);
    const double gap = ui.em * 0.8;
    const double width = (scroll.content.w + gap) / static_cast<double>(columns) - gap;
    for (const std::vector<const Chapter*>& chapters : arranged.columns) {
      Rect column = scroll.content.cutLeft(width, gap);
      for (const Chapter* chapter : chapters) {
        const Rect heading =
            column.cutTop(ui.em * kChapterHeading).inset({ui.em * 0.6, ui.em * 0.5, ui.em * 0.6, ui.em * 0.25});
        label(ui, heading, chapter->title.in(ui.language), ui.heading());
        ui.canvas.fill({heading.x, heading.bottom(), heading.w, 1}, ui.palette.border);
        for (const Lesson& lesson : chapter->lessons)
          drawEntry(ui, lesson, column.cutTop(ui.em * kLessonRow).inset(0, ui.em * 0.06), &lesson == next);
      }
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

void drawChapterItems(Ui& ui) {
  ImGui::Separator();
  const auto isFinished = [&](const Lesson& lesson) { return ui.work.course.progress.isFinished(lesson); };
  std::size_t before = 0;
  for (const auto& [title, lessons] : courseChapters()) {
    const std::string numbers = std::to_string(before + 1) + "–" + std::to_string(before + lessons.size());
    before += lessons.size();
    const auto next = std::ranges::find_if_not(lessons, isFinished);
    const bool chosen = ImGui::MenuItem(title.in(ui.language).c_str(), numbers.c_str(), next == lessons.end());
    ui.widgetRects["chapter:" + lessons.front().id] = lastItemRect();
    if (chosen) openLesson(ui.work, next == lessons.end() ? lessons.front() : *next);
  }
}

std::unique_ptr<Dialog> courseDialog() { return std::make_unique<CourseDialog>(); }

}  // namespace gridlens
