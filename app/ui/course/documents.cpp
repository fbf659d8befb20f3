#include "app/ui/course/documents.h"

#include "app/base/text.h"
#include "app/course/lesson_file.h"
#include "app/io/image_file.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/widgets.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

class MissingImageDialog final : public Dialog {
 public:
  MissingImageDialog(std::string name, FileAction open) : name_(std::move(name)), open_(std::move(open)) {}

  Phrase title() const override { return "An image is missing"_t; }
  Vec2 size(Ui& ui) const override {
    return {32, paragraphHeight(ui.canvas, ui.say(request()), ui.body(), 32 * ui.em) / ui.em + 3.2};
  }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    if (dialogButtons(ui, *this, body, "Choose the image…"_t))
      askToOpen(ui.work, "Open an image"_t, imageExtensions(), open_);
    drawParagraph(ui.canvas, body, ui.say(request()), ui.body());
  }

  void take(Workspace& work, const Path& image) const { open_(work, image); }

 private:
  Phrase request() const {
    const std::string name = name_.substr(name_.find_last_of("/\\") + 1);
    return "The scene needs the image {0}, which is not here. Choose it, or drop it on the window."_t(excerpt(name));
  }

  std::string name_;
  FileAction open_;
};

MissingImageDialog* imageRequestOf(const Workspace& work) {
  for (const std::unique_ptr<Dialog>& dialog : work.messages.dialogs) {
    if (auto* request = dynamic_cast<MissingImageDialog*>(dialog.get()); request && !request->finished) return request;
  }
  return nullptr;
}

void openWholeDocument(Workspace& work, const DocumentFile& document, bool isLesson, std::size_t step) {
  if (isLesson) {
    Lesson lesson = parseLesson(document.text, document.file);
    std::error_code error;
    lesson.file = weakly_canonical(document.file, error);
    closeProgram(work);
    const std::size_t first = step < lesson.steps.size() ? step : 0;
    return openLesson(work, std::move(lesson), first);
  }
  const Scene scene = document.scene();
  const bool hidesAnswer = document.hidesAnswer();
  closeProgram(work);
  leaveCourse(work);
  work.edit(scene);
  work.layout.concealed |= hidesAnswer;
  if (!scene.language.empty()) work.languageOverride = scene.language;
}

}  // namespace

void openDocument(Workspace& work, const DocumentFile& document, bool isLesson, std::size_t step) {
  MissingImageDialog* answered = imageRequestOf(work);
  if (const std::string name = document.missingImage(); name.empty()) {
    openWholeDocument(work, document, isLesson, step);
  } else {
    work.open(std::make_unique<MissingImageDialog>(name, [=](Workspace& opening, const Path& image) {
      loadImage(image);  // so that a complaint is about this file, and not about a line of the document
      DocumentFile mended = document;
      mended.replaceImage(name, image);
      openDocument(opening, mended, isLesson, step);
    }));
  }
  if (answered) answered->finished = true;
}

bool askForMissingImage(Workspace& work, const Path& file) {
  try {
    const DocumentFile document = DocumentFile::read(file);
    if (document.missingImage().empty()) return false;
    openDocument(work, document, isLessonFile(file));
    return true;
  } catch (const BadInput&) {
    return false;  // opening it says what else is wrong
  }
}

bool offerMissingImage(Workspace& work, const Path& file) {
  const MissingImageDialog* request = imageRequestOf(work);
  if (!request || !isImageFile(file)) return false;
  request->take(work, file);
  return true;
}

}  // namespace gridlens
