#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/state/program_state.h"
#include "app/ui/toolkit/slider.h"

namespace gridlens {
namespace {

void drawProgramHeading(Ui& ui, Rect row) {
  ProgramState& program = *ui.work.document.program;
  if (button(ui, "close-program", row.cutRight(ui.em * 1.5, ui.em * 0.3), "×", Emphasis::quiet))
    program.wantsToClose = true;
  tooltip(ui, ui.work.page ? "Close the program"_t : "Close the program. Saving it then runs it no more."_t);
  label(ui, row, excerpt(program.name()), ui.heading());
}

void drawRunButtons(Ui& ui, Rect row) {
  ProgramState& program = *ui.work.document.program;
  if (!showsProgramAsItRan(ui.work)) {
    if (button(ui, "as-it-ran", row.cutRight(row.w / 2, ui.em * 0.25), "As it ran"_t) && program.launch) {
      Scene scene = ui.work.scene();
      const Scene& ran = program.launch->scene;
      scene.block = ran.block;
      scene.setGrid(ran.gridRule, ran.gridByHand);
      scene.sharedBytes = ran.sharedBytes;
      ui.work.edit(scene);
    }
    tooltip(ui, "Back to the launch that the program made"_t);
  }
  if (program.isRunning()) {
    if (button(ui, "stop-program", row, "Stop"_t)) program.stop();
  } else if (button(ui, "run-program", row, "Run again"_t)) {
    program.runAgain();
  }
}

std::vector<Count> divisorsOf(Count number) {
  std::set<Count> divisors{1};
  for (Count small = 1; small * small <= number; ++small) {
    if (number % small == 0) divisors.insert({small, number / small});
  }
  return {divisors.begin(), divisors.end()};
}

// The slider stops only at lengths that leave no row short. Buffers of the same size follow the one that is shown.
void drawRowLength(Ui& ui, const Binding& binding, Rect rect) {
  const Buffer& shown = binding.buffers[binding.shown.buffer];
  const auto set = [&](std::optional<Count> length) {
    std::vector<std::string> alike;
    for (const Buffer& buffer : binding.buffers) {
      if (buffer.count() == shown.count()) alike.push_back(buffer.name);
    }
    ui.work.document.program->setRows(ui.work, alike, length);
  };
  const std::vector<Count> lengths = divisorsOf(shown.count());
  const Rect box = rect.cutRight(ui.em * 3.6, ui.em * 0.3);
  const Count last = std::ssize(lengths) - 1;
  Count position = std::min<Count>(last, std::ranges::lower_bound(lengths, shown.shape.width) - lengths.begin());
  if (slider(ui, "row", rect, position, {0, last, last, true})) set(lengths.at(position));
  const auto typed = editValue(ui, "row.box", std::to_string(shown.shape.width),
                               [&](std::string& held) { centredBox(ui, "row.box", box, held); });
  tooltip(ui, "Elements in a row of the map. Clear the box to let gridlens work it out."_t);
  if (!typed) return;
  const std::optional<Count> length = parseInteger(trim(narrowed(*typed)));
  if (trim(*typed).empty() || std::ranges::count(lengths, length.value_or(0)) > 0) return set(length);
  ui.work.notify("The length of a row must divide the {0} elements of {1}."_t(grouped(shown.count()), shown.name));
}

}  // namespace

ProgramRequest requestFor(const KernelChoice& kernel) {
  ProgramRequest request{kernel.file, {utf8(kernel.file)}};
  for (const Path& folder : kernel.compile.includePaths) request.words.push_back("-I" + utf8(folder));
  for (const std::string& macro : kernel.compile.macros) request.words.push_back("-D" + macro);
  if (!kernel.compile.standard.empty()) request.words.push_back("-std=" + kernel.compile.standard);
  if (kernel.compile.relaxedConstexpr) request.words.emplace_back("--expt-relaxed-constexpr");
  return request;
}

Phrase whatRunningMeans(const Workspace& work) {
  return work.page ? "Runs this file's main in your browser."_t
                   : "Runs this file's main on your computer, with your rights, now and whenever you save it."_t;
}

ControlRow runButtonRow(Ui& ui) {
  return {[&ui](Rect row) {
    if (button(ui, "run-program", row, "Run the program"_t, Emphasis::primary))
      startProgram(ui.work, requestFor(ui.work.scene().kernel()));
    tooltip(ui, whatRunningMeans(ui.work).then("Until then, the launch is a guess."_t));
  }};
}

void addProgramControls(Ui& ui, ControlRows& rows) {
  rows.push_back({[&ui](Rect row) { drawProgramHeading(ui, row); }, true});
  rows.push_back({[&ui](Rect row) { drawRunButtons(ui, row); }});
  rows.push_back(argumentsButtonRow(ui));
  const std::optional<Step>& launch = ui.work.document.program->launch;
  if (!launch) return;
  rows.push_back(headingRow(ui, excerpt(launch->name, 18), ui.palette.text, "line {0}"_t(launch->place.line)));
  const KernelLaunch* run = currentRun(ui.work);
  if (!run) return;
  if (run->entry().usesDynamicShared) rows.push_back(sharedBytesRow(ui, "0"));
  const Binding& binding = run->binding;
  if (binding.shown.buffer < 0) return;
  addMapControls(ui, binding, rows);
  const Buffer& shown = binding.buffers[binding.shown.buffer];
  if (shown.count() > 1 && shown.shape.pitch == shown.shape.width)
    rows.push_back(namedRow(ui, "row"_t, [&ui, &binding](Rect rect) { drawRowLength(ui, binding, rect); }));
}

}  // namespace gridlens
