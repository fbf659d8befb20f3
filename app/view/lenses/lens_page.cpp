#include "app/view/lenses/lens_page.h"

#include "app/base/text.h"
#include "app/model/kernel/launch_occupancy.h"
#include "app/model/listing.h"
#include "app/view/lenses/charts.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

struct Words {
  Phrase headline;
  Phrase detail;
  Phrase smallPrint;  // begins with where the numbers come from
};

Phrase modelOf(const Phrase& subject) { return "From a model of {0}."_t(subject); }
Phrase sentenceOf(const Origin& origin) { return "Source: {0}."_t(sourceOf(origin)); }

Phrase whyNoWarp(const DrawContext& context) {
  return context.trace().refusal ? "CUDA refuses this launch, so no block runs."_t : "No thread is here"_t;
}

Words warpWords(const DrawContext& context, const LensData& data) {
  const Phrase basis =
      context.trace().kernel ? "Counted by which lanes write to global memory, not by branches."_t : Phrase();
  Words words{summaryOf(data.warps->warps).then(basis), whyNoWarp(context)};
  if (data.warp) {
    words.detail = shortWarpNote(context.trace().threadsPerBlock())
                       .then("{0}: {1}."_t(nameOf(context.trace(), *data.warp), titleOf(data.warp->kind)));
  }
  const std::string place = std::array{"i", "x,y", "x,y,z"}.at(axisCount(context.scene()) - 1);
  const bool loops = context.scene().coords == Coords::stride || context.trace().kernel;
  words.smallPrint =
      modelOf("the recorded threads"_t)
          .then(loops ? "Under each lane: how often it writes."_t : "Under each lane: its {0}."_t(place));
  return words;
}

Words sectorWords(const DrawContext& context, const LensData& data) {
  Words words{summaryOf(data.warps->stores), whyNoWarp(context)};
  if (data.warp) words.detail = "{0}."_t(nameOf(context.trace(), *data.warp)).then(storeOf(*data.warp));
  const WarpAnalysis& all = *data.warps;
  if (all.loads && all.stores) {
    const auto total = [](const Phrase& pattern, const RequestCounts& counts) {
      return pattern(grouped(counts.requests), grouped(counts.sectors));
    };
    words = {total("All loads: {0} {0|request|requests}, {1} {1|sector|sectors}."_t, *all.loads)
                 .then(total("All stores: {0} {0|request|requests}, {1} {1|sector|sectors}."_t, *all.stores))};
    if (data.warp) words.detail = "{0}, the first time at each line:"_t(nameOf(context.trace(), *data.warp));
  }
  words.smallPrint = modelOf("the recorded threads"_t).then("Each row is a sector of 32 bytes."_t);
  return words;
}

Words occupancyWords(const DrawContext& context, const LensData& data) {
  const Occupancy occupancy = occupancyOf(context.trace(), {data.sm, data.needs});
  return {summaryOf(occupancy), limitOf(context.trace(), occupancy).then(optInNote(data.sm, data.needs)),
          modelOf(data.sm.title()).then(needsText(data.needs))};
}

Words scheduleWords(const DrawContext& context, const LensData& data) {
  const Schedule& schedule = *data.schedule;
  Words words{summaryOf(schedule), {}, sentenceOf(schedule.origin).then(scheduleCaveat())};
  if (!data.hasScheduleOf(context.scene())) {
    words.detail = "This is another launch: {0}."_t(launchText(schedule.scene));
  } else {
    const Count block = context.thread() ? context.thread()->id / context.trace().threadsPerBlock() : 0;
    words.detail = runOf(schedule, block);
  }
  return words;
}

Words measureWords(const DrawContext& context, const Measurement& measurement) {
  const bool own = sameLaunch(measurement.scene, context.scene());
  return {summaryOf(measurement),
          own ? ownTimingOf(measurement) : "This is another launch: {0}."_t(launchText(measurement.scene)),
          sentenceOf(measurement.origin).then(methodOf(measurement))};
}

std::optional<Words> wordsOf(const DrawContext& context, Lens lens, const LensData& data) {
  if (context.concealed) return Words{{}, "The answer is hidden."_t};
  if (!data.serves(lens) && isModel(lens)) return std::nullopt;
  if (!data.serves(lens)) {
    return Words{"Nothing has been measured yet."_t,
                 context.trace().provenance.onGpu ? Phrase() : "This needs a GPU."_t};
  }
  switch (lens) {
    case Lens::warps: return warpWords(context, data);
    case Lens::sectors: return sectorWords(context, data);
    case Lens::occupancy: return occupancyWords(context, data);
    case Lens::schedule: return scheduleWords(context, data);
    default: return measureWords(context, *data.measurement);
  }
}

constexpr double kParagraphGap = 0.3;  // in ems

std::vector<std::pair<std::string, TextStyle>> paragraphsOf(const DrawContext& context, const Words& words) {
  std::vector<std::pair<std::string, TextStyle>> paragraphs{
      {context.say(words.headline), {Font::bold, context.em * 0.92, context.palette.text}},
      {context.say(words.detail), {Font::text, context.em * 0.9, context.palette.text}},
      {context.say(words.smallPrint), {Font::text, context.em * 0.78, context.palette.muted}}};
  std::erase_if(paragraphs, [](const auto& paragraph) { return paragraph.first.empty(); });
  return paragraphs;
}

}  // namespace

double lensWordsHeight(Canvas& canvas, const DrawContext& context, Lens lens, const LensData& data, double width) {
  double height = 0;
  for (const auto& [text, style] : paragraphsOf(context, wordsOf(context, lens, data).value_or(Words()))) {
    height += paragraphHeight(canvas, text, style, width) + context.em * kParagraphGap;
  }
  return height;
}

Rect drawLensWords(Canvas& canvas, const DrawContext& context, Lens lens, const LensData& data, Rect area) {
  const std::optional<Words> words = wordsOf(context, lens, data);
  if (!words) return {};
  for (const auto& [text, style] : paragraphsOf(context, *words)) {
    drawParagraph(canvas, area, text, style);
    area.cutTop(context.em * kParagraphGap);
  }
  return context.concealed || !data.serves(lens) ? Rect() : area;
}

void drawLensChart(Canvas& canvas, const DrawContext& context, Lens lens, const LensData& data, Rect area) {
  if (area.h < context.em * 3.5) return;
  if (lens == Lens::warps && data.warp) drawLanes(canvas, context, *data.warp, area);
  if (lens == Lens::sectors && data.warp) drawSectors(canvas, context, *data.warp, area);
  if (lens == Lens::schedule) drawTimeline(canvas, context, data, area);
  if (lens == Lens::measure) drawTimings(canvas, context, *data.measurement, area);
  if (lens == Lens::occupancy) {
    drawLimits(canvas, context, occupancyOf(context.trace(), {data.sm, data.needs}), area);
    drawOccupancyCurve(canvas, context, data, area);
  }
}

}  // namespace gridlens
