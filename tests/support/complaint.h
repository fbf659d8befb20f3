#pragma once

#include <functional>
#include <string>

#include "app/base/error.h"

namespace gridlens::test {

// The message of the BadInput that `work` throws, or "accepted".
inline std::string complaintOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const BadInput& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace gridlens::test
