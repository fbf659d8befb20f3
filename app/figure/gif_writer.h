#pragma once

#include "app/figure/figure.h"

struct GifFileType;

namespace gridlens {

// An animated GIF that loops. Each frame holds only the rectangle that has changed, in colours of its own.
class GifWriter {
 public:
  GifWriter();
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;
  ~GifWriter();

  // All frames must have one size. `delay` is in hundredths of a second.
  void add(FigurePixels frame, int delay);
  std::string finish();

 private:
  std::string bytes_;
  GifFileType* gif_;
  std::vector<Color> shown_;
};

}  // namespace gridlens
