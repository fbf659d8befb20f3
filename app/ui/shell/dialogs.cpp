#include "app/ui/shell/dialogs.h"

#include <imgui_internal.h>

#include <utility>

#include "app/ui/toolkit/widgets.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

class MessageDialog final : public Dialog {
 public:
  MessageDialog(Phrase title, Phrase text, Phrase action, std::function<void(Workspace&)> run)
      : title_(std::move(title)), text_(std::move(text)), action_(std::move(action)), run_(std::move(run)) {}

  Phrase title() const override { return title_; }

  Vec2 size(Ui& ui) const override {
    return {32, paragraphHeight(ui.canvas, ui.say(text_), ui.body(), 32 * ui.em) / ui.em + 3.2};
  }

  void draw(Ui& ui, Rect body, bool appearing) override {
    const bool entered = !appearing && !ImGui::GetIO().NavVisible && ImGui::IsKeyPressed(ImGuiKey_Enter, false);
    // Enter only dismisses: a second press of the key that saved must not overwrite.
    if (dialogButtons(ui, *this, body, action_)) {
      finished = true;
      run_(ui.work);
    }
    finished = finished || entered;
    drawParagraph(ui.canvas, body, ui.say(text_), ui.body());
  }

 private:
  Phrase title_;
  Phrase text_;
  Phrase action_;
  std::function<void(Workspace&)> run_;
};

}  // namespace

std::unique_ptr<Dialog> messageDialog(Phrase title, Phrase text) {
  return confirmDialog(std::move(title), std::move(text), {}, {});
}

std::unique_ptr<Dialog> confirmDialog(Phrase title, Phrase text, Phrase action, std::function<void(Workspace&)> run) {
  return std::make_unique<MessageDialog>(std::move(title), std::move(text), std::move(action), std::move(run));
}

bool dialogButtons(Ui& ui, Dialog& dialog, Rect& body, const Phrase& action, bool enabled) {
  Rect row = body.cutBottom(ui.em * 2, ui.em * 0.8);
  const auto next = [&](const Phrase& text) {
    return row.cutRight(std::max(buttonWidth(ui, text), ui.em * 6), ui.em * 0.5);
  };
  const bool chosen = !action.empty() && button(ui, "dialog.accept", next(action), action, Emphasis::primary, enabled);
  const Phrase dismiss = action.empty() ? "Close"_t : "Cancel"_t;
  if (button(ui, "dialog.close", next(dismiss), dismiss)) dialog.finished = true;
  return chosen;
}

void drawTopDialog(Ui& ui, Rect window) {
  std::vector<std::unique_ptr<Dialog>>& stack = ui.work.messages.dialogs;
  if (stack.empty()) return;
  Dialog& dialog = *stack.back();
  const bool appearing = !dialog.wasOnTop;
  for (const std::unique_ptr<Dialog>& entry : stack) entry->wasOnTop = entry.get() == &dialog;
  const Insets frame{ui.em * 1.3, ui.em * 3.3, ui.em * 1.3, ui.em * 1.1};
  const Vec2 wanted = dialog.size(ui) * ui.em + Vec2(frame.left + frame.right, frame.top + frame.bottom);
  const Rect box = Rect::around(window.centre(), wanted).intersection(window.inset(ui.em * 0.5));
  if (!ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
  ImGui::SetNextWindowPos(native(box.corner()));
  ImGui::SetNextWindowSize(native(box.size()));
  if (!ImGui::BeginPopupModal(
          "dialog", nullptr,
          ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse)) {
    return;
  }
  ImGui::GetCurrentContext()->DimBgRatio = 1;  // the fade would stall in a window that draws only on demand
  label(ui, {box.x + frame.left, box.y + ui.em * 0.8, box.w - frame.left - frame.right, ui.em * 1.8}, dialog.title(),
        {Font::bold, ui.em * 1.15, ui.palette.text});
  ImGui::PushID(&dialog);
  dialog.draw(ui, box.inset(frame), appearing);
  ImGui::PopID();
  // An Escape that closed one of the dialog's own lists is not meant for the dialog.
  const bool hadPopup = std::exchange(dialog.hadPopup, ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId));
  if (!hadPopup && !appearing && ImGui::IsKeyPressed(ImGuiKey_Escape, false)) dialog.finished = true;
  std::erase_if(stack, [](const std::unique_ptr<Dialog>& entry) { return entry->finished; });
  if (stack.empty()) {
    ImGui::CloseCurrentPopup();
    ImGui::SetNavCursorVisible(false);  // gives the arrow keys back to the map
  }
  ImGui::EndPopup();
}

}  // namespace gridlens
