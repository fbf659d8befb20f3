#include "app/compile/sources.h"

#include <algorithm>

#include "app/base/files.h"
#include "app/base/sandbox.h"
#include "app/base/text.h"
#include "app/compile/pasted.h"
#include "app/model/code/package.h"
#include "app/model/code/variants.h"

namespace gridlens {
namespace {

constexpr std::size_t kMostSources = 1000;
constexpr std::string_view kStagedPrefix = "gridlens_source_";

struct Include {
  Path name;
  Path file;
  bool needsSearchPath;
};

// The compiler finds its own headers unasked, and they are too many to copy.
bool isCompilers(const Path& folder) {
  std::error_code error;
  return exists(folder / "cuda_runtime.h", error) || exists(folder / "stdio.h", error);
}

// "TILE=16" as -D reads it.
std::string definition(const std::string& macro) {
  const std::size_t sign = macro.find('=');
  return "#define " + macro.substr(0, sign) + " " + (sign == std::string::npos ? "1" : macro.substr(sign + 1)) + "\n";
}

bool mayInclude(const Path& file, const CompileOptions& options) {
  const auto holdsIt = [&](const Path& folder) { return mayReadFor(file, folder); };
  return holdsIt(options.sandbox) || std::ranges::any_of(options.includePaths, holdsIt);
}

// The header that this line includes, if it lies beside the including file, on the include path or beside the kernel.
std::optional<Include> includeIn(std::string_view line, const Path& including, const Path& kernel,
                                 const CompileOptions& options) {
  for (const std::string_view word : {"#", "include"}) {
    line = trim(line);
    if (!line.starts_with(word)) return std::nullopt;
    line.remove_prefix(word.size());
  }
  line = trim(line);
  const bool quoted = line.starts_with('"');
  const std::size_t end = line.find(quoted ? '"' : '>', 1);
  if (end == std::string_view::npos || (!quoted && !line.starts_with('<'))) return std::nullopt;
  const Path name = pathFromUtf8(replaceAll(line.substr(1, end - 1), "\\", "/"));
  std::vector<Path> folders;
  if (quoted) folders.push_back(including.parent_path());
  std::ranges::remove_copy_if(options.includePaths, std::back_inserter(folders), isCompilers);
  // A student's program may well be called "vector" or "random".
  if (quoted || name.has_extension()) folders.push_back(kernel.parent_path());
  for (const Path& folder : folders) {
    std::error_code error;
    const Path file = canonical(folder / name, error);
    if (!error && is_regular_file(file, error) && mayInclude(file, options))
      return Include{name, file, !quoted || &folder != folders.data()};
  }
  return std::nullopt;
}

}  // namespace

std::vector<SourceFile> readSources(const Path& file, const CompileOptions& options) {
  if (isPacked(file)) return packedVariant(file, options).sources;
  std::vector<SourceFile> sources{variantOf(readSource(file), options)};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i].text = withoutNotebookLine(std::move(sources[i].text));
    const SourceFile source = sources[i];
    for (const std::string_view line : split(source.text, '\n')) {
      const std::optional<Include> include = includeIn(line, source.path, file, options);
      if (!include || std::ranges::find(sources, include->file, &SourceFile::path) != sources.end()) continue;
      if (sources.size() == kMostSources) throw fileError(file, "it includes more than {0} files"_t(kMostSources));
      sources.push_back(readSource(include->file));
    }
  }
  return sources;
}

void addInputFiles(const Scene& scene, std::vector<Path>& files) {
  const auto add = [&](const Path& file) { files.push_back(isPacked(file) ? file.parent_path() : file); };
  add(scene.input.file);
  for (const Path& file : {scene.codeFile(), scene.kernel().reference}) {
    if (file.empty()) continue;
    add(file);
    try {
      for (const SourceFile& source : readSources(file, scene.kernel().compile)) files.push_back(source.path);
    } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): the launch says why, and a scene is saved without one
    }
  }
}

bool isLibraryFile(const Path& file) {
  const std::string name = file.generic_string();
  for (const char* part : {"/include/c++/", "/lib/gcc/", "/sysdeps/", "tmpxft_", "/gridlens-toolchain/"}) {
    if (contains(name, part)) return true;
  }
  for (Path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (isCompilers(folder)) return true;
  }
  return false;
}

// Taking a kernel's address instantiates it.
std::string instantiationOf(const std::string& instance) {
  const auto allowed = [](char letter) { return isWordCharacter(letter) || contains("<>,:* -", {&letter, 1}); };
  if (instance.empty() || !std::ranges::all_of(instance, allowed)) return {};
  return "\nvoid* gridlensInstance() { return (void*)&" + instance + "; }\n";
}

std::string stagedName(std::size_t source) { return std::string(kStagedPrefix) + std::to_string(source) + ".cu"; }

std::vector<std::string> stageSources(const std::vector<SourceFile>& sources, const CompileOptions& options,
                                      const Path& folder, const std::function<std::string(std::size_t)>& nameOf) {
  const Path& kernel = sources.front().path;
  Path home = "in";  // as deep as the kernel's own folder, for names that start with ..
  for (auto depth = std::ranges::distance(kernel); depth > 2; --depth) home /= "in";
  std::vector<std::pair<std::size_t, Path>> copies{{0, home / stagedName(0)}};
  bool needsSearchPath = false;
  for (std::size_t i = 0; i < std::min(copies.size(), kMostSources); ++i) {
    const auto [source, place] = copies[i];
    std::string text;
    for (const std::string& macro : i == 0 ? options.macros : std::vector<std::string>()) text += definition(macro);
    text += "#line 1 \"" + replaceAll(replaceAll(replaceAll(nameOf(source), "\\", "\\\\"), "\"", "\\\""), "\n", "\\n") +
            "\"\n";
    for (const std::string_view line : split(sources[source].text, '\n')) {
      const std::optional<Include> include = includeIn(line, sources[source].path, kernel, options);
      text.append(include ? replaceAll(line, "\\", "/") : std::string(line)).push_back('\n');
      const auto header = include ? std::ranges::find(sources, include->file, &SourceFile::path) : sources.end();
      if (header == sources.end()) continue;
      needsSearchPath |= include->needsSearchPath;
      const Path start = include->needsSearchPath ? home : place.parent_path();
      if (include->name.has_root_path() || std::ranges::count(include->name, "..") > std::ranges::distance(start))
        continue;
      std::error_code error;
      create_directories((folder / start / include->name).parent_path(), error);
      const std::pair<std::size_t, Path> copy{header - sources.begin(), (start / include->name).lexically_normal()};
      if (std::ranges::count(copies, copy) == 0) copies.push_back(copy);
    }
    create_directories((folder / place).parent_path());
    writeFile(folder / place, text);
  }
  if (!needsSearchPath) return {utf8(copies.front().second)};  // a header called math.h must not hide the system's
  return {"-I", utf8(home), utf8(copies.front().second)};
}

std::optional<int> sourceNamed(const std::vector<SourceFile>& sources, std::string_view name) {
  for (std::size_t i = 0; i < sources.size(); ++i) {
    std::error_code error;
    const Path path = pathFromUtf8(name);
    if (path.filename() == stagedName(i) || (path.is_absolute() && equivalent(path, sources[i].path, error))) return i;
  }
  return std::nullopt;
}

}  // namespace gridlens
