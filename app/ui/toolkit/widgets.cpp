#include "app/ui/toolkit/widgets.h"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "app/view/text_layout.h"

namespace gridlens {
namespace {

double rounding(const UiKit& ui) { return ui.em * 0.4; }

std::optional<std::size_t> choiceList(UiKit& ui, const std::string& id, const std::vector<Choice>& choices,
                                      std::size_t selected, const TextStyle& style, double leastWidth) {
  double labels = 0;
  double details = 0;
  for (const Choice& choice : choices) {
    labels = std::max(labels, ui.canvas.widthOf(ui.say(choice.label), style));
    if (!choice.detail.empty())
      details = std::max(details, ui.canvas.widthOf(ui.say(choice.detail), ui.aside()) + ui.em * 1.5);
  }
  std::optional<std::size_t> chosen;
  const Vec2 size{std::max(leastWidth, labels + details), ui.em * 1.25};
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const std::string entry = id + "." + std::to_string(i);
    const Rect row = ui.widgetRects[entry] = Rect::at(vec(ImGui::GetCursorScreenPos()), size);
    if (ImGui::Selectable(("##" + entry).c_str(), i == selected, 0, native(size))) chosen = i;
    if (i == selected) ImGui::SetItemDefaultFocus();
    ui.canvas.text(row.leftMiddle(), ui.say(choices[i].label), style);
    ui.canvas.text(row.leftMiddle() + Vec2(labels + ui.em * 1.5, 0), ui.say(choices[i].detail), ui.aside());
  }
  return chosen;
}

}  // namespace

ButtonState invisibleButton(UiKit& ui, const std::string& id, Rect rect, bool enabled) {
  ui.widgetRects[id] = rect;
  ImGui::SetCursorScreenPos(native(rect.corner()));
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::InvisibleButton(id.c_str(), native(Vec2{std::max(rect.w, 1.0), std::max(rect.h, 1.0)}),
                                              ImGuiButtonFlags_EnableNav);
  const ButtonState state{pressed, ImGui::IsItemHovered(), ImGui::IsItemActive()};
  ImGui::EndDisabled();
  return state;
}

double buttonWidth(UiKit& ui, const Phrase& label) {
  return ui.canvas.widthOf(ui.say(label), ui.heading()) + ui.em * 1.3;
}

bool button(UiKit& ui, const std::string& id, Rect rect, const Phrase& label, Emphasis emphasis, bool enabled) {
  const ButtonState state = invisibleButton(ui, id, rect, enabled);
  const Palette& palette = ui.palette;
  const bool primary = emphasis == Emphasis::primary && enabled;
  Color back = state.hovered ? palette.fieldHover : emphasis == Emphasis::quiet ? Color() : palette.field;
  if (primary) back = palette.accent.mixed(palette.text, state.hovered ? 0.18 : 0);
  if (emphasis == Emphasis::outlined && !state.hovered) back = palette.card;
  if (emphasis == Emphasis::selected) back = palette.card.mixed(palette.accent, state.hovered ? 0.26 : 0.16);
  ui.canvas.fill(rect, back, rounding(ui));
  if (emphasis == Emphasis::selected) ui.canvas.stroke(rect.inset(0.5), palette.accent, 1, rounding(ui));
  if (emphasis == Emphasis::outlined) ui.canvas.stroke(rect.inset(0.5), palette.border, 1, rounding(ui));
  const Color ink = primary ? palette.accent.ink() : palette.text.faded(enabled ? 1 : 0.4);
  const std::string text = ui.say(label);
  const TextStyle style{primary ? Font::bold : Font::text, ui.em * 0.93, ink, Align::centre};
  ui.canvas.text(rect.centre(), text, shrunkToFit(ui.canvas, text, style, rect.w - ui.em * 0.4));
  return state.pressed;
}

void commandButton(UiKit& ui, const std::string& id, Rect rect, const Phrase& label, Emphasis emphasis) {
  const bool pressed = button(ui, id, rect, label, emphasis, ui.window.isEnabled(id));
  tooltip(ui, ui.window.hintOf(id));
  if (pressed) ui.window.run(id);
}

bool checkbox(UiKit& ui, const std::string& id, Rect rect, const Phrase& label, bool& value) {
  const ButtonState state = invisibleButton(ui, id, rect);
  value = value != state.pressed;
  const Rect box = Rect::around(rect.cutLeft(ui.em * 1.1, ui.em * 0.45).centre(), Vec2(1.1, 1.1) * ui.em);
  ui.canvas.fill(box,
                 value           ? ui.palette.accent
                 : state.hovered ? ui.palette.fieldHover
                                 : ui.palette.field,
                 ui.em * 0.25);
  if (value) {
    const auto at = [&](double x, double y) { return box.corner() + box.size() * Vec2(x, y); };
    ui.canvas.line(at(0.22, 0.5), at(0.45, 0.74), ui.palette.accent.ink(), ui.em * 0.14);
    ui.canvas.line(at(0.4, 0.74), at(0.8, 0.28), ui.palette.accent.ink(), ui.em * 0.14);
  } else {
    ui.canvas.stroke(box, ui.palette.muted.faded(0.5), 1, ui.em * 0.25);
  }
  gridlens::label(ui, rect, label, ui.body());
  return state.pressed;
}

std::optional<std::size_t> segments(UiKit& ui, const std::string& id, Rect rect, const std::vector<Phrase>& labels,
                                    std::size_t selected, Emphasis ofSelected) {
  const double gap = ui.em * 0.25;
  double wanted = 0;
  for (const Phrase& text : labels) wanted += buttonWidth(ui, text);
  const double stretch = (rect.w - gap * static_cast<double>(labels.size() - 1)) / wanted;
  std::optional<std::size_t> chosen;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Rect segment = rect.cutLeft(buttonWidth(ui, labels[i]) * stretch, gap);
    if (button(ui, id + "." + std::to_string(i), segment, labels[i], i == selected ? ofSelected : Emphasis::normal)) {
      chosen = i;
    }
  }
  return chosen;
}

std::optional<std::size_t> dropdown(UiKit& ui, const std::string& id, Rect rect, const std::vector<Choice>& choices,
                                    std::size_t selected, Font font, bool enabled) {
  const ButtonState state = invisibleButton(ui, id, rect, enabled);
  ui.canvas.fill(rect, state.hovered ? ui.palette.fieldHover : ui.palette.field, rounding(ui));
  Rect inside = rect.inset(ui.em * 0.5, 0);
  const Vec2 tip = inside.cutRight(ui.em * 0.55, ui.em * 0.2).centre() + Vec2(0, ui.em * 0.2);
  ui.canvas.triangle(tip, tip - Vec2(0.27, 0.4) * ui.em, tip - Vec2(-0.27, 0.4) * ui.em, ui.palette.muted);
  const TextStyle style{font, ui.em * 0.88, ui.palette.text.faded(enabled ? 1 : 0.45)};
  TextStyle closed = shrunkToFit(ui.canvas, ui.say(choices[selected].label), style, inside.w);
  closed.size = std::max(closed.size, ui.em * 0.72);
  label(ui, inside, choices[selected].label, closed);

  if (state.pressed) ImGui::OpenPopup(id.c_str());
  if (!ImGui::IsPopupOpen(id.c_str())) return std::nullopt;
  const bool above =
      rect.bottom() + ui.em * 1.9 * static_cast<double>(choices.size() + 1) > ImGui::GetIO().DisplaySize.y;
  // The list may be wider than its box, and grows away from a near edge of the window.
  const bool leftwards = ImGui::GetIO().DisplaySize.x - rect.right() < ui.em * 4 && rect.x > ui.em * 10;
  ImGui::SetNextWindowPos(
      native(Vec2{leftwards ? rect.right() : rect.x, above ? rect.y - ui.em * 0.2 : rect.bottom() + ui.em * 0.2}),
      ImGuiCond_Always, {leftwards ? 1.F : 0.F, above ? 1.F : 0.F});
  if (!ImGui::BeginPopup(id.c_str())) return std::nullopt;
  const std::optional<std::size_t> chosen = choiceList(ui, id, choices, selected, style, rect.w - ui.em * 1.6);
  ImGui::EndPopup();
  return chosen;
}

bool textBox(UiKit& ui, const std::string& id, Rect rect, std::string& text, const Phrase& hint, bool takeFocus) {
  ui.widgetRects[id] = rect;
  ImGui::SetCursorScreenPos(native(rect.corner()));
  ImGui::SetNextItemWidth(static_cast<float>(rect.w));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      native(Vec2{ui.em * 0.5, std::max(0.0, rect.h - ImGui::GetFontSize()) / 2}));
  if (takeFocus) {
    // The widget that has the focus would cancel the request, if it is drawn later and in another region.
    if (ImGui::GetFocusID() != ImGui::GetID(("##" + id).c_str())) ImGui::GetCurrentContext()->NavId = 0;
    ImGui::SetKeyboardFocusHere();
    ui.redrawIn(0);  // the box wakes in the next frame, which must come before the next key
  }
  const bool entered =
      ImGui::InputTextWithHint(("##" + id).c_str(), ui.say(hint).c_str(), &text,
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  return entered;
}

std::optional<std::string> editValue(UiKit& ui, const std::string& id, const std::string& value,
                                     const std::function<void(std::string& text)>& drawBox) {
  KeyboardState& keyboard = ui.keyboard;
  std::string text = keyboard.editedBox == id ? keyboard.editedText : value;
  drawBox(text);
  if (ImGui::IsItemActive()) {
    keyboard.editedBox = id;
    keyboard.editedText = text;
    return std::nullopt;
  }
  if (keyboard.editedBox == id) keyboard.editedBox.clear();
  return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(text) : std::nullopt;
}

Rect lastItemRect() { return Rect::at(vec(ImGui::GetItemRectMin()), vec(ImGui::GetItemRectSize())); }

bool pointerWasDragged() {
  const ImGuiIO& io = ImGui::GetIO();
  return io.MouseDragMaxDistanceSqr[0] > io.MouseDragThreshold * io.MouseDragThreshold;
}

void tooltip(UiKit& ui, const Phrase& text) {
  if (text.empty() || ImGui::IsAnyItemActive() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled | ImGuiHoveredFlags_DelayNormal))
    return ui.redrawIn(0.15);
  if (!ImGui::BeginTooltip()) return;
  const std::string words = ui.say(text);
  const double width = std::min(ui.canvas.widthOf(words, ui.body()) + 1, ui.em * 26);
  Rect area = Rect::at(vec(ImGui::GetCursorScreenPos()), {width, paragraphHeight(ui.canvas, words, ui.body(), width)});
  ImGui::Dummy(native(area.size()));
  // ImGui only measures it in its first frame.
  if (ImGui::IsWindowAppearing()) {
    ui.redrawIn(0);
  } else {
    drawParagraph(ui.canvas, area, words, ui.body());
  }
  ImGui::EndTooltip();
}

void label(UiKit& ui, Rect rect, const Phrase& text, const TextStyle& style) {
  if (rect.w < style.size) return;
  const Vec2 at{rect.x + rect.w * static_cast<int>(style.align) / 2, rect.centre().y};
  ui.canvas.text(at, elided(ui.canvas, ui.say(text), style, rect.w), style);
}

void leadingLabel(UiKit& ui, Rect& row, const Phrase& text, const TextStyle& style, double gap) {
  label(ui, row.cutLeft(ui.canvas.widthOf(ui.say(text), style) + 1, gap), text, style);
}

void fittedLabel(UiKit& ui, Rect rect, const Phrase& text, const TextStyle& style) {
  label(ui, rect, text, shrunkToFit(ui.canvas, ui.say(text), style, rect.w));
}

void progressBar(UiKit& ui, const std::string& id, Rect rect, double share) {
  Rect bar = ui.widgetRects[id] = Rect::around(rect.centre(), {rect.w, ui.em * 0.4});
  ui.canvas.fill(bar, ui.palette.border, bar.h / 2);
  bar.w *= std::clamp(share, 0.0, 1.0);
  ui.canvas.fill(bar, ui.palette.accent, bar.h / 2);
  ui.redrawIn(0.1);
}

Rect card(UiKit& ui, Rect rect) {
  ui.canvas.fill(rect, ui.palette.card, ui.em * 0.6);
  ui.canvas.stroke(rect.inset(0.5), ui.palette.border, 1, ui.em * 0.6);
  return rect.inset(ui.em * 0.9, ui.em * 0.45);
}

ScrollArea::ScrollArea(const std::string& id, Rect rect, double contentHeight) {
  ImGui::SetCursorScreenPos(native(rect.corner()));
  ImGui::SetNextWindowContentSize(native(Vec2{0, std::max(contentHeight, 1.0)}));
  ImGui::BeginChild(id.c_str(), native(Vec2{std::max(rect.w, 1.0), std::max(rect.h, 1.0)}),
                    ImGuiChildFlags_NavFlattened);
  content = Rect::at(vec(ImGui::GetCursorScreenPos()), {ImGui::GetContentRegionAvail().x, contentHeight});
}

ScrollArea::~ScrollArea() { ImGui::EndChild(); }

}  // namespace gridlens
