#pragma once

#include <imgui.h>

#include <optional>

#include "app/ui/toolkit/cell_renderer.h"

namespace gridlens {

inline ImVec2 native(Vec2 point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }
inline ImU32 native(Color color) { return IM_COL32(color.r, color.g, color.b, color.a); }
inline Vec2 vec(ImVec2 point) { return {point.x, point.y}; }

// Draws into the current ImGui window.
class WindowCanvas final : public Canvas {
 public:
  struct DrawnText {
    std::string words;
    Rect box;
    Rect clip;
    const ImDrawList* layer;
  };

  WindowCanvas() { loadFonts(); }
  // Again between frames, after a typeface has been added.
  void loadFonts();
  void beginFrame();
  // For ImGui's own widgets; undo with ImGui::PopFont.
  void pushFont(Font font, double size) const;

  void fill(Rect rect, Color color, double radius = 0) override;
  void stroke(Rect rect, Color color, double width, double radius = 0) override;
  void line(Vec2 from, Vec2 to, Color color, double width) override;
  void polygon(std::span<const Vec2> corners, Color color) override;
  void text(Vec2 at, std::string_view words, const TextStyle& style) override;
  double widthOf(std::string_view words, const TextStyle& style) override;
  void cells(const CellField& field) override;
  void pushClip(Rect rect) override;
  void popClip() override;
  double finestCell(double /*visibleCells*/) const override { return 1; }
  bool keepsFields() const override { return true; }

  // When set, takes each frame's text, so that a test can read the window and check it for overlaps.
  std::optional<std::vector<DrawnText>> transcript;

 private:
  std::array<ImFont*, kFonts> fonts_{};
  CellRenderer cells_;
};

}  // namespace gridlens
