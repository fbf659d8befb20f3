#include <chrono>
#include <cmath>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/figure/figure_views.h"
#include "app/figure/frames.h"
#include "app/io/program.h"
#include "app/ui/export/export_request.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/clipboard.h"
#include "app/ui/toolkit/control_rows.h"
#include "app/ui/toolkit/widgets.h"
#include "app/view/backdrop.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

using Files = std::vector<std::string>;

Task<Files> filesOfFilm(Figure figure, ExportKind kind) {
  Files files;
  if (kind == ExportKind::gif) {
    std::string gif = co_await renderGif(figure);
    files.push_back(std::move(gif));
  } else {
    const auto keep = [&](Count /*number*/, std::string png) { files.push_back(std::move(png)); };
    co_await renderFrames(figure, FigureFormat::png, keep);
  }
  co_return files;
}

// The user has named the first, and agreed if that replaces a file. The rest take the numbers after it.
void saveFrames(const Path& first, const Files& frames) {
  std::string stem = utf8(first.stem());
  stem.erase(stem.find_last_not_of("0123456789") + 1);
  const auto pathOf = [&](std::size_t frame) {
    return frame == 0 ? first : first.parent_path() / pathFromUtf8(stem + std::to_string(frame + 1) + ".png");
  };
  std::error_code unreadable;
  const bool mayReplace = exists(first, unreadable);
  for (std::size_t frame = 1; frame < frames.size(); ++frame) {
    if (pathOf(frame) == first) throw fileError(first, "the first frame must have the number 1"_t);
    if (!mayReplace && exists(pathOf(frame), unreadable))
      throw BadInput("{0} already exists."_t(excerpt(utf8(pathOf(frame)), 300)));
  }
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    frame == 0 ? writeFile(first, frames.front()) : saveBeside(pathOf(frame), frames[frame]);
  }
}

class ExportDialog final : public Dialog {
 public:
  explicit ExportDialog(Workspace& work) : request_(work), choices_(request_.choices) {}

  Phrase title() const override { return "Export"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {80, 43}; }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    if (film_) return drawProgress(ui, body);
    notReady_ = request_.follow(ui.work);
    if (!notReady_.empty()) ui.redrawIn(0.1);
    drawButtons(ui, body);
    const bool narrow = body.w < ui.em * 45;
    const bool wordsBelow = body.w > ui.em * 72 && !isProgram();
    Rect preview = narrow ? body.cutTop(body.h * 0.36, ui.em * 0.5) : body.cutRight(body.w - ui.em * 23.5, ui.em * 1.5);
    ControlRows rows = optionRows(ui);
    if (!wordsBelow && !isProgram()) addWordRows(ui, rows, 2);
    drawControlRows(ui, "options", rows, body);
    if (wordsBelow) {
      ControlRows words;
      addWordRows(ui, words, namesOf<FigurePart>().size());
      drawControlRows(ui, "words", words, preview.cutBottom(ui.em * 4.4, ui.em * 0.3));
    }
    drawPreview(ui, preview);
  }

 private:
  bool isProgram() const { return choices_.kind == ExportKind::program; }

  void drawButtons(Ui& ui, Rect& body) {
    const bool ready = notReady_.empty() && (problem_.empty() || isProgram());
    Rect row = Rect(body).cutBottom(ui.em * 2);
    if (dialogButtons(ui, *this, body, "Save…"_t, ready)) save(ui.work);
    if (row.w < ui.em * 36) row = body.cutBottom(ui.em * 2, ui.em * 0.4);
    const auto pressed = [&](const char* id, const Phrase& text, bool enabled) {
      return button(ui, id, row.cutLeft(buttonWidth(ui, text), ui.em * 0.5), text, Emphasis::normal, ready && enabled);
    };
    if (pressed("export.copy-image", "Copy image"_t, !isProgram())) ui.work.attempt([&] { copyImage(ui.work); });
    if (pressed("export.copy", "Copy the command"_t, !ui.work.document.program))
      ui.work.attempt([&] { copyCommand(ui.work); });
    if (!ready || isProgram() || row.w < ui.em * 24) return;
    const Vec2 millimetres = preview_.points * (25.4 / 72);
    const Phrase size = "{0} × {1} mm"_t(std::lround(millimetres.x), std::lround(millimetres.y));
    label(ui, row.inset({ui.em * 0.5, 0, ui.em * 13, 0}),
          request_.isAnimated() ? "{0} · {1} {1|frame|frames}"_t(size, frames_) : size, ui.aside());
  }

  void save(Workspace& work) {
    if (request_.isAnimated()) {
      work.attempt([&] { film_.emplace(filesOfFilm(request_.figure(work), choices_.kind)); });
      return;
    }
    askToSave(work, "Export"_t, request_.fileName(), [this](Workspace& saving, const Path& path) {
      const LaunchResult& result = request_.result();
      writeFile(path, isProgram() ? standaloneProgram(result.trace, result.analysis, utf8(path.filename()))
                                  : renderFigure(request_.figure(saving), static_cast<FigureFormat>(choices_.kind)));
      finished = true;
    });
  }

  // The frames are drawn a few at a time, on this thread, since the fonts are the window's too.
  void drawProgress(Ui& ui, Rect body) {
    dialogButtons(ui, *this, body, "Save…"_t, false);
    Rect middle = Rect::around(body.centre(), {std::min(body.w, ui.em * 24), ui.em * 3});
    label(ui, middle.cutTop(ui.em * 2), film_->progress().text(), ui.body());
    progressBar(ui, "export.progress", middle, film_->progress().done.value_or(0));
    ui.redrawIn(0);
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(80);
    while (film_->advance()) {
      if (std::chrono::steady_clock::now() > until) return;
    }
    ui.work.attempt([&] {
      askToSave(ui.work, "Export"_t, request_.fileName(),
                [this, files = film_->take()](Workspace& /*saving*/, const Path& path) {
                  saveFrames(path, files);
                  finished = true;
                });
    });
    film_.reset();
  }

  void copyImage(Workspace& work) {
    const Figure figure = request_.figure(work);
    copyPicture(renderFigure(figure, FigureFormat::png), figurePixels(figure));
    work.notify("The figure is on the clipboard."_t);
  }

  void copyCommand(Workspace& work) const {
    work.messages.forClipboard = request_.commandLine(work);
    work.notify("The command line is on the clipboard."_t.then(
        request_.needsPinnedScene(work) ? "Save the pinned scene as pinned.toml for it."_t : Phrase()));
  }

  // A view's number is its place in the figure: the order in which they were ticked.
  void viewBox(Ui& ui, const View& view, Rect rect) {
    std::vector<std::string> views = request_.views();
    const auto place = std::ranges::find(views, view.name);
    bool shown = place != views.end();
    const Phrase text = shown ? "{0} ({1})"_t(view.title, place - views.begin() + 1) : view.title;
    if (!checkbox(ui, "export.view." + view.name, rect, text, shown)) return;
    std::erase(views, view.name);
    if (shown) views.push_back(view.name);
    choices_.views = views;
  }

  void partBox(Ui& ui, FigurePart part, Rect rect) {
    const std::array names{"titles"_t,  "legend"_t, "notes"_t,     "listing"_t,
                           "verdict"_t, "launch"_t, "grid size"_t, "engine"_t};
    bool shown = choices_.chosen.contains(part) ? choices_.chosen[part] : request_.isUsual(part);
    if (!checkbox(ui, "export.part." + nameOf(part), rect, names.at(static_cast<std::size_t>(part)), shown)) return;
    choices_.chosen.erase(part);
    if (shown != request_.isUsual(part)) choices_.chosen[part] = shown;
  }

  static void addBoxes(ControlRows& rows, const std::vector<std::function<void(Rect)>>& boxes, std::size_t inRow) {
    for (std::size_t first = 0; first < boxes.size(); first += inRow) {
      rows.push_back({[=](Rect row) {
        const double width = row.w / static_cast<double>(inRow);
        for (std::size_t i = first; i < std::min(boxes.size(), first + inRow); ++i) boxes[i](row.cutLeft(width));
      }});
    }
  }

  void addWordRows(Ui& ui, ControlRows& rows, std::size_t partsInRow) {
    rows.push_back({[&](Rect row) {
      const Phrase both = "English and Chinese"_t;
      checkbox(ui, "export.bilingual", row.cutRight(buttonWidth(ui, both) + ui.em * 0.5, ui.em * 0.6), both,
               choices_.bilingual);
      textBox(ui, "export.caption", row, choices_.caption, "a caption of your own"_t);
    }});
    std::vector<std::function<void(Rect)>> boxes;
    for (const FigurePart part : allOf<FigurePart>()) {
      if (request_.offers(part)) boxes.emplace_back([&, part](Rect rect) { partBox(ui, part, rect); });
    }
    addBoxes(rows, boxes, partsInRow);
  }

  template <class Enum>
  ControlRow listRow(Ui& ui, const std::string& id, const Phrase& name, Enum& value,
                     const std::vector<Choice>& choices) {
    return namedRow(ui, name, [&ui, &value, id, choices](Rect row) {
      if (const auto chosen = dropdown(ui, id, row, choices, static_cast<std::size_t>(value), Font::text))
        value = static_cast<Enum>(*chosen);
    });
  }

  ControlRows optionRows(Ui& ui) {
    ControlRows rows{{[&](Rect row) {
      std::vector<Phrase> kinds{"SVG", "PDF", "PNG", "GIF", "frames"_t, ".cu"};
      while (!request_.offers(static_cast<ExportKind>(kinds.size() - 1))) kinds.pop_back();
      if (const auto chosen = segments(ui, "export.format", row, kinds, static_cast<std::size_t>(choices_.kind)))
        choices_.kind = static_cast<ExportKind>(*chosen);
    }}};
    if (isProgram()) return rows;
    if (request_.isAnimated())
      rows.push_back(listRow(ui, "export.by", "step"_t, choices_.stepUnit,
                             {{"by thread"_t, {}}, {"by warp"_t, {}}, {"by block"_t, {}}}));
    rows.push_back(headingRow(ui, "Views"_t, ui.palette.text));
    std::vector<std::function<void(Rect)>> boxes;
    for (const View& view : views()) {
      if (view.inFigures && request_.offers(view.name)) boxes.emplace_back([&](Rect rect) { viewBox(ui, view, rect); });
    }
    addBoxes(rows, boxes, 2);
    rows.push_back(headingRow(ui, "Look"_t, ui.palette.text));
    rows.push_back({[&](Rect row) {
      const auto chosen = segments(ui, "export.theme", row, {"light"_t, "dark"_t, "print grey"_t},
                                   static_cast<std::size_t>(choices_.theme));
      if (chosen) choices_.theme = static_cast<Theme>(*chosen);
    }});
    std::vector<Choice> labels;
    for (const CellLabel choice : allOf<CellLabel>())
      labels.push_back({choice == CellLabel::none ? "no labels"_t : labelNote(choice, CellLabel::index), {}});
    rows.push_back(listRow(ui, "export.labels", "labels"_t, choices_.labels, labels));
    std::vector<Choice> backdrops;
    for (const Backdrop backdrop : allOf<Backdrop>()) backdrops.push_back({backdropName(backdrop), {}});
    rows.push_back(listRow(ui, "export.backdrop", "map"_t, choices_.backdrop, backdrops));
    const auto addText = [&](const char* id, const Phrase& name, std::string& text, const char* example) {
      rows.push_back(namedRow(
          ui, name, [&ui, &text, id, example](Rect row) { textBox(ui, id, row, text, "such as {0}"_t(example)); }));
    };
    addText("export.select", "select"_t, request_.selection, "5,4 · row 1 · block 1,2");
    addText("export.region", "region"_t, request_.region, "4,2,8x4");
    addText("export.width", "width"_t, choices_.width, "8cm");
    rows.push_back({[&](Rect row) {
      checkbox(ui, "export.transparent", row.cutLeft(row.w / 2), "transparent"_t, choices_.transparent);
      if (!request_.hidesAnswer) checkbox(ui, "export.blank", row, "no answers"_t, choices_.blank);
    }});
    return rows;
  }

  void refresh(Workspace& work, Vec2 room) {
    const Previewed wanted{request_.flags(),
                           request_.result().serial,
                           request_.isAnimated(),
                           &work.language(),
                           typefacesOf(Font::text).size(),
                           room.x,
                           room.y};
    if (std::exchange(previewed_, wanted) == wanted) return;
    static std::size_t previews = 0;
    key_ = ~++previews;
    try {
      preview_ = previewFigure(request_.figure(work), room);
      if (request_.isAnimated()) frames_ = frameCount(request_.figure(work));
      problem_ = {};
    } catch (const std::exception& failure) {
      problem_ = describe(failure);
    }
  }

  void drawPreview(Ui& ui, Rect area) {
    ui.canvas.fill(area, ui.palette.field, ui.em * 0.5);
    area = ui.widgetRects["export.preview"] = area.inset(ui.em);
    if (!notReady_.empty()) return drawParagraph(ui.canvas, area, ui.say(notReady_), ui.body());
    if (isProgram()) {
      const CodeSheet sheet = kernelSheet(ui.work.contextOf(request_.result(), ui.em));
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

  struct Previewed {
    std::vector<Option> flags;
    std::size_t serial = 0;
    bool isAnimated = false;
    const Language* language = nullptr;
    std::size_t typefaces = 0;
    double width = 0;
    double height = 0;

    friend bool operator==(const Previewed&, const Previewed&) = default;
  };

  ExportRequest request_;
  ExportChoices& choices_;
  Phrase notReady_;
  std::optional<Task<Files>> film_;  // after request_, whose launches it draws

  Previewed previewed_;
  FigurePixels preview_;
  Count frames_ = 0;
  std::size_t key_ = 0;
  Phrase problem_;
};

}  // namespace

std::unique_ptr<Dialog> exportDialog(Workspace& work) { return std::make_unique<ExportDialog>(work); }

}  // namespace gridlens
