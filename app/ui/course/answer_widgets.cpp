#include <imgui_internal.h>

#include "app/base/text.h"
#include "app/course/quantities.h"
#include "app/ui/course/step_widgets.h"
#include "app/ui/toolkit/rich_text.h"

namespace gridlens {
namespace {

// An array's kernel calls its x i.
Phrase fieldName(const Quantity& quantity, const Scene& scene) {
  return quantity.name == "x" ? coordinateName(scene, 0) : quantity.label;
}

std::size_t firstEmptyField(const Attempt& attempt) {
  const auto isEmpty = [](const std::string& text) { return trim(text).empty(); };
  return std::ranges::find_if(attempt.typed, isEmpty) - attempt.typed.begin();
}

// A number is the answer wherever the user has clicked last. A box takes a frame or two to get the focus.
void catchDigits(Ui& ui, Attempt& attempt) {
  if (ImGui::IsAnyItemActive() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) || ImGui::GetIO().KeyCtrl) return;
  for (const ImWchar typed : ImGui::GetIO().InputQueueCharacters) {
    if (typed >= '0' && typed <= '9') ui.keyboard.typedAhead += static_cast<char>(typed);
  }
  if (!ui.keyboard.typedAhead.empty() && attempt.fieldToFocus.value_or(SIZE_MAX) >= attempt.typed.size())
    attempt.fieldToFocus = firstEmptyField(attempt) % attempt.typed.size();
}

void handOverDigits(Ui& ui, const std::string& box) {
  if (ImGui::GetActiveID() != ImGui::GetID(("##" + box).c_str())) return;
  for (std::string& digits = ui.keyboard.typedAhead; !digits.empty(); digits.pop_back())
    ImGui::GetIO().InputQueueCharacters.push_front(static_cast<ImWchar>(digits.back()));
}

// Enter moves on to an empty field, and checks the answer when there is none.
void drawField(Ui& ui, LessonState& run, std::size_t field, Rect box, bool& submits) {
  Attempt& attempt = run.attempt;
  if (!run.awaitsAnswer()) {
    const Color tone = attempt.state == Attempt::State::solved ? ui.palette.good : ui.palette.accent;
    ui.canvas.fill(box, ui.palette.card.mixed(tone, 0.11), ui.em * 0.4);
    return label(ui, box.inset(ui.em * 0.5, 0), attempt.typed[field], {Font::bold, ui.em * 0.95, tone});
  }
  const bool takesFocus = attempt.fieldToFocus == field && ui.work.messages.dialogs.empty();
  const std::string id = "answer." + std::to_string(field);
  handOverDigits(ui, id);
  const bool entered = textBox(ui, id, box, attempt.typed[field], {}, takesFocus);
  // Until it has it: ImGui drops the request in a frame in which it scrolls by PageDown.
  if (takesFocus && (ImGui::IsItemActive() || ImGui::IsAnyMouseDown())) attempt.fieldToFocus.reset();
  if (!entered) return;
  submits = firstEmptyField(attempt) == attempt.typed.size();
  if (!submits) attempt.fieldToFocus = firstEmptyField(attempt);
}

}  // namespace

void addFields(Ui& ui, LessonState& run, Column& column, bool& submits) {
  const auto* task = std::get_if<PredictTask>(&run.step().task);
  if (run.awaitsAnswer() && !run.attempt.typed.empty()) {
    // On a phone, a focus that nobody asked for would scroll the question out of sight.
    if (ui.work.layout.shape == WindowShape::narrow && ui.keyboard.typedAhead.empty() &&
        std::ranges::all_of(run.attempt.typed, [](const std::string& text) { return text.empty(); }))
      run.attempt.fieldToFocus.reset();
    catchDigits(ui, run.attempt);
  } else {
    ui.keyboard.typedAhead.clear();
  }
  for (std::size_t field = 0; field < run.attempt.typed.size(); ++field) {
    column.add(ui.em * 1.8, field == 0 ? 0.5 : 0.3, [&, task, field](Rect row) {
      const Rect box = row.cutRight(task ? ui.em * 5.5 : row.w * 0.6, ui.em * 0.5);
      label(ui, row, task ? fieldName(*task->quantities[field], ui.work.scene()) : "your answer"_t, ui.body());
      // A box keeps its text by id while it has the focus, so each step's boxes have ids of their own.
      ImGui::PushID(static_cast<int>(run.position));
      drawField(ui, run, field, box, submits);
      ImGui::PopID();
    });
  }
}

void addOptions(Ui& ui, const LessonState& run, Column& column, std::optional<std::size_t>& chosen) {
  const auto* task = std::get_if<ChooseTask>(&run.step().task);
  const Vec2 padding = Vec2(0.7, 0.4) * ui.em;
  for (std::size_t option = 0; task && option < task->options.size(); ++option) {
    const bool isRight = !run.awaitsAnswer() && option == task->right;
    const bool isOpen = run.awaitsAnswer() && !run.attempt.ruledOut.contains(option);
    const RichText text(ui, task->options[option].in(ui.language),
                        {Font::text, ui.em * 0.95, ui.palette.text.faded(isOpen || isRight ? 1 : 0.45)},
                        column.width() - 2 * padding.x);
    column.add(text.height() + 2 * padding.y, option == 0 ? 0.5 : 0.3, [=, &ui, &chosen](Rect rect) {
      if (drawOption(ui, "option." + std::to_string(option), rect, isOpen, isRight)) chosen = option;
      text.draw(ui.canvas, rect.corner() + padding);
    });
  }
}

}  // namespace gridlens
