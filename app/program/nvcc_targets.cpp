#include "app/program/nvcc_targets.h"

#include <algorithm>

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/model/hardware/multiprocessor.h"

namespace gridlens {
namespace {

// 86 and 90 from "[sm_86,compute_90a]". Throws BadInput if there is none.
std::vector<int> numbersIn(std::string_view value) {
  constexpr std::string_view kDigits = "0123456789";
  std::vector<int> numbers;
  for (std::size_t at = 0; (at = value.find_first_of(kDigits, at)) != std::string_view::npos;) {
    const std::string_view digits = value.substr(at, value.find_first_not_of(kDigits, at) - at);
    if (digits.size() == 2 || digits.size() == 3) numbers.push_back(std::stoi(std::string(digits)));
    at += digits.size();
  }
  if (numbers.empty()) throw BadInput("\"{0}\" is not an architecture, such as sm_86."_t(excerpt(value)));
  return numbers;
}

Multiprocessor nearestTo(int gpu) {
  constexpr int kTwinOfOrin = 88;
  if (gpu < architectures().front().number()) return architectures().front();
  return parseMultiprocessor("sm_" + std::to_string(gpu == kTwinOfOrin ? gpu - 1 : gpu));
}

}  // namespace

void NvccTargets::setArch(std::string_view value) {
  isNative_ = value == "native";
  arch_ = isNative_ || value.starts_with("all") ? 0 : numbersIn(value).front();
}

void NvccTargets::addCode(std::string_view value) { std::ranges::copy(numbersIn(value), std::back_inserter(codes_)); }

void NvccTargets::addGencode(std::string_view value) {
  std::vector<int> numbers = numbersIn(value);
  if (value.find("code=") < value.find("arch=")) std::ranges::reverse(numbers);
  for (std::size_t i = numbers.size() > 1 ? 1 : 0; i < numbers.size(); ++i)
    gencodes_.push_back({numbers.front(), numbers[i]});
}

std::vector<NvccTargets::Pair> NvccTargets::pairs() const {
  std::vector<Pair> all = gencodes_;
  for (const int gpu : codes_) all.push_back({arch_ == 0 ? gpu : arch_, gpu});
  if (arch_ != 0 && codes_.empty()) all.push_back({arch_, arch_});
  return all;
}

BuildTarget NvccTargets::choose() const {
  const std::vector<Pair> all = pairs();
  if (all.empty()) return {};
  const Pair best = std::ranges::max(all, {}, [](const Pair& pair) {
    const Multiprocessor sm = nearestTo(pair.gpu);
    return std::tuple(sm.sharedBytesPerBlock(), sm.registersPerBlock(), sm == defaultArchitecture(), pair.gpu,
                      pair.code);
  });
  const Multiprocessor sm = nearestTo(best.gpu);
  BuildTarget target{"sm_" + std::to_string(sm.number()), best.code};
  if (best.gpu < architectures().front().number())
    target.note =
        "sm_{0} is older than any GPU that gridlens knows, so the limits are those of {1}."_t(best.gpu, target.arch);
  return target;
}

bool missesOldWarpCalls(std::string_view output) {
  // The votes only get a warning, and ptxas refuses them later.
  return contains(output, "() is not valid on compute_70") ||
         std::ranges::any_of(split("shfl shfl_up shfl_down shfl_xor", ' '), [&](std::string_view name) {
           return contains(output, "\"__" + std::string(name) + "\" is undefined");
         });
}

int NvccTargets::oldest() const {
  const std::vector<Pair> all = pairs();
  return all.empty() ? 0 : std::ranges::min(all, {}, &Pair::code).code;
}

}  // namespace gridlens
