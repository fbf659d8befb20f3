#pragma once

// Long work that pauses often, so that it can report progress and share one thread with the window.

#include <coroutine>
#include <exception>
#include <functional>
#include <optional>
#include <utility>

#include "app/base/phrase.h"

namespace gridlens {

struct TaskProgress {
  Phrase what;
  std::optional<double> done;  // from 0 to 1, where that is known
  bool waits = false;          // for something that wakes the window, so another slice now would do nothing

  Phrase text() const { return done ? what.then(std::to_string(static_cast<int>(*done * 100)) + "%") : what; }
};

// The part of a coroutine's promise that does not depend on its value.
struct TaskState {
  std::suspend_always initial_suspend() { return {}; }
  std::suspend_always final_suspend() noexcept { return {}; }
  void unhandled_exception() { error = std::current_exception(); }
  std::suspend_always yield_value(TaskProgress now) {
    progress = std::move(now);
    return {};
  }

  // Runs to the next co_yield, here or in an awaited task. Returns whether there is more to do.
  bool advance() {
    do {
      if (awaited && awaited->advance()) {
        progress = awaited->progress;
        return true;
      }
      awaited = nullptr;
      self.resume();
    } while (awaited);
    return !self.done();
  }

  std::coroutine_handle<> self;
  TaskState* awaited = nullptr;
  TaskProgress progress;
  std::exception_ptr error;
};

// A coroutine that does `co_yield TaskProgress{...}` between slices of work, may `co_await` other tasks, and ends with
// `co_return value`. It starts at the first advance(), so it should take its parameters by value.
template <class Value>
class [[nodiscard]] Task {
 public:
  struct promise_type : TaskState {
    Task get_return_object() {
      self = std::coroutine_handle<promise_type>::from_promise(*this);
      return Task(this);
    }
    void return_value(Value result) { value.emplace(std::move(result)); }

    std::optional<Value> value;
  };

  Task(Task&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  Task& operator=(Task other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~Task() {
    if (state_) state_->self.destroy();
  }

  // Does one slice. Once it has returned false, only take() may be called.
  bool advance() { return state_->advance(); }
  const TaskProgress& progress() const { return state_->progress; }
  // The value, or else it throws what the work threw.
  Value take() {
    if (state_->error) std::rethrow_exception(state_->error);
    return std::move(*state_->value);
  }
  Value finish(const std::function<void(const TaskProgress&)>& report = {}) {
    while (advance()) {
      if (report) report(progress());
    }
    return take();
  }

  bool await_ready() const { return false; }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> waiter) {
    waiter.promise().awaited = state_;
  }
  Value await_resume() { return take(); }

 private:
  explicit Task(promise_type* state) : state_(state) {}

  promise_type* state_;
};

}  // namespace gridlens
