#pragma once

#include "app/figure/figure.h"

namespace gridlens {

// Makes a page one frame of several, which keep their parts in the same places.
struct Film {
  Count step = 0;  // from 0
  bool isMeasured = false;
  // Each page fills these in, or raises them until all have been measured.
  Count steps = 0;
  Vec2 size;
  std::map<std::size_t, double> columnWidths;  // by panel
  std::map<std::size_t, double> rowHeights;
};

// A figure's panels in rows, with its caption, cropped tight. Lengths are in points.
class Page {
 public:
  // `measure` is asked only for the widths of text. Throws BadInput.
  Page(const Figure& figure, Canvas& measure, Film* film = nullptr);
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page() = default;

  Vec2 size() const { return size_; }
  void draw(Canvas& canvas) const;

 private:
  friend class PageSetter;

  void stepTo(Film& film, const FigureOptions& options, DrawContext& context);

  std::optional<Focus> focus_;
  std::optional<Focus> stepFocus_;
  std::vector<std::shared_ptr<const void>> kept_;
  Color background_;
  Vec2 size_;
  std::vector<std::function<void(Canvas&)>> parts_;
};

}  // namespace gridlens
