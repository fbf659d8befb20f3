#pragma once

#include "app/figure/figure.h"

namespace gridlens {

// A figure's panels in rows, with its caption, cropped tight. Lengths are in points.
class Page {
 public:
  // `measure` is asked only for the widths of text. Throws BadInput.
  Page(const Figure& figure, Canvas& measure);
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page() = default;

  Vec2 size() const { return size_; }
  void draw(Canvas& canvas) const;

 private:
  friend class PageSetter;

  std::optional<Focus> focus_;
  Color background_;
  Vec2 size_;
  std::vector<std::function<void(Canvas&)>> parts_;
};

}  // namespace gridlens
