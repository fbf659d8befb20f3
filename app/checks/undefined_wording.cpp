#include "app/checks/undefined_wording.h"

#include "app/checks/wording.h"

namespace gridlens {
namespace {

using Source = ptx::UndefinedValue::Source;

Finding aboutTheRead(const Trace& trace, const ptx::UndefinedValue& value) {
  const Phrase thread = threadName(trace, value.thread);
  const Phrase line = trace.kernel->lineText(value.way.front());
  switch (value.source) {
    case Source::absentLane:
      return {
          FindingCode::inactiveLane, "A shuffle reads a lane that takes no part"_t,
          "The first is {0}: at {1} it reads lane {2}, which has left or is not in the mask."_t(thread, line,
                                                                                                value.offset),
          "Keep all 32 lanes in the kernel, and give those beyond the data a value that changes nothing, such as 0 for a sum."_t};
    case Source::variable:
      return {FindingCode::uninitialized, "A variable is used before it is set"_t,
              firstIs(trace, value.thread, value.way.front()),
              "A variable does not start as 0. Give it a value where it is declared."_t};
    case Source::localMemory:
      return {FindingCode::uninitialized, "A local array or struct is read before it is set"_t,
              firstIs(trace, value.thread, value.way.front()),
              "It does not start as zeros. Declare it with = {}, or set each element first."_t};
    case Source::memory: break;
  }
  const NamedElement place = elementAt(trace, value.allocation, value.offset, value.elementBytes);
  return {
      FindingCode::uninitialized, "{0} is read before anything has written it"_t(place.title()),
      "The first is {0}: at {1} it {2} {3}."_t(thread, line, verbOf(value.kind), place.element),
      value.allocation == ptx::kSharedMemory
          ? "Shared memory starts with whatever was there. Give each element a value, also those beyond the data, and then __syncthreads()."_t
          : "cudaMalloc does not clear memory. Fill it with cudaMemcpy or cudaMemset before the launch."_t};
}

Phrase aboutTheUse(const Trace& trace, const ptx::UndefinedUse& use, int allocation) {
  const Phrase line = trace.kernel->lineText(use.site);
  switch (use.kind) {
    case ptx::UndefinedUse::Kind::branch: return "At {0} that value decides a branch."_t(line);
    case ptx::UndefinedUse::Kind::address: return "At {0} that value decides an address."_t(line);
    case ptx::UndefinedUse::Kind::print: return "At {0} that value is printed."_t(line);
    case ptx::UndefinedUse::Kind::store: break;
  }
  const std::string element = elementAt(trace, allocation, use.offset, 1).element;
  switch (use.value.state) {
    case ptx::UndefinedValue::State::timesZero:
      return "It is multiplied by 0 on its way to {1} at {0}, but 0 times NaN is NaN."_t(line, element);
    case ptx::UndefinedValue::State::copied: return "At {0} that value is copied to {1}."_t(line, element);
    default: return "At {0} that value goes into {1}."_t(line, element);
  }
}

void noteTheWay(Finding& finding, const ptx::UndefinedUse& use) {
  const std::array ends{"decides a branch"_t, "decides an address"_t, "is printed"_t, "is stored"_t};
  const auto note = [&](ptx::Site site, const Phrase& what) {
    const Count step = std::ssize(finding.lineNotes) + 1;
    Phrase& shown = finding.lineNotes[static_cast<int>(site.line)];
    shown = shown.empty() ? "{0}. {1}"_t(step, what) : "{0}, {1}"_t(shown, what);
  };
  note(use.value.way.front(), "undefined here"_t);
  for (const ptx::Site site : std::span(use.value.way).subspan(1)) {
    if (site.line != use.site.line) note(site, "goes on"_t);
  }
  note(use.site, ends.at(static_cast<std::size_t>(use.kind)));
}

}  // namespace

Finding undefinedFinding(const Trace& trace, const ptx::UndefinedUse& use, int allocation) {
  Finding finding = aboutTheRead(trace, use.value);
  finding.where = finding.where.then(aboutTheUse(trace, use, allocation));
  pointAt(finding, trace, use.value.thread, {});
  for (const ptx::Site site : use.value.way) placeAt(finding, trace, {site});
  placeAt(finding, trace, {use.site});
  noteTheWay(finding, use);
  return finding;
}

}  // namespace gridlens
