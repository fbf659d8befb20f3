#pragma once

// The values of buffers as levels from 0 to 255: grey for unsigned bytes, colour for three or four channels, else a
// heat map.

#include "app/model/trace.h"
#include "app/view/map_layout.h"
#include "app/view/palette.h"
#include "app/view/pyramid.h"

namespace gridlens {

struct Picture {
  // Whether a cell has a value on the scale. Where cells merge, the highest wins.
  enum class Gap : std::uint8_t { none, notANumber, unwritten };

  int buffer = 0;
  std::shared_ptr<const std::uint8_t> values;  // of an input before the launch, of the output after it
  Count top = 0;                               // several stand in one plot, in cells
  Count left = 0;
  bool isHeatMap = false;
  bool hasNaN = false;
  double low = 0;
  double high = 255;
  MapLayout layout;             // of its pixels
  std::vector<Pyramid> planes;  // one, or red, green and blue
  std::optional<Pyramid> gaps;  // if it has any

  Count width() const { return planes.front().width(); }
  Count height() const { return planes.front().height(); }
  // Whether it has a pixel for each place of a map of this shape.
  bool matches(const BufferShape& map) const {
    return layout.shape().width * map.channels == map.width && layout.shape().rows() == map.rows();
  }
  Gap gapAt(int level, Count x, Count y) const { return gaps ? static_cast<Gap>(gaps->at(level, x, y)) : Gap::none; }
  Color colorAt(const Palette& palette, int level, Count x, Count y) const;
};

struct Pictures {
  std::vector<Picture> inputs;
  std::vector<Picture> outputs;
};

// An array as long as the one on `map` wraps as that does.
MapLayout pictureLayout(const Trace& trace, const BufferShape& shape, const MapLayout& map);
Pictures picturesOf(const Trace& trace, const MapLayout& map, const std::stop_token& stop);

}  // namespace gridlens
