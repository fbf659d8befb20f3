#include "app/base/system.h"

#include <cstdlib>

#include "app/base/system_details.h"

namespace gridlens {

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool needsNoQuotes(const std::string& argument) {
  const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./,=:+";
  return !argument.empty() && argument.find_first_not_of(plain) == std::string::npos;
}

}  // namespace gridlens
