#include "app/view/block/block_view.h"

#include "app/view/text_layout.h"

namespace gridlens {
namespace {

TextStyle headlineStyle(const DrawContext& context, const BlockWords& words) {
  return {Font::bold, context.em * 0.92, words.isAlarm ? context.palette.bad : context.palette.text};
}

TextStyle detailStyle(const DrawContext& context) { return {Font::text, context.em * 0.88, context.palette.text}; }

}  // namespace

Phrase BlockView::whyEmpty(const LaunchResult& result) const {
  if (!result.trace.kernel)
    return "The view {0} needs a kernel from a file, or an example such as {1}."_t(name(), "reduction");
  if (result.trace.refusal || !result.inside.canReplay()) return "The launch was refused, so no thread ran."_t;
  return lacksIn(result);
}

double blockWordsHeight(Canvas& canvas, const DrawContext& context, const BlockWords& words, double width) {
  return paragraphHeight(canvas, context.say(words.headline), headlineStyle(context, words), width) +
         paragraphHeight(canvas, context.say(words.detail), detailStyle(context), width);
}

void drawBlockWords(Canvas& canvas, const DrawContext& context, const BlockWords& words, Rect& area) {
  drawParagraph(canvas, area, context.say(words.headline), headlineStyle(context, words));
  drawParagraph(canvas, area, context.say(words.detail), detailStyle(context));
}

}  // namespace gridlens
