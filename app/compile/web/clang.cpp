#include "app/compile/web/clang.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/cache.h"
#include "app/compile/ir/kept_stores.h"
#include "app/compile/ir/to_ptx.h"
#include "app/compile/sources.h"
#include "app/compile/web/clang_output.h"
#include "app/compile/web/dialect.h"

// In app/web/library.js. The words are C strings, one after the other. Gives the exit status, or -1 after a crash.
extern "C" int browserRunTool(const char* words, std::size_t bytes, const char* outputFile);
// Changes with the toolchain's headers.
extern "C" unsigned browserToolchainVersion();

namespace gridlens {
namespace {

using Words = std::vector<std::string>;

void add(Words& words, std::string_view more) {
  for (const std::string_view word : split(more, ' ')) words.emplace_back(word);
}

// Those of the C++ library, which take most of the time.
std::set<std::string> standardHeadersIn(const std::vector<SourceFile>& sources) {
  static const std::vector<std::string_view> kLarge = split(
      "algorithm array bits/stdc++.h chrono complex deque filesystem fstream functional iomanip iostream iterator list "
      "map memory numeric "
      "ostream queue random set sstream stack stdexcept string tuple unordered_map unordered_set vector",
      ' ');
  std::set<std::string> found;
  for (const SourceFile& source : sources) {
    for (const std::string_view name : kLarge) {
      if (source.text.find(fmt::format("include <{}>", name)) != std::string::npos ||
          source.text.find(fmt::format("include<{}>", name)) != std::string::npos)
        found.emplace(name);
    }
  }
  return found;
}

// Programs for an older standard compile under this one too, and so share their precompiled headers.
std::string standardFor(const std::string& asked) {
  return asked.ends_with("20") || asked.ends_with("23") ? "-std=gnu++" + asked.substr(asked.size() - 2)
                                                        : "-std=gnu++17";
}

// With -fgpu-rdc, Clang renames a static variable when the host first uses it. Device code that came before keeps the
// old name, which nothing defines.
std::string withStaticsRenamed(std::string ir) {
  const std::string original = ir;
  for (const std::string_view line : split(original, '\n')) {
    const std::string name(line.substr(0, line.find(' ')));
    const std::size_t ending = name.find("__static__");
    if (!name.starts_with('@') || ending == std::string::npos) continue;
    const std::string old = name.substr(0, ending);
    const std::size_t declared = ir.find("\n" + old + " = external ");
    if (declared == std::string::npos) continue;
    ir.erase(declared, ir.find('\n', declared + 1) - declared);
    for (const char next : {' ', ',', ')', '\n'}) ir = replaceAll(ir, old + next, name + next);
  }
  return ir;
}

}  // namespace

int clangTargetFor(int capability) {
  constexpr std::array kTargets{50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 120};
  return *std::max(kTargets.begin(), std::ranges::upper_bound(kTargets, std::max(capability, kTargets[0])) - 1);
}

ToolResult runTool(const Words& words, const WorkFolder& folder) {
  const std::string packed = join(words, std::string(1, '\0'));
  const Path output = folder.path() / "output";
  const int status = browserRunTool(packed.data(), packed.size(), output.c_str());
  ToolResult result{status == 0, readBuiltFile(output)};
  if (status < 0)
    throw Error("The page's compiler has crashed, or has run out of memory. {0}"_t(
        excerpt(replaceAll(trim(result.output), "\n", " "), 300)));
  return result;
}

ClangUnit::ClangUnit(CompileRequest request, Language language) : request_(std::move(request)), language_(language) {
  std::vector<SourceFile> copies = request_.sources;
  for (SourceFile& copy : copies) copy.text = withJoinedChevrons(copy.text);
  copies.front().text += instantiationOf(request_.instance);
  const Path here = std::filesystem::current_path();
  // As a user would have typed it, since __FILE__ gives it.
  const auto nameOf = [&](std::size_t source) {
    const Path near = copies[source].path.lexically_relative(here);
    return utf8(near.empty() || *near.begin() == ".." ? copies[source].path : near);
  };
  staged_ = stageSources(copies, request_.options, folder_.path(), nameOf);
  for (std::string& word : staged_) word = word.starts_with('-') ? word : utf8(folder_.path() / word);
  for (const Path& folder : request_.options.includePaths)
    staged_.insert(staged_.end(), {"-I", utf8(absolute(folder))});
}

Words ClangUnit::flagsFor(bool isDevice) const {
  Words flags;
  add(flags,
      "clang -cc1 -fgnuc-version=4.2.1 -fno-temp-file -fno-validate-pch -discard-value-names -disable-free "
      "-D_GNU_SOURCE "
      "-D_WASI_EMULATED_PROCESS_CLOCKS -D_WASI_EMULATED_SIGNAL -D_WASI_EMULATED_MMAN -D_WASI_EMULATED_GETPID "
      "-D__linux__ -D__unix__");
  const std::string target = fmt::format("sm_{}", request_.target);
  if (isDevice) {
    add(flags,
        "-triple nvptx-nvidia-cuda -aux-triple wasm32-unknown-wasip1 -fcuda-is-device -target-feature +ptx87 "
        "-target-cpu " +
            target +
            " -D__wasi__ -D__wasm__ -D__wasm32__ -O2 -ffp-contract=fast -fno-builtin-printf -fno-threadsafe-statics");
  } else {
    // Host code is optimised, to make up for its checks. A mistake must still do what it does under nvcc, which does
    // not optimise.
    add(flags,
        "-triple wasm32-unknown-wasip1 -O1 -fwrapv -ftrivial-auto-var-init=zero -ftrivial-auto-var-init-max-size=64 "
        "-fsanitize=return -fsanitize-trap=return");
    if (language_ == Language::cuda) add(flags, "-aux-triple nvptx-nvidia-cuda");
  }
  if (language_ == Language::cuda)
    add(flags,
        "-target-sdk-version=12.0 -fcuda-allow-variadic-functions -D__CUDACC__ -D__CUDACC_VER_MAJOR__=12 "
        "-D__CUDACC_VER_MINOR__=9");
  if (language_ == Language::cuda && request_.isRelocatable) add(flags, "-fgpu-rdc -D__CUDACC_RDC__");
  if (language_ != Language::c)
    add(flags, standardFor(request_.options.standard) + " -fcxx-exceptions -fexceptions -fignore-exceptions");
  const auto addFolder = [&](std::string_view name) {
    add(flags, fmt::format("-internal-isystem {}/{}", kToolchainFolder, name));
  };
  addFolder("cuda");
  if (language_ == Language::cuda) addFolder("include/cuda_wrappers");
  if (language_ != Language::c) addFolder("include/c++/v1");
  addFolder("include");
  addFolder("include/wasm32-wasip1");
  add(flags, language_ == Language::cuda ? "-x cuda" : language_ == Language::cxx ? "-x c++" : "-x c");
  return flags;
}

// Parsing the headers takes several times as long as the rest, and an edit seldom changes which they are.
Words ClangUnit::precompiled(const Words& flags) const {
  Words headers;
  if (language_ == Language::cuda) headers.emplace_back("cuda_runtime.h");
  for (const std::string& name : standardHeadersIn(request_.sources)) headers.push_back(name);
  if (language_ == Language::c || headers.empty()) return {};
  const std::string key = fmt::format("{} {}\n{}", browserToolchainVersion(), join(flags, " "), join(headers, " "));
  if (!findInCache(key)) {
    // Clang may look for this file whenever it reads the result, so it is one that is always there.
    Words words = flags;
    add(words, fmt::format("-emit-pch -fpch-instantiate-templates -w {}/cuda/gridlens/empty.h", kToolchainFolder));
    for (const std::string& name : headers) words.insert(words.end(), {"-include", name});
    words.insert(words.end(), {"-o", utf8(folder_.path() / "headers.pch")});
    if (const ToolResult result = runTool(words, folder_); !result.succeeded)
      throw Error("The page's compiler cannot read its own headers: {0}"_t(excerpt(result.output, 4000)));
    keepInCache(key, readBuiltFile(folder_.path() / "headers.pch"));
  }
  return {"-include-pch", utf8(cachedFile(key))};
}

std::string ClangUnit::frontEnd(bool isDevice, const Words& more) {
  const Path result = folder_.path() / "unit.ll";
  Words words = flagsFor(isDevice);
  for (const Words& part : {precompiled(words), staged_, more}) words.insert(words.end(), part.begin(), part.end());
  // What students get wrong by accident stays in the code, for the checks to find. nvcc takes what these warnings
  // refuse.
  add(words,
      "-emit-llvm -disable-llvm-passes -disable-lifetime-markers -disable-O0-optnone -no-enable-noundef-analysis "
      "-relaxed-aliasing "
      "-fno-delete-null-pointer-checks -fno-finite-loops -fno-caret-diagnostics -ferror-limit 12 -Wno-c++11-narrowing "
      "-Werror=unicode-whitespace -Wno-register -Wno-implicit-const-int-float-conversion "
      "-Wno-reserved-user-defined-literal -Wno-vla-cxx-extension -Wno-writable-strings -Wno-format-security "
      "-Wno-deprecated-declarations "
      "-Wno-pass-failed -Wno-unknown-pragmas -Wno-invalid-source-encoding -Wno-macro-redefined "
      "-Wno-pragma-once-outside-header");
  // What is static keeps a name of its own among the linked files.
  if (request_.isRelocatable) words.push_back("-cuid=" + digestOf(utf8(request_.sources.front().path)));
  words.insert(words.end(), {"-fdebug-compilation-dir=" + utf8(std::filesystem::current_path()), "-o", utf8(result)});
  const ToolResult compiled = runTool(words, folder_);
  for (const Diagnostic& found : clangDiagnostics(compiled.output, request_.sources, !compiled.succeeded)) {
    std::vector<Diagnostic>& list = compiled.succeeded ? warnings : errors;
    if (std::ranges::none_of(list, [&](const Diagnostic& known) {
          return known.place == found.place && known.message == found.message;
        }))
      list.push_back(found);
  }
  return compiled.succeeded ? readBuiltFile(result) : "";
}

CompiledPtx ClangUnit::deviceCode() {
  std::string plain = frontEnd(true, {"-debug-info-kind=standalone", "-fno-strict-return"});
  if (request_.isRelocatable) plain = withStaticsRenamed(std::move(plain));
  if (plain.empty()) return {};
  // As nvcc does, it inlines nearly everything. Statements stay on their own lines, and neither loops nor products
  // need wider integers.
  Words words;
  add(words,
      "clang -cc1 -triple nvptx-nvidia-cuda -O2 -funroll-loops -emit-llvm -fno-temp-file -discard-value-names "
      "-disable-free -w -mllvm -inline-threshold=5000 "
      "-mllvm -pick-merged-source-locations -mllvm -simplifycfg-sink-common=false -mllvm -replexitval=never -mllvm "
      "-disable-licm-promotion -mllvm -opt-disable=jump-threading,mldst-motion,aggressive-instcombine");
  const Path optimised = folder_.path() / "optimised.ll";
  writeFile(folder_.path() / "unit.ll", ir::withStoresKept(plain));
  words.insert(words.end(), {utf8(folder_.path() / "unit.ll"), "-o", utf8(optimised)});
  if (const ToolResult result = runTool(words, folder_); !result.succeeded) {
    errors = clangDiagnostics(result.output, request_.sources, true);
    return {};
  }
  return {ir::toPtx(readBuiltFile(optimised), request_.target, true), ir::toPtx(plain, request_.target, false)};
}

std::string ClangUnit::hostIr(std::size_t module) {
  const Path number = folder_.path() / "module";
  writeFile(number, std::to_string(module) + '\0');
  Words more{"-debug-info-kind=line-tables-only"};
  if (language_ == Language::cuda) more.insert(more.end(), {"-fcuda-include-gpubinary", utf8(number)});
  std::string ir = frontEnd(false, more);
  // The name ends in the file's id, for a function that a device link would write.
  constexpr std::string_view kRegister = "@__cudaRegisterLinkedBinary";
  const std::size_t at = ir.find(kRegister);
  return at == std::string::npos ? ir : replaceAll(ir, ir.substr(at, ir.find('(', at) - at), kRegister);
}

}  // namespace gridlens
