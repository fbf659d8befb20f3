#include "app/view/code_sheet.h"

#include <fmt/format.h>

#include <set>

#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/model/lesson/arithmetic.h"
#include "app/view/access_text.h"
#include "app/view/lesson_comments.h"
#include "app/view/line_notes.h"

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
  const auto blames = [&](Part part) { return line.part != Part::other && line.part == part; };
  if (context.concealed) return false;
  if (context.mistake) return line.number > 0 ? line.number == context.mistake->line : blames(context.mistake->part);
  return std::ranges::any_of(context.result.analysis.findings, [&](const Finding& finding) {
    return line.number > 0 ? std::ranges::count(finding.lines(), line.number) > 0 : blames(finding.blames);
  });
}

CodeRow rowOf(const DrawContext& context, const CodeLine& line) {
  CodeLine shown = line;
  if (line.number > 0) shown.text = withTranslatedComment(line.text, context.scene().codeFile(), context.language);
  if (line.part == Part::guard && line.expression.empty())
    shown.text = replaceAll(line.text, "no guard", context.say("no guard"_t));
  CodeRow row = codeRow(context.palette, shown);
  row.isCurrent = line.part != Part::other && line.part == context.changed;
  row.blamed = isBlamed(context, line);
  return row;
}

std::vector<AccessGroup> selectedAccesses(const DrawContext& context) {
  return context.thread() ? groupAccesses(context.trace(), context.focus->accesses) : std::vector<AccessGroup>();
}

void addAccesses(const DrawContext& context, const CodeLine& line, std::span<const AccessGroup> groups, CodeRow& row) {
  for (const AccessGroup& group : groups) {
    if (static_cast<int>(group.first.line) != line.number) continue;
    const CodeSpan span{context.say(textOf(context.trace(), group)) + "  ",
                        group.outside ? context.palette.bad : context.palette.text,
                        group.outside || group.first.kind != ptx::AccessKind::load};
    row.values.insert(group.outside ? row.values.begin() : row.values.end(), span);
  }
}

void addFindingNotes(const DrawContext& context, const CodeLine& line, CodeRow& row) {
  if (context.concealed) return;
  for (const Finding& finding : context.result.analysis.findings) {
    const auto note = finding.lineNotes.find(line.number);
    if (note != finding.lineNotes.end())
      row.values.push_back({context.say(note->second) + "  ", context.palette.bad, true});
  }
}

// The kernel's own lines, and those elsewhere that the thread or a finding names.
Listing linesOfInterest(const DrawContext& context, const KernelLaunch& launch) {
  std::set<int> named;
  for (const Finding& finding : context.result.analysis.findings) {
    if (!context.concealed) std::ranges::copy(finding.lines(), std::inserter(named, named.end()));
  }
  for (const AccessGroup& group : selectedAccesses(context)) named.insert(static_cast<int>(group.first.line));
  Listing listing = kernelListing(launch);
  for (const int number : named) {
    const auto place = std::ranges::lower_bound(listing, number, {}, &CodeLine::number);
    if (place != listing.end() && place->number == number) continue;
    const Listing line = sourceListing(launch.source(), number, number);
    listing.insert(place, line.begin(), line.end());
  }
  return listing;
}

void addGuardValues(const DrawContext& context, const CodeLine& line, const Values& values, const Record& record,
                    CodeRow& row) {
  const bool loop = context.scene().coords == Coords::stride;
  const std::vector<std::string_view> tokens = tokensOf(line.expression);
  row.leavesHere = loop ? values.find(tokens.front())->second >= values.find(tokens.back())->second : !record.writes();
  const bool goesOnIfTrue = loop || context.scene().isArray();
  row.values = withValues(context.palette, line.expression, values);
  const Phrase outcome = row.leavesHere ? (goesOnIfTrue ? "is false: it leaves"_t : "is true: it leaves"_t)
                                        : (goesOnIfTrue ? "is true"_t : "is false"_t);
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
      {target + " = " + std::to_string(context.trace().buffers[kInputBuffer].values.get()[record.index]) + rest,
       context.palette.text},
      {" = " + std::to_string(context.trace().buffers[kOutputBuffer].values.get()[record.index]), context.palette.text,
       true}};
}

}  // namespace

std::vector<CodeSpan> coloured(const Palette& palette, std::string_view code) {
  const std::size_t comment = std::min(code.size(), code.find("//"));
  std::vector<CodeSpan> spans;
  for (const std::string_view token : tokensOf(code.substr(0, comment))) spans.push_back(spanOf(palette, token));
  if (comment < code.size()) spans.push_back({std::string(code.substr(comment)), palette.muted});
  return spans;
}

CodeRow codeRow(const Palette& palette, const CodeLine& line) {
  CodeRow row{.code = coloured(palette, line.text), .spansValues = line.expression.empty()};
  if (line.number > 0) row.code.insert(row.code.begin(), {fmt::format("{:>3} ", line.number), palette.muted});
  return row;
}

std::string plainText(const std::vector<CodeSpan>& spans) {
  std::string text;
  for (const CodeSpan& span : spans) text += span.text;
  return text;
}

CodeSheet sheetOf(const DrawContext& context, const Listing& listing) {
  LineNotes notes = lineNotes(context);
  const std::vector<AccessGroup> accesses =
      notes.hasAllAccesses ? std::vector<AccessGroup>() : selectedAccesses(context);
  const Visitor* thread = context.thread();
  const Values values = thread ? threadValues(context.trace(), thread->record) : Values();
  CodeSheet sheet;
  bool left = false;
  for (const CodeLine& line : listing) {
    CodeRow& row = sheet.emplace_back(rowOf(context, line));
    if (line.number > 0) {
      addFindingNotes(context, line, row);
      addAccesses(context, line, accesses, row);
      std::ranges::move(notes.values[line.number], std::back_inserter(row.values));
      row.spansValues &= row.values.empty();
      row.isCurrent = line.number == notes.currentLine;
    }
    if (!thread || line.expression.empty()) continue;
    if (left) {
      for (CodeSpan& span : row.code) span = {span.text, context.palette.muted};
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

CodeSheet kernelSheet(const DrawContext& context) {
  const KernelLaunch* own = context.trace().kernel.get();
  return sheetOf(context, own ? linesOfInterest(context, *own) : kernelListing(context.scene()));
}

CodeSheet hostSheet(const DrawContext& context) {
  const KernelLaunch* own = context.trace().kernel.get();
  const Values values = launchValues(context.trace());
  CodeSheet sheet;
  for (const CodeLine& line : own ? hostListing(*own) : hostListing(context.scene())) {
    CodeRow& row = sheet.emplace_back(rowOf(context, line));
    if (!line.expression.empty() && !context.concealed) row.values = worked(context.palette, line, values);
  }
  return sheet;
}

Listing flatIdSteps(const DrawContext& context) {
  const auto step = [](const std::string& name, const std::string& expression) {
    return CodeLine{name + " = " + expression, Part::other, expression, name};
  };
  const int gridAxes = dimensionsOf(context.trace().grid);
  const int blockAxes = dimensionsOf(context.trace().block);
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
  steps.push_back(step("id", block + " * " + size + " + " + local));
  return steps;
}

CodeSheet flatIdSheet(const DrawContext& context) {
  const Visitor* thread = context.thread();
  const Values values = thread ? threadValues(context.trace(), thread->record) : Values();
  CodeSheet sheet;
  for (const CodeLine& line : flatIdSteps(context)) {
    CodeRow& row = sheet.emplace_back(rowOf(context, line));
    if (thread) row.values = worked(context.palette, line, values);
  }
  return sheet;
}

}  // namespace gridlens
