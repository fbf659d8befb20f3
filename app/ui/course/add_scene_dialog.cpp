#include "app/base/files.h"
#include "app/base/text.h"
#include "app/course/lesson_file.h"
#include "app/ui/course/cards.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/state/offered_views.h"

namespace gridlens {
namespace {

Path usualFolder(const Workspace& work) {
  return work.settings.folder.empty() ? homeFolder() : pathFromUtf8(work.settings.folder);
}

// The open tabs, and the cards beside them.
std::vector<std::string> viewsOnScreen(const Workspace& work) {
  const Layout& layout = work.layout;
  std::vector<std::string> names;
  for (const View* view : offeredIn(work, {Slot::main, Slot::side, Slot::strip, Slot::lower})) {
    const auto plot = layout.plots.find(view->name);
    const bool shown = view->name == layout.mainTab || view->name == layout.lowerTab ||
                       (plot != layout.plots.end() && plot->second.visible);
    if (shown && view->inLessons) names.push_back(view->name);
  }
  return names;
}

class AddSceneDialog final : public Dialog {
 public:
  explicit AddSceneDialog(Workspace& work) {
    const CourseState& course = work.course;
    const Path file =
        course.lesson && !course.lesson->lesson.file.empty() ? course.lesson->lesson.file : course.myLesson;
    file_ = utf8(file.empty() ? usualFolder(work) / "my-lesson.toml" : file);
  }

  Phrase title() const override { return "Add this scene to my lesson"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {40, 11}; }

  void draw(Ui& ui, Rect body, bool appearing) override {
    Rect fields = body;
    label(ui, fields.cutTop(ui.em * 1.6), "What the students read"_t, ui.aside());
    bool adds = textBox(ui, "step.text", fields.cutTop(ui.em * 2, ui.em * 0.6), text_, "optional"_t, appearing);
    label(ui, fields.cutTop(ui.em * 1.6), "The lesson's file. The step goes at its end, and the rest stays as it is."_t,
          ui.aside());
    Rect row = fields.cutTop(ui.em * 2);
    const Rect browse = row.cutRight(buttonWidth(ui, "Choose…"_t), ui.em * 0.4);
    adds = textBox(ui, "step.file", row, file_) || adds;
    if (button(ui, "step.browse", browse, "Choose…"_t)) {
      askToOpen(ui.work, "Choose a lesson"_t, {".toml"},
                [this](Workspace& /*work*/, const Path& path) { file_ = utf8(path); });
    }
    const bool named = !trim(file_).empty();
    adds = dialogButtons(ui, *this, body, "Add"_t, named) || adds;
    if (adds && named) finished = ui.work.attempt([&] { add(ui.work); });
  }

 private:
  void add(Workspace& work) const {
    const std::string typed(trim(file_));
    Path file = typed.starts_with("~/") ? homeFolder() / pathFromUtf8(typed.substr(2))
                                        : usualFolder(work) / pathFromUtf8(typed);
    if (extensionOf(file) != ".toml") file += ".toml";
    const Focus* pinned = work.result() ? work.selection.pinned.in(*work.result()) : nullptr;
    Lesson lesson = appendStep(
        file, {work.scene(), text_, viewsOnScreen(work), pinned ? pinned->cell : std::nullopt, work.layout.concealed});
    const std::size_t steps = lesson.steps.size();
    work.notify("Added step {0} to {1}"_t(steps, excerpt(utf8(lesson.file), 300)));
    work.settings.folder = utf8(lesson.file.parent_path());
    CourseState& course = work.course;
    course.myLesson = lesson.file;
    if (course.lesson && course.lesson->lesson.file == lesson.file) openLesson(work, std::move(lesson), steps - 1);
  }

  std::string text_;
  std::string file_;
};

}  // namespace

std::unique_ptr<Dialog> addSceneDialog(Workspace& work) { return std::make_unique<AddSceneDialog>(work); }

}  // namespace gridlens
