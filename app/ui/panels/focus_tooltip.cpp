#include <cmath>

#include "app/ui/panels/panels.h"
#include "app/view/focus_text.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr Count kThreadsInTooltip = 5;

struct KeptClear {
  Rect rect;
  double worth;  // for each pixel
};

// The cells that the words speak of, in every plot: the place, its threads' own places, and where their writes land.
void addNamedCells(const DrawContext& context, const Focus& focus, const PlotState& state,
                   std::vector<KeptClear>& clear) {
  constexpr double kNever = 1e4;
  const Viewport viewport = state.camera.project(state.framing);
  const auto add = [&](const Focus& place) {
    if (const std::optional<Rect> cells = state.plot->locate(context, place))
      clear.push_back({viewport.toCanvas(*cells).inset(-context.em * 0.3).intersection(viewport.outer), kNever});
  };
  add(focus);
  for (const Visitors* visitors : {&focus.writers, &focus.owners}) {
    for (const Visitor& visitor :
         std::span(visitors->first).first(std::min<std::size_t>(visitors->first.size(), kThreadsInTooltip))) {
      add({.cell = visitor.at(), .thread = visitor});
      if (visitor.record.writes())
        add({.cell = context.shape().pixelOf(visitor.record.index), .element = visitor.record.index});
    }
  }
}

// Near the pointer, but not over cells that hold numbers, nor over the code, which shows the same thread.
Vec2 tooltipCorner(const PanelScope& scope, const Focus& focus, const PlotState& under, Vec2 size) {
  const double em = scope.ui.em;
  const Vec2 pointer = vec(ImGui::GetMousePos());
  std::vector<KeptClear> clear{{Rect::around(pointer, Vec2(2, 2.4) * em), 1e5}};
  for (const auto& [id, state] : scope.layout.plots) {
    if (!state.visible) continue;
    const Viewport viewport = state.camera.project(state.framing);
    clear.push_back({viewport.shown(), &state != &under ? 0.6 : viewport.smallerSide() > em ? 2 : 0});
    addNamedCells(scope.context, focus, state, clear);
  }
  const Rect screen = Rect::at({}, vec(ImGui::GetIO().DisplaySize));
  if (scope.layout.cards.lower > 0)
    clear.push_back({Rect(screen).cutBottom(scope.layout.cards.lower).inset({under.framing.outer.x, 0, 0, 0}), 0.8});
  const Rect map = under.camera.project(under.framing).shown().inset(-em * 0.4);
  Vec2 best;
  double least = HUGE_VAL;
  for (const double x :
       {pointer.x + em, pointer.x - em - size.x, pointer.x - size.x / 2, map.right(), map.x - size.x, map.x}) {
    for (const double y :
         {pointer.y + em * 1.6, pointer.y - em * 1.3 - size.y, pointer.y - size.y / 2, map.bottom(), map.y - size.y}) {
      const Rect box = Rect::at(
          {std::max(0.0, std::min(x, screen.w - size.x)), std::max(0.0, std::min(y, screen.h - size.y))}, size);
      const Vec2 away = box.centre() - pointer;
      double cost = std::hypot(away.x, away.y) * em;
      for (const auto& [rect, worth] : clear) cost += box.intersection(rect).w * box.intersection(rect).h * worth;
      if (cost < least) std::tie(best, least) = std::pair(box.corner(), cost);
    }
  }
  return best;
}

}  // namespace

void drawFocusTooltip(const PanelScope& scope, const Focus& focus, const PlotState& under) {
  UiKit& ui = scope.ui;
  const LaunchResult& result = scope.context.result;
  const bool concealed = scope.context.concealed;
  std::vector<std::pair<std::string, TextStyle>> lines{{ui.say(placeName(result, focus)), ui.heading()}};
  if (concealed && focus.cell) lines[0].first = positionText(result.trace.shape(), *focus.cell);
  if (concealed && focus.thread && focus.target.kind == Target::Kind::thread)
    lines[0].first = ui.say(threadName(result.trace, focus.thread->id));
  if (!concealed && scope.context.namesCauses) {
    for (const FocusLine& line : explain(result, focus, kThreadsInTooltip))
      lines.emplace_back(ui.say(line.text),
                         line.choice ? ui.body() : TextStyle{Font::text, ui.body().size, ui.palette.muted});
  }
  const Vec2 padding = vec(ImGui::GetStyle().WindowPadding) * 2;
  const double widest = std::min(ui.em * 24, ImGui::GetIO().DisplaySize.x - padding.x);
  Vec2 size;
  for (const auto& [text, style] : lines)
    size.x = std::max(size.x, std::min(ui.canvas.widthOf(text, style) + 1, widest));
  for (const auto& [text, style] : lines) size.y += paragraphHeight(ui.canvas, text, style, size.x);
  const Rect box = ui.widgetRects["tooltip"] =
      Rect::at(tooltipCorner(scope, focus, under, size + padding), size + padding);
  ImGui::SetNextWindowPos(native(box.corner()));
  ImGui::SetNextWindowSize(native(box.size()));
  if (!ImGui::BeginTooltip()) return;
  Rect area = Rect::at(vec(ImGui::GetCursorScreenPos()), size);
  for (const auto& [text, style] : lines) drawParagraph(ui.canvas, area, text, style);
  ImGui::EndTooltip();
}

}  // namespace gridlens
