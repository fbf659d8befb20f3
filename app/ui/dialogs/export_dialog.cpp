#include <cmath>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/figure/figure_views.h"
#include "app/io/program.h"
#include "app/ui/block/block_ui.h"
#include "app/ui/controls.h"
#include "app/ui/dialogs/dialogs.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/widgets.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr std::array kExtensions{".svg", ".pdf", ".png", ".cu"};
constexpr std::size_t kProgram = 3;

std::string selectionText(const BufferShape& shape, const Focus* focus) {
  if (!focus) return {};
  if (focus->target.kind == Target::Kind::element) return std::to_string(focus->target.at.x);
  const bool byThread = focus->thread && (focus->target.kind == Target::Kind::thread || focus->target.which > 0);
  if (byThread) return "id " + std::to_string(focus->thread->id);
  const auto [x, y, z] = shape.coordinatesOf(focus->target.at);
  return std::to_string(x) + "," + std::to_string(y) + (shape.depth > 1 ? "," + std::to_string(z) : "");
}

std::string zoomedRegion(Workspace& work) {
  const PlotState& map = work.plots["coverage"];
  if (!map.visible || map.camera.zoom <= 1) return {};
  const CellRange cells = map.camera.project(map.framing).visible();
  return std::to_string(cells.x0) + "," + std::to_string(cells.y0) + "," +
         sizeText(cells.x1 - cells.x0, cells.y1 - cells.y0);
}

class ExportDialog final : public Dialog {
 public:
  explicit ExportDialog(Workspace& work)
      : choices_(work.exportChoices),
        result_(work.launches.result),
        other_(work.compared),
        fix_(work.launches.fix),
        selection_(selectionText(result_->trace.shape(), work.selection.pinned.in(*result_))),
        region_(zoomedRegion(work)),
        lenses_(work.lenses.current),
        inside_(work.inside) {
    // The figure starts as what the window shows.
    const BlockView* open = openBlockView(work);
    if (open && std::ranges::count(choices_.views, open->name()) == 0) choices_.views = {open->name()};
    for (const BlockView* view : blockViews()) {
      if (view->whyEmpty(*result_).empty()) continue;
      unavailable_.insert(view->name());
      if (std::erase(choices_.views, view->name()) > 0 && choices_.views.empty())
        choices_.views = FigureOptions().views;
    }
  }

  Phrase title() const override { return "Export"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {80, 41}; }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    const bool ready = problem_.empty() || choices_.format == kProgram;
    Rect buttons = Rect(body).cutBottom(ui.em * 2);
    if (dialogButtons(ui, *this, body, "Save…"_t, ready)) save(ui.work);
    const Phrase copy = "Copy the command"_t;
    if (button(ui, "export.copy", buttons.cutLeft(buttonWidth(ui, copy), ui.em), copy, Emphasis::normal,
               ready && !ui.work.program))
      copyCommand(ui.work);
    if (problem_.empty()) {
      const Vec2 millimetres = preview_.points * (25.4 / 72);
      label(ui, buttons.cutLeft(ui.em * 14), "{0} × {1} mm"_t(std::lround(millimetres.x), std::lround(millimetres.y)),
            ui.aside());
    }
    drawControlRows(ui, "options", optionRows(ui), body.cutLeft(ui.em * 22, ui.em * 1.5));
    if (choices_.format != kProgram) drawWordChoices(ui, body);
    drawPreview(ui, body);
  }

 private:
  // The choices as the flags of `gridlens export`, so that the preview, the file and the command cannot differ.
  std::vector<Option> flags() const {
    std::vector<Option> list;
    const auto add = [&](bool wanted, const char* key, std::string value) {
      if (wanted) list.push_back({key, std::move(value)});
    };
    add(choices_.views != FigureOptions().views, "view", join(choices_.views, ","));
    add(choices_.labels != CellLabel::automatic, "labels", nameOf(choices_.labels));
    add(choices_.theme != Theme::light, "theme", nameOf(choices_.theme));
    add(!trim(selection_).empty(), "select", selection_);
    add(inside_.phase.has_value(), "phase", std::to_string(inside_.phase.value_or(0) + 1));
    add(inside_.line > 0, "line", std::to_string(inside_.line));
    const std::optional<Count> step = std::ranges::count(choices_.views, "banks") > 0 ? inside_.request : inside_.visit;
    add(step.has_value(), "step", std::to_string(step.value_or(0) + 1));
    add(inside_.stacked.has_value(), "stack", inside_.stacked == true ? "yes" : "no");
    add(!trim(region_).empty(), "region", region_);
    add(!trim(choices_.width).empty(), "width", choices_.width);
    add(choices_.transparent, "transparent", "");
    add(choices_.blank, "blank", "");
    add(choices_.bilingual, "bilingual", "");
    add(!trim(choices_.caption).empty(), "caption", choices_.caption);
    for (const bool shown : {false, true}) {
      std::vector<std::string> parts;
      for (const auto& [part, wanted] : choices_.chosen) {
        if (wanted == shown && wanted != isUsual(part)) parts.push_back(nameOf(part));
      }
      add(!parts.empty(), shown ? "show" : "hide", join(parts, ","));
    }
    addLensFlags(list, choices_.views, lenses_, result_->scene());
    return list;
  }

  bool isUsual(FigurePart part) const {
    return FigureOptions{.views = choices_.views, .blank = choices_.blank}.shows(part, result_->scene());
  }

  void partBox(Ui& ui, FigurePart part, Rect rect) {
    const std::array names{"titles"_t, "legend"_t, "notes"_t, "verdict"_t, "launch"_t, "grid size"_t, "engine"_t};
    bool shown = choices_.chosen.contains(part) ? choices_.chosen[part] : isUsual(part);
    if (!checkbox(ui, "export.part." + nameOf(part), rect, names.at(static_cast<std::size_t>(part)), shown)) return;
    choices_.chosen.erase(part);
    if (shown != isUsual(part)) choices_.chosen[part] = shown;
  }

  // Below the preview.
  void drawWordChoices(Ui& ui, Rect& body) {
    Rect boxes = body.cutBottom(ui.em * 1.8, ui.em * 0.3);
    const double width = boxes.w / static_cast<double>(namesOf<FigurePart>().size());
    for (const FigurePart part : allOf<FigurePart>()) partBox(ui, part, boxes.cutLeft(width));
    Rect row = body.cutBottom(ui.em * 1.8, ui.em * 0.6);
    checkbox(ui, "export.bilingual", row.cutRight(width * 2, ui.em), "English and Chinese"_t, choices_.bilingual);
    textBox(ui, "export.caption", row, choices_.caption, "a caption of your own"_t);
  }

  Figure figure(Workspace& work) {
    if (choices_.views.empty()) throw BadInput("Choose at least one view."_t);
    FigureOptions options;
    for (const Option& flag : flags()) applyFigureOption(options, flag);
    if (!other_ && fix_ && compares())
      other_ = std::make_shared<const LaunchResult>(work.launches.launcher()(fix_->scene).finish());
    return {*result_, other_.get(), work.language(), options, lenses_};
  }

  bool compares() const { return std::ranges::count(choices_.views, "compare") > 0; }
  bool comparesBlocks() const {
    return std::ranges::any_of(
        blockViews(), [&](const BlockView* view) { return std::ranges::count(choices_.views, view->name()) > 0; });
  }
  std::string fileName() const {
    return (choices_.format == kProgram ? "launch" : "figure") + std::string(kExtensions.at(choices_.format));
  }

  void save(Workspace& work) {
    askToSave(work, "Export"_t, fileName(), [this](Workspace& saving, const Path& path) {
      writeFile(path, choices_.format == kProgram
                          ? standaloneProgram(result_->trace, result_->analysis, utf8(path.filename()))
                          : renderFigure(figure(saving), static_cast<FigureFormat>(choices_.format)));
      finished = true;
    });
  }

  void copyCommand(Workspace& work) const {
    work.attempt([&] {
      Scene scene = result_->scene();
      scene.language = &work.language() == &Language::english() ? "" : work.language().code;
      std::string line = commandLineOf(scene).insert(std::string_view("gridlens").size(), " export");
      for (const Option& flag : choices_.format == kProgram ? std::vector<Option>() : flags()) {
        line += " --" + flag.key + (flag.value.empty() ? "" : " " + shellQuoted(flag.value));
      }
      const bool needsPinned = (compares() || comparesLenses(choices_.views) || comparesBlocks()) && work.compared;
      work.forClipboard = line + (needsPinned ? " --against pinned.toml -o " : " -o ") + fileName();
      work.notify("The command line is on the clipboard."_t.then(
          needsPinned ? "Save the pinned scene as pinned.toml for it."_t : Phrase()));
    });
  }

  // A view's number is its place in the figure: the order in which they were ticked.
  void viewBox(Ui& ui, const FigureView& view, Rect rect) {
    const auto place = std::ranges::find(choices_.views, view.name);
    bool shown = place != choices_.views.end();
    const Phrase text = shown ? "{0} ({1})"_t(view.title, place - choices_.views.begin() + 1) : view.title;
    if (!checkbox(ui, "export.view." + view.name, rect, text, shown)) return;
    std::erase(choices_.views, view.name);
    if (shown) choices_.views.push_back(view.name);
  }

  ControlRows optionRows(Ui& ui) {
    ControlRows rows{{[&](Rect row) {
      choices_.format = segments(ui, "export.format", row, {"SVG", "PDF", "PNG", "CUDA program"_t}, choices_.format)
                            .value_or(choices_.format);
    }}};
    if (choices_.format == kProgram) return rows;
    rows.push_back(headingRow(ui, "Views"_t, ui.palette.text));
    std::vector<const FigureView*> views;
    for (const FigureView& view : figureViews()) {
      if (!unavailable_.contains(view.name)) views.push_back(&view);
    }
    for (std::size_t first = 0; first < views.size(); first += 2) {
      rows.push_back({[&, views, first](Rect row) {
        viewBox(ui, *views[first], row.cutLeft(row.w / 2));
        if (first + 1 < views.size()) viewBox(ui, *views[first + 1], row);
      }});
    }
    rows.push_back(headingRow(ui, "Look"_t, ui.palette.text));
    rows.push_back({[&](Rect row) {
      const auto chosen = segments(ui, "export.theme", row, {"light"_t, "dark"_t, "print grey"_t},
                                   static_cast<std::size_t>(choices_.theme));
      if (chosen) choices_.theme = static_cast<Theme>(*chosen);
    }});
    rows.push_back(namedRow(ui, "labels"_t, [&](Rect row) {
      std::vector<Choice> labels;
      for (const CellLabel choice : allOf<CellLabel>())
        labels.push_back({choice == CellLabel::none ? "no labels"_t : labelNote(choice, CellLabel::index), {}});
      const auto chosen =
          dropdown(ui, "export.labels", row, labels, static_cast<std::size_t>(choices_.labels), Font::text);
      if (chosen) choices_.labels = static_cast<CellLabel>(*chosen);
    }));
    rows.push_back(namedRow(ui, "select"_t,
                            [&](Rect row) { textBox(ui, "export.select", row, selection_, "such as {0}"_t("5,4")); }));
    rows.push_back(namedRow(ui, "region"_t,
                            [&](Rect row) { textBox(ui, "export.region", row, region_, "such as {0}"_t("4,2,8x4")); }));
    rows.push_back(namedRow(
        ui, "width"_t, [&](Rect row) { textBox(ui, "export.width", row, choices_.width, "such as {0}"_t("8cm")); }));
    rows.push_back({[&](Rect row) {
      checkbox(ui, "export.transparent", row.cutLeft(row.w / 2), "transparent"_t, choices_.transparent);
      checkbox(ui, "export.blank", row, "no answers"_t, choices_.blank);
    }});
    return rows;
  }

  void refresh(Workspace& work, Vec2 room) {
    const std::vector<Option> wanted = flags();
    const bool hasNewFont = std::exchange(typefaces_, typefacesOf(Font::text).size()) != typefacesOf(Font::text).size();
    if (!hasNewFont && previewed_ == wanted && room.x == room_.x && room.y == room_.y) return;
    previewed_ = wanted;
    room_ = room;
    static std::size_t previews = 0;
    key_ = ~++previews;
    try {
      preview_ = previewFigure(figure(work), room);
      problem_ = {};
    } catch (const std::exception& failure) {
      problem_ = describe(failure);
    }
  }

  void drawPreview(Ui& ui, Rect area) {
    ui.canvas.fill(area, ui.palette.field, ui.em * 0.5);
    area = ui.widgetRects["export.preview"] = area.inset(ui.em);
    if (choices_.format == kProgram) {
      const CodeSheet sheet = kernelSheet(ui.work.contextOf(*result_, ui.em));
      drawParagraph(
          ui.canvas, area,
          ui.say(
              "A standalone CUDA program that launches this kernel, checks it against the CPU and prints the verdict."_t),
          ui.body());
      return drawSheet(ui.canvas, ui.context(), sheet, area.inset(0, ui.em), ui.em * 0.9);
    }
    const double density = std::max(1.F, ImGui::GetIO().DisplayFramebufferScale.x);
    refresh(ui.work, area.size() * density);
    if (!problem_.empty()) return drawParagraph(ui.canvas, area, ui.say(problem_), {Font::text, ui.em, ui.palette.bad});
    // The picture is shown as a field of cells, each a pixel large.
    CellField picture{preview_.width, preview_.height};
    const Rect place = Rect::around(area.centre(), Vec2(preview_.width, preview_.height) * (1 / density));
    picture.origin = {std::round(place.x), std::round(place.y)};
    picture.cellSize = Vec2(1, 1) * (1 / density);
    picture.clip = Rect::at(picture.origin, place.size());
    picture.key = key_;
    picture.fill = [&](std::span<Cell> cells) {
      for (Count i = 0; i < std::ssize(cells); ++i) {
        const Color pixel = preview_.pixels[i];
        const Color checker = Color::grey((i % preview_.width / 8 + i / preview_.width / 8) % 2 == 0 ? 235 : 205);
        cells[i] = Cell::of(checker.mixed({pixel.r, pixel.g, pixel.b, 255}, pixel.a / 255.0));
      }
    };
    ui.canvas.cells(picture);
  }

  ExportChoices& choices_;
  std::shared_ptr<const LaunchResult> result_;
  std::shared_ptr<const LaunchResult> other_;
  std::optional<Fix> fix_;
  std::string selection_;
  std::string region_;
  LensData lenses_;
  BlockPosition inside_;
  std::set<std::string> unavailable_;  // views

  std::optional<std::vector<Option>> previewed_;
  Vec2 room_;
  std::size_t typefaces_ = 0;
  FigurePixels preview_;
  std::size_t key_ = 0;
  Phrase problem_;
};

}  // namespace

std::unique_ptr<Dialog> exportDialog(Workspace& work) { return std::make_unique<ExportDialog>(work); }

}  // namespace gridlens
