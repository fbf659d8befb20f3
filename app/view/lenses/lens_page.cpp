#include "app/view/lenses/lens_page.h"

#include "app/base/text.h"
#include "app/view/kernel/pictures.h"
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

Words warpWords(const Stage& stage, const LensData& data) {
  Words words{summaryOf(data.warps->warps), shortWarpNote(stage.trace().threadsPerBlock())};
  if (data.warp) {
    words.detail = words.detail.then("{0}: {1}."_t(nameOf(stage.trace(), *data.warp), titleOf(data.warp->kind)));
  }
  const bool loops = stage.scene().coords == Coords::stride || stage.trace().kernel;
  words.smallPrint = modelOf("the recorded threads"_t)
                         .then(loops ? "Under each lane: how often it writes."_t : "Under each lane: its x,y."_t);
  return words;
}

Words sectorWords(const Stage& stage, const LensData& data) {
  Words words{summaryOf(data.warps->stores)};
  if (data.warp) words.detail = "{0}."_t(nameOf(stage.trace(), *data.warp)).then(storeOf(*data.warp));
  if (const std::optional<StoreCensus>& loads = data.warps->loads; loads && data.warp && showsReads(stage)) {
    words = {"All loads: {0} {0|request|requests}, {1} {1|sector|sectors}."_t(grouped(loads->requests),
                                                                              grouped(loads->sectors)),
             "{0}: its first load from this buffer touches {1} {1|sector|sectors}."_t(nameOf(stage.trace(), *data.warp),
                                                                                      data.warp->sectors.size())};
  }
  words.smallPrint = modelOf("the recorded threads"_t).then("Each row is a sector of 32 bytes."_t);
  return words;
}

Words occupancyWords(const Stage& stage, const LensData& data) {
  const Occupancy occupancy = occupancyOf(data.sm, stage.trace().threadsPerBlock(), data.needs);
  return {summaryOf(occupancy), limitOf(occupancy).then(optInNote(data.sm, data.needs)),
          modelOf(data.sm.title()).then(needsText(data.needs))};
}

Words scheduleWords(const Stage& stage, const LensData& data) {
  const Schedule& schedule = *data.schedule;
  Words words{summaryOf(schedule), {}, sentenceOf(schedule.origin).then(scheduleCaveat())};
  if (!data.hasScheduleOf(stage.scene())) {
    words.detail = "This is another launch: {0}."_t(launchText(schedule.scene));
  } else {
    const Count block = stage.thread() ? stage.thread()->id / stage.trace().threadsPerBlock() : 0;
    words.detail = runOf(schedule, block);
  }
  return words;
}

Words measureWords(const Stage& stage, const Measurement& measurement) {
  const bool own = sameLaunch(measurement.scene, stage.scene());
  return {summaryOf(measurement),
          own ? ownTimingOf(measurement) : "This is another launch: {0}."_t(launchText(measurement.scene)),
          sentenceOf(measurement.origin).then(methodOf(measurement))};
}

std::optional<Words> wordsOf(const Stage& stage, Lens lens, const LensData& data) {
  if (stage.concealed) return Words{{}, "The answer is hidden."_t};
  if (!data.serves(lens) && isModel(lens)) return std::nullopt;
  if (!data.serves(lens)) {
    return Words{"Nothing has been measured yet."_t, stage.trace().provenance.onGpu ? Phrase() : "This needs a GPU."_t};
  }
  switch (lens) {
    case Lens::warps: return warpWords(stage, data);
    case Lens::sectors: return sectorWords(stage, data);
    case Lens::occupancy: return occupancyWords(stage, data);
    case Lens::schedule: return scheduleWords(stage, data);
    default: return measureWords(stage, *data.measurement);
  }
}

constexpr double kParagraphGap = 0.3;  // in ems

std::vector<std::pair<std::string, TextStyle>> paragraphsOf(const Stage& stage, const Words& words) {
  std::vector<std::pair<std::string, TextStyle>> paragraphs{
      {stage.say(words.headline), {Font::bold, stage.em * 0.92, stage.palette.text}},
      {stage.say(words.detail), {Font::text, stage.em * 0.9, stage.palette.text}},
      {stage.say(words.smallPrint), {Font::text, stage.em * 0.78, stage.palette.muted}}};
  std::erase_if(paragraphs, [](const auto& paragraph) { return paragraph.first.empty(); });
  return paragraphs;
}

}  // namespace

double lensWordsHeight(Canvas& canvas, const Stage& stage, Lens lens, const LensData& data, double width) {
  double height = 0;
  for (const auto& [text, style] : paragraphsOf(stage, wordsOf(stage, lens, data).value_or(Words()))) {
    height += paragraphHeight(canvas, text, style, width) + stage.em * kParagraphGap;
  }
  return height;
}

Rect drawLensWords(Canvas& canvas, const Stage& stage, Lens lens, const LensData& data, Rect area) {
  const std::optional<Words> words = wordsOf(stage, lens, data);
  if (!words) return {};
  for (const auto& [text, style] : paragraphsOf(stage, *words)) {
    drawParagraph(canvas, area, text, style);
    area.cutTop(stage.em * kParagraphGap);
  }
  return stage.concealed || !data.serves(lens) ? Rect() : area;
}

void drawLensChart(Canvas& canvas, const Stage& stage, Lens lens, const LensData& data, Rect area) {
  if (area.h < stage.em * 3.5) return;
  if (lens == Lens::warps && data.warp) drawLanes(canvas, stage, *data.warp, area);
  if (lens == Lens::sectors && data.warp) drawSectors(canvas, stage, *data.warp, area);
  if (lens == Lens::schedule) drawTimeline(canvas, stage, data, area);
  if (lens == Lens::measure) drawTimings(canvas, stage, *data.measurement, area);
  if (lens == Lens::occupancy) {
    drawLimits(canvas, stage, occupancyOf(data.sm, stage.trace().threadsPerBlock(), data.needs), area);
    drawOccupancyCurve(canvas, stage, data, area);
  }
}

}  // namespace gridlens
