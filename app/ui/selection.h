#pragma once

#include "app/view/focus.h"

namespace gridlens {

// A target and its Focus, looked up again only when the target or the result changes.
class TrackedTarget {
 public:
  std::optional<Target> target;

  const Focus* in(const LaunchResult& result) {
    if (target != resolvedTarget_ || result.serial != resolvedSerial_) {
      focus_ = target ? resolve(result, *target) : std::nullopt;
      resolvedTarget_ = target;
      resolvedSerial_ = result.serial;
    }
    return focus_ ? &*focus_ : nullptr;
  }

 private:
  std::optional<Target> resolvedTarget_;
  std::size_t resolvedSerial_ = 0;
  std::optional<Focus> focus_;
};

// What stands for the selection in another launch, where a flat id or an index may belong to another pixel.
Target sameTargetIn(const LaunchResult& other, const LaunchResult& own, const Focus& selected);

// The one selection that all views show: what is pinned, or else what is under the pointer.
struct Selection {
  TrackedTarget pinned;
  TrackedTarget hovered;
  TrackedTarget inCompared;                // the same place in the scene that Compare holds
  std::optional<Target> hoveredThisFrame;  // becomes `hovered` for the next, so that all views agree within a frame
  bool pointerRests = false;               // the keyboard has taken over until the pointer moves again
  std::optional<Target> suggested;         // pinned by a lesson and not by the user, so it gives way to the pointer

  const Focus* focusIn(const LaunchResult& result) {
    if (suggested != pinned.target) suggested.reset();
    const Focus* focus = (suggested ? hovered : pinned).in(result);
    return focus ? focus : (suggested ? pinned : hovered).in(result);
  }
};

}  // namespace gridlens
