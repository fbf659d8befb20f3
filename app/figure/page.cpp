#include "app/figure/page.h"

#include <cmath>

#include "app/base/error.h"
#include "app/figure/figure_views.h"
#include "app/view/backdrop.h"
#include "app/view/block/block_view.h"
#include "app/view/legend.h"
#include "app/view/scene_text.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kEdge = 0.3;
constexpr double kGap = 1.6;
constexpr double kLeastPanel = 11;
constexpr double kNaturalPage = 74;
constexpr double kLeastWholeRow = 56;
// Panels stand side by side down to this share of their natural size, where their labels are still readable.
constexpr double kLeastZoom = 0.6;
constexpr double kMostZoom = 1.6;

constexpr double kSmallestPrint = 5;  // in points, of labels that were asked for

// Type keeps a readable size on a narrow page; it is the panels that give way.
constexpr double kSmallestBodyText = 8.5;  // in points
constexpr double kEmsAcross = 50;
double bodyTextSize(const FigureOptions& options) {
  return options.width ? std::max(*options.width / kEmsAcross, kSmallestBodyText) : 10;
}

Phrase labelsRemark(const WidthNeeded& needed) {
  const double margins = needed.ems + 2 * kEdge;
  const double points =
      std::max(needed.points + margins * kSmallestBodyText, needed.points / (1 - margins / kEmsAcross));
  const double centimetres = std::ceil(points / kPointsPerCentimetre);
  if (points > kWidestFigure) return "The labels do not fit at any width. Show fewer cells."_t;
  return "The labels need a width of {0} cm, or fewer cells."_t(std::lround(centimetres));
}

const BlockView* blockViewIn(const std::vector<std::string>& views) {
  for (const BlockView* view : blockViews()) {
    if (std::ranges::count(views, view->name()) > 0) return view;
  }
  return nullptr;
}

// A selected thread comes with its arithmetic, unless a panel has that already or shows the part that was named.
bool needsListing(const FigureOptions& options, const DrawContext& context) {
  const auto has = [&](const char* name) { return std::ranges::count(options.views, name) > 0; };
  if (!context.anchor || !context.anchor->thread || context.concealed ||
      !options.shows(FigurePart::listing, context.scene()))
    return false;
  const Span span = context.anchor->target.span;
  if (span == Span::row || (span != Span::automatic && (has("mapping") || has("records")))) return false;
  return !has("code") && !has("launch") && !has("hierarchy");
}

}  // namespace

// Fills a Page from the top down.
class PageSetter {
 public:
  PageSetter(Page& page, Canvas& measure, const DrawContext& context, const Figure& figure, Film* film)
      : page_(page),
        figure_(figure),
        options_(figure.options),
        measure_(measure),
        context_(context),
        film_(film),
        em_(context.em),
        y_(kEdge * em_) {}

  void set(const std::vector<FigurePanel>& panels) {
    const std::optional<double> pageWidth = options_.width;
    firstPanel_ = panels.data();
    width_ = pageWidth.value_or(kNaturalPage * em_) - 2 * kEdge * em_;
    const double mostZoom = pageWidth ? kMostZoom : 1;
    std::vector<Row> rows;
    for (const FigurePanel& panel : panels) {
      Row longer = rows.empty() ? Row() : rows.back();
      longer.push_back(&panel);
      const bool joins = longer.size() > 1 && !panel.takesWholeRow && !longer.front()->takesWholeRow &&
                         widthOf(longer, kLeastZoom) <= width_;
      if (joins) rows.pop_back();
      rows.push_back(joins ? longer : Row{&panel});
    }
    if (!pageWidth) shrinkToContent(rows);
    if (film_) width_ = std::max(width_, film_->size.x - 2 * kEdge * em_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double top = y_;
      setRow(rows[i], zoomOf(rows[i], mostZoom));
      if (film_) y_ = top + (film_->rowHeights[i] = std::max(film_->rowHeights[i], y_ - top));
    }
    const auto other = std::ranges::find_if(
        panels, [&](const FigurePanel& panel) { return panel.judged && panel.judged != &context_.result; });
    setCaption(other == panels.end() ? nullptr : other->judged);
    page_.size_ = {width_ + 2 * kEdge * em_, y_ + kEdge * em_};
    if (film_ && !film_->isMeasured) film_->size = {page_.size_.x, std::max(page_.size_.y, film_->size.y)};
    if (film_) page_.size_ = film_->size;
  }

 private:
  using Row = std::vector<const FigurePanel*>;

  bool shows(FigurePart part) const { return options_.shows(part, context_.scene()); }
  std::vector<LegendEntry> legendOf(const FigurePanel& panel, const PanelBody& body) const {
    return shows(FigurePart::legend) ? body.legend.value_or(panel.legend) : std::vector<LegendEntry>();
  }

  double columnOf(const FigurePanel& panel, const PanelBody& body) const {
    double least = std::max(kLeastPanel * em_, legendSize(measure_, context_, legendOf(panel, body), 0).x);
    if (film_)
      least = film_->columnWidths[&panel - firstPanel_] = std::max(film_->columnWidths[&panel - firstPanel_], least);
    return std::min(width_, std::max(body.size.x, least));
  }

  double widthOf(const Row& row, double zoom) const {
    double total = -kGap * em_;
    for (const FigurePanel* panel : row) total += columnOf(*panel, panel->layOut(measure_, width_, zoom)) + kGap * em_;
    return total;
  }

  double zoomOf(const Row& row, double most) const {
    while (most > kLeastZoom && widthOf(row, most) > width_ + 1e-6) most = std::max(most - 0.01, kLeastZoom);
    return most;
  }

  void shrinkToContent(const std::vector<Row>& rows) {
    const auto widest = [&](bool wholeRows) {
      double most = 0;
      for (const Row& row : rows) {
        if (row.front()->takesWholeRow == wholeRows) most = std::max(most, widthOf(row, zoomOf(row, 1)));
      }
      return most;
    };
    const double plots = widest(false);
    width_ = std::max(plots, std::min(widest(true), std::max(plots, kLeastWholeRow * em_)));
    width_ = std::max(width_, 2 * kLeastPanel * em_);
  }

  // Returns the text's height.
  double addText(Rect area, const Phrase& phrase, const TextStyle& style) {
    std::string text = context_.say(phrase);
    if (measure_.widthOf(text, style) > area.w) text = context_.say(phrase, "\n");
    page_.parts_.emplace_back([=](Canvas& canvas) {
      Rect rest = area;
      if (style.color.a > 0) drawParagraph(canvas, rest, text, style);
    });
    return paragraphHeight(measure_, text, style, area.w);
  }

  double addVerdict(Rect area, const LaunchResult& result) {
    if (!shows(FigurePart::verdict)) return 0;
    const bool isKnown = !context_.playback.threadsRun || &result != &context_.result;
    return addText(area, shortVerdict(result),
                   {Font::bold, em_ * 0.88, isKnown ? toneOf(context_.palette, result.analysis) : Color()});
  }

  void setRow(const Row& row, double zoom) {
    const Palette& palette = context_.palette;
    std::vector<PanelBody> bodies;
    std::vector<Rect> columns;
    Rect rest{kEdge * em_, y_, width_, 1e6};
    const double spare = (width_ - widthOf(row, zoom)) / static_cast<double>(row.size());
    double cellsTop = y_;
    for (const FigurePanel* panel : row) {
      bodies.push_back(panel->layOut(measure_, width_, zoom));
      columns.push_back(rest.cutLeft(columnOf(*panel, bodies.back()) + spare, kGap * em_));
      Rect head = columns.back();
      if (shows(FigurePart::titles)) head.cutTop(addText(head, panel->title, {Font::bold, em_, palette.text}));
      if (panel->judged) head.cutTop(addVerdict(head, *panel->judged));
      cellsTop = std::max(cellsTop, head.y + em_ * 0.15 + bodies.back().headroom);
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Vec2 corner{columns[i].x, cellsTop - bodies[i].headroom};
      Rect below{corner.x, corner.y + bodies[i].size.y + em_ * 0.25, columns[i].w, 1e6};
      const Rect legend = below.cutTop(legendSize(measure_, context_, legendOf(*row[i], bodies[i]), below.w).y);
      page_.parts_.emplace_back([corner, legend, context = context_, body = bodies[i],
                                 entries = legendOf(*row[i], bodies[i])](Canvas& canvas) {
        body.draw(canvas, corner + Vec2(body.isCentred ? (legend.w - body.size.x) / 2 : 0, 0));
        drawLegend(canvas, context, entries, legend);
      });
      if (const std::optional<WidthNeeded>& needed = bodies[i].forLabels) {
        figure_.remark(labelsRemark(*needed));
        below.cutTop(addText(below, labelsRemark(*needed), {Font::text, em_ * 0.85, palette.warning}));
      }
      const Phrase note = !shows(FigurePart::notes) ? Phrase() : row[i]->note.empty() ? bodies[i].note : row[i]->note;
      y_ = std::max(y_, below.y + addText(below, note, {Font::text, em_ * 0.85, palette.muted}) + em_ * 0.7);
    }
  }

  // Beside another launch, each panel has its own verdict and says what differs.
  void setCaption(const LaunchResult* other) {
    const Trace& trace = context_.trace();
    const auto rest = [&] { return Rect{kEdge * em_, y_, width_, 1e6}; };
    y_ += addText(rest(), options_.caption, {Font::text, em_, context_.palette.text});
    if (!other) y_ += addVerdict(rest(), context_.result);
    Phrase facts;
    if (shows(FigurePart::launch))
      facts = other ? sharedCaption(trace, other->trace, context_.hidesGrid) : launchCaption(trace, context_.hidesGrid);
    if (shows(FigurePart::engine))
      facts = facts.empty() ? engineName(trace.provenance) : "{0} · {1}"_t(facts, engineName(trace.provenance));
    y_ += addText(rest(), facts, {Font::text, em_ * 0.88, context_.palette.muted});
  }

  Page& page_;
  const Figure& figure_;
  const FigureOptions& options_;
  Canvas& measure_;
  const DrawContext& context_;
  Film* film_;
  const FigurePanel* firstPanel_ = nullptr;
  double em_;
  double y_;
  double width_ = 0;
};

void Page::stepTo(Film& film, const FigureOptions& options, DrawContext& context) {
  if (const BlockView* view = blockViewIn(options.views)) {
    if (const Phrase why = view->whyEmpty(context.result); !why.empty()) throw BadInput(why);
    context.inside.stacked = context.inside.stacked.value_or(false);
    film.steps = view->steps(context).count;
    if (film.step < film.steps) context.inside = view->positionOf(context, film.step);
    return;
  }
  if (context.concealed) throw BadInput("A figure without answers has no steps to show."_t);
  const Trace& trace = context.trace();
  context.playback.unit = options.stepUnit;
  film.steps = trace.threads == 0 ? 0 : context.playback.steps(trace);
  if (film.steps == 0) return;
  context.playback.seek(trace, film.step);
  Target target = Target::thread(context.playback.threadsRun.value_or(0));
  context.playback.seek(trace, film.step + 1);
  if (focus_) return;
  // A step marks its thread, or outlines its block.
  if (options.stepUnit != StepUnit::thread) target.span = options.stepUnit == StepUnit::warp ? Span::warp : Span::block;
  stepFocus_ = resolve(context.result, target);
  if (stepFocus_ && target.span != Span::automatic) {
    stepFocus_->cell.reset();
    stepFocus_->element.reset();
  }
  if (stepFocus_) context.focus = &*stepFocus_;
  if (std::ranges::count(options.views, "hierarchy") > 0) context.anchor = context.focus;
}

Page::Page(const Figure& figure, Canvas& measure, Film* film) {
  const FigureOptions& options = figure.options;
  if ((figure.language.code == "zh" || options.bilingual) && !canDrawChinese())
    throw BadInput("This build has no Chinese font, and none is installed."_t);
  if (options.views.empty()) throw BadInput("Choose at least one view."_t);
  if (!options.selection.empty()) focus_ = resolve(figure.result, parseTarget(options.selection, figure.result));
  DrawContext context{figure.result, paletteOf(options.theme), figure.language, bodyTextSize(options), options.labels};
  context.focus = context.anchor = focus_ ? &*focus_ : nullptr;
  if (focus_ && focus_->target.span == Span::row) context.focus = nullptr;
  context.backdrop = options.backdrop;
  if (options.labels != CellLabel::automatic && options.labels != CellLabel::none)
    context.smallestLabel = kSmallestPrint;
  context.concealed = options.isQuestion();
  context.hidesGrid = !options.shows(FigurePart::grid, figure.result.scene());
  if (options.bilingual) context.secondLanguage = Language::find(figure.language.code == "zh" ? "en" : "zh");
  context.inside = options.inside;
  context.onPaper = true;
  background_ = options.transparent ? Color() : context.palette.card;

  std::vector<std::string> views = options.views;
  if (needsListing(options, context)) views.emplace_back("code");
  if (film) stepTo(*film, options, context);
  if ((options.backdrop == Backdrop::input || options.backdrop == Backdrop::output) &&
      !backdropPicture(context, options.backdrop))
    throw BadInput("{0}: {1}"_t("--backdrop", "No such buffer of this kernel has the shape of the map."_t));
  std::vector<FigurePanel> panels;
  for (const std::string& name : views) {
    const View* view = findView(name);
    if (!view) throw std::logic_error("no view " + name);
    for (FigurePanel& panel : panelsOf(*view, figure, context)) panels.push_back(std::move(panel));
  }
  for (const FigurePanel& panel : panels) kept_.push_back(panel.keeps);
  PageSetter(*this, measure, context, figure, film).set(panels);
}

void Page::draw(Canvas& canvas) const {
  if (background_.a > 0) canvas.fill(Rect::at({}, size_).inset(-2), background_);
  for (const auto& part : parts_) part(canvas);
}

}  // namespace gridlens
