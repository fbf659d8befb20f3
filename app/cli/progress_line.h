#pragma once

#include <chrono>

#include "app/base/task.h"
#include "app/cli/invocation.h"

namespace gridlens {

// One line on standard error that follows long work, if that is a terminal. It is wiped when this goes.
class ProgressLine {
 public:
  explicit ProgressLine(const Language& language) : language_(language) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { write({}); }

  void show(const TaskProgress& progress);

 private:
  void write(const std::string& text);

  const Language& language_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::string shown_;
};

template <class Value>
Value finish(Task<Value> task, const Invocation& invocation) {
  ProgressLine line(*invocation.language);
  return task.finish([&](const TaskProgress& progress) { line.show(progress); });
}

}  // namespace gridlens
