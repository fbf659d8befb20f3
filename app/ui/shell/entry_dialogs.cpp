// Dialogs that take one line of text.

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/io/option_values.h"
#include "app/model/input.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/widgets.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// Typed pixels are saved as text, which suits small images only.
constexpr Count kMostTypedPixels = 16384;

class EntryDialog final : public Dialog {
 public:
  EntryDialog(Phrase title, Phrase help, std::string text, TextAction accept)
      : title_(std::move(title)), help_(std::move(help)), text_(std::move(text)), accept_(std::move(accept)) {}

  Phrase title() const override { return title_; }
  Vec2 size(Ui& /*ui*/) const override { return {32, 10.5}; }

  void draw(Ui& ui, Rect body, bool appearing) override {
    bool entered = textBox(ui, "entry", body.cutTop(ui.em * 2, ui.em * 0.6), text_, {}, appearing || retry_);
    entered = dialogButtons(ui, *this, body, "OK"_t) || entered;
    retry_ = false;
    drawParagraph(ui.canvas, body, ui.say(help_), ui.aside());
    drawParagraph(ui.canvas, body, ui.say(problem_), {Font::text, ui.em * 0.9, ui.palette.bad});
    if (!entered) return;
    try {
      accept_(ui.work, text_);
      finished = true;
    } catch (const BadInput& failure) {
      problem_ = failure.message();
      retry_ = true;
    }
  }

 private:
  Phrase title_;
  Phrase help_;
  Phrase problem_;
  std::string text_;
  TextAction accept_;
  bool retry_ = false;
};

std::vector<std::uint8_t> typedPixelValues(const std::string& text) {
  std::string spaced = narrowed(text);
  for (const char* separator : {",", ";", "、", "\t"}) spaced = replaceAll(spaced, separator, " ");
  std::vector<std::uint8_t> values;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) values.push_back(static_cast<std::uint8_t>(parseNumber(word, 0, 255)));
  }
  if (values.empty()) throw BadInput("Type at least one value."_t);
  return values;
}

Phrase pixelsHelp() {
  return "Values from 0 to 255, with spaces or commas between. They fill the row, then the next; past the last row they add new ones."_t;
}

std::unique_ptr<Dialog> tooManyPixelsDialog() {
  return messageDialog("Type pixels"_t,
                       "Pixels can be typed into images of up to {0} pixels."_t(grouped(kMostTypedPixels)));
}

}  // namespace

std::unique_ptr<Dialog> entryDialog(Phrase title, Phrase help, std::string text, TextAction accept) {
  return std::make_unique<EntryDialog>(std::move(title), std::move(help), std::move(text), std::move(accept));
}

void askForSite(Workspace& work, const std::function<void(Workspace&)>& then) {
  const auto keep = [then](Workspace& asking, const std::string& typed) {
    const std::string address(trim(typed.substr(0, typed.find('#'))));
    if (!address.starts_with("https://") && !address.starts_with("http://"))
      throw BadInput("An address starts with https:// or http://."_t);
    asking.settings.site = address;
    if (then) then(asking);
  };
  work.open(entryDialog(
      "Site address"_t,
      "Where your students find gridlens, such as https://example.edu/cuda/gridlens/. Links start with it."_t,
      work.settings.site, keep));
}

std::unique_ptr<Dialog> goToDialog() {
  const auto go = [](Workspace& work, const std::string& text) {
    work.select(parseTarget(text, *work.result()), true);
  };
  return entryDialog("Go to"_t, targetForms(), "", go);
}

std::unique_ptr<Dialog> pixelsDialog(Workspace& work) {
  const Scene& scene = work.scene();
  if (scene.pixels() > kMostTypedPixels) return tooManyPixelsDialog();
  const Focus* focus = work.focus();
  const bool atPixel = focus && focus->cell && scene.contains(*focus->cell);
  const Point first = atPixel ? Point{focus->cell->x, focus->cell->y % scene.height} : Point();
  const auto type = [first](Workspace& typing, const std::string& text) {
    const std::vector<std::uint8_t> values = typedPixelValues(text);
    const bool isWhole = std::ssize(values) == typing.scene().width * typing.scene().height;
    typing.edit(withTypedPixels(typing.scene(), isWhole ? Point() : first, values));
  };
  return entryDialog("Type pixels from {0}"_t(positionText(first)),
                     pixelsHelp().then("A value for every pixel replaces the whole image."_t),
                     atPixel ? std::to_string(inputImage(scene).pixels[first.y * scene.width + first.x]) : "", type);
}

std::unique_ptr<Dialog> newRowDialog(Workspace& work) {
  if (work.scene().pixels() > kMostTypedPixels) return tooManyPixelsDialog();
  const auto type = [](Workspace& typing, const std::string& text) {
    typing.edit(withTypedPixels(typing.scene(), {0, typing.scene().height}, typedPixelValues(text)));
  };
  return entryDialog("Type a new row of {0} {0|pixel|pixels}"_t(work.scene().width), pixelsHelp(), "", type);
}

}  // namespace gridlens
