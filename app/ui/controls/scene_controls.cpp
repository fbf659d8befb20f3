#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/ui/controls/controls.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/shell/commands.h"
#include "app/ui/toolkit/slider.h"

namespace gridlens {
namespace {

using Setter = std::function<void(Scene&, Count)>;

void change(Ui& ui, const std::function<void(Scene&)>& edit) {
  Scene scene = sceneAsLaunched(ui.work);
  edit(scene);
  ui.work.edit(std::move(scene));
}

ControlRow sliderRow(Ui& ui, const std::string& id, const Phrase& name, Count value, SliderRange range, Setter set) {
  return namedRow(ui, name, [&ui, id, value, range, set = std::move(set)](Rect rect) {
    if (Count chosen = value; sliderWithBox(ui, id, rect, chosen, range))
      change(ui, [&](Scene& scene) { set(scene, chosen); });
  });
}

// In an array, several values come to the same code, which is listed once. `describe` leaves a value out by giving it
// no label.
template <class Enum>
ControlRow choiceRow(Ui& ui, const std::string& id, const Phrase& name, Enum Scene::* member,
                     const std::function<Choice(Enum)>& describe) {
  std::vector<Choice> choices;
  std::vector<Enum> values;
  std::size_t current = 0;
  for (const Enum value : allOf<Enum>()) {
    const Choice choice = describe(value);
    const auto same =
        std::ranges::find(choices, choice.label.english(), [](const Choice& each) { return each.label.english(); });
    if (value == ui.work.scene().*member) current = same - choices.begin();
    if (choice.label.empty() || same != choices.end()) continue;
    choices.push_back(choice);
    values.push_back(value);
  }
  return namedRow(ui, name, [&ui, id, member, choices, values, current](Rect rect) {
    const auto chosen = dropdown(ui, id, rect, choices, current, Font::code, choices.size() > 1);
    if (chosen) change(ui, [&](Scene& scene) { scene.*member = values[*chosen]; });
  });
}

void inputPicker(Ui& ui, Rect rect) {
  const Input input = ui.work.scene().input;
  std::vector<Choice> choices{{"(i*37+10) % 256", {}},
                              {"gradient"_t, {}},
                              {"checkerboard"_t, {}},
                              {"rings"_t, {}},
                              {"sunrise"_t, "shows a missed edge from afar"_t}};
  const std::size_t patterns = choices.size();
  choices.push_back({"type pixels…"_t, {}});
  choices.push_back({"image file…"_t, {}});
  if (input.image)
    choices.push_back({input.file.empty() ? "typed pixels"_t : excerpt(utf8(input.file.filename())), {}});
  const auto chosen =
      dropdown(ui, "input", rect, choices, input.image ? choices.size() - 1 : static_cast<std::size_t>(input.pattern));
  if (chosen && *chosen < patterns)
    change(ui, [&](Scene& scene) { scene.input = {static_cast<Pattern>(*chosen), {}, {}}; });
  if (chosen == patterns) command("type-pixels").run(ui.work);
  if (chosen == patterns + 1) command("open-image").run(ui.work);
}

// The lesson kernel ignores z in an image, so its 3D blocks come with a volume, and the launch stays clean.
void setDimensions(Scene& scene, int dimensions, bool maySetDepth) {
  constexpr Count kFirstDepth = 3;
  const bool hadZ = scene.block.z > 1;
  scene.block.y = dimensions > 1 ? std::max(scene.block.y, 2U) : 1;
  scene.block.z = dimensions > 2 ? std::max(scene.block.z, 2U) : 1;
  if (dimensions < 3) scene.gridByHand.z = 1;
  if (!scene.isLesson() || !maySetDepth || hadZ == (dimensions == 3)) return;
  while (volume(scene.block) > kMostThreadsPerBlock && dimensions == 3) {
    std::uint32_t& longer = scene.block.x > scene.block.y ? scene.block.x : scene.block.y;
    longer /= 2;
  }
  if (dimensions == 3 && scene.gridRule == GridRule::byHand) scene.setGrid(GridRule::ceil);
  if (dimensions < 3) scene.depth = 1;
  if (dimensions < 3 || scene.depth > 1) return;
  scene.depth = kFirstDepth;
  scene.height = std::clamp<Count>(kMostElements / (kFirstDepth + 1) / scene.pitch(), 1, scene.height);
}

struct Axis {
  const char* name;
  std::uint32_t Dim3::* member;
};
constexpr std::array kAxes{Axis{"x", &Dim3::x}, Axis{"y", &Dim3::y}, Axis{"z", &Dim3::z}};

void addBlockControls(Ui& ui, ControlRows& rows, ChosenDimensions& shape) {
  const Dim3 block = sceneAsLaunched(ui.work).block;
  rows.push_back(
      headingRow(ui, "blockDim", ui.palette.blockDim, "{0} {0|thread|threads}"_t(grouped(volume(block))), Part::block));
  rows.push_back({[&ui, &shape](Rect rect) {
    const auto chosen = segments(ui, "dimensions", rect, {"1D", "2D", "3D"}, shape.dimensions - 1);
    if (!chosen) return;
    change(ui, [&](Scene& scene) {
      setDimensions(scene, static_cast<int>(*chosen) + 1, ui.work.layout.showsControl("size"));
    });
    shape = {ui.work.scene().block, static_cast<int>(*chosen) + 1};
  }});
  for (const Axis& axis : std::span(kAxes).first(shape.dimensions)) {
    const SliderRange range{1, axis.member == &Dim3::z ? kMostBlockZ + 1 : kMostThreadsPerBlock, 99999};
    rows.push_back(sliderRow(ui, std::string("block.") + axis.name, axis.name, block.*axis.member, range,
                             [&shape, axis](Scene& scene, Count value) {
                               scene.block.*axis.member = static_cast<std::uint32_t>(value);
                               shape.block = scene.block;
                             }));
  }
}

void addGridControls(Ui& ui, ControlRows& rows, int dimensions) {
  const Dim3 grid = launchedGrid(ui.work);
  rows.push_back(
      headingRow(ui, "gridDim", ui.palette.text, "{0} {0|block|blocks}"_t(grouped(volume(grid))), Part::grid));
  rows.push_back({[&ui, grid](Rect rect) {
    const auto chosen = segments(ui, "grid", rect, {"round up"_t, "round down"_t, "by hand"_t},
                                 static_cast<std::size_t>(ui.work.scene().gridRule));
    if (chosen) change(ui, [&](Scene& scene) { scene.setGrid(static_cast<GridRule>(*chosen), grid); });
  }});
  const bool array = ui.work.scene().height == 1 && dimensions == 1 && ui.work.scene().gridRule != GridRule::byHand;
  const int dataAxes = ui.work.scene().depth > 1 ? 3 : array ? 1 : 2;
  for (const Axis& axis : std::span(kAxes).first(std::max({dimensions, dimensionsOf(grid), dataAxes}))) {
    rows.push_back(sliderRow(ui, std::string("grid.") + axis.name, axis.name, grid.*axis.member, {0, 8192, INT32_MAX},
                             [axis, grid](Scene& scene, Count value) {
                               Dim3 byHand = grid;
                               byHand.*axis.member = static_cast<std::uint32_t>(value);
                               scene.setGrid(GridRule::byHand, byHand);
                             }));
  }
}

std::string abbreviated(std::string code) {
  for (const std::string name : {"width", "height", "depth"}) code = replaceAll(code, name, name.substr(0, 1));
  return code;
}

// A row that is new to kernels/expressions.h goes by its flag until it has words.
template <class Enum>
Phrase wordsFor(Enum value, std::span<const Phrase> words) {
  const auto position = static_cast<std::size_t>(value);
  return position < words.size() ? words[position] : nameOf(value);
}

Choice describeCoords(Scene scene, Coords coords) {
  if (scene.isArray() && coords == Coords::swapped) return {};
  scene.coords = coords;
  static const std::array<Phrase, 7> kShort{"block * dim + thread"_t, "flat id"_t,      "grid-stride loops"_t,
                                            "no blockIdx"_t,          "no threadIdx"_t, "gridDim as step"_t,
                                            "x and y swapped"_t};
  return {wordsFor(coords, kShort), coordinateName(scene, 0) + " = " + coordinateExpression(scene, 0)};
}

Choice describeGuard(Scene scene, Guard guard) {
  if (scene.coords == Coords::stride) return {"the loop conditions"_t, {}};
  if (guard == Guard::none) return {"no guard"_t, {}};
  const bool array = scene.isArray();
  scene.guard = guard;
  if (array && !scene.isArray()) return {};
  if (array) return {guardExpression(scene), guard == Guard::inclusive ? "up to n"_t : "below n"_t};
  static const std::array<Phrase, 7> kHints{"every axis"_t, "only x"_t,      "only y"_t,        {},
                                            "without ="_t,  "all at once"_t, "only the index"_t};
  return {replaceAll(abbreviated(guardExpression(scene)), " >= ", ">="), wordsFor(guard, kHints)};
}

Choice describeIndex(Scene scene, Index index) {
  if (scene.isArray()) return {indexExpression(scene), {}};
  scene.index = index;
  static const std::array<Phrase, 6> kHints{"row-major"_t,    "the block's width"_t, "the height"_t,
                                            "column-major"_t, "the grid's width"_t,  "padded rows"_t};
  return {scene.depth > 1 ? abbreviated(indexExpression(scene)) : indexExpression(scene), wordsFor(index, kHints)};
}

ChosenDimensions& dimensionsSwitch(Workspace& work) {
  ChosenDimensions& shape = work.layout.blockDimensions;
  const Dim3 block = sceneAsLaunched(work).block;
  if (shape.block != block) shape = {block, dimensionsOf(block), shape.array};
  return shape;
}

// One row under 1D blocks has only a length; the switch to 2D brings the height back.
bool editsArray(Ui& ui) {
  const Scene& scene = ui.work.scene();
  ChosenDimensions& shape = dimensionsSwitch(ui.work);
  const bool canSwitch = ui.work.layout.showsControl("block") || !ui.work.layout.showsControl("size");
  // A slider must not go while it is held.
  if (!ImGui::IsAnyItemActive())
    shape.array = scene.height == 1 && scene.depth == 1 && shape.dimensions == 1 && canSwitch;
  return shape.array;
}

// Adds a heading and its rows, or nothing if there are none.
void addSection(ControlRows& rows, ControlRow heading, const ControlRows& section) {
  if (section.empty()) return;
  rows.push_back(std::move(heading));
  rows.insert(rows.end(), section.begin(), section.end());
}

}  // namespace

Phrase dataCount(const Scene& scene, Count count) {
  const bool pixels = scene.isLesson() && !scene.isArray();
  return (pixels ? "{0} {0|pixel|pixels}"_t : "{0} {0|element|elements}"_t)(grouped(count));
}

void addImageControls(Ui& ui, ControlRows& rows) {
  if (ui.work.document.program) return;
  const Scene& now = ui.work.scene();
  const bool array = editsArray(ui);
  ControlRows section;
  if (ui.work.layout.showsControl("size")) {
    section.push_back(sliderRow(ui, "width", array ? "n" : "width"_t, now.width, {}, [](Scene& scene, Count width) {
      if (scene.chosenPitch) scene.chosenPitch = std::min<Count>(*scene.chosenPitch + width - scene.width, INT32_MAX);
      scene.width = width;
    }));
  }
  if (ui.work.layout.showsControl("size") && !array) {
    section.push_back(
        sliderRow(ui, "height", "height"_t, now.height, {}, [](Scene& scene, Count height) { scene.height = height; }));
  }
  // The lesson kernel gets a depth with its 3D blocks.
  const KernelLaunch* run = currentRun(ui.work);
  const bool hasZ = run ? run->signature->axes == 3 : dimensionsSwitch(ui.work).dimensions == 3;
  if (ui.work.layout.showsControl("size") && (now.depth > 1 || hasZ)) {
    section.push_back(
        sliderRow(ui, "depth", "depth"_t, now.depth, {1, 512}, [](Scene& scene, Count depth) { scene.depth = depth; }));
  }
  if (ui.work.layout.showsControl("pitch") && ((now.isLesson() && !array) || now.chosenPitch)) {
    section.push_back(
        sliderRow(ui, "pitch", "pitch"_t, now.pitch(), {now.width, now.width + 512}, [](Scene& scene, Count pitch) {
          scene.chosenPitch = pitch > scene.width ? std::optional(pitch) : std::nullopt;
        }));
  }
  if (ui.work.layout.showsControl("input")) {
    section.push_back(namedRow(ui, "input"_t, [&ui](Rect rect) { inputPicker(ui, rect); }));
  }
  addSection(rows,
             headingRow(ui,
                        array             ? "Array"_t
                        : !now.isLesson() ? "Data"_t
                                          : "Image"_t,
                        ui.palette.text, dataCount(now, now.pixels()), Part::launch),
             section);
}

void addLaunchControls(Ui& ui, ControlRows& rows) {
  if (ui.work.document.lacksLaunch()) return;
  ChosenDimensions& shape = dimensionsSwitch(ui.work);
  if (ui.work.layout.showsControl("block")) addBlockControls(ui, rows, shape);
  if (ui.work.layout.showsControl("grid")) addGridControls(ui, rows, shape.dimensions);
}

void addKernelControls(Ui& ui, ControlRows& rows) {
  const Scene& now = ui.work.scene();
  if (!now.isLesson() || ui.work.document.program) return;
  ControlRows section;
  if (ui.work.layout.showsControl("coords"))
    section.push_back(choiceRow<Coords>(ui, "coords", std::array{"i", "x, y", "x, y, z"}.at(axisCount(now) - 1),
                                        &Scene::coords, std::bind_front(describeCoords, now)));
  if (ui.work.layout.showsControl("guard"))
    section.push_back(choiceRow<Guard>(ui, "guard", "guard"_t, &Scene::guard, std::bind_front(describeGuard, now)));
  if (ui.work.layout.showsControl("index"))
    section.push_back(choiceRow<Index>(ui, "index", "index"_t, &Scene::index, std::bind_front(describeIndex, now)));
  if (ui.work.layout.showsControl("threshold")) {
    section.push_back(sliderRow(ui, "threshold", "white ≥"_t, now.threshold, {0, 255, 255, true},
                                [](Scene& scene, Count threshold) { scene.threshold = static_cast<int>(threshold); }));
  }
  addSection(rows, headingRow(ui, "Kernel"_t, ui.palette.text, {}, Part::guard), section);
}

}  // namespace gridlens
