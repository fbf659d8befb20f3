#include <cmath>

#include "app/ui/toolkit/ui_kit.h"

namespace gridlens {

// Most widgets are drawn by widgets.cpp; this dresses the rest: menus, popups, text boxes and scroll bars.
void applyStyle(const Palette& palette, double em) {
  ImGuiStyle& style = ImGui::GetStyle();
  const auto unit = static_cast<float>(em);
  // Whole pixels, or a menu can come out a fraction too short and get a scroll bar.
  style.WindowPadding = {std::round(unit * 0.8F), std::round(unit * 0.6F)};
  style.FramePadding = {unit * 0.5F, unit * 0.3F};
  style.ItemSpacing = {std::round(unit * 0.9F), std::round(unit * 0.6F)};
  style.WindowRounding = style.PopupRounding = unit * 0.55F;
  style.FrameRounding = style.ScrollbarRounding = unit * 0.4F;
  style.ScrollbarSize = unit * 0.7F;
  style.WindowMinSize = {1, 1};
  style.DisabledAlpha = 0.45F;

  const auto paint = [&](Color color, std::initializer_list<ImGuiCol> slots) {
    for (const ImGuiCol slot : slots) style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(native(color));
  };
  paint(palette.text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  paint(palette.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  paint(palette.card, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(Color(), {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
  paint(palette.border, {ImGuiCol_Border, ImGuiCol_Separator});
  paint(palette.field, {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(palette.fieldHover, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                             ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive});
  paint(palette.muted.faded(0.4), {ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
  paint(palette.accent.faded(0.22), {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
  paint(palette.accent, {ImGuiCol_CheckMark, ImGuiCol_NavCursor, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(Color::grey(0).faded(0.4), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace gridlens
