#include "app/ui/lenses/lens_controls.h"
#include "app/ui/toolkit/slider.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {
namespace {

constexpr Count kKiB = 1024;
constexpr Count kMostSharedKiB = 228;

// Half-typed text keeps the last SM; only Enter complains about it.
void makeUp(LensState& state, bool complain) {
  try {
    state.sm = parseMultiprocessor(state.madeUpText);
    state.failure = {};
  } catch (const BadInput& failure) {
    if (complain) state.failure = failure.message();
  }
}

void architectureRow(Ui& ui, LensState& state, Rect row) {
  std::vector<std::optional<Multiprocessor>> options;
  std::vector<Choice> choices;
  if (state.gpu && !ui.work.layout.restriction.views) {
    options.emplace_back();
    choices.push_back({state.gpu->sm.name, state.gpu->sm.capability});
  }
  std::size_t selected = 0;
  for (const Multiprocessor& sm : architectures()) {
    if (sm == state.current.sm) selected = options.size();
    options.emplace_back(sm);
    choices.push_back({sm.capability + " " + sm.name, "{0} threads, {1} blocks"_t(sm.threads, sm.blocks)});
  }
  choices.push_back({"made up"_t, "plain division"_t});
  if (state.current.sm.madeUp()) {
    selected = options.size();
    const std::string before = state.madeUpText;
    const bool entered = textBox(ui, "lens.made-up", row.cutRight(row.w * 0.64, ui.em * 0.3), state.madeUpText);
    tooltip(ui, "Its limits: threads, blocks, registers and shared (in bytes)."_t);
    if (entered || (before != state.madeUpText && state.madeUpText.find('=') != std::string::npos))
      makeUp(state, entered);
  }
  const std::optional<std::size_t> choice = dropdown(ui, "lens.arch", row, choices, selected, Font::text);
  if (!choice) return;
  state.failure = {};
  if (*choice < options.size()) {
    state.sm = options[*choice];
    return;
  }
  if (state.madeUpText.find('=') == std::string::npos) state.madeUpText = LensState::kTextbookSm;
  state.sm = parseMultiprocessor(LensState::kTextbookSm);
  makeUp(state, true);
}

}  // namespace

void drawOccupancyControls(Ui& ui, LensState& state, Rect& body) {
  const bool oneLine = body.w > ui.em * 54;
  Rect line = oneLine ? cutControlRow(ui, body) : Rect();
  const double third = (line.w - ui.em * 2) / 3;
  Rect rows = oneLine ? Rect() : body.cutBottom(ui.em * 5.3, ui.em * 0.2);
  const auto nextRow = [&](const Phrase& name) {
    Rect row = oneLine ? line.cutLeft(third, ui.em) : rows.cutTop(ui.em * 1.65, ui.em * 0.17);
    label(ui, row.cutLeft(oneLine ? ui.canvas.widthOf(ui.say(name), ui.aside()) + 1 : ui.em * 5.6, ui.em * 0.4), name,
          ui.aside());
    return row;
  };
  // A kernel of the user's own is compiled and launched for what is chosen here, so the choices go into its scene.
  Scene scene = ui.work.scene();
  const bool isOwn = !scene.isLesson();
  if (isOwn) state.sm = scene.arch.empty() ? std::nullopt : std::optional(parseMultiprocessor(scene.arch));
  architectureRow(ui, state, nextRow("SM"));
  if (isOwn) scene.arch = state.sm ? textOf(*state.sm) : "";
  Count registers = state.current.needs.registers;
  if (sliderWithBox(ui, "lens.registers", nextRow("registers"_t), registers,
                    {0, kMostRegistersPerThread, kMostRegistersPerThread, true})) {
    state.registers = registers;
  }
  Count shared = (isOwn ? scene.sharedBytes.value_or(0) : state.current.needs.sharedBytes) / kKiB;
  if (sliderWithBox(ui, "lens.shared", nextRow("shared, KiB"_t), shared, {0, kMostSharedKiB, kKiB})) {
    (isOwn ? scene.sharedBytes : state.sharedBytes) = shared * kKiB;
  }
  if (scene != ui.work.scene()) ui.work.edit(scene);
}

}  // namespace gridlens
