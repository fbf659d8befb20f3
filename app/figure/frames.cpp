#include "app/figure/frames.h"

#include <fmt/format.h>

#include "app/base/text.h"
#include "app/figure/gif_writer.h"
#include "app/figure/page_output.h"

namespace gridlens {
namespace {

constexpr Count kMostFrames = 1000;
constexpr int kScreenDpi = 120;
// In hundredths of a second.
constexpr int kFilmLength = 1200;
constexpr int kShortestFrame = 4;
constexpr int kLongestFrame = 80;
constexpr int kLastFrame = 300;

// Each frame is laid out twice: first all of them, to learn how much room each part needs at most.
Task<Done> forEachFrame(const Figure& figure, std::function<void(const Page&, Count step, Count steps)> visit) {
  const Count steps = frameCount(figure);
  Film film;
  for (const bool measuring : {true, false}) {
    for (Count step = 0; step < steps; ++step) {
      film.step = measuring ? steps - 1 - step : step;
      film.isMeasured = !measuring;
      const std::unique_ptr<Page> page = layOut(figure, &film);
      if (!measuring) visit(*page, step, steps);
      const TaskProgress progress{"Drawing the frames…"_t,
                                  measuring ? 0 : static_cast<double>(step + 1) / static_cast<double>(steps)};
      co_yield progress;
    }
  }
  requireRecords(figure);
  co_return Done();
}

}  // namespace

Count frameCount(const Figure& figure) {
  Film film;
  layOut(figure, &film);
  if (film.steps == 0) throw BadInput("No thread ran in this launch."_t);
  if (film.steps <= kMostFrames) return film.steps;
  throw BadInput("That would be {0} frames, and the most is {1}. Take larger steps or a smaller launch."_t(
      grouped(film.steps), kMostFrames));
}

Task<Done> renderFrames(Figure figure, FigureFormat format, std::function<void(Count, std::string)> keep) {
  const auto encodeFrame = [&](const Page& page, Count step, Count /*steps*/) {
    keep(step + 1, encode(page, format, figure.options.dpi.value_or(kPrintDpi)));
  };
  co_return co_await forEachFrame(figure, encodeFrame);
}

Task<std::string> renderGif(Figure figure) {
  if (figure.options.transparent) throw BadInput("A GIF needs its background. Numbered PNG frames can do without."_t);
  GifWriter gif;
  const auto addFrame = [&](const Page& page, Count step, Count steps) {
    const int delay = step + 1 == steps
                          ? kLastFrame
                          : std::clamp(static_cast<int>(kFilmLength / steps), kShortestFrame, kLongestFrame);
    gif.add(pixelsOf(page, figure.options.dpi.value_or(kScreenDpi) / 72.0), delay);
  };
  co_await forEachFrame(figure, addFrame);
  co_return gif.finish();
}

std::optional<Path> framePath(const Path& pattern, Count number) {
  std::string name = utf8(pattern.filename());
  for (int digits = 0; digits <= 9; ++digits) {
    const std::string field = digits == 0 ? "%d" : fmt::format("%0{}d", digits);
    if (const std::size_t at = name.find(field); at != std::string::npos)
      return pattern.parent_path() /
             pathFromUtf8(name.replace(at, field.size(), fmt::format("{:0{}}", number, digits)));
  }
  return std::nullopt;
}

}  // namespace gridlens
