#include "app/base/text.h"
#include "app/model/kernel/run.h"
#include "app/view/field.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

// A missed cell that holds its index gets a small cross in a corner in place of its pattern.
Sample sampleOf(const Stage& stage, const Patch& patch, bool showsBlocks, bool labelled) {
  const Atlas& atlas = stage.atlas();
  const Count element = patch.firstCell().x;
  const Look look = lookSoFar(stage, patch.lookIn(atlas.memory), atlas.writers, element);
  const std::optional<Count> writer =
      showsBlocks && look == Look::covered ? atlas.writers.first(element) : std::nullopt;
  if (writer) {
    const Dim3 block = unflatten(stage.exhibit.blockOfRecord(*writer), stage.trace().grid);
    if ((block.x + block.y) % 2 == 1) return {Cell::of(stage.palette.coveredOtherBlock)};
  }
  return {labelled && look == Look::missed ? Cell::of(stage.palette.of(look)) : Cell::of(stage.palette, look)};
}

void drawIndices(Canvas& canvas, const Stage& stage, const Projection& projection, const TextStyle& style) {
  const ClipScope clip(canvas, projection.area);
  const CellRange range = projection.visible();
  for (Count element = range.x0; element < range.x1; ++element) {
    const Color fill = sampleOf(stage, {0, element, 0}, true, true).cell.fill();
    const Rect rect = projection.rectOf({element, 0});
    if (fill.a > 0) drawLabel(canvas, rect.centre(), std::to_string(element), style, fill);
    if (fill != stage.palette.of(Look::missed)) continue;
    const double arm = rect.h * 0.075;
    const Vec2 centre{rect.right() - 2.2 * arm, rect.y + 2 * arm};
    for (const double down : {arm, -arm})
      canvas.line(centre - Vec2(arm, down), centre + Vec2(arm, down), fill.ink(), stage.em / 13);
  }
}

// Brackets under the strip name the rows, where they are wide enough, and what lies past the end.
void drawRows(Canvas& canvas, const Stage& stage, const Projection& projection) {
  const Scene& scene = stage.scene();
  const Rect shown = projection.shown();
  const auto bracket = [&](Count begin, Count end, const Phrase& name, Color color) {
    const Rect whole = projection.toCanvas(Rect::at({begin, 0}, {end - begin, 1}));
    const Rect span = whole.intersection(shown);
    if (span.w < 1e-3) return;
    if (whole.x > shown.x + 1e-3) {
      canvas.line(whole.corner(), {whole.x, shown.bottom() + stage.em}, stage.palette.text, stage.em / 9);
    }
    const TextStyle style{Font::text, stage.em * 0.78, color, Align::centre};
    if (const std::string text = stage.say(name); canvas.widthOf(text, style) < span.w - stage.em * 0.3) {
      canvas.text({span.centre().x, shown.bottom() + stage.em * 0.7}, text, style);
    }
  };
  const CellRange range = projection.visible();
  if (scene.height > 1 && projection.cell.x * static_cast<double>(scene.pitch()) > stage.em) {
    for (Count row = range.x0 / scene.pitch(); row < scene.height && row * scene.pitch() < range.x1; ++row) {
      bracket(row * scene.pitch(), (row + 1) * scene.pitch(), "row {0}"_t(row), stage.palette.muted);
    }
  } else {
    drawColumnNumbers(canvas, stage, projection, shown.bottom() + stage.em * 0.7);
    bracket(scene.elements(), stage.atlas().memory.width(), {}, {});
    return;
  }
  bracket(scene.elements(), stage.atlas().memory.width(), "past the end"_t, stage.palette.bad);
}

class MemoryPlot final : public Plot {
  Phrase title() const override { return "Memory"_t; }

  Phrase note(const Stage& stage) const override {
    const Count beyond = stage.atlas().beyondMemory;
    if (beyond > 0 && !stage.concealed) return "{0} more {0|write lies|writes lie} beyond the strip"_t(grouped(beyond));
    const Count last = stage.scene().elements() - 1;
    if (const KernelRun* run = stage.trace().kernel.get()) {
      return run->shownBuffer() ? run->shownBuffer()->name + "[0 … " + std::to_string(last) + "]" : "";
    }
    return stage.scene().height == 1 ? "output[0 … {0}]"_t(last) : "output[0 … {0}], row after row"_t(last);
  }

  std::vector<LegendEntry> legend(const Stage& stage) const override {
    const Count padding = stage.scene().pitch() - stage.scene().width;
    if (padding == 0 || stage.concealed) return {};
    const Count bytes = stage.trace().kernel ? padding * stage.trace().kernel->shownBuffer()->type.bytes : padding;
    return {{Cell::of(stage.palette, Look::padding), "{0} {0|byte|bytes} of padding in each row"_t(bytes)}};
  }

  Vec2 extent(const Stage& stage) const override {
    return {stage.concealed ? stage.scene().elements() : stage.atlas().memory.width(), 1};
  }

  Insets margins(const Stage& stage, Vec2 /*room*/) const override {
    return {stage.em * 0.3, stage.em * 0.2, stage.em * 0.3, stage.em * 1.25};
  }

  void draw(Canvas& canvas, const Stage& stage, const Projection& projection) const override {
    const bool showsBlocks = projection.cell.x > stage.em * 0.2;
    const CellRange range = projection.visible();
    const std::size_t digits = std::to_string(stage.onPaper ? stage.atlas().memory.width() - 1 : range.x1 - 1).size();
    std::optional<TextStyle> label = labelStyle(stage, projection.cell, digits, 0.44, Font::code);
    if (stage.concealed || stage.labels == CellLabel::none) label.reset();
    const FieldStyle style{(showsBlocks ? 1U : 0U) + (label ? 2U : 0U), 2,
                           stage.concealed ? stage.palette.muted : stage.palette.card};
    drawField(canvas, stage, projection, stage.atlas().memory, style,
              [&](const Patch& patch) { return sampleOf(stage, patch, showsBlocks, label.has_value()); });
    if (stage.concealed) canvas.stroke(projection.shown(), stage.palette.muted, stage.em / 15);
    if (label) drawIndices(canvas, stage, projection, *label);
    drawRows(canvas, stage, projection);
    if (!stage.focus || stage.concealed) return;
    const ClipScope clip(canvas, projection.area.inset(-stage.em * 0.3));
    drawOutline(canvas, stage, projection, stage.focus->blockElements);
    if (const auto cells = locate(stage, *stage.focus)) drawSelection(canvas, stage, projection.toCanvas(*cells));
  }

  std::optional<Target> pick(const Stage& stage, Vec2 cells) const override {
    const std::optional<Target> cell = Plot::pick(stage, cells);
    return cell ? std::optional(Target::element(cell->at.x)) : std::nullopt;
  }

  std::optional<Rect> locate(const Stage& stage, const Focus& focus) const override {
    if (!focus.element || *focus.element >= stage.atlas().memory.width()) return std::nullopt;
    return cellRect({*focus.element, 0});
  }

  std::optional<Target> walk(const Stage& stage, const Focus& focus, Point step) const override {
    return Plot::walk(stage, focus, {step.x + step.y * stage.scene().pitch(), 0});
  }
};

}  // namespace

const Plot& memoryPlot() {
  static const MemoryPlot plot;
  return plot;
}

}  // namespace gridlens
