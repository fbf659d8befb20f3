#include <fmt/format.h>

#include "app/base/text.h"
#include "app/io/kernel_options.h"
#include "app/io/option_values.h"
#include "app/io/scene_options.h"
#include "app/model/code/constants.h"
#include "app/model/kernel/launch.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/shell/platform.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {
namespace {

using Edit = std::function<void(Scene&, const std::string&)>;

// A name and a box, which shows the guess in grey until something is typed.
ControlRow valueRow(Ui& ui, const std::string& id, const std::string& name, const Phrase& help,
                    const std::string& typed, const std::string& guess, const Edit& edit) {
  return {[=, &ui](Rect row) {
    label(ui, row.cutLeft(row.w * 0.55, ui.em * 0.2), name, {Font::code, ui.em * 0.86, ui.palette.text});
    if (const auto text = editValue(ui, id, typed, [&](std::string& held) { textBox(ui, id, row, held, guess); })) {
      Scene scene = ui.work.scene();
      if (ui.work.attempt([&] { edit(scene, std::string(trim(*text))); })) ui.work.edit(scene);
    }
    tooltip(ui, help);
  }};
}

ControlRow parameterRow(Ui& ui, const Parameter& parameter, const std::string& guess) {
  const auto settings = parameter.isPointer ? &KernelChoice::buffers : &KernelChoice::arguments;
  const KernelChoice::Settings& chosen = ui.work.scene().kernel().*settings;
  const auto typed = chosen.find(parameter.name);
  const Phrase help =
      (parameter.isPointer ? "{0} {1}: the size of its buffer."_t : "{0} {1}: its value."_t)(parameter.declaredType,
                                                                                             parameter.name)
          .then("A grey number is a guess that follows the sliders. Type a number, or a product such as 3*width."_t);
  return valueRow(ui, "parameter." + parameter.name, parameter.name + (parameter.isPointer ? "[]" : ""), help,
                  typed == chosen.end() ? "" : typed->second, guess,
                  [settings, name = parameter.name](Scene& scene, const std::string& text) {
                    readSettings(scene.editKernel().*settings, name + "=" + text);
                  });
}

ControlRow constantRow(Ui& ui, const std::string& name) {
  const KernelChoice::Settings& chosen = ui.work.scene().kernel().arguments;
  const auto typed = chosen.find(name);
  return valueRow(ui, "constant." + name, name, "The numbers of this __constant__ data, with commas between."_t,
                  typed == chosen.end() ? "" : typed->second, "", [name](Scene& scene, const std::string& text) {
                    readSettings(scene.editKernel().arguments, name + "=" + text);
                  });
}

void setReference(Workspace& work, const Path& file) {
  Scene scene = work.scene();
  chooseReference(scene, file.empty() ? "none" : utf8(file), {});
  if (file.empty()) scene.checks.tolerance.reset();
  work.edit(scene);
}

void referencePicker(Ui& ui, Rect row) {
  const Path file = ui.work.scene().kernel().reference;
  label(ui, row.cutLeft(ui.em * 4.6, ui.em * 0.1), "reference"_t, ui.aside());
  if (!file.empty()) {
    if (button(ui, "no-reference", row.cutRight(ui.em * 1.5, ui.em * 0.3), "×", Emphasis::quiet))
      setReference(ui.work, {});
    tooltip(ui, "Check no values"_t);
  }
  if (button(ui, "reference", row, file.empty() ? "choose…"_t : excerpt(utf8(file.filename()), 24)))
    askToOpen(ui.work, "Choose a reference"_t, {".cu", ".ptx"}, setReference);
  tooltip(ui, "A kernel that is known to be right. Your output is compared with its output."_t);
}

void addReferenceControls(Ui& ui, ControlRows& rows) {
  const KernelChoice& kernel = ui.work.scene().kernel();
  const std::optional<double> tolerance = ui.work.scene().checks.tolerance;
  rows.push_back({[&ui](Rect row) { referencePicker(ui, row); }});
  if (kernel.reference.empty()) return;
  rows.push_back(valueRow(ui, "tolerance", ui.say("tolerance"_t), "The relative error that a value may have."_t,
                          tolerance ? fmt::to_string(*tolerance) : "", "1e-4",
                          [](Scene& scene, const std::string& text) {
                            const Option option{"tolerance", text.empty() ? "auto" : text};
                            scene = applyOptions(scene, {&option, 1});
                          }));
}

void entryPicker(Ui& ui, const KernelProgram& program, const Signature* current, Rect rect) {
  std::vector<Choice> choices;
  const std::vector<const Signature*> kernels = program.matching("");
  choices.reserve(kernels.size() + 1);
  for (const Signature* kernel : kernels) choices.push_back({excerpt(kernel->name), {}});
  const auto at = std::ranges::find(kernels, current);
  if (at == kernels.end()) choices.push_back({"choose…"_t, {}});
  const auto chosen = dropdown(ui, "entry", rect, choices, at - kernels.begin());
  if (chosen && *chosen < kernels.size()) chooseEntry(ui.work, program.entryOf(*kernels[*chosen]));
}

void mapPicker(Ui& ui, const Binding& binding, Rect rect) {
  std::vector<Choice> choices;
  for (const Buffer& buffer : binding.buffers) {
    choices.push_back({"writes to {0}"_t(buffer.name), buffer.type.name});
    choices.push_back({"reads of {0}"_t(buffer.name), {}});
  }
  const auto chosen =
      dropdown(ui, "map", rect, choices, binding.shown.buffer * 2 + (binding.shown.reads ? 1 : 0), Font::text);
  if (!chosen) return;
  Scene scene = ui.work.scene();
  scene.checks.reads.clear();
  (*chosen % 2 == 1 ? scene.checks.reads : scene.checks.output) = binding.buffers[*chosen / 2].name;
  ui.work.edit(scene);
}

void allowBoxes(Ui& ui, Rect rect) {
  Scene scene = ui.work.scene();
  const auto box = [&](FindingCode code, Rect place, const Phrase& text) {
    bool allowed = scene.checks.allowed.contains(code);
    if (!checkbox(ui, "allow." + nameOf(code), place, text, allowed)) return;
    if (scene.checks.allowed.erase(code) == 0) scene.checks.allowed.insert(code);
    ui.work.edit(scene);
  };
  box(FindingCode::missed, rect.cutLeft(rect.w * 0.45), "missed"_t);
  box(FindingCode::duplicate, rect, "duplicate"_t);
}

void drawFileHeading(Ui& ui, Rect row) {
  if (button(ui, "close-kernel", row.cutRight(ui.em * 1.5, ui.em * 0.3), "×", Emphasis::quiet)) {
    Scene scene = ui.work.scene();
    scene.block = sceneAsLaunched(ui.work).block;
    chooseKernel(scene, "none");
    ui.work.edit(scene);
  }
  tooltip(ui, "Back to the lesson kernel"_t);
  label(ui, row, excerpt(utf8(ui.work.scene().codeFile().filename())), ui.heading());
}

ControlRow noteRow(Ui& ui, const std::string& id, const Phrase& text, const Phrase& detail) {
  return {[&ui, id, text, detail](Rect row) {
    label(ui, row, text, {Font::text, ui.em * 0.86, ui.palette.text});
    invisibleButton(ui, id, row);
    tooltip(ui, detail);
  }};
}

}  // namespace

ControlRow sharedBytesRow(Ui& ui, const std::string& guess) {
  const std::optional<Count>& bytes = ui.work.scene().sharedBytes;
  return valueRow(ui, "shared", "__shared__", "Bytes of dynamic shared memory for each block."_t,
                  bytes ? std::to_string(*bytes) : "", guess, [](Scene& edited, const std::string& text) {
                    edited.sharedBytes = text.empty() ? std::nullopt : std::optional(parseNumber(text, 0, INT32_MAX));
                  });
}

void addMapControls(Ui& ui, const Binding& binding, ControlRows& rows) {
  rows.push_back(namedRow(ui, "map"_t, [&ui, &binding](Rect rect) { mapPicker(ui, binding, rect); }));
  const CoverageCounts& written = ui.work.result()->analysis.output;
  if (written.covered < written.total || !ui.work.scene().checks.allowed.empty()) {
    rows.push_back(namedRow(ui, "allow"_t, [&ui](Rect rect) { allowBoxes(ui, rect); }));
  }
}

void addOwnKernelControls(Ui& ui, ControlRows& rows) {
  if (ui.work.document.program) return addProgramControls(ui, rows);
  const Scene& scene = ui.work.scene();
  if (scene.isLesson()) return;
  rows.push_back({[&ui](Rect row) { drawFileHeading(ui, row); }, true});
  if (ui.work.document.fileHasMain() && !ui.work.course.lesson) {
    rows.push_back(runButtonRow(ui));
    rows.push_back(argumentsButtonRow(ui));
  }
  addReferenceControls(ui, rows);
  const KernelLaunch* run = currentRun(ui.work);
  const std::optional<KernelError> error = kernelError(ui.work);
  const std::shared_ptr<const KernelProgram> program = error ? error->program : run ? run->program : nullptr;
  if (!program || program->kernels.empty()) return;
  const std::vector<const Signature*> matches = program->matching(scene.entry());
  const Signature* kernel = matches.size() == 1 ? matches.front() : nullptr;
  if (program->matching("").size() > 1 || !kernel) {
    rows.push_back({[&ui, program, kernel](Rect rect) { entryPicker(ui, *program, kernel, rect); }});
  }
  if (!kernel) return;
  const Binding* binding = run && run->binding.parameters.size() == kernel->parameters.size() ? &run->binding : nullptr;
  for (std::size_t i = 0; i < kernel->parameters.size(); ++i) {
    rows.push_back(parameterRow(ui, kernel->parameters[i], binding ? binding->parameters[i].value : ""));
  }
  const auto& entry = program->module.entries[program->numberOf(*kernel)];
  for (const auto& [symbol, line] : entry.constantsUsed)
    rows.push_back(constantRow(ui, constantName(*program, symbol)));
  if (entry.usesDynamicShared) {
    rows.push_back(sharedBytesRow(ui, binding ? std::to_string(binding->sharedBytes) : ""));
  }
  if (binding && binding->takesOneBlock)
    rows.push_back(noteRow(ui, "one-block", "No blockIdx, so one block"_t, oneBlockNote()));
  // An example is right, and whoever opens it may have no toolkit at all.
  for (const Phrase& note : ui.work.scene().kernel().isExample() ? std::vector<Phrase>() : program->notes) {
    rows.push_back(noteRow(ui, "toolkit-note" + std::to_string(rows.size()), note, note));
  }
  if (binding && binding->shown.buffer >= 0) addMapControls(ui, *binding, rows);
}

}  // namespace gridlens
