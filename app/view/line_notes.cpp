#include "app/view/line_notes.h"

#include <fmt/format.h>

#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/model/lesson/arithmetic.h"
#include "app/view/access_text.h"
#include "app/view/block_subject.h"

namespace gridlens {
namespace {

using Spans = std::vector<CodeSpan>;
using KnownValues = std::map<std::string, std::string, std::less<>>;

// The right side of "int name = a * b + c;", if the line is just that, with no call or memory in it.
std::string_view arithmeticOf(std::string_view line, const std::string& name) {
  line = trim(line.substr(0, line.find("//")));
  const std::size_t sign = line.find(" = ");
  if (sign == std::string_view::npos || !line.ends_with(';') || !line.substr(0, sign).ends_with(name)) return {};
  const std::string_view right = line.substr(sign + 3, line.size() - sign - 4);
  const bool isPlain = line.substr(0, sign).find_first_of("()") == std::string_view::npos &&
                       right.find_first_of("[],;=?") == std::string_view::npos;
  return isPlain && right.find_first_of("+-*/%<>&|^") != std::string_view::npos ? right : std::string_view();
}

KnownValues startingValues(const DrawContext& context, const ReplayedWarp& run) {
  KnownValues known;
  for (const auto& [name, value] : threadValues(context.trace(), context.thread()->record)) {
    if (name.find("Idx.") != std::string::npos || name.find("Dim.") != std::string::npos)
      known[name] = std::to_string(value);
  }
  const KernelLaunch& launch = *context.trace().kernel;
  for (std::size_t i = 0; i < launch.signature->parameters.size(); ++i) {
    const Parameter& parameter = launch.signature->parameters[i];
    const auto isAssigned = [&](const LocalVariable& each) { return each.name == parameter.name; };
    if (!parameter.isPointer && std::ranges::none_of(run.build->variables, isAssigned))
      known[parameter.name] = launch.binding.parameters[i].value;
  }
  return known;
}

// A name stands for its value in arithmetic only if nothing can have changed it unseen, and no other variable has it.
bool canStandIn(const ReplayedWarp& run, const LocalVariable& variable) {
  return !variable.place.offsetInLocals &&
         std::ranges::count(run.build->variables, variable.name, &LocalVariable::name) == 1;
}

Spans spansOfAssignment(const Palette& palette, std::string_view line, const std::string& name,
                        const std::string& value, const KnownValues& known) {
  Spans spans{{name + " = ", palette.text}};
  if (const std::string_view arithmetic = arithmeticOf(line, name); !arithmetic.empty()) {
    for (CodeSpan span : coloured(palette, arithmetic)) {
      if (const auto found = known.find(span.text); found != known.end()) span.text = found->second;
      spans.push_back(std::move(span));
    }
    spans.push_back({" = ", palette.text});
  }
  spans.push_back({value + "  ", palette.text, true});
  return spans;
}

void addVariables(LineNotes& notes, const DrawContext& context, const Subject& subject, const ReplayedWarp& run,
                  Count lastVisit) {
  const auto ranIt = [&](const ptx::Assignment& each) {
    return static_cast<Count>(each.visit) <= lastVisit && (run.lines.visits[each.visit].lanes >> subject.lane & 1);
  };
  const auto keyOf = [&](const ptx::Assignment& each) {
    return std::pair(run.lines.visits[each.visit].line, each.variable);
  };
  std::map<std::pair<std::uint32_t, std::size_t>, const ptx::Assignment*> lastOnLine;
  for (const ptx::Assignment& each : run.lines.assignments) {
    if (ranIt(each)) lastOnLine[keyOf(each)] = &each;
  }
  const std::vector<std::string_view> source = context.trace().kernel->source().lines();
  KnownValues known = startingValues(context, run);
  std::map<std::size_t, const ptx::Assignment*> latest;
  for (const ptx::Assignment& each : run.lines.assignments) {
    if (!ranIt(each)) continue;
    const std::uint32_t line = keyOf(each).first;
    if (lastOnLine[keyOf(each)] == &each && line - 1 < source.size()) {
      for (const auto& [variable, earlier] : latest) {
        if (canStandIn(run, run.variableOf(*earlier)))
          known[run.variableOf(*earlier).name] = run.valueOf(*earlier, subject.lane);
      }
      // In a line that lanes ran in parts, the variable may already have its new value.
      const auto own = latest.find(each.variable);
      if (own != latest.end() && keyOf(*own->second) == keyOf(each)) known.erase(run.variableOf(each).name);
      const Spans spans = spansOfAssignment(context.palette, source[line - 1], run.variableOf(each).name,
                                            run.valueOf(each, subject.lane), known);
      Spans& values = notes.values[static_cast<int>(line)];
      values.insert(values.end(), spans.begin(), spans.end());
    }
    latest[each.variable] = &each;
  }
}

struct ArrayAccesses {
  Count first;
  Count last;
  Count count;
  const ptx::Request* request;
};

Phrase textOfAccesses(const ReplayedBlock& run, const Trace& trace, int array, const ArrayAccesses& made) {
  const BlockArray& touched = run.arrays[array];
  std::string what = touched.elementName(made.first);
  if (made.last != made.first) {
    what += fmt::format(" … {} ×{}", touched.elementName(made.last).substr(touched.name.size()), made.count);
  } else if (!touched.isShared() && !touched.isWritten) {
    what += valueAt(trace.buffers[touched.allocation], made.first);
  }
  if (!made.request->writes()) return "reads {0}"_t(what);
  return made.request->reads() ? "updates {0}"_t(what) : "writes {0}"_t(what);
}

// `lines` is null for all lines.
void addAccessesOf(LineNotes& notes, const DrawContext& context, const Subject& subject, const ReplayedBlock& run,
                   std::span<const ptx::Request> requests, const std::set<std::uint32_t>* lines) {
  std::map<std::tuple<std::uint32_t, bool, int>, ArrayAccesses> groups;
  for (const ptx::Request& request : requests) {
    const std::uint32_t line = request.instruction->line;
    if (!request.hasThread(subject.inBlock) || (lines && !lines->contains(line))) continue;
    if (!notes.hasAllAccesses && request.allocation != ptx::kSharedMemory) continue;
    run.forEachElement(request, subject.lane, [&](int array, Count element) {
      ArrayAccesses& made =
          groups.try_emplace({line, request.writes(), array}, ArrayAccesses{element, element, 0, &request})
              .first->second;
      made = {std::min(made.first, element), std::max(made.last, element), made.count + 1, made.request};
    });
  }
  for (const auto& [key, made] : groups) {
    const auto& [line, writes, array] = key;
    notes.values[static_cast<int>(line)].push_back(
        {context.say(textOfAccesses(run, context.trace(), array, made)) + "  ", context.palette.text, writes});
  }
}

}  // namespace

LineNotes lineNotes(const DrawContext& context) {
  LineNotes notes;
  const BlockPosition& position = context.inside;
  const bool hasStepped = position.phase || position.line > 0 || position.visit;
  if (!context.result.inside.canReplay() || context.concealed || (!context.thread() && !hasStepped)) return notes;
  const Subject subject(context);
  const std::shared_ptr<const ReplayedWarp> warp = subject.warpRun();
  const std::vector<ptx::LineVisit>& visits = warp->lines.visits;
  const std::optional<Count> visit = chosenVisit(position, *warp);
  if (visit) notes.currentLine = static_cast<int>(visits[*visit].line);
  if (!context.thread()) return notes;
  // Of a warp that was followed only part of the way, the last values are not known.
  if (visit || !warp->lines.isCut) addVariables(notes, context, subject, *warp, visit.value_or(INT64_MAX));
  notes.hasAllAccesses = visit && context.trace().tally.outOfBounds.count == 0;
  if (!visit && context.trace().kernel->observed->sharedArrays.empty()) return notes;
  const std::shared_ptr<const ReplayedBlock> block = subject.blockRun();
  if (!visit) {
    addAccessesOf(notes, context, subject, *block, block->history.requests, nullptr);
  } else if (const std::uint32_t phase = visits[*visit].phase; phase < block->phases()) {
    std::set<std::uint32_t> lines;
    for (Count at = *visit; at >= 0 && visits[at].phase == phase; --at) lines.insert(visits[at].line);
    addAccessesOf(notes, context, subject, *block, block->history.requestsOf(phase), &lines);
  }
  return notes;
}

}  // namespace gridlens
