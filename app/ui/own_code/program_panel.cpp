#include <cmath>

#include "app/base/text.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/state/program_state.h"
#include "app/ui/toolkit/code_view.h"

namespace gridlens {
namespace {

Phrase verbOf(Step::Kind kind) {
  switch (kind) {
    case Step::Kind::allocation: return "allocate"_t;
    case Step::Kind::release: return "free"_t;
    case Step::Kind::copyIn: return "copy in"_t;
    case Step::Kind::copyOut: return "copy back"_t;
    case Step::Kind::copy: return "copy"_t;
    case Step::Kind::fill: return "fill"_t;
    case Step::Kind::launch: break;
  }
  return "kernel"_t;
}

Phrase sizeOf(const Step& step) {
  const Phrase size = step.kind == Step::Kind::launch
                          ? "<<<" + sizeText(step.scene.gridByHand) + ", " + sizeText(step.scene.block) + ">>>"
                          : "{0} {0|byte|bytes}"_t(grouped(step.bytes));
  return step.times > 1 ? "{0}, {1} times"_t(size, grouped(step.times)) : size;
}

void drawStep(Ui& ui, std::size_t position, Rect row) {
  ProgramState& program = *ui.work.document.program;
  const Step& step = program.run->timeline[position];
  const bool isLaunch = step.kind == Step::Kind::launch;
  const Finding* finding = findingAbout(*program.run, step);
  const ButtonState state = invisibleButton(ui, "step." + std::to_string(position), row, isLaunch);
  tooltip(ui, finding ? finding->message() : step.place.text());
  const bool isChosen = program.launch && program.launch->input == step.input;
  if (isLaunch) {
    const Color plain = state.hovered ? ui.palette.fieldHover : ui.palette.field;
    ui.canvas.fill(row, isChosen ? ui.palette.card.mixed(ui.palette.accent, 0.22) : plain, ui.em * 0.3);
  }
  if (state.pressed) program.choose(ui.work, position);

  const Rect mark = Rect::around(row.cutLeft(ui.em * 1.1).centre(), Vec2(0.5, 0.5) * ui.em);
  if (finding) ui.canvas.fill(mark, finding->isFault() ? ui.palette.bad : ui.palette.warning, ui.em);
  row.cutRight(ui.em * 0.4);
  const TextStyle small{Font::text, ui.em * 0.87, isLaunch ? ui.palette.text : ui.palette.muted};
  label(ui, row.cutLeft(ui.em * 3.9), step.place.line > 0 ? "line {0}"_t(step.place.line) : Phrase(), small);
  label(ui, row.cutLeft(ui.em * 4.9), verbOf(step.kind), small);
  const Phrase size = sizeOf(step);
  const double sizeWidth = std::min(row.w * 0.65, ui.canvas.widthOf(ui.say(size), small) + 1);
  fittedLabel(ui, row.cutRight(sizeWidth, ui.em * 0.5), size, small.aligned(Align::right));
  label(ui, row, excerpt(step.name), {Font::code, ui.em * 0.87, ui.palette.text});
}

void drawTimeline(Ui& ui, Rect body) {
  const ProgramState& program = *ui.work.document.program;
  const std::size_t steps = program.run->timeline.size();
  if (steps == 0 && !program.isRunning())
    return label(ui, body.cutTop(ui.em * 1.4), "No allocation, copy or launch"_t, ui.aside());
  const double height = std::round(ui.em * 1.4);
  body.h = std::floor(body.h / height) * height;
  ScrollArea scroll("timeline", body, height * static_cast<double>(steps));
  // A newly chosen launch comes into view once, and when the list changes its height; else the user may scroll away.
  const int chosen = program.launch && !program.isRunning() ? static_cast<int>(program.launchPosition) : -1;
  const auto hasChanged = [](const char* name, int now) {
    return std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID(name), -1), now) != now;
  };
  const bool isResized = hasChanged("height", static_cast<int>(body.h));
  if (hasChanged("chosen", chosen) || (isResized && chosen >= 0)) {
    const double top = chosen * height;
    if (top < ImGui::GetScrollY() || top + height > ImGui::GetScrollY() + body.h)
      ImGui::SetScrollY(static_cast<float>(std::max(0.0, top - std::min(2 * height, body.h - height))));
  }
  for (std::size_t position = 0; position < steps; ++position) {
    const Rect row = scroll.content.cutTop(height);
    // The rows just outside are there for Tab to reach.
    if (!row.intersection(body.inset(0, -height / 2)).empty()) drawStep(ui, position, row.inset(0, 0.5));
  }
}

// `wanted` stays in view.
void drawLines(Ui& ui, const std::string& id, Rect body, const std::vector<std::string_view>& lines, Color color,
               Count wanted) {
  const auto rows = [&](Count first, Count end) {
    CodeSheet sheet;
    for (Count i = first; i < end; ++i)
      sheet.push_back({{{excerpt(replaceAll(lines[i].substr(0, 4000), "\t", "    "), 1000), color}}, {}});
    return sheet;
  };
  if (!lines.empty()) drawCodeList(ui, id, body, {std::ssize(lines), rows, id, 0, wanted});
}

void drawOutput(Ui& ui, Rect body) {
  const ProgramState& program = *ui.work.document.program;
  ui.canvas.fill(body, ui.palette.page, ui.em * 0.4);
  body = body.inset(ui.em * 0.6, ui.em * 0.3);
  if (program.outputLines.empty() && !program.isRunning())
    return label(ui, body.cutTop(ui.em * 1.4), "The program printed nothing."_t, ui.aside());
  drawLines(ui, "program.output", body, program.outputLines, ui.palette.text, std::ssize(program.outputLines) - 1);
}

}  // namespace

void drawProgramPanel(Ui& ui, Rect header, Rect body) {
  const ProgramState& program = *ui.work.document.program;
  if (!program.failure.empty()) {
    const std::string text = ui.say(program.failure);
    const bool isAlone = program.run->timeline.empty() && program.outputLines.empty();
    drawLines(ui, "program.failure", body.cutTop(isAlone ? body.h : body.h * 0.3), split(text, '\n'), ui.palette.bad,
              0);
    if (isAlone) return;
  }
  if (header.w > ui.em * 20 && program.run->launches().size() > 1)
    fittedLabel(ui, header, "Click a launch to see it on the map"_t, ui.aside().aligned(Align::right));
  const double gap = ui.em * 0.7;
  drawTimeline(ui, body.w > ui.em * 40 ? body.cutLeft(body.w * 0.55, gap) : body.cutTop(body.h * 0.6, gap));
  drawOutput(ui, body);
}

}  // namespace gridlens
