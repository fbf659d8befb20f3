#include "app/cli/mark/submissions.h"

#include <algorithm>
#include <span>

#include "app/base/encoding.h"
#include "app/base/files.h"
#include "app/compile/cache.h"
#include "app/model/code/program.h"

namespace gridlens {
namespace {

using HandedFiles = std::span<const HandedFile>;

constexpr std::size_t kLargestSharedHeader = std::size_t{1} << 20;

bool isUnopenedZip(const HandedFile& file) { return extensionOf(file.path) == ".zip"; }

bool isOtherArchive(const HandedFile& file) {
  return std::ranges::count(std::array{".rar", ".7z", ".tar", ".gz", ".tgz"}, extensionOf(file.path)) > 0;
}

bool isSource(const HandedFile& file) {
  return std::ranges::count(std::array{".cu", ".cpp", ".cc", ".cxx", ".c"}, extensionOf(file.path)) > 0;
}

// What cannot be read may have been a program.
bool startsProgram(const HandedFile& file) {
  if (!isSource(file)) return isUnopenedZip(file);
  try {
    SourceFile source;
    source.text = decodeText(file.read());
    return source.definesMain();
  } catch (const BadInput&) {
    return true;
  }
}

std::vector<HandedFile> headersBeside(const Path& file, const Path& reference) {
  std::vector<HandedFile> headers;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(absolute(file, error).parent_path(), error)) {
    if (isHeader(entry) && !equivalent(entry, reference, error))
      headers.push_back(handedFile(entry, entry.path().filename()));
  }
  return headers;
}

// A spreadsheet would drop the zeros of a folder called 007.
std::string folderName(const Path& folder) {
  const std::string name = utf8(folder);
  return name.find_first_not_of("0123456789.-eE") == std::string::npos ? name + "/" : name;
}

void addSubmissions(const Path& folder, HandedFiles files, Marked marked, std::vector<Submission>& found) {
  const auto starts = [&](const HandedFile& file) {
    return marked == Marked::programs ? startsProgram(file) : isCuda(file.path) || isUnopenedZip(file);
  };
  const auto first = std::ranges::find_if(files, starts);
  if (first == files.end() || std::none_of(first + 1, files.end(), starts)) {
    if (marked == Marked::programs) found.push_back({folderName(folder), {files.begin(), files.end()}});
    if (marked == Marked::programs || first == files.end()) return;
    Submission& kernel = found.emplace_back(Submission{utf8(folder / first->path), {*first}});
    std::ranges::copy_if(files, std::back_inserter(kernel.headers), isHeader, &HandedFile::path);
    return;
  }
  const auto isLoose = [](const HandedFile& file) { return !file.path.has_parent_path(); };
  std::vector<HandedFile> headers;
  std::ranges::copy_if(files, std::back_inserter(headers),
                       [&](const HandedFile& file) { return isLoose(file) && isHeader(file.path); });
  for (auto rest = files; !rest.empty();) {
    const HandedFile& file = rest.front();
    const Path part = *file.path.begin();
    std::vector<HandedFile> inner;
    for (; !rest.empty() && !isLoose(rest.front()) && *rest.front().path.begin() == part; rest = rest.subspan(1))
      inner.push_back({rest.front().path.lexically_relative(part), rest.front().bytes, rest.front().read});
    if (!inner.empty()) {
      addSubmissions(folder / part, inner, marked, found);
      continue;
    }
    if (isCuda(file.path) || starts(file) || isOtherArchive(file))
      found.push_back({utf8(folder / part), {file}, headers});
    rest = rest.subspan(1);
  }
}

}  // namespace

bool isCuda(const Path& file) { return extensionOf(file) == ".cu"; }

bool isHeader(const Path& file) {
  return std::ranges::count(std::array{".h", ".hpp", ".hh", ".cuh", ".inl", ".inc"}, extensionOf(file)) > 0;
}

void copyFiles(const std::vector<HandedFile>& files, const Path& folder) {
  std::size_t bytes = 0;
  for (const HandedFile& file : files) {
    if (file.bytes > kLargestSubmission - bytes)
      throw BadInput("Its files have more than {0} MB."_t(kLargestSubmission >> 20));
    bytes += file.bytes;
    keepFile(folder / file.path, file.read());
  }
}

std::vector<Path> Submission::sources() const {
  std::vector<Path> paths;
  for (const HandedFile& file : files) {
    if (isSource(file) || files.size() == 1) paths.push_back(file.path);
  }
  return paths;
}

void Submission::copyTo(const Path& folder) const {
  for (const HandedFile& header : headers) {
    try {
      if (header.bytes <= kLargestSharedHeader) copyFiles({header}, folder);
    } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): the compiler tells those who need it
    }
  }
  copyFiles(files, folder);
}

std::vector<Submission> submissionsIn(const std::vector<std::string>& names, Marked marked, const Path& reference) {
  if (names.empty()) throw BadInput("Name the files to mark, or their folder."_t);
  std::vector<Submission> found;
  for (const std::string& name : names) {
    const Path path = pathFromUtf8(name);
    const Path shown = pathFromUtf8(decodeName(name));
    if (std::error_code error; !is_directory(path, error) && extensionOf(path) != ".zip") {
      found.push_back({utf8(shown), {handedFile(path, shown.filename())}, headersBeside(path, reference)});
      continue;
    }
    const std::vector<HandedFile> files = filesIn(path, reference);
    // Among several folders of programs, it is a student's, and gets its row.
    if (std::ranges::none_of(files, isCuda, &HandedFile::path) && (names.size() == 1 || marked == Marked::kernels))
      throw fileError(path, "there is no .cu file in this folder"_t);
    addSubmissions(shown, files, marked, found);
  }
  return found;
}

}  // namespace gridlens
