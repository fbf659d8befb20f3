#include "app/view/code_sheet.h"

#include "app/model/arithmetic.h"
#include "app/view/kernel/kernel_text.h"

namespace gridlens {
namespace {

CodeSpan spanOf(const Palette& palette, std::string_view token) {
  const std::string text(token);
  if (token.starts_with("blockIdx.")) return {text, palette.blockIdx, true};
  if (token.starts_with("blockDim.") || token.starts_with("block.")) return {text, palette.blockDim, true};
  if (token.starts_with("threadIdx.")) return {text, palette.threadIdx, true};
  return {text, palette.text};
}

// A number keeps the colour of the name that it stands for.
std::vector<CodeSpan> withValues(const Palette& palette, std::string_view expression, const Values& values) {
  std::vector<CodeSpan> spans = coloured(palette, expression);
  for (CodeSpan& span : spans) span.text = substituted(span.text, values);
  return spans;
}

std::vector<CodeSpan> worked(const Palette& palette, const CodeLine& line, const Values& values) {
  std::vector<CodeSpan> spans = withValues(palette, line.expression, values);
  if (spans.size() > 1) spans.push_back({" = " + substituted(line.variable, values), palette.text, true});
  return spans;
}

bool isBlamed(const DrawContext& context, const CodeLine& line) {
  if (context.concealed || line.part == Part::other) return false;
  return std::ranges::any_of(context.result.analysis.findings,
                             [&](const Finding& finding) { return finding.blames == line.part; });
}

CodeRow rowOf(const DrawContext& context, const CodeLine& line) {
  CodeRow row{coloured(context.palette, line.text), {}, isBlamed(context, line)};
  row.spansValues = line.expression.empty();
  return row;
}

void addGuardValues(const DrawContext& context, const CodeLine& line, const Values& values, const Record& record,
                    CodeRow& row) {
  const bool loop = context.scene().coords == Coords::stride;
  const bool pastLoop =
      line.expression.starts_with('y') ? record.y >= context.scene().height : record.x >= context.scene().width;
  row.leavesHere = loop ? pastLoop : !record.writes();
  row.values = withValues(context.palette, line.expression, values);
  const Phrase outcome =
      row.leavesHere ? (loop ? "is false: it leaves"_t : "is true: it leaves"_t) : (loop ? "is true"_t : "is false"_t);
  row.values.push_back(
      {"  " + context.say(outcome), row.leavesHere ? context.palette.bad : context.palette.muted, row.leavesHere});
}

void addWriteValues(const DrawContext& context, const CodeLine& line, const Values& values, const Record& record,
                    CodeRow& row) {
  const std::string target = "output[" + std::to_string(record.index) + "]";
  if (record.state() == ThreadState::outOfBounds) {
    row.values = {{target + "  ", context.palette.text},
                  {context.say("is out of bounds"_t), context.palette.bad, true}};
    return;
  }
  const std::string rest = substituted(line.expression.substr(line.expression.find(']') + 1), values);
  row.values = {
      {target + " = " + std::to_string(context.trace().input.get()[record.index]) + rest, context.palette.text},
      {" = " + std::to_string(context.trace().output.get()[record.index]), context.palette.text, true}};
}

Listing flatIdSteps(const DrawContext& context) {
  const auto step = [](const std::string& name, const std::string& expression) {
    return CodeLine{name + " = " + expression, Part::other, expression, name};
  };
  const int gridAxes = dimensionsOf(context.trace().grid);
  const int blockAxes = dimensionsOf(context.scene().block);
  Listing steps;
  const auto named = [&](bool needed, const std::string& name, const std::string& expression) {
    if (needed) steps.push_back(step(name, expression));
    return needed ? name : expression;
  };
  const std::string block = named(gridAxes > 1, "blockId", blockIdExpression(gridAxes));
  const std::string size = named(
      blockAxes > 1, "threadsPerBlock",
      std::string("blockDim.x") + (blockAxes > 1 ? " * blockDim.y" : "") + (blockAxes > 2 ? " * blockDim.z" : ""));
  const std::string local = named(blockAxes > 1, "localId", localIdExpression(blockAxes));
  const bool array = !context.trace().kernel && context.scene().height == 1 &&
                     (steps.empty() || context.scene().coords == Coords::flat);
  steps.push_back(step(array ? "i" : "id", block + " * " + size + " + " + local));
  if (array) steps.push_back({"i < n", Part::other, "i < n", {}});
  return steps;
}

}  // namespace

std::vector<CodeSpan> coloured(const Palette& palette, std::string_view code) {
  if (code.find("//") != std::string_view::npos) return {{std::string(code), palette.muted}};
  std::vector<CodeSpan> spans;
  for (const std::string_view token : tokensOf(code)) spans.push_back(spanOf(palette, token));
  return spans;
}

std::string plainText(const std::vector<CodeSpan>& spans) {
  std::string text;
  for (const CodeSpan& span : spans) text += span.text;
  return text;
}

CodeSheet kernelSheet(const DrawContext& context) {
  if (context.trace().kernel) return ownKernelSheet(context);
  const Visitor* thread = context.thread();
  const Values values = thread ? threadValues(context.trace(), thread->record) : Values();
  CodeSheet sheet;
  bool left = false;
  for (const CodeLine& line : kernelListing(context.scene())) {
    CodeRow& row = sheet.emplace_back(rowOf(context, line));
    if (!thread || line.expression.empty()) continue;
    if (left) {
      for (CodeSpan& span : row.code) span.color = span.color.faded(0.45);
    } else if (line.part == Part::guard) {
      addGuardValues(context, line, values, thread->record, row);
      left = row.leavesHere;
    } else if (line.part == Part::write) {
      addWriteValues(context, line, values, thread->record, row);
    } else {
      row.values = worked(context.palette, line, values);
    }
  }
  return sheet;
}

CodeSheet hostSheet(const DrawContext& context) {
  if (context.trace().kernel) return ownHostSheet(context);
  const Values values = launchValues(context.trace());
  CodeSheet sheet;
  for (const CodeLine& line : hostListing(context.scene())) {
    CodeRow& row = sheet.emplace_back(rowOf(context, line));
    if (!line.expression.empty() && !context.concealed) row.values = worked(context.palette, line, values);
  }
  return sheet;
}

CodeSheet flatIdSheet(const DrawContext& context) {
  const Visitor* thread = context.thread();
  Values values = thread ? threadValues(context.trace(), thread->record) : Values();
  CodeSheet sheet;
  for (const CodeLine& line : flatIdSteps(context)) {
    CodeRow& row = sheet.emplace_back(rowOf(context, line));
    if (!thread) continue;
    values["i"] = thread->id;
    row.values = line.variable.empty() ? withValues(context.palette, line.expression, values)
                                       : worked(context.palette, line, values);
    if (!line.variable.empty()) continue;
    row.values.push_back(
        {"  " + context.say(thread->id < context.scene().width ? "is true"_t : "is false"_t), context.palette.muted});
  }
  return sheet;
}

}  // namespace gridlens
