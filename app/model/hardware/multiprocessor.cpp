#include "app/model/hardware/multiprocessor.h"

#include <array>

#include "app/base/choices.h"
#include "app/base/error.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr Count kKiB = 1024;

Multiprocessor real(int major, int minor, const char* family, Count threads, Count blocks, Count sharedKiB) {
  return {.capability = std::to_string(major) + "." + std::to_string(minor),
          .name = family,
          .threads = threads,
          .blocks = blocks,
          .registers = 64 * kKiB,
          .sharedBytes = sharedKiB * kKiB,
          .reservedSharedBytes = major >= 8 ? kKiB : 0,
          .sharedUnit = sharedUnitOf(major)};
}

Multiprocessor parseMadeUp(std::string_view text) {
  Multiprocessor sm;
  const std::array fields{&sm.threads, &sm.blocks, &sm.registers, &sm.sharedBytes};
  for (const std::string_view setting : split(text, ',')) {
    const std::vector<std::string_view> sides = split(setting, '=');
    const std::optional<Count> value = sides.size() == 2 ? parseInteger(trim(sides[1])) : std::nullopt;
    if (!value || *value < 1 || *value > INT32_MAX) {
      throw BadInput("\"{0}\" is not a limit such as threads=1536."_t(excerpt(setting)));
    }
    *fields.at(findChoice(trim(sides[0]), {"threads", "blocks", "registers", "shared"})) = *value;
  }
  if (sm.threads == 0) throw BadInput("A made-up SM needs its threads, as in threads=1536,blocks=8."_t);
  return sm;
}

}  // namespace

Phrase Multiprocessor::title() const {
  return madeUp() ? "a made-up SM"_t : "{0}, compute capability {1}"_t(name, capability);
}

int Multiprocessor::number() const { return std::stoi(replaceAll(capability, ".", "")); }

Count Multiprocessor::sharedBytesPerBlock() const {
  return number() < 70 ? kSharedBytesWithoutOptIn : sharedBytes - reservedSharedBytes;
}

Count Multiprocessor::registersPerBlock() const { return number() == 53 || number() == 62 ? registers / 2 : registers; }

std::span<const Multiprocessor> architectures() {
  static const std::array table{real(5, 0, "Maxwell", 2048, 32, 64),     real(5, 2, "Maxwell", 2048, 32, 96),
                                real(5, 3, "Tegra X1", 2048, 32, 64),    real(6, 0, "Pascal", 2048, 32, 64),
                                real(6, 1, "Pascal", 2048, 32, 96),      real(6, 2, "Tegra X2", 2048, 32, 64),
                                real(7, 0, "Volta", 2048, 32, 96),       real(7, 2, "Xavier", 2048, 32, 96),
                                real(7, 5, "Turing", 1024, 16, 64),      real(8, 0, "Ampere", 2048, 32, 164),
                                real(8, 6, "Ampere", 1536, 16, 100),     real(8, 7, "Orin", 1536, 16, 164),
                                real(8, 9, "Ada", 1536, 24, 100),        real(9, 0, "Hopper", 2048, 32, 228),
                                real(10, 0, "Blackwell", 2048, 32, 228), real(10, 3, "Blackwell", 2048, 32, 228),
                                real(11, 0, "Thor", 1536, 24, 228),      real(12, 0, "Blackwell", 1536, 24, 100),
                                real(12, 1, "Blackwell", 1536, 24, 100)};
  return table;
}

const Multiprocessor& defaultArchitecture() {
  static const Multiprocessor hopper = parseMultiprocessor("9.0");
  return hopper;
}

Multiprocessor parseMultiprocessor(std::string_view text) {
  std::string wanted = lowercase(trim(narrowed(text)));
  if (wanted.find('=') != std::string::npos) return parseMadeUp(wanted);
  if (wanted == "10.1" || wanted == "101" || wanted.ends_with("_101")) wanted = "11.0";  // Thor, until CUDA 13
  std::vector<std::string> known;
  for (const Multiprocessor& sm : architectures()) {
    const std::string digits = replaceAll(sm.capability, ".", "");
    if (wanted == sm.capability || wanted == digits || wanted == "sm_" + digits || wanted == "compute_" + digits)
      return sm;
    known.push_back(sm.capability);
  }
  throw BadInput("\"{0}\" is not an architecture. Choose from {1}, or make one up: threads=1536,blocks=8."_t(
      excerpt(text), join(known, ", ")));
}

Multiprocessor realArchitecture(std::string_view arch) {
  const Multiprocessor sm = arch.empty() ? Multiprocessor() : parseMultiprocessor(arch);
  return sm.madeUp() ? defaultArchitecture() : sm;
}

std::string textOf(const Multiprocessor& sm) {
  if (!sm.madeUp()) return sm.capability;
  std::string text = "threads=" + std::to_string(sm.threads);
  for (const auto& [name, limit] :
       {std::pair(",blocks=", sm.blocks), {",registers=", sm.registers}, {",shared=", sm.sharedBytes}}) {
    if (limit != kUnlimited) text += name + std::to_string(limit);
  }
  return text;
}

}  // namespace gridlens
