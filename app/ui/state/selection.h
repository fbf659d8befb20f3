#pragma once

#include "app/ui/state/layout.h"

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

constexpr std::array<Count, 7> kPlaybackSpeeds{1, 2, 8, 30, 200, 5000, 200000};
// The slowest of those that is at least this one, or else the fastest.
Count offeredSpeed(Count stepsPerSecond);

// Where all views are: at what is pinned, or else at what is under the pointer, and at a step of playback.
struct Selection {
  TrackedTarget pinned;
  TrackedTarget hovered;
  TrackedTarget inCompared;                // the same place in the scene that Compare holds
  std::optional<Target> hoveredThisFrame;  // becomes `hovered` for the next, so that all views agree within a frame
  bool pointerRests = false;               // the keyboard has taken over until the pointer moves again
  std::optional<Target> suggested;         // pinned by a lesson and not by the user, so it gives way to the pointer

  BlockPosition inside;
  Span span = Span::automatic;
  Playback playback;
  bool playing = false;
  Count stepsPerSecond = 2;

  const Focus* focusIn(const LaunchResult& result);
  // Pins a target and brings it into view in every plot.
  void select(const Target& target, bool zoomIn, DrawContext context, Layout& layout);
  void seek(const Trace& trace, Count stepsDone);
  void play(const Trace& trace, double seconds);
  // Forgets the places, and keeps how to step through them.
  void clear();

 private:
  double stepsOwed_ = 1;
};

}  // namespace gridlens
