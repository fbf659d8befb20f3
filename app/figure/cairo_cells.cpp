// Draws a CellField as shaders/cells.frag does.

#include <bit>
#include <map>

#include "app/figure/cairo_canvas.h"

namespace gridlens {
namespace {

class CellPainter {
 public:
  CellPainter(cairo_t* cairo, const CellField& field)
      : cairo_(cairo), field_(field), cells_(field.columns * field.rows) {
    field.fill(cells_);
  }

  void paintVectors() const {
    for (const auto& [key, runs] : runsBy([](Cell cell) { return std::bit_cast<std::uint32_t>(cell.fill()); })) {
      addRects(runs);
      setColor(cairo_, std::bit_cast<Color>(key));
      cairo_fill(cairo_);
    }
  }

  void paintMarkings() const {
    // Faults that are strewn over a raster would make an outline larger than the image, and their colour tells them.
    constexpr std::size_t kMostRuns = 20000;
    const auto inkAndHatch = [](Cell cell) {
      return cell.hatch() == Hatch::plain ? 0 : std::bit_cast<std::uint32_t>(Cell::of(cell.fill().ink(), cell.hatch()));
    };
    for (const auto& [key, runs] : runsBy(inkAndHatch)) {
      if (runs.size() <= kMostRuns) paintHatch(std::bit_cast<Cell>(key), runs);
    }
    paintGrid();
  }

  void paintRaster() const {
    const CairoSurface image(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, static_cast<int>(field_.columns),
                                                        static_cast<int>(field_.rows)),
                             cairo_surface_destroy);
    unsigned char* bytes = cairo_image_surface_get_data(image.get());
    for (Count y = 0; bytes && y < field_.rows; ++y) {
      auto* row = reinterpret_cast<std::uint32_t*>(bytes + y * cairo_image_surface_get_stride(image.get()));
      for (Count x = 0; x < field_.columns; ++x) {
        const Cell cell = at(x, y);
        const bool accented = field_.accentColor.a > 0 && (cell.bits & (Cell::kAccentLeft | Cell::kAccentTop)) != 0;
        const Color color = accented ? field_.accentColor : cell.fill();
        row[x] = color.a == 0 ? 0 : 0xFF000000U | color.r << 16 | color.g << 8 | color.b;
      }
    }
    cairo_surface_mark_dirty(image.get());
    cairo_save(cairo_);
    cairo_translate(cairo_, field_.origin.x, field_.origin.y);
    cairo_scale(cairo_, field_.cellSize.x, field_.cellSize.y);
    cairo_set_source_surface(cairo_, image.get(), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo_), CAIRO_FILTER_NEAREST);
    cairo_paint(cairo_);
    cairo_restore(cairo_);
  }

  void paintBorders(std::uint8_t leftBit, std::uint8_t topBit, Color color, double width) const {
    if (color.a == 0) return;
    for (Count y = 0; y < field_.rows; ++y) {
      forEachRun(
          field_.columns, [&](Count x) { return at(x, y).bits & topBit; },
          [&](Count from, Count to) { addLine(cairo_, cornerOf(from, y), cornerOf(to, y)); });
    }
    for (Count x = 0; x < field_.columns; ++x) {
      forEachRun(
          field_.rows, [&](Count y) { return at(x, y).bits & leftBit; },
          [&](Count from, Count to) { addLine(cairo_, cornerOf(x, from), cornerOf(x, to)); });
    }
    cairo_set_line_cap(cairo_, CAIRO_LINE_CAP_SQUARE);
    strokePath(color, width);
  }

 private:
  Cell at(Count x, Count y) const { return cells_[y * field_.columns + x]; }
  Vec2 cornerOf(Count x, Count y) const { return field_.origin + field_.cellSize * Vec2(x, y); }

  // Calls found(from, to) for each longest run of one key other than 0.
  template <class Key, class Found>
  static void forEachRun(Count length, Key keyAt, Found found) {
    for (Count from = 0, to = 0; from < length; from = to) {
      while (to < length && keyAt(to) == keyAt(from)) ++to;
      if (keyAt(from) != 0) found(from, to);
    }
  }

  std::map<std::uint32_t, std::vector<Rect>> runsBy(std::uint32_t (*keyOf)(Cell)) const {
    std::map<std::uint32_t, std::vector<Rect>> runs;
    for (Count y = 0; y < field_.rows; ++y) {
      const auto keyAt = [&](Count x) { return at(x, y).fill().a > 0 ? keyOf(at(x, y)) : 0; };
      forEachRun(field_.columns, keyAt, [&](Count from, Count to) {
        runs[keyAt(from)].push_back(Rect::at(cornerOf(from, y), field_.cellSize * Vec2(to - from, 1)));
      });
    }
    return runs;
  }

  void addRects(const std::vector<Rect>& rects) const {
    for (const Rect& rect : rects) cairo_rectangle(cairo_, rect.x, rect.y, rect.w, rect.h);
  }

  void addCross(Vec2 centre, double arm) const {
    addLine(cairo_, centre - Vec2(arm, arm), centre + Vec2(arm, arm));
    addLine(cairo_, centre - Vec2(arm, -arm), centre + Vec2(arm, -arm));
  }

  void strokePath(Color color, double width) const {
    setColor(cairo_, color);
    cairo_set_line_width(cairo_, width);
    cairo_stroke(cairo_);
  }

  void paintOwnCrosses(Color ink, const std::vector<Rect>& runs) const {
    const double side = std::min(field_.cellSize.x, field_.cellSize.y);
    for (Rect run : runs) {
      while (run.w > field_.cellSize.x / 2)
        addCross(run.cutLeft(field_.cellSize.x).centre(), std::max(side * 0.14, field_.gridWidth * 3.5));
    }
    strokePath(ink, std::max(field_.gridWidth * 1.3, side * 0.04));
  }

  void paintHatch(Cell kind, const std::vector<Rect>& runs) const {
    const Hatch hatch = kind.hatch();
    if (hatch == Hatch::plain) return;
    if (hatch == Hatch::cross && field_.hasOwnCrosses()) return paintOwnCrosses(kind.fill(), runs);
    cairo_save(cairo_);
    addRects(runs);
    cairo_clip(cairo_);
    const double period = field_.hatchPeriod;
    const Rect box = Rect::at(field_.origin, field_.clip.corner() + field_.clip.size() - field_.origin);
    const auto marks = [&](double length) { return static_cast<int>(length / period) + 1; };
    for (int i = 0; i < marks(box.w + box.h); ++i) {
      const double along = i * period;
      if (hatch == Hatch::rising || hatch == Hatch::mesh)
        addLine(cairo_, {box.x + along, box.y}, {box.x + along - box.h, box.bottom()});
      if (hatch == Hatch::falling || hatch == Hatch::mesh)
        addLine(cairo_, {box.x + along - box.h, box.y}, {box.x + along, box.bottom()});
    }
    const bool dotted = hatch == Hatch::dots || hatch == Hatch::speck;
    for (int row = 0; row < marks(box.h); ++row) {
      const Vec2 start = box.corner() + Vec2(0.5, row + 0.5) * period;
      if (hatch == Hatch::level) addLine(cairo_, {box.x, start.y}, {box.right(), start.y});
      if (dotted) addLine(cairo_, start, {box.right() + period, start.y});
      for (int column = 0; hatch == Hatch::cross && column < marks(box.w); ++column)
        addCross(start + Vec2(column * period, 0), period * 0.2);
    }
    if (dotted) {
      const std::array<double, 2> dashes{period * 0.01, period * 0.99};
      cairo_set_dash(cairo_, dashes.data(), 2, 0);
      cairo_set_line_cap(cairo_, CAIRO_LINE_CAP_ROUND);
    }
    strokePath(kind.fill().faded(CellField::kHatchOpacity * (hatch == Hatch::cross ? 2 : 1)),
               field_.gridWidth * (hatch == Hatch::dots ? 3.2 : 1.2));
    cairo_restore(cairo_);
  }

  void paintGrid() const {
    if (field_.gridColor.a == 0) return;
    const auto present = [&](Count x, Count y) { return x >= 0 && y >= 0 && at(x, y).fill().a > 0; };
    for (Count y = 0; y < field_.rows; ++y) {
      forEachRun(
          field_.columns, [&](Count x) { return static_cast<int>(present(x, y) || present(x, y - 1)); },
          [&](Count from, Count to) { addLine(cairo_, cornerOf(from, y), cornerOf(to, y)); });
    }
    for (Count x = 0; x < field_.columns; ++x) {
      forEachRun(
          field_.rows, [&](Count y) { return static_cast<int>(present(x, y) || present(x - 1, y)); },
          [&](Count from, Count to) { addLine(cairo_, cornerOf(x, from), cornerOf(x, to)); });
    }
    strokePath(field_.gridColor, field_.gridWidth);
  }

  cairo_t* cairo_;
  const CellField& field_;
  std::vector<Cell> cells_;
};

}  // namespace

void CairoCanvas::cells(const CellField& field) {
  const CellPainter painter(cairo(), field);
  const ClipScope clip(*this, field.clip);
  // The last column and row hold only borders.
  const bool raster = field.isPicture || (field.columns - 1) * (field.rows - 1) > kMostVectorCells;
  raster ? painter.paintRaster() : painter.paintVectors();
  painter.paintMarkings();
  if (!raster) painter.paintBorders(Cell::kAccentLeft, Cell::kAccentTop, field.accentColor, field.borderWidth * 1.6);
  painter.paintBorders(Cell::kBlockLeft, Cell::kBlockTop, field.blockColor, field.borderWidth);
}

}  // namespace gridlens
