#include "app/view/access_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/model/kernel/launch.h"

namespace gridlens {

std::vector<AccessGroup> groupAccesses(const Trace& trace, std::span<const ptx::Access> accesses) {
  std::vector<AccessGroup> groups;
  for (const ptx::Access& access : accesses) {
    const bool outside = trace.isOutside(access);
    const auto found = std::ranges::find_if(groups, [&](const AccessGroup& group) {
      return group.first.line == access.line && group.first.buffer == access.buffer &&
             group.first.kind == access.kind && group.outside == outside;
    });
    if (found == groups.end()) {
      groups.push_back({access, access, outside});
    } else {
      found->last = access;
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
  // A load or an atomic may have met another value than the launch has left there.
  const bool valueHolds =
      access.kind == ptx::AccessKind::store ||
      (access.kind == ptx::AccessKind::load && buffer.contents != Contents::zeros && access.buffer != trace.output);
  std::string what = elementText(buffer, access);
  if (const Count end = buffer.elementsOf(group.last).last; end != last) {
    what = fmt::format("{}[{} … {}] ×{}", buffer.name, first, end, group.count);
  } else if (first == last && !group.outside && valueHolds) {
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
