#include "app/ptx/setup.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/base/recent.h"
#include "app/base/text.h"
#include "app/ptx/narrow_pointers.h"

namespace gridlens::ptx {
namespace {

double volumeOf(const Extent& extent) { return 1.0 * extent[0] * extent[1] * extent[2]; }

void checkShape(const Entry& entry, const Launch& launch) {
  const double threadsPerBlock = volumeOf(launch.block);
  if (!isValidShape(launch.grid, launch.block)) throw BadInput("CUDA would refuse this grid or block."_t);
  if ((entry.requiredBlock && *entry.requiredBlock != launch.block) ||
      (entry.largestBlock && threadsPerBlock > volumeOf(*entry.largestBlock))) {
    throw BadInput("The kernel's launch bounds do not allow this block."_t);
  }
  requireRunnableGrid(volumeOf(launch.grid), threadsPerBlock);
  if (launch.parameters.size() != entry.parameterBytes) {
    throw BadInput(
        "The kernel takes {0} bytes of parameters, not {1}."_t(entry.parameterBytes, launch.parameters.size()));
  }
}

// Linking takes longer than a small launch.
std::shared_ptr<const Program> linkedFor(const Launch& launch, const Device& device) {
  using Key = std::tuple<std::shared_ptr<const Syntax>, std::size_t, std::size_t, std::optional<Resident>>;
  static Recent<Key, std::shared_ptr<const Program>> recent(kKernelsKept);
  const std::size_t buffers = launch.resident ? 0 : device.allocations.size();
  return recent.get(std::tie(launch.module.syntax, launch.entry, buffers, launch.resident), [&] {
    return std::make_shared<const Program>(
        link(launch.module, launch.entry, buffers, launch.resident ? &*launch.resident : nullptr));
  });
}

void initialise(const Declaration& declared, const std::vector<Word>& addresses, std::uint8_t* bytes) {
  std::ranges::copy(declared.initial, bytes);
  for (const Relocation& relocation : declared.relocations) {
    const Term& target = relocation.target;
    const Word address = target.kind == Term::function ? addressOfFunction(target.value) : addresses[target.value];
    const Word pointer = address + relocation.addend;
    const Word value = (relocation.isNarrow ? narrowPointer(pointer) : pointer) >> relocation.shift;
    for (std::uint32_t i = 0; i < relocation.bytes; ++i) bytes[relocation.offset + i] = value >> (8 * i) & 0xFF;
  }
}

}  // namespace

bool isValidShape(const Extent& grid, const Extent& block) {
  return volumeOf(block) > 0 && volumeOf(block) <= 1024 && block[2] <= 64 && volumeOf(grid) > 0 &&
         grid[0] <= INT32_MAX && grid[1] <= 65535 && grid[2] <= 65535;
}

void requireRunnableGrid(double blocks, double threadsPerBlock) {
  if (blocks * threadsPerBlock <= kMostThreads && blocks * std::ceil(threadsPerBlock / kLanes) <= kMostWarps) return;
  throw BadInput("This grid is too large: gridlens runs up to {0} threads, in up to {1} warps."_t(grouped(kMostThreads),
                                                                                                  grouped(kMostWarps)));
}

Setup::Setup(Launch asked, Device memory)
    : launch(std::move(asked)),
      device(std::move(memory)),
      linked(linkedFor(launch, device)),
      constants(launch.parameters) {
  const Module& module = launch.module;
  checkShape(module.entries[launch.entry], launch);
  threadsPerBlock = static_cast<std::uint32_t>(volumeOf(launch.block));
  blocks = static_cast<std::int64_t>(volumeOf(launch.grid));
  threads = blocks * threadsPerBlock;
  const Word shared = launch.dynamicSharedBytes == 0 ? program.staticSharedBytes
                                                     : Word{program.dynamicSharedStart} + launch.dynamicSharedBytes;
  if (shared > kMostSharedBytes)
    throw BadInput("A block may have at most {0} bytes of shared memory."_t(kMostSharedBytes));
  sharedBytes = static_cast<std::uint32_t>(shared);
  if (!launch.resident && device.allocations.size() + module.variables.size() > kMostBuffers) {
    throw BadInput("A kernel may have at most {0} buffers and variables."_t(kMostBuffers));
  }

  constants.resize(program.constantBytes);
  if (launch.resident && !launch.resident->textures.empty()) {
    const std::span textures(launch.resident->textures);
    std::memcpy(&constants[program.texturesStart], textures.data(), textures.size_bytes());
  }
  for (std::size_t i = 0; i < program.addresses.size(); ++i) {
    const Declaration& declared = module.syntax->declarations[i];
    if (declared.recordedAs) {
      if (launch.resident) continue;
      initialise(declared, program.addresses, device.allocate(static_cast<std::int64_t>(declared.bytes)).data.get());
    } else if (program.addresses[i] >= startOf(Window::constant)) {
      std::uint8_t* bytes = constants.data() + (program.addresses[i] - startOf(Window::constant));
      initialise(declared, program.addresses, bytes);
      if (const auto filled = launch.constants.find(declared.name); filled != launch.constants.end()) {
        std::copy_n(filled->second.begin(), std::min<Word>(filled->second.size(), declared.bytes), bytes);
      }
    }
  }
}

std::map<std::string, Bytes> initialValues(const Module& module, const Resident& resident) {
  std::vector<Word> addresses(module.syntax->declarations.size());
  layOutResident(module, resident, addresses);
  std::map<std::string, Bytes> values;
  for (const Declaration& declared : module.syntax->declarations) {
    if (!declared.recordedAs && declared.space != Space::constant) continue;
    initialise(declared, addresses, (values[declared.name] = declared.initial).data());
  }
  return values;
}

Result Setup::finish(const FaultSites& faults, std::vector<BlockOutput> prints, bool printsAreCut) const {
  Result result{.printedIsCut = printsAreCut};
  for (std::size_t kind = 0; kind < kFaultKinds; ++kind) {
    const auto [site, message] = faults[kind];
    if (site == FaultSite::kNone) continue;
    Fault& fault = result.faults.emplace_back(Fault{static_cast<FaultKind>(kind), static_cast<std::int64_t>(site >> 32),
                                                    program.code.at(site & lowBits(32)).site()});
    if (fault.kind == FaultKind::failedAssert) {
      fault.detail = stringAt(*this, startOf(Window::constant) + (message & lowBits(32))).value_or("");
    }
    result.complete &= !fault.endsLaunch();
  }
  std::ranges::stable_sort(prints, {}, &BlockOutput::block);
  for (const BlockOutput& output : prints) result.printed += output.text;
  return result;
}

}  // namespace gridlens::ptx
