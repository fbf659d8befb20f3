#include "app/view/access_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

// A store with more accesses after it is taken to be overwritten.
constexpr std::size_t kMostLaterAccesses = 1024;

bool overwrites(const ptx::Access& later, const ptx::Access& store) {
  return later.kind != ptx::AccessKind::load && later.buffer == store.buffer &&
         later.offset < store.offset + store.bytes && store.offset < later.offset + later.bytes;
}

// Known only for the buffers whose writes were followed.
bool hasSeveralWriters(const Trace& trace, int buffer, Count element) {
  const auto& followed = trace.kernel->observed->coverage;
  const auto writes = followed.find({buffer, false});
  std::uint8_t isWrittenAgain = 0;
  if (writes != followed.end())
    writes->second.mark(element, {&isWrittenAgain, 1}, {.once = 0, .again = 1, .partly = 0});
  return isWrittenAgain != 0;
}

// Whether the value that the launch has left in the element is the one that the thread read or wrote.
bool keepsItsValue(const Trace& trace, const AccessGroup& group, Count element) {
  const ptx::Access& access = group.last;
  if (!access.performed || isUsedSo(trace, access.buffer, &PointerUse::atomic)) return false;
  if (access.kind == ptx::AccessKind::load) {
    return trace.buffers[access.buffer].contents != Contents::zeros && access.buffer != trace.output &&
           !isUsedSo(trace, access.buffer, &PointerUse::stored);
  }
  return access.kind == ptx::AccessKind::store && group.later.size() <= kMostLaterAccesses &&
         std::ranges::none_of(group.later, [&](const ptx::Access& later) { return overwrites(later, access); }) &&
         !(trace.kernel && hasSeveralWriters(trace, access.buffer, element));
}

}  // namespace

bool isUsedSo(const Trace& trace, int buffer, bool PointerUse::* how) {
  if (!trace.kernel) return false;
  const std::vector<BoundParameter>& bound = trace.kernel->binding.parameters;
  for (std::size_t i = 0; i < bound.size(); ++i) {
    if (bound[i].buffer == buffer && trace.kernel->signature->parameters[i].use.*how) return true;
  }
  return false;
}

std::vector<AccessGroup> groupAccesses(const Trace& trace, std::span<const ptx::Access> accesses) {
  std::vector<AccessGroup> groups;
  for (const ptx::Access& access : accesses) {
    const bool outside = trace.isOutside(access);
    const std::span<const ptx::Access> later = accesses.subspan(&access - accesses.data() + 1);
    const auto found = std::ranges::find_if(groups, [&](const AccessGroup& group) {
      return group.first.line == access.line && group.first.buffer == access.buffer &&
             group.first.kind == access.kind && group.outside == outside;
    });
    if (found == groups.end()) {
      groups.push_back({access, access, outside, 1, later});
    } else {
      found->last = access;
      found->later = later;
      ++found->count;
    }
  }
  return groups;
}

std::string valueAt(const Buffer& buffer, Count element) {
  if (element < 0 || element >= buffer.count() || !buffer.values || buffer.type.components.empty()) return {};
  return " = " + valueText(buffer.type, buffer.values.get() + element * buffer.type.bytes);
}

Phrase textOf(const Trace& trace, const AccessGroup& group) {
  const ptx::Access& access = group.first;
  const Buffer& buffer = trace.buffers[access.buffer];
  const auto [first, last] = buffer.elementsOf(access);
  std::string what = elementText(buffer, access);
  if (const Count end = buffer.elementsOf(group.last).last; end != last) {
    what = fmt::format("{}[{} … {}] ×{}", buffer.name, first, end, group.count);
  } else if (first == last && !group.outside && keepsItsValue(trace, group, first)) {
    what += valueAt(buffer, first);
  }
  const Phrase done = access.kind == ptx::AccessKind::load    ? "reads {0}"_t(what)
                      : access.kind == ptx::AccessKind::store ? "writes {0}"_t(what)
                                                              : "updates {0}"_t(what);
  return group.outside ? "{0}: out of bounds"_t(done) : done;
}

Phrase mapSubject(const Trace& trace) {
  if (!trace.shownBuffer()) return "This kernel has no buffers"_t;
  return (trace.shown.reads ? "reads of {0}"_t : "writes to {0}"_t)(trace.shownBuffer()->name);
}

}  // namespace gridlens
