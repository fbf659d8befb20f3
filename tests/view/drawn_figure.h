#pragma once

#include <gtest/gtest.h>

#include "app/figure/cairo_canvas.h"
#include "app/figure/page_output.h"
#include "app/sources/engines.h"
#include "tests/support/launch_flags.h"

namespace gridlens::test {

// What a figure draws, kept as shapes and words.
class DrawnFigure final : public Canvas {
 public:
  struct Text {
    std::string words;
    Rect box;
    double size;
  };
  struct Mark {
    Rect box;
    Color color;
  };
  struct Field {
    CellField where;
    std::vector<Cell> cells;

    Cell at(Count x, Count y) const { return cells.at(y * where.columns + x); }
  };

  // Flags as in "size=5x2 view=mapping select=row_1", with _ for a space.
  explicit DrawnFigure(std::string_view flags) : DrawnFigure(optionsFrom(flags)) {}
  explicit DrawnFigure(const std::vector<Option>& flags) {
    std::vector<Option> ofScene{{"engine", "cpu"}};
    FigureOptions options;
    for (const Option& flag : flags) {
      if (std::ranges::count(optionKeys(), flag.key) > 0) ofScene.push_back(flag);
      applyFigureOption(options, {flag.key, replaceAll(flag.value, "_", " ")});
    }
    Engines engines;
    const Scene scene = applyOptions({}, ofScene);
    const LaunchResult result(engines.launch(scene), LaunchResult::Charts::onDemand);
    std::optional<LaunchResult> fixed;
    if (std::ranges::count(options.views, "compare") > 0)
      fixed.emplace(engines.launch(findFix(scene, result.analysis, engines.launcher({})).finish()->scene));
    draw({result, fixed ? &*fixed : nullptr, *Language::find(scene.language.empty() ? "en" : scene.language), options});
  }
  explicit DrawnFigure(const Figure& figure) { draw(figure); }

  void fill(Rect rect, Color color, double /*radius*/) override { fills.push_back({rect, color}); }
  void stroke(Rect rect, Color color, double /*width*/, double /*radius*/) override {
    outlines.push_back({rect, color});
  }
  void line(Vec2 /*from*/, Vec2 /*to*/, Color /*color*/, double /*width*/) override {}
  void polygon(std::span<const Vec2> corners, Color /*color*/) override {
    if (corners.size() == 3) arrowTips.push_back(corners[0]);
    if (corners.size() == 4) ++faces;
  }
  void text(Vec2 at, std::string_view words, const TextStyle& style) override {
    const double width = widthOf(words, style);
    const Rect box{at.x - width * static_cast<int>(style.align) / 2, at.y - style.size * 0.36, width,
                   style.size * 0.72};
    if (!trim(words).empty()) texts.push_back({std::string(words), box, style.size});
  }
  double widthOf(std::string_view words, const TextStyle& style) override { return measure_.widthOf(words, style); }
  void cells(const CellField& field) override {
    fields.push_back({field, std::vector<Cell>(field.columns * field.rows)});
    field.fill(fields.back().cells);
  }
  void pushClip(Rect /*rect*/) override {}
  void popClip() override {}
  double finestCell(double visibleCells) const override { return measure_.finestCell(visibleCells); }

  // All words in the order of drawing, with | between them.
  std::string words() const {
    std::string all = "|";
    for (const Text& text : texts) all += text.words + "|";
    return all;
  }
  bool says(std::string_view part) const { return replaceAll(words(), "|", "").find(part) != std::string::npos; }
  // The words in a cell of the first map, from the top down.
  std::string inCell(Count x, Count y) const {
    const CellField& map = fields.front().where;
    std::string found;
    for (const Text& text : texts) {
      if (Rect::at(map.origin + map.cellSize * Vec2(x, y), map.cellSize).contains(text.box.centre()))
        found += (found.empty() ? "" : " ") + text.words;
    }
    return found;
  }
  // Words that overlap others or leave the page.
  std::string faults() const {
    std::string found;
    for (auto one = texts.begin(); one != texts.end(); ++one) {
      if (one->box.x < 0 || one->box.right() > size.x + 0.01 || one->box.bottom() > size.y)
        found += "off the page: " + one->words + "\n";
      for (auto other = one + 1; other != texts.end(); ++other) {
        if (!one->box.inset(0.2).intersection(other->box).empty())
          found += one->words + " overlaps " + other->words + "\n";
      }
    }
    return found;
  }

  Vec2 size;
  std::vector<Text> texts;
  std::vector<Mark> fills, outlines;
  std::vector<Vec2> arrowTips;
  std::vector<Field> fields;
  Count faces = 0;

 private:
  void draw(const Figure& figure) {
    const auto page = layOut(figure);
    size = page->size();
    page->draw(*this);
  }

  CairoSurface surface_{cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 1, 1), cairo_surface_destroy};
  CairoCanvas measure_{surface_.get(), 1};
};

}  // namespace gridlens::test
