// app/ptx/lower_launch.cpp has the calls that need the engine.

#include "app/program/device_runtime.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/base/text.h"
#include "app/ptx/module.h"
#include "app/runtime/errors.h"

namespace gridlens {
namespace {

// A stream needs only a number that no other in its block has, and each reading of the clock is 64 later than the last.
// {0} is the bits of a pointer in memory.
constexpr std::string_view kCalls = R"(.version 8.0
.target sm_52
.address_size 64
.extern .func (.param .b64 block) malloc(.param .b{0} size);
.extern .func free(.param .b64 block);
.weak .func (.param .b32 error) __cudaCDP2StreamCreateWithFlags(.param .b64 out, .param .b32 flags) {{
  .reg .b32 %number, %lane; .reg .b64 %out; .reg .b{0} %stream;
  mov.u32 %number, %clock; mov.u32 %lane, %laneid; add.u32 %number, %number, %lane; cvt.u{0}.u32 %stream, %number;
  ld.param.u64 %out, [out]; st.u{0} [%out], %stream; st.param.b32 [error], 0; ret;
}}
.weak .func (.param .b32 error) __cudaCDP2StreamDestroy(.param .b64 stream) {{ st.param.b32 [error], 0; ret; }}
.weak .func (.param .b32 error) __cudaCDP2Malloc(.param .b64 out, .param .b{0} size) {{
  .reg .b32 %error; .reg .b64 %out, %block; .reg .b{0} %word; .reg .pred %failed; .param .b{0} asked; .param .b64 given;
  ld.param.b{0} %word, [size]; st.param.b{0} [asked], %word; call (given), malloc, (asked); ld.param.b64 %block, [given];
  cvt.u{0}.u64 %word, %block; ld.param.u64 %out, [out]; st.u{0} [%out], %word;
  setp.eq.u64 %failed, %block, 0; selp.b32 %error, 2, 0, %failed; st.param.b32 [error], %error; ret;
}}
.weak .func (.param .b32 error) __cudaCDP2Free(.param .b64 block) {{
  .reg .b64 %block; .param .b64 freed;
  ld.param.b64 %block, [block]; st.param.b64 [freed], %block; call free, (freed); st.param.b32 [error], 0; ret;
}}
)";

// For the errors that a kernel can get.
std::string wordingFunction(std::string_view name, const char* runtime::ErrorWords::* part) {
  std::string texts;
  std::string choices;
  for (const int error : {runtime::kUnknown, runtime::kSuccess, runtime::kMemoryAllocation,
                          runtime::kInvalidConfiguration, runtime::kInvalidDeviceFunction}) {
    const std::string_view words = runtime::wordsFor(error).*part;
    const std::vector<int> bytes(words.begin(), words.end());
    texts += fmt::format(".global .b8 ${}{}[{}] = {{{}}};\n", name, error, bytes.size() + 1, fmt::join(bytes, ", "));
    choices += fmt::format("  setp.eq.u32 %is, %error, {0}; {1}cvta.global.u64 %text, ${2}{0};\n", error,
                           choices.empty() ? "" : "@%is ", name);
  }
  return fmt::format(
      "{}.weak .func (.param .b64 text) __cudaCDP2{}(.param .b32 error) {{\n"
      "  .reg .b32 %error; .reg .b64 %text; .reg .pred %is; ld.param.u32 %error, [error];\n"
      "{}  st.param.b64 [text], %text; ret;\n}}\n",
      texts, name, choices);
}

}  // namespace

std::string linkDeviceCode(std::vector<std::string> files, int pointerBytes) {
  files.push_back(fmt::format(kCalls, 8 * pointerBytes) +
                  wordingFunction("GetErrorString", &runtime::ErrorWords::text) +
                  wordingFunction("GetErrorName", &runtime::ErrorWords::name));
  return join(files, ptx::kNextFile);
}

}  // namespace gridlens
