#include "app/view/pictures.h"

#include <cmath>

#include "app/base/parallel.h"
#include "app/base/zeroed.h"
#include "app/model/kernel/launch.h"
#include "app/view/access_text.h"

namespace gridlens {
namespace {

constexpr std::size_t kMostInputs = 3;

// From dark to light, and with no yellow or orange, which are the colours of the marks.
Color heat(std::uint8_t level) {
  constexpr std::array kStops{Color::hex(0x1B1446), Color::hex(0x23498F), Color::hex(0x2585A6), Color::hex(0x63BFB4),
                              Color::hex(0xD9F2E6)};
  return kStops[level / 64].mixed(kStops[level / 64 + 1], level % 64 / 63.0);
}

Pyramid laidOut(const MapLayout& layout, const std::shared_ptr<const std::uint8_t>& levels, Count pitch,
                Pyramid::Merge merge = Pyramid::Merge::mean) {
  const Point size = layout.size();
  if (layout.isPlain()) return {levels, size.x, size.y, pitch, merge};
  const auto cells = zeroedArray<std::uint8_t>(size.x * size.y);
  layout.forEachRun([&](Point first, Point cell, Count count) {
    std::copy_n(levels.get() + first.y * pitch + first.x, count, cells.get() + cell.y * size.x + cell.x);
  });
  return {cells, size.x, size.y, size.x, merge};
}

// A copy, since a replay writes into the snapshot while it runs; and only where the launch may have changed the buffer.
std::shared_ptr<const std::uint8_t> valuesBefore(const Trace& trace, int buffer) {
  const auto is = [&](bool PointerUse::* how) { return isUsedSo(trace, buffer, how); };
  const bool isOnlyRead = is(&PointerUse::loaded) && !is(&PointerUse::stored) && !is(&PointerUse::atomic);
  if (isOnlyRead || !trace.kernel || !trace.kernel->result.accesses) return trace.buffers[buffer].values;
  return trace.kernel->result.accesses->copyOfInput().allocations[buffer].data;
}

Picture pictureOf(const Trace& trace, int number, const MapLayout& map, const std::stop_token& stop) {
  const Buffer& buffer = trace.buffers[number];
  const BufferShape& shape = buffer.shape;
  const std::vector<Component>& parts = buffer.type.components;
  const Count width = shape.width / shape.channels;
  const Count channels = std::ssize(parts) * shape.channels;
  const auto values = number == trace.output ? buffer.values : valuesBefore(trace, number);
  const Count planes = channels == 3 || channels == 4 ? 3 : 1;
  const bool isHeatMap = planes == 1 && (parts.front().bytes > 1 || parts.front().kind == NumberKind::signedInteger);
  const auto forEachValue = [&](Count y, Count channel, auto visit) {
    const Component& part = parts[channel % std::ssize(parts)];
    const Count step = shape.channels * buffer.type.bytes;
    const std::uint8_t* at = values.get() + (y * shape.pitch + channel / std::ssize(parts)) * buffer.type.bytes;
    for (Count x = 0; x < width; ++x, at += step)
      visit(x, part.bytes == 1 && !isHeatMap ? at[part.offset] : part.read(at));
  };
  Picture picture{.buffer = number, .values = values, .isHeatMap = isHeatMap};
  picture.layout = pictureLayout(trace, shape, map);
  if (!isHeatMap && buffer.type.bytes == 1 && channels == 1) {
    picture.planes.push_back(laidOut(picture.layout, values, shape.pitch));
    return picture;
  }
  if (isHeatMap || parts.front().bytes > 1) {
    picture.low = HUGE_VAL;
    picture.high = -HUGE_VAL;
    // Only a heat map hides what was never written.
    const auto marks = isHeatMap && number == trace.output ? trace.recording->marks(trace, {number}) : nullptr;
    std::shared_ptr<std::uint8_t> gaps;
    const auto leaveOut = [&](Count x, Count y, Picture::Gap gap) {
      if (!gaps) gaps = zeroedArray<std::uint8_t>(width * shape.rows());
      gaps.get()[y * width + x] = static_cast<std::uint8_t>(gap);
    };
    for (Count i = 0; i < shape.rows() * planes; ++i) {
      const Count y = i / planes;
      forEachValue(y, i % planes, [&](Count x, double value) {
        if (marks && marks.get()[shape.elementAt({x * shape.channels, y})] == 0)
          return leaveOut(x, y, Picture::Gap::unwritten);
        if (std::isnan(value)) {
          picture.hasNaN = true;
          leaveOut(x, y, Picture::Gap::notANumber);
        }
        if (!std::isfinite(value)) return;
        picture.low = std::min(picture.low, value);
        picture.high = std::max(picture.high, value);
      });
    }
    if (gaps) picture.gaps = laidOut(picture.layout, gaps, width, Pyramid::Merge::worst);
  }
  const double scale = picture.high > picture.low ? 255 / (picture.high - picture.low) : 0;
  for (Count channel = 0; channel < planes; ++channel) {
    const auto levels = zeroedArray<std::uint8_t>(width * shape.rows());
    const auto fillRows = [&](Count top, Count bottom) {
      for (Count y = top; y < bottom; ++y) {
        forEachValue(y, channel, [&](Count x, double value) {
          const double level = value > picture.high ? 255 : (value - picture.low) * scale;
          levels.get()[y * width + x] = level > 0 ? static_cast<std::uint8_t>(std::min(level, 255.0)) : 0;
        });
      }
    };
    parallelFor(shape.rows(), ceilDivide(1 << 16, width), fillRows, stop);
    picture.planes.push_back(laidOut(picture.layout, levels, width));
  }
  return picture;
}

}  // namespace

Color Picture::colorAt(const Palette& palette, int level, Count x, Count y) const {
  if (gapAt(level, x, y) == Gap::notANumber) return Color::grey(160);
  const auto value = [&](std::size_t plane) { return planes[plane].at(level, x, y); };
  if (planes.size() == 1) return isHeatMap && !palette.isGrey() ? heat(value(0)) : Color::grey(value(0));
  if (!palette.isGrey()) return {value(0), value(1), value(2), 255};
  return Color::grey(static_cast<std::uint8_t>((299 * value(0) + 587 * value(1) + 114 * value(2)) / 1000));
}

MapLayout pictureLayout(const Trace& trace, const BufferShape& shape, const MapLayout& map) {
  const Count width = shape.width / shape.channels;
  const Triple<Count> span{width, shape.height, shape.depth};
  const bool likeMap = map.wraps() && map.shape().width == width;
  return {{width, shape.height, shape.depth, width},
          span,
          likeMap ? map.size().x : MapLayout::rowLengthFor(span, trace.block.x)};
}

Pictures picturesOf(const Trace& trace, const MapLayout& map, const std::stop_token& stop) {
  Pictures pictures;
  for (int i = 0; i < std::ssize(trace.buffers); ++i) {
    const Buffer& buffer = trace.buffers[i];
    if (!buffer.values || buffer.type.components.empty() || buffer.bytes() == 0) continue;
    const bool chosen = trace.shown == Projection{i, true};
    if (i == trace.output) {
      pictures.outputs.push_back(pictureOf(trace, i, map, stop));
    } else if (chosen || (buffer.contents != Contents::zeros && pictures.inputs.size() < kMostInputs)) {
      pictures.inputs.push_back(pictureOf(trace, i, map, stop));
    }
  }
  // Flat ones go one below the other, and the rest side by side.
  for (std::size_t i = 1; i < pictures.inputs.size(); ++i) {
    const Picture& first = pictures.inputs.front();
    const Picture& last = pictures.inputs[i - 1];
    if (first.width() > first.height() * 3) {
      pictures.inputs[i].top =
          last.top + last.height() + std::max(ceilDivide(first.height(), 4), ceilDivide(first.width(), 12));
    } else {
      pictures.inputs[i].left = last.left + last.width() + ceilDivide(first.width(), 10);
    }
  }
  return pictures;
}

}  // namespace gridlens
