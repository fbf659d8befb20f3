#include "app/compile/device_code.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/compile/lexing.h"

namespace gridlens {
namespace {

constexpr std::size_t kEnd = std::string_view::npos;

bool holdsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

void blank(std::string& text, std::size_t first, std::size_t end) {
  std::replace_if(text.begin() + first, text.begin() + end, [](char letter) { return letter != '\n'; }, ' ');
}

// Only what decides where a declaration ends and what it is: no comments, literals or directives.
std::string bareCode(std::string_view source) {
  std::string code(source);
  for (std::size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    const std::size_t length = rest.starts_with('#') ? lengthOfLine(rest) : lengthToPass(rest);
    const bool isWordOrNumber = isWordCharacter(rest.front()) && rest[length - 1] != '"';  // R"(...)" is neither
    if (!isWordOrNumber) blank(code, at, at + length);
    at += std::max<std::size_t>(length, 1);
  }
  return code;
}

std::size_t pastBraces(std::string_view code, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < code.size(); ++at) {
    depth += code[at] == '{' ? 1 : code[at] == '}' ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return code.size();
}

bool isForHost(std::string_view head, bool hasBody) {
  if (holdsAny(head, {"__global__", "__device__", "__constant__", "__managed__", "constexpr"})) return false;
  if (holdsAny(head, {"cv::", "namespace cv", "Mat ", "Mat&", "GLuint", "cublas", "cufftHandle", "cusparse", "cusolver",
                      "cudnn"}))
    return true;
  const std::string_view beforeParameters = head.substr(0, head.find('('));
  return hasBody && beforeParameters != head && !holdsAny(beforeParameters, {"=", "struct ", "class "});
}

std::string withoutHostHeaders(std::string_view source) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(source, '\n')) {
    const bool dropped = trim(line).starts_with('#') && holdsAny(line, {"include"}) && namesHostLibrary(line);
    // Kernels that are written beside OpenCV often use this name of its.
    lines.emplace_back(!dropped ? line : holdsAny(line, {"opencv"}) ? "typedef unsigned char uchar;" : "");
  }
  return join(lines, "\n");
}

}  // namespace

bool namesHostLibrary(std::string_view text) {
  return holdsAny(lowercase(text), {"opencv", "windows.h", "conio.h", "tchar.h", "stdafx.h", "pch.h", "helper_cuda.h",
                                    "helper_functions.h", "helper_timer.h", "stb_image", "lodepng", "gl/gl",
                                    "gl/freeglut", "cublas", "cufft", "cusparse", "cusolver", "cudnn"});
}

std::string withoutHostCode(std::string_view source) {
  std::string text = withoutHostHeaders(source);
  const std::string code = bareCode(text);
  for (std::size_t start = 0; (start = code.find_first_not_of(" \t\n", start)) != kEnd;) {
    const std::size_t stop = code.find_first_of(";{}", start);
    if (stop == kEnd) break;
    const std::string_view head = std::string_view(code).substr(start, stop - start);
    const bool opensScope = code[stop] == '{' && (head.starts_with("namespace") || trim(head) == "extern");
    const bool hasBody = code[stop] == '{' && !opensScope;
    const std::size_t end = hasBody ? pastBraces(code, stop) : stop + 1;
    if (!opensScope && isForHost(head, hasBody)) blank(text, start, end);
    start = end;
  }
  return text;
}

}  // namespace gridlens
