#pragma once

// When the work of a run would start and end on a GPU. All times are estimates.

#include "app/model/cost/figure_source.h"
#include "app/model/finding.h"

namespace gridlens {

// One piece of work, or one wait of the host. Unlike a Step, each repeat has its own.
struct TimeSpan {
  enum class Kind : std::uint8_t { copyIn, copyOut, copy, fill, launch, library, wait };
  static constexpr std::size_t kHost = 0;
  static constexpr std::size_t kDefaultStream = 1;

  Kind kind = Kind::wait;
  std::size_t lane = kHost;  // other streams count on from 2, in the order of their first work
  std::string name;          // of the kernel or the buffer; of the call, for cuBLAS and for a wait
  FileLine place;
  std::optional<std::size_t> step;  // in ProgramRun::timeline
  bool isPageable = false;          // a copy that holds up the host
  // In microseconds. The host's own work between its calls takes no time here.
  double queued = 0, start = 0, end = 0;
  // Earlier spans in other lanes that it must follow: through an event, the default stream, or as the host waits for
  // them. Work also follows all that is before it in its lane, and every wait that has ended when it is queued.
  std::vector<std::size_t> after;
};

struct StreamTimeline {
  static constexpr std::size_t kMostSpans = 2000;

  std::string gpuTitle;
  FigureSource gpuSource = FigureSource::measured;
  std::vector<TimeSpan> spans;  // in the order of their calls; the first kMostSpans
  bool isCut = false;
};

}  // namespace gridlens
