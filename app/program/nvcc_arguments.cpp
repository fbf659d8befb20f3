#include "app/program/nvcc_arguments.h"

#include <algorithm>
#include <cctype>

#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

bool isAmong(std::string_view word, std::string_view list) { return std::ranges::count(split(list, ' '), word) > 0; }

// Flags by their names without dashes, short and long.
constexpr std::string_view kTargetFlags = "arch gpu-architecture code gpu-code gencode generate-code";
constexpr std::string_view kDroppedWithValue =
    "cudart cudadevrt rdc relocatable-device-code Xfatbin compress-mode Xnvlink nvlink-options";
constexpr std::string_view kDroppedSwitches =
    "G device-debug lineinfo generate-line-info dlto dlink-time-opt no-compress nodlink no-device-link";
constexpr std::string_view kOutputsWithValue =
    "o output-file odir output-directory MF dependency-output MT dependency-target-name";
constexpr std::string_view kOutputSwitches =
    "MD MMD MP generate-dependencies-with-compile generate-nonsystem-dependencies-with-compile "
    "generate-dependency-targets run keep";
constexpr std::string_view kLinkedWithValue = "l library L library-path Xlinker linker-options";
constexpr std::string_view kOthersWithValue =
    "x I include-path isystem system-include include pre-include D define-macro U undefine-macro Xcompiler "
    "compiler-options Xptxas ptxas-options Xcudafe ccbin compiler-bindir std O optimize maxrregcount t threads m "
    "machine "
    "Werror diag-suppress diag-warn diag-error fmad ftz prec-div prec-sqrt optf options-file keep-dir run-args "
    "default-stream";
constexpr std::string_view kOtherGoals =
    "V version h help E preprocess M MM generate-dependencies generate-nonsystem-dependencies ptx cubin fatbin cuda "
    "list-gpu-arch list-gpu-code arch-ls code-ls";

// "sm_86" from "arch=compute_86,code=sm_86" or "sm_86a". Empty for "native" and "all".
std::string archIn(std::string_view value) {
  const std::size_t start = std::min(value.find_first_of("0123456789"), value.size());
  const std::string_view digits = value.substr(start, value.find_first_not_of("0123456789", start) - start);
  return digits.empty() ? "" : "sm_" + std::string(digits);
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

NvccArguments::NvccArguments(const std::vector<std::string>& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!word.starts_with('-')) {
      const bool isSource = isAmong(extensionOf(pathFromUtf8(word)), ".cu .cpp .cc .cxx .c");
      (isSource ? sources : linked).push_back(word);
      continue;
    }
    const std::size_t start = word.starts_with("--") ? 2 : 1;
    const std::size_t equals = word.find('=');
    std::string name = word.substr(start, equals - start);
    std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
    std::vector<std::string> whole{word};
    const auto takesValue = [&](std::string_view list) { return isAmong(name, list); };
    const std::array lists{kTargetFlags, kDroppedWithValue, kOutputsWithValue, kLinkedWithValue, kOthersWithValue};
    if (equals == std::string::npos && i + 1 < words.size() && std::ranges::any_of(lists, takesValue)) {
      value = whole.emplace_back(words[++i]);
    } else if (start == 1 && (word[1] == 'l' || word[1] == 'L') &&
               !isAmong(name, "l L lib link lineinfo list-gpu-arch")) {
      name = word[1];
      value = word.substr(2);
    }
    const auto addTo = [&](std::vector<std::string>& list) { list.insert(list.end(), whole.begin(), whole.end()); };
    allAreCuda |= name == "x" && value == "cu";
    if (isAmong(name, kTargetFlags)) {
      if (arch.empty()) arch = archIn(value);
    } else if (isAmong(name, "c compile dc device-c dw device-w lib")) {
      goal = Goal::objects;
      outputs.emplace_back(name == "lib" ? "-lib" : "-c");
    } else if (isAmong(name, "dlink device-link")) {
      goal = Goal::deviceLink;
    } else if (isAmong(name, kOtherGoals)) {
      goal = Goal::other;
    } else if (isAmong(name, kOutputsWithValue) || isAmong(name, kOutputSwitches)) {
      addTo(outputs);
    } else if (isAmong(name, kLinkedWithValue)) {
      if (!isAmong(name, "l library") || !belongsToNvidia(value)) addTo(linked);
    } else if (!isAmong(name, kDroppedWithValue) && !isAmong(name, kDroppedSwitches)) {
      addTo(flags);
    }
  }
}

bool NvccArguments::isCuda(const std::string& source) const {
  return allAreCuda || extensionOf(pathFromUtf8(source)) == ".cu";
}

}  // namespace gridlens
