#include "app/view/kernel/kernel_text.h"

#include <fmt/format.h>

#include <set>

#include "app/base/text.h"
#include "app/model/kernel/findings.h"

namespace gridlens {
namespace {

// A long loop is summed up from its start.
constexpr std::size_t kMostAccessesRead = 1 << 16;
constexpr Count kMostAccessesListed = 1000;
constexpr int kMostKernelLines = 120;

// A thread's accesses of one kind to one buffer at one line.
struct Deed {
  const ptx::Access* first = nullptr;
  const ptx::Access* last = nullptr;
  bool outside = false;
  Count count = 0;
};

std::vector<Deed> deedsOf(const KernelRun& run, Count thread) {
  std::vector<Deed> deeds;
  const std::span<const ptx::Access> accesses = run.outcome.accessesOf(thread);
  for (const ptx::Access& access : accesses.first(std::min(accesses.size(), kMostAccessesRead))) {
    const bool outside = run.isOutside(access);
    const auto found = std::ranges::find_if(deeds, [&](const Deed& deed) {
      return deed.first->line == access.line && deed.first->buffer == access.buffer &&
             deed.first->kind == access.kind && deed.outside == outside;
    });
    Deed& deed = found != deeds.end() ? *found : deeds.emplace_back(Deed{&access, &access, outside});
    deed.last = &access;
    ++deed.count;
  }
  return deeds;
}

// What the element holds after the launch.
std::string valueAt(const KernelRun& run, int number, Count element) {
  const KernelBuffer& buffer = run.binding.buffers[number];
  if (element < 0 || element >= buffer.count() || number >= std::ssize(run.outcome.buffers) ||
      buffer.type.components.empty())
    return {};
  return " = " + valueText(buffer.type, &run.outcome.buffers[number][element * buffer.type.bytes]);
}

Phrase textOf(const KernelRun& run, const Deed& deed) {
  const ptx::Access& access = *deed.first;
  const auto [first, last] = run.elementsOf(access);
  std::string what = elementText(run, access);
  if (const Count end = run.elementsOf(*deed.last).last; end != last) {
    what = fmt::format("{}[{} … {}] ×{}", run.bufferOf(access).name, first, end, deed.count);
  } else if (first == last && !deed.outside &&
             (access.kind != ptx::AccessKind::load || run.bufferOf(access).contents != Contents::zeros) &&
             (access.kind != ptx::AccessKind::load || access.buffer != run.binding.output)) {
    what += valueAt(run, access.buffer, first);
  }
  const Phrase done = access.kind == ptx::AccessKind::load    ? "reads {0}"_t(what)
                      : access.kind == ptx::AccessKind::store ? "writes {0}"_t(what)
                                                              : "updates {0}"_t(what);
  return deed.outside ? "{0}: out of bounds"_t(done) : done;
}

std::vector<std::string_view> linesOf(const KernelRun& run) {
  return run.program->sources[run.kernel->place.file].lines();
}

}  // namespace

CodeRow sourceRow(const Palette& palette, std::string_view text, int line) {
  const std::string plain = excerpt(replaceAll(text, "\t", "    "), 200);
  const std::size_t comment = std::min(plain.size(), plain.find("//"));
  CodeRow row;
  row.code = {{fmt::format("{:>3} ", line), palette.muted.faded(0.7)}};
  for (const CodeSpan& span : coloured(palette, plain.substr(0, comment))) row.code.push_back(span);
  if (comment < plain.size()) row.code.push_back({plain.substr(comment), palette.muted});
  row.spansValues = true;
  return row;
}

CodeSheet sourceSheet(const DrawContext& context, int firstLine, int lastLine) {
  const KernelRun& run = *context.trace().kernel;
  const std::vector<std::string_view> lines = linesOf(run);
  const std::vector<Deed> deeds = context.thread() ? deedsOf(run, context.thread()->id) : std::vector<Deed>();
  CodeSheet sheet;
  for (int line = std::max(firstLine, 1); line <= std::min<Count>(lastLine, std::ssize(lines)); ++line) {
    CodeRow& row = sheet.emplace_back(sourceRow(context.palette, lines[line - 1], line));
    row.blamed = !context.concealed && std::ranges::count(context.result.analysis.findings, line, &Finding::line) > 0;
    for (const Deed& deed : deeds) {
      if (static_cast<int>(deed.first->line) != line) continue;
      const CodeSpan span{context.say(textOf(run, deed)) + "  ",
                          deed.outside ? context.palette.bad : context.palette.text,
                          deed.outside || deed.first->kind != ptx::AccessKind::load};
      row.values.insert(deed.outside ? row.values.begin() : row.values.end(), span);
      row.spansValues = false;
    }
  }
  return sheet;
}

CodeSheet ownKernelSheet(const DrawContext& context) {
  const KernelRun& run = *context.trace().kernel;
  const std::vector<std::string_view> lines = linesOf(run);
  const int first = std::max(run.kernel->place.line, 1);
  int last = first;
  for (Count depth = 0; last < std::ssize(lines) && last < first + kMostKernelLines; ++last) {
    const Count closed = std::ranges::count(lines[last - 1], '}');
    depth += std::ranges::count(lines[last - 1], '{') - closed;
    if (depth <= 0 && closed > 0) break;
  }
  std::set<int> named;
  for (const Finding& finding : context.result.analysis.findings) named.insert(context.concealed ? 0 : finding.line);
  if (context.thread()) {
    for (const Deed& deed : deedsOf(run, context.thread()->id)) named.insert(static_cast<int>(deed.first->line));
  }
  CodeSheet sheet = sourceSheet(context, first, last);
  std::ptrdiff_t before = 0;
  for (const int line : named) {
    if (line >= first && line <= last) continue;
    for (const CodeRow& row : sourceSheet(context, line, line))
      sheet.insert(line < first ? sheet.begin() + before++ : sheet.end(), row);
  }
  return sheet;
}

CodeSheet ownHostSheet(const DrawContext& context) {
  const KernelRun& run = *context.trace().kernel;
  const Binding& binding = run.binding;
  CodeSheet sheet;
  const auto add = [&](const std::string& code, Part part) {
    const bool blamed = !context.concealed && part != Part::other &&
                        std::ranges::count(context.result.analysis.findings, part, &Finding::blames) > 0;
    sheet.push_back({coloured(context.palette, code), {}, blamed, false, true});
  };
  std::vector<std::string> arguments;
  for (const BoundParameter& parameter : binding.parameters) {
    arguments.push_back(parameter.buffer < 0 ? parameter.value : binding.buffers[parameter.buffer].name);
    if (parameter.buffer < 0) continue;
    const KernelBuffer& buffer = binding.buffers[parameter.buffer];
    add(fmt::format("cudaMalloc(&{}, {} * sizeof({}));", buffer.name, buffer.count(), buffer.type.name), Part::other);
  }
  add(fmt::format("dim3 block({}, {}, {});", binding.block.x, binding.block.y, binding.block.z), Part::block);
  add(fmt::format("dim3 grid({}, {}, {});", binding.grid.x, binding.grid.y, binding.grid.z), Part::grid);
  add(fmt::format("{}<<<grid, block{}>>>({});", run.kernel->name,
                  binding.sharedBytes > 0 ? fmt::format(", {}", binding.sharedBytes) : "", join(arguments, ", ")),
      Part::launch);
  return sheet;
}

Phrase elementName(const LaunchResult& result, const Focus& focus) {
  const KernelRun& run = *result.trace.kernel;
  const KernelBuffer* buffer = run.shownBuffer();
  if (!buffer) return mapSubject(run);
  const Count element =
      focus.target.kind == Target::Kind::cell ? result.scene().elementAt(focus.target.at) : focus.target.at.x;
  const std::string name = fmt::format("{}[{}]{}", buffer->name, element, valueAt(run, run.binding.shown, element));
  if (element >= buffer->count()) return "{0} · past the end of the buffer"_t(name);
  return "{0} · {1}"_t(name, positionText(buffer->shape, result.scene().pixelOf(element)));
}

std::vector<FocusLine> explainAccesses(const LaunchResult& result, const Focus& focus, Count mostThreads) {
  const KernelRun& run = *result.trace.kernel;
  const bool reads = run.binding.showsReads;
  std::vector<FocusLine> lines;
  const auto say = [&](const Phrase& text) { lines.push_back({text, std::nullopt}); };
  const auto sayRest = [&](Count rest) {
    if (rest > 0) say("… and {0} more"_t(grouped(rest)));
  };
  const Visitors& visitors = focus.writers.count > 0 ? focus.writers : focus.owners;
  if (focus.target.kind == Target::Kind::thread && focus.thread) {
    lines.push_back({threadSummary(result.trace, *focus.thread), focus.target.which});
  } else if (visitors.count == 0) {
    say(reads ? "No thread reads this element."_t : "No thread writes this element."_t);
  } else {
    if (visitors.count > 1)
      say((reads ? "Read {0} times, by:"_t : "Written {0} times, by:"_t)(grouped(visitors.count)));
    const Count named = std::min(mostThreads, std::ssize(visitors.first));
    for (Count i = 0; i < named; ++i) lines.push_back({threadSummary(result.trace, visitors.first[i]), i});
    sayRest(visitors.count - named);
  }
  if (!focus.thread) return lines;
  const std::span<const ptx::Access> accesses = run.outcome.accessesOf(focus.thread->id);
  if (accesses.empty()) say("It touches no global memory."_t);
  // Where there is room, each access gets a line of its own.
  std::vector<Deed> deeds;
  if (mostThreads < kMostAccessesListed) {
    deeds = deedsOf(run, focus.thread->id);
  } else {
    for (const ptx::Access& access : accesses.first(std::min<std::size_t>(accesses.size(), kMostAccessesListed))) {
      deeds.push_back({&access, &access, run.isOutside(access), 1});
    }
  }
  Count rest = std::ssize(accesses);
  for (const Deed& deed : std::span(deeds).first(std::min(std::ssize(deeds), mostThreads))) {
    say("Line {0}: {1}"_t(Count{deed.first->line}, textOf(run, deed)));
    rest -= deed.count;
  }
  sayRest(rest);
  return lines;
}

Phrase mapSubject(const KernelRun& run) {
  if (!run.shownBuffer()) return "This kernel has no buffers"_t;
  return (run.binding.showsReads ? "reads of {0}"_t : "writes to {0}"_t)(run.shownBuffer()->name);
}

Phrase cleanVerdict(const KernelRun& run) {
  const PixelCensus& census = run.output.census;
  if (run.binding.output < 0 || census.covered < census.total) return "No fault was found"_t;
  return "Every element of {0} is written"_t(run.binding.buffers[run.binding.output].name);
}

}  // namespace gridlens
