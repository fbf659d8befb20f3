#include "app/program/nvcc_arguments.h"

#include <algorithm>
#include <cctype>
#include <deque>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "app/model/hardware/multiprocessor.h"

namespace gridlens {
namespace {

// Flags by their names without dashes, short and long.
constexpr std::string_view kTargetFlags = "arch gpu-architecture code gpu-code gencode generate-code";
constexpr std::string_view kDroppedWithValue =
    "cudart cudadevrt rdc relocatable-device-code Xfatbin compress-mode Xnvlink nvlink-options dopt";
constexpr std::string_view kDroppedSwitches =
    "G device-debug lineinfo generate-line-info dlto lto dlink-time-opt no-compress nodlink no-device-link";
constexpr std::string_view kOutputsWithValue =
    "o output-file odir output-directory MF dependency-output MT dependency-target-name";
constexpr std::string_view kDependencySwitches =
    "MD MMD generate-dependencies-with-compile generate-nonsystem-dependencies-with-compile";
constexpr std::string_view kOutputSwitches = "MP generate-dependency-targets keep";
constexpr std::string_view kLinkedWithValue = "l library L library-path Xlinker linker-options";
constexpr std::string_view kOthersWithValue =
    "x I include-path isystem system-include include pre-include D define-macro U undefine-macro Xcompiler "
    "compiler-options Xptxas ptxas-options Xcudafe ccbin compiler-bindir std O optimize maxrregcount t threads m "
    "machine Werror diag-suppress diag-warn diag-error fmad ftz prec-div prec-sqrt optf options-file keep-dir run-args "
    "default-stream opt-info optimization-info Ofc Ofast-compile ftemplate-backtrace-limit ftemplate-depth Xarchive "
    "archive-options arbin archiver-binary ldir libdevice-directory target-dir target-directory Xcicc time e entries "
    "static-global-template-stub device-entity-has-hidden-visibility split-compile split-compile-extended jtd "
    "jump-table-density fdevice-time-trace hls host-linker-script device-stack-protector frandom-seed";
constexpr std::string_view kOtherGoals =
    "V version h help E preprocess M MM generate-dependencies generate-nonsystem-dependencies ptx cubin fatbin cuda "
    "list-gpu-arch list-gpu-code arch-ls code-ls";

// At spaces outside quotes, as nvcc reads an options file.
std::vector<std::string> wordsOfOptions(std::string_view text) {
  std::vector<std::string> words(1);
  bool isQuoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      isQuoted = !isQuoted;
    } else if (!isQuoted && std::isspace(static_cast<unsigned char>(text[i])) != 0) {
      words.emplace_back();
    } else {
      words.back() += text[text[i] == '\\' && i + 1 < text.size() ? ++i : i];
    }
  }
  std::erase(words, "");
  return words;
}

// A build may name it by its path.
bool isRuntimeLibrary(const std::string& file) {
  const std::string name = utf8(pathFromUtf8(file).filename());
  return name.starts_with("libcudart") || name.starts_with("libcudadevrt");
}

}  // namespace

bool belongsToNvidia(std::string_view name) {
  const bool isDriverCall = name.size() > 2 && name.starts_with("cu") && std::isupper(name[2]) != 0;
  return isDriverCall ||
         std::ranges::any_of(split("cuda cublas cufft curand cusparse cusolver cudnn cutensor cupti npp "
                                   "nvrtc nvjpeg nvml nccl",
                                   ' '),
                             [&](std::string_view start) { return name.starts_with(start); });
}

struct NvccArguments::Flag {
  std::string name;
  std::string value;
  std::vector<std::string> whole;  // as it was typed

  bool is(std::string_view list) const { return isListed(name, list); }
  void addTo(std::vector<std::string>& list) const { list.insert(list.end(), whole.begin(), whole.end()); }
};

NvccArguments::NvccArguments(const std::vector<std::string>& words) {
  constexpr int kMostOptionFiles = 100;
  int optionFiles = 0;
  std::deque<std::string> rest(words.begin(), words.end());
  const auto next = [&] {
    std::string word = std::move(rest.front());
    rest.pop_front();
    return word;
  };
  while (!rest.empty()) {
    const std::string word = next();
    if (!word.starts_with('-')) {
      untargeted.push_back(word);
      const bool isSource = isListed(extensionOf(pathFromUtf8(word)), ".cu .cpp .cc .cxx .c");
      if (isSource || !isRuntimeLibrary(word)) (isSource ? sources : linked).push_back(word);
      continue;
    }
    const std::size_t start = word.starts_with("--") ? 2 : 1;
    const std::size_t equals = word.find('=');
    Flag flag{word.substr(start, equals - start), equals == std::string::npos ? "" : word.substr(equals + 1), {word}};
    const std::array lists{kTargetFlags, kDroppedWithValue, kOutputsWithValue, kLinkedWithValue, kOthersWithValue};
    if (std::ranges::any_of(lists, [&](std::string_view list) { return flag.is(list); })) {
      if (equals == std::string::npos && !rest.empty()) flag.value = flag.whole.emplace_back(next());
    } else if (start == 1 && (word[1] == 'l' || word[1] == 'L') && !flag.is("lib link lineinfo list-gpu-arch lto")) {
      flag = {word.substr(1, 1), word.substr(2), {word}};
    }
    if (!flag.is("optf options-file")) {
      take(std::move(flag));
      continue;
    }
    if (++optionFiles > kMostOptionFiles)
      throw fileError(flag.value, "it includes more than {0} files"_t(kMostOptionFiles));
    std::string text;
    for (const std::string_view file : split(flag.value, ',')) text += readTextFile(pathFromUtf8(file)) + "\n";
    const std::vector<std::string> more = wordsOfOptions(text);
    rest.insert(rest.begin(), more.begin(), more.end());
  }
}

void NvccArguments::take(Flag flag) {
  if (flag.is(kTargetFlags)) flag.addTo(targetFlags);
  if (flag.is("arch gpu-architecture")) return targets.setArch(flag.value);
  if (flag.is("code gpu-code")) return targets.addCode(flag.value);
  if (flag.is(kTargetFlags)) return targets.addGencode(flag.value);
  if (flag.is("std")) flag.whole = {"-std=" + workingStandard(flag.value)};
  flag.addTo(untargeted);
  if (flag.is("o output-file")) outputFile = flag.value;
  allAreCuda |= flag.is("x") && flag.value == "cu";
  if (flag.is("rdc relocatable-device-code")) isRelocatable = flag.value == "true";
  isRelocatable |= flag.is("dc device-c");
  isVerbose |= flag.is("v verbose dryrun");
  listsDependencies |= flag.is(kDependencySwitches);
  needsPtxas |= flag.is("Xptxas ptxas-options res-usage resource-usage");
  if (flag.is("c compile dc device-c dw device-w lib")) {
    if (goal == Goal::program) goal = Goal::objects;
    if (goal == Goal::objects) outputs.emplace_back(flag.is("lib") ? "-lib" : "-c");
  } else if (flag.is("dlink device-link")) {
    goal = Goal::deviceLink;
  } else if (flag.is(kOtherGoals)) {
    goal = Goal::other;
  } else if (flag.is("run")) {
    runs = true;
  } else if (flag.is("run-args")) {
    std::ranges::copy(wordsOfOptions(replaceAll(flag.value, ",", " ")), std::back_inserter(runArguments));
  } else if (flag.is(kOutputsWithValue) || flag.is(kOutputSwitches) || flag.is(kDependencySwitches)) {
    flag.addTo(outputs);
  } else if (flag.is(kLinkedWithValue)) {
    if (!flag.is("l library") || !belongsToNvidia(flag.value)) flag.addTo(linked);
  } else if (!flag.is(kDroppedWithValue) && !flag.is(kDroppedSwitches)) {
    flag.addTo(flags);
  }
}

bool NvccArguments::hasCuda() const {
  return std::ranges::any_of(sources, [&](const std::string& source) { return isCuda(source); });
}

bool NvccArguments::isCuda(const std::string& source) const {
  return allAreCuda || extensionOf(pathFromUtf8(source)) == ".cu";
}

std::set<Path> NvccArguments::namedFiles() const {
  std::set<Path> files;
  const auto add = [&](const Path& file) {
    if (std::error_code error; is_regular_file(file, error)) files.insert(canonical(file));
  };
  for (const std::string& word : sources) add(pathFromUtf8(word));
  for (const std::string& word : linked) {
    add(pathFromUtf8(word));
    const Path folder = pathFromUtf8(word.starts_with("-L") ? word.substr(2) : word);
    for (const std::string& library : linked) {
      add(folder / pathFromUtf8("lib" + (library.starts_with("-l") ? library.substr(2) : library) + ".a"));
    }
  }
  return files;
}

NvccArguments argumentsOfRun(const std::vector<std::string>& words, const std::string& arch) {
  NvccArguments arguments(words);
  if (arguments.sources.empty()) throw BadInput("Name the program's files, as in: gridlens run main.cu"_t);
  if (arguments.goal != NvccArguments::Goal::program || !arguments.outputs.empty() || arguments.runs) {
    throw BadInput("run builds and runs a whole program. For nvcc's other work, use gridlens nvcc."_t);
  }
  if (!arch.empty()) {
    arguments.targets = {};
    arguments.targets.setArch(std::to_string(realArchitecture(arch).number()));
  }
  return arguments;
}

}  // namespace gridlens
