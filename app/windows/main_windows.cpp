// The start of both programs: gridlens.com, for terminals, and gridlens.exe, for which Windows opens no console.

#include <fcntl.h>
#include <io.h>
#include <utf8.h>
#include <windows.h>

#include <cstdio>
#include <string>
#include <vector>

#include "app/base/interrupt.h"
#include "app/cli/command_line.h"

// Windows' shells leave *.cu for the program to expand.
extern "C" {
int _dowildcard = -1;
}

namespace {

bool leadsSomewhere(std::FILE* stream) { return _fileno(stream) >= 0 && _get_osfhandle(_fileno(stream)) > 0; }

// gridlens.exe has no streams unless they are redirected, so it borrows the terminal that it was typed in.
void attachToTerminal() {
  if (leadsSomewhere(stdout) && leadsSomewhere(stderr)) return;
  const std::pair<std::FILE*, bool> streams[]{{stdout, leadsSomewhere(stdout)}, {stderr, leadsSomewhere(stderr)}};
  const bool hasTerminal = AttachConsole(ATTACH_PARENT_PROCESS);
  for (const auto& [stream, isRedirected] : streams) {
    if (!isRedirected && hasTerminal) std::freopen("CONOUT$", "w+", stream);
  }
}

// The same bytes as on Linux: UTF-8, \n and the escapes of the progress line.
void writePlainBytes() {
  SetConsoleOutputCP(CP_UTF8);
  for (std::FILE* stream : {stdout, stderr}) {
    if (!leadsSomewhere(stream)) continue;
    _setmode(_fileno(stream), _O_BINARY);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
    if (DWORD mode = 0; GetConsoleMode(handle, &mode))
      SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

// After a double-click, errors go to a file that Windows deletes when it is closed.
bool collectErrors() {
  wchar_t folder[MAX_PATH + 1] = {};
  wchar_t file[MAX_PATH] = {};
  return !leadsSomewhere(stderr) && GetTempPathW(MAX_PATH, folder) && GetTempFileNameW(folder, L"gl", 0, file) &&
         _wfreopen(file, L"w+bD", stderr);
}

void showErrors() {
  std::string text(4096, '\0');
  std::fseek(stderr, 0, SEEK_SET);
  text.resize(std::fread(text.data(), 1, text.size(), stderr));
  const std::u16string units = utf8::utf8to16(utf8::replace_invalid(text));
  if (!text.empty()) MessageBoxW(nullptr, reinterpret_cast<const wchar_t*>(units.c_str()), L"gridlens", MB_ICONERROR);
}

std::string narrow(const wchar_t* text) {
  std::string bytes(WideCharToMultiByte(CP_UTF8, 0, text, -1, nullptr, 0, nullptr, nullptr), '\0');
  WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr);
  return bytes;
}

}  // namespace

int wmain(int count, wchar_t** arguments) {
  std::vector<std::string> words(count);
  std::vector<char*> pointers(count + 1);
  for (int i = 0; i < count; ++i) pointers[i] = (words[i] = narrow(arguments[i])).data();

  attachToTerminal();
  const UINT codePage = GetConsoleOutputCP();
  writePlainBytes();
  const bool hasNoTerminal = collectErrors();
  gridlens::catchInterrupts();
  const int status = gridlens::runCommandLine(count, pointers.data());
  std::fflush(nullptr);
  SetConsoleOutputCP(codePage);
  gridlens::exitIfInterrupted();
  if (hasNoTerminal && status != 0) showErrors();
  return status;
}
