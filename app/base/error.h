#pragma once

#include <stdexcept>

#include "app/base/phrase.h"

namespace gridlens {

// A failure that the user is told about, in their language.
class Error : public std::runtime_error {
 public:
  explicit Error(Phrase message) : std::runtime_error(message.english()), message_(std::move(message)) {}
  const Phrase& message() const { return message_; }

 private:
  Phrase message_;
};

// The user's flags or files cannot be used.
class BadInput : public Error {
  using Error::Error;
};

// The engine is missing, or it failed.
class EngineFailure : public Error {
  using Error::Error;
};

// Unwinds work whose result nobody waits for any more.
class Cancelled : public std::exception {};

inline Phrase describe(const std::exception& failure) {
  if (const auto* error = dynamic_cast<const Error*>(&failure)) return error->message();
  if (dynamic_cast<const std::bad_alloc*>(&failure)) return "There is not enough memory. Try a smaller launch."_t;
  return failure.what();
}

}  // namespace gridlens
