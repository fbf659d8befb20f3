#include "app/base/error.h"
#include "app/figure/figure_views.h"
#include "app/model/cost/cost_words.h"
#include "app/view/cost/cost_view.h"

namespace gridlens {

FigurePanel costFigurePanel(const CostView& view, const Figure& figure, const DrawContext& context) {
  const auto subject =
      std::make_shared<const CostSubject>(context.result, figure.other, figure.inRun, figure.options.times);
  if (const Phrase why = view.whyEmpty(*subject); !why.empty()) throw BadInput(why);
  if (context.concealed) throw BadInput("The view {0} has no form without answers."_t(view.name));
  if (&view == &timelineView() && subject->times && subject->times->from >= allTimes(*subject).to) {
    throw BadInput("{0}: {1}"_t(
        "--between", "The timeline ends at an estimated {0}."_t(millisecondsText(allTimes(*subject).to / 1000))));
  }
  const BlockWords words = view.words(*subject);
  const auto layOut = [=, &view](Canvas& measure, double room, double /*zoom*/) {
    const Vec2 picture = view.naturalSize(*subject, context.language, room / context.em) * context.em;
    const Vec2 size = picture + Vec2(0, blockWordsHeight(measure, context, words, picture.x) + context.em * 0.6);
    return PanelBody{size, [=, &view](Canvas& canvas, Vec2 corner) {
                       Rect rest = Rect::at(corner, size);
                       drawBlockWords(canvas, context, words, rest);
                       CostStage stage{canvas, context, *subject, rest.cutBottom(picture.y)};
                       view.draw(stage);
                     }};
  };
  return {view.title, {}, view.legend(context.palette, *subject), true, layOut};
}

}  // namespace gridlens
