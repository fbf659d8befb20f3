#pragma once

// What a submission gets, in the chosen language.

#include <nlohmann/json.hpp>

#include "app/base/language.h"
#include "app/model/finding.h"

namespace gridlens {

enum class MarkStatus : std::uint8_t { pass, fail, error, timeout };
GRIDLENS_NAMES(MarkStatus, "pass", "fail", "error", "timeout")

struct Mark {
  MarkStatus status = MarkStatus::error;
  std::string codes;
  std::string message;
  std::string details;  // HTML, for the student's page
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, status, codes, message, details)

// From findings with the worst first.
Mark markOf(const std::vector<Finding>& findings, const Language& language);

// Is called with the mark as soon as it is known, and again once its page has a figure, which may take too long.
using TellMark = std::function<void(const Mark&)>;

}  // namespace gridlens
