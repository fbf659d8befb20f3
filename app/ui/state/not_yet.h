#pragma once

#include "app/base/error.h"
#include "app/base/task.h"

namespace gridlens {

// From a call that cannot pause, while the page's worker makes its answer. The same call gives the answer later.
class NotYet : public Error {
 public:
  explicit NotYet(TaskProgress now) : Error(now.what), progress(std::move(now)) {}

  TaskProgress progress;
};

}  // namespace gridlens
