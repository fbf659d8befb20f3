#include "app/ui/toolkit/slider.h"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "app/base/text.h"
#include "app/ui/toolkit/widgets.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// The first values get these shares of the track, and the rest grows by ratios.
constexpr double kFirstValues = 8;
constexpr double kFirstShare = 0.38;
constexpr double kFineValues = 32;
constexpr double kFineShare = 0.7;
constexpr double kShareOfFineValue = (kFineShare - kFirstShare) / (kFineValues - kFirstValues);

Count keyboardStep() {
  if (!ImGui::IsItemFocused() || !ImGui::GetIO().NavVisible) return 0;
  Count step = 0;
  for (const ImGuiKey key : {ImGuiKey_LeftArrow, ImGuiKey_RightArrow}) {
    ImGui::SetKeyOwner(key, ImGui::GetItemID());  // or it would move the focus on
    if (ImGui::IsKeyPressed(key)) step = key == ImGuiKey_LeftArrow ? -1 : 1;
  }
  return ImGui::GetIO().KeyShift ? step * 16 : step;
}

bool numberBox(UiKit& ui, const std::string& id, Rect rect, Count& value, const SliderRange& range) {
  const auto text =
      editValue(ui, id, std::to_string(value), [&](std::string& held) { centredBox(ui, id, rect, held); });
  if (!text) return false;
  const std::optional<Count> typed = parseInteger(narrowed(*text));
  if (!typed || *typed < range.least || *typed > range.mostTyped) {
    ui.window.notify(
        "\"{0}\" is not a whole number from {1} to {2}."_t(excerpt(*text, 20), range.least, range.mostTyped));
    return false;
  }
  value = *typed;
  return true;
}

}  // namespace

double SliderRange::shareOf(Count value) const {
  const auto span = static_cast<double>(std::max<Count>(most - least, 1));
  const double steps = std::clamp(static_cast<double>(value - least), 0.0, span);
  if (even || span <= kFineValues / kFineShare) return steps / span;
  if (steps <= kFirstValues) return steps / kFirstValues * kFirstShare;
  if (steps <= kFineValues) return kFirstShare + (steps - kFirstValues) * kShareOfFineValue;
  return kFineShare + (1 - kFineShare) * std::log(steps / kFineValues) / std::log(span / kFineValues);
}

Count SliderRange::valueAt(double share) const {
  const auto span = static_cast<double>(most - least);
  share = std::clamp(share, 0.0, 1.0);
  if (even || span <= kFineValues / kFineShare) return least + std::llround(share * span);
  if (share <= kFirstShare) return least + std::llround(share / kFirstShare * kFirstValues);
  if (share <= kFineShare) return least + std::llround(kFirstValues + (share - kFirstShare) / kShareOfFineValue);
  return least + std::llround(kFineValues * std::pow(span / kFineValues, (share - kFineShare) / (1 - kFineShare)));
}

bool slider(UiKit& ui, const std::string& id, Rect rect, Count& value, const SliderRange& range) {
  const Count before = value;
  const ButtonState state = invisibleButton(ui, id, rect);
  const double radius = ui.em * 0.52;
  const Rect track = ui.widgetRects[id + ".track"] =
      Rect::around(rect.centre(), {std::max(1.0, rect.w - 2 * radius), ui.em * 0.28});
  const auto knob = [&] { return Vec2(track.x + track.w * range.shareOf(value), track.centre().y); };
  const ImGuiIO& io = ImGui::GetIO();
  // Taking hold of the knob does not move it: at the far end one pixel is worth hundreds.
  const bool restsOnKnob = io.MouseDragMaxDistanceSqr[0] == 0 && std::abs(io.MousePos.x - knob().x) <= radius;
  if (state.held && io.MouseDown[0] && !restsOnKnob) value = range.valueAt((io.MousePos.x - track.x) / track.w);
  if (const Count step = keyboardStep(); step != 0)
    value = std::clamp(value + step, range.least, std::max(range.most, value));

  ui.canvas.fill(track, ui.palette.border, track.h / 2);
  ui.canvas.fill({track.x, track.y, knob().x - track.x, track.h}, ui.palette.accent, track.h / 2);
  const Rect disc = Rect::around(knob(), Vec2(2, 2) * radius);
  ui.canvas.fill(disc, ui.palette.accent, radius);
  ui.canvas.fill(disc.inset(std::round(ui.em * (state.hovered || state.held ? 0.26 : 0.14))), ui.palette.card, radius);
  return value != before;
}

void centredBox(UiKit& ui, const std::string& id, Rect rect, std::string& text) {
  const TextStyle style = shrunkToFit(ui.canvas, text, ui.code(), rect.w - ui.em * 0.3);
  ui.canvas.pushFont(style.font, style.size);
  const Vec2 spare = rect.size() - Vec2(ui.canvas.widthOf(text, style) + 2, ImGui::GetFontSize());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, native(Vec2{std::max(0.0, spare.x / 2), std::max(0.0, spare.y / 2)}));
  ui.widgetRects[id] = rect;
  ImGui::SetCursorScreenPos(native(rect.corner()));
  ImGui::SetNextItemWidth(static_cast<float>(rect.w));
  ImGui::InputText(("##" + id).c_str(), &text, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

bool sliderWithBox(UiKit& ui, const std::string& id, Rect rect, Count& value, const SliderRange& range) {
  const Rect box = rect.cutRight(ui.em * 3.3, ui.em * 0.3);
  // From a box, Tab goes to the next box.
  ImGui::PushItemFlag(ImGuiItemFlags_NoTabStop, ImGui::GetIO().WantTextInput);
  const bool dragged = slider(ui, id, rect, value, range);
  ImGui::PopItemFlag();
  return numberBox(ui, id + ".box", box, value, range) || dragged;
}

}  // namespace gridlens
