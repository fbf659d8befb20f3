#pragma once

// The views of the inside of a block. The window and the figures put a heading, the words and the legend around each.

#include "app/view/plot.h"

namespace gridlens {

// What is under the pointer, and what a click there does.
struct BlockHit {
  Phrase text;
  std::optional<Target> selects;
  std::optional<BlockPosition> goesTo;
};

// The steps that a view can go through.
struct BlockSteps {
  Count count = 0;
  Count current = 0;
  Phrase label;
};

struct BlockWords {
  Phrase headline;
  Phrase detail;
  bool isAlarm = false;
};

// Where a picture is drawn. It is laid out in `viewport.extent` and then zoomed.
struct BlockStage {
  Canvas& canvas;
  const DrawContext& context;
  Viewport viewport;
  std::optional<Vec2> pointer;
  std::optional<BlockHit> hit;

  bool pointsAt(Rect rect) const { return pointer && rect.contains(*pointer); }
};

class BlockView {
 public:
  virtual ~BlockView() = default;

  virtual std::string name() const = 0;
  virtual Phrase title() const = 0;
  // Why this launch has nothing to show here. The rest may be asked only if that is empty.
  Phrase whyEmpty(const LaunchResult& result) const;

  virtual BlockSteps steps(const DrawContext& context) const = 0;
  virtual BlockPosition positionOf(const DrawContext& context, Count step) const = 0;
  virtual BlockWords words(const DrawContext& context) const = 0;
  virtual std::vector<LegendEntry> legend(const DrawContext& context) const = 0;
  // On paper, at most this wide.
  virtual Vec2 naturalSize(const DrawContext& context, double width) const = 0;
  virtual void draw(BlockStage& stage) const = 0;

 private:
  virtual Phrase lacksIn(const LaunchResult& result) const = 0;
};

const BlockView& sharedView();
const BlockView& lanesView();
const BlockView& banksView();
inline std::array<const BlockView*, 3> blockViews() { return {&sharedView(), &lanesView(), &banksView()}; }

// Whether the shared view can stack its phases, and whether it does.
bool canStack(const DrawContext& context);
bool isStacked(const DrawContext& context);
// The rows that the lanes view has scrolled past.
Count firstLaneRow(const DrawContext& context, double height);

double blockWordsHeight(Canvas& canvas, const DrawContext& context, const BlockWords& words, double width);
// Cuts their room off the top of `area`.
void drawBlockWords(Canvas& canvas, const DrawContext& context, const BlockWords& words, Rect& area);

}  // namespace gridlens
