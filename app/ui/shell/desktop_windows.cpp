#include <windows.h>
// After windows.h.
#include <shellapi.h>

#include "app/base/system.h"
#include "app/ui/shell/desktop.h"

namespace gridlens {

bool openInOwnProgram(const std::string& target) {
  constexpr INT_PTR kLastError = 32;
  const HINSTANCE result = ShellExecuteW(nullptr, nullptr, pathFromUtf8(target).c_str(), nullptr, nullptr, SW_SHOW);
  return reinterpret_cast<INT_PTR>(result) > kLastError;
}

bool desktopRunsWholePrograms() { return false; }

}  // namespace gridlens
