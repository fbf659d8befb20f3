#pragma once

// The views of what launches would cost on a GPU. The window and the figures put the words and the legend around each.

#include "app/view/block/block_view.h"
#include "app/view/cost/cost_subject.h"

namespace gridlens {

struct CostStage {
  bool pointsAt(Rect rect) const { return pointer && rect.contains(*pointer); }

  Canvas& canvas;
  const DrawContext& context;
  const CostSubject& subject;
  Rect area;  // a view that needs less of its height says so here
  std::optional<Vec2> pointer;

  // The rest is filled in by drawing.
  Phrase explanation;            // of what is under the pointer
  std::size_t launchUnder = 0;   // its number in the run
  std::optional<Rect> timeAxis;  // across which the shown times run
};

class CostView {
 public:
  // How it fills a card: a table keeps its height and scrolls.
  enum class Form : std::uint8_t { chart, table };

  CostView(const char* itsName, Phrase itsTitle, Form itsForm)
      : name(itsName), title(std::move(itsTitle)), form(itsForm) {}
  virtual ~CostView() = default;

  // Why there is nothing to show. The rest may be asked only if that is empty.
  virtual Phrase whyEmpty(const CostSubject& subject) const = 0;
  virtual BlockWords words(const CostSubject& subject) const = 0;
  virtual std::vector<LegendEntry> legend(const Palette& palette, const CostSubject& subject) const = 0;
  // In ems, given the most that it may be wide.
  virtual Vec2 naturalSize(const CostSubject& subject, const Language& language, double width) const = 0;
  virtual void draw(CostStage& stage) const = 0;

  const std::string name;
  const Phrase title;
  const Form form;
};

const CostView& rooflineView();
const CostView& lineCostsView();
const CostView& timelineView();
const CostView& countsView();
inline std::array<const CostView*, 4> costViews() {
  return {&rooflineView(), &lineCostsView(), &timelineView(), &countsView()};
}

// All of the run's spans, and the part of them that the timeline shows. The subject must have a run.
TimeRange allTimes(const CostSubject& subject);
TimeRange shownTimes(const CostSubject& subject);

}  // namespace gridlens
