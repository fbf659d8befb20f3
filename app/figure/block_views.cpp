#include "app/base/error.h"
#include "app/figure/figure_views.h"
#include "app/view/block/block_view.h"
#include "app/view/block_subject.h"

namespace gridlens {
namespace {

FigurePanel blockFigurePanel(const BlockView& view, const DrawContext& context, bool isOneOfTwo) {
  if (const Phrase why = view.whyEmpty(context.result); !why.empty()) throw BadInput(why);
  const Count phases = Subject(context).blockRun()->phases();
  if (context.inside.phase >= phases)
    throw BadInput("{0}: {1}"_t("--phase", "The block has {0} {0|phase|phases}."_t(phases)));
  const BlockWords words = view.words(context);
  const auto layOut = [=, &view](Canvas& measure, double room, double zoom) {
    const Vec2 picture = view.naturalSize(context, isOneOfTwo ? std::min(room, context.em * 56 * zoom) : room);
    const Vec2 size = picture + Vec2(0, blockWordsHeight(measure, context, words, picture.x) + context.em * 0.6);
    return PanelBody{size, [=, &view](Canvas& canvas, Vec2 corner) {
                       Rect rest = Rect::at(corner, size);
                       drawBlockWords(canvas, context, words, rest);
                       const Rect area =
                           rest.cutBottom(picture.y + context.em * 0.2).inset({0, 0, 0, context.em * 0.2});
                       BlockStage stage{canvas, context, {area, area, area.size(), area.corner(), {1, 1}}};
                       view.draw(stage);
                     }};
  };
  const Phrase subject = "{0} · {1}"_t(view.title(), Subject(context).blockName());
  const Phrase title = &view == &sharedView() ? "{0} · {1}"_t(subject, view.steps(context).label) : subject;
  return {title, {}, view.legend(context), !isOneOfTwo, layOut};
}

}  // namespace

std::vector<FigurePanel> blockPanels(const BlockView& view, const Figure& figure, const DrawContext& context) {
  if (!figure.other) return {blockFigurePanel(view, context, false)};
  return asRivals(
      {blockFigurePanel(view, context, true), blockFigurePanel(view, contextFor(*figure.other, context), true)},
      context, *figure.other);
}

}  // namespace gridlens
