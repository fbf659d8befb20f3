#pragma once

#include "app/base/parallel.h"
#include "app/base/task.h"

namespace gridlens {

// The value of a task that has only its effects to give.
struct Done {};

// parallelFor, which on a single core pauses after each piece: there it shares the window's thread.
Task<Done> parallelForInSlices(Phrase what, std::int64_t count, std::int64_t grain,
                               std::function<void(std::int64_t, std::int64_t)> body, std::stop_token stop = {});

}  // namespace gridlens
