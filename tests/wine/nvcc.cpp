// Stands in for nvcc on Windows. It gives the PTX in MOCK_PTX, and without that it finds no cl.exe.

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string_view>

int main(int count, char** arguments) {
  const char* ptx = std::getenv("MOCK_PTX");
  if (std::string_view(arguments[count - 1]) == "--list-gpu-arch") return std::puts("compute_75\ncompute_90") < 0;
  if (!ptx) {
    std::fputs("nvcc fatal   : Cannot find compiler 'cl.exe' in PATH\n", stderr);
    return 1;
  }
  for (int i = 1; i + 1 < count; ++i) {
    if (std::string_view(arguments[i]) == "-o") std::filesystem::copy_file(ptx, arguments[i + 1]);
  }
  return 0;
}
