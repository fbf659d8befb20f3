#include <algorithm>

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/device/commands.h"

namespace gridlens {
namespace {

void announce(DeviceState& device, LiveRegion& region) {
  device.journal.add({Step::Kind::allocation, device.place(), region.name, region.size}, device.call.site);
  for (const auto& check : device.checks) check->allocated(region);
}

void requireRoomForRegion(DeviceState& device) {
  if (device.heap.regions().size() + 1 < ptx::kMostResidentBuffers) return;
  throw BadInput("{0}: gridlens holds up to {1} allocations at once."_t(device.place().text(),
                                                                        grouped(ptx::kMostResidentBuffers)));
}

bool hasKnownTexels(const runtime::CreateTexture& texture) {
  const auto isSize = [](int size) { return size == 1 || size == 2 || size == 4; };
  const auto kind = static_cast<unsigned>(texture.channelKind);
  constexpr auto kFloating = static_cast<unsigned>(ptx::ChannelKind::floating);
  return isSize(texture.channels) && isSize(texture.channelBytes) &&
         (kind < kFloating || (kind == kFloating && texture.channelBytes > 1));
}

}  // namespace

void shareWithHost(DeviceState& device, LiveRegion& region) {
  const std::shared_ptr<std::uint8_t> shared = device.host.share(region.address, region.size);
  if (region.data) std::ranges::copy(region.bytes(), shared.get());
  region.data = shared;
  region.written = nullptr;  // the host's stores cannot be seen
}

void releaseRegion(DeviceState& device, LiveRegion& region) {
  device.repeats.forget();
  for (const auto& check : device.checks) check->released(region);
  if (region.isMappedByHost()) device.host.unshare(region.address, region.size);
  device.heap.remove(region.address, device.place());
}

runtime::Allocate::Answer carryOut(DeviceState& device, const runtime::Allocate& command) {
  constexpr Word kPitchUnit = 512;
  if (command.kind > MemoryKind::pinned) throw CallFailed(runtime::kInvalidValue);
  const auto [width, height, depth] = command.box;
  const Word pitch = command.isPitched ? ptx::roundUp(width, kPitchUnit) : width;
  const double wanted =
      static_cast<double>(std::max(width, pitch)) * static_cast<double>(height) * static_cast<double>(depth);
  if (wanted > static_cast<double>(device.options.memoryBytes - device.heap.usedBytes()))
    throw CallFailed(runtime::kMemoryAllocation);
  if (wanted == 0) return {0, pitch};
  requireRoomForRegion(device);

  Region region{{.size = static_cast<Count>(wanted)},
                command.kind,
                device.source.nameAllocatedAt(device.call.site),
                device.place()};
  if (command.isPitched) {
    region.rows = {static_cast<Count>(width), static_cast<Count>(height), static_cast<Count>(depth),
                   static_cast<Count>(pitch)};
  }
  LiveRegion* added = nullptr;
  try {
    if (command.kind == MemoryKind::device) region.data = zeroedArray<std::uint8_t>(region.size);
    if (command.kind == MemoryKind::device && device.checksAll())
      region.written = std::make_shared<ptx::ByteSet>(region.size);
    added = &device.heap.add(region);
    if (region.isMappedByHost()) shareWithHost(device, *added);
  } catch (const std::bad_alloc&) {
    if (added) device.heap.remove(added->address, device.place());
    throw CallFailed(runtime::kMemoryAllocation);
  }
  announce(device, *added);
  return {added->address, pitch};
}

void carryOut(DeviceState& device, const runtime::Release& command) {
  const MemoryKind kind = command.kind;
  if (kind > MemoryKind::registered) throw CallFailed(runtime::kInvalidValue);
  if (command.address == 0 && kind != MemoryKind::registered) return;
  LiveRegion* region = device.heap.find(command.address);
  const bool fits = region && !region->isVariable &&
                    (region->kind == kind || (kind == MemoryKind::device && region->kind == MemoryKind::managed));
  if (!fits || region->address != command.address) {
    CallFailed failure(kind == MemoryKind::registered ? runtime::kHostMemoryNotRegistered : runtime::kInvalidValue);
    if (const Heap::Freed* freed = region ? nullptr : device.heap.findFreed(command.address))
      failure.why = "{0} was freed at {1}."_t(freed->region.title(), freed->place.text());
    if (region && !fits && !region->isVariable && region->kind != MemoryKind::registered)
      failure.why =
          "{0} is freed with {1}."_t(region->title(), region->kind == MemoryKind::pinned ? "cudaFreeHost" : "cudaFree");
    throw CallFailed(failure);
  }
  if (command.waits) carryOut(device, runtime::WaitForDevice());
  device.running.requireEnded([](Streams::Ticket) { return true; }, false, device.place());
  device.journal.add({Step::Kind::release, device.place(), region->name, region->size}, device.call.site);
  releaseRegion(device, *region);
}

// The host keeps its pages. A kernel works on a copy, which is fetched before the launch and put back after it.
void carryOut(DeviceState& device, const runtime::RegisterMemory& command) {
  const auto [address, bytes] = command;
  if (address == 0 || bytes == 0 || bytes > static_cast<Word>(device.options.memoryBytes) ||
      address + bytes < address || device.heap.isOurs(address) || device.heap.isOurs(address + bytes - 1)) {
    throw CallFailed(runtime::kInvalidValue);
  }
  const auto next = device.heap.regions().lower_bound(address);
  if (device.heap.find(address) || (next != device.heap.regions().end() && next->first < address + bytes)) {
    throw CallFailed(runtime::kHostMemoryAlreadyRegistered);
  }
  requireRoomForRegion(device);
  const Region region{{address, static_cast<Count>(bytes), zeroedArray<std::uint8_t>(bytes)},
                      MemoryKind::registered,
                      device.source.nameAllocatedAt(device.call.site),
                      device.place()};
  LiveRegion& added = device.heap.add(region);
  added.isVisible = false;
  announce(device, added);
}

runtime::PointerFacts carryOut(DeviceState& device, const runtime::DescribePointer& command) {
  const Region* region = device.heap.find(command.address);
  if (!region) return {MemoryKind::pageable};
  return {region->kind, region->address, static_cast<Word>(region->size)};
}

Word carryOut(DeviceState& device, const runtime::MapPointer& command) {
  LiveRegion* region = device.heap.find(command.address);
  if (!region || !region->hostMayUse()) throw CallFailed(runtime::kInvalidValue);
  region->isVisible = true;
  return command.address;
}

Word carryOut(DeviceState& device, const runtime::CreateTexture& command) {
  constexpr Word kMostTexels = Word{1} << 28;
  LiveRegion* region = device.heap.find(command.address);
  const Word texelBytes = static_cast<Word>(command.channels) * command.channelBytes;
  if (!region || !hasKnownTexels(command) || command.width - 1 >= kMostTexels || command.height - 1 >= kMostTexels ||
      command.pitch > UINT32_MAX || command.pitch < command.width * texelBytes || command.address % texelBytes != 0) {
    throw CallFailed(runtime::kInvalidValue);
  }
  ptx::Texture texture{command.address, static_cast<std::uint32_t>(command.width),
                       static_cast<std::uint32_t>(command.height)};
  texture.format = ptx::TexelFormat{.pitch = static_cast<std::uint32_t>(command.pitch),
                                    .channels = static_cast<std::uint8_t>(command.channels),
                                    .channelBytes = static_cast<std::uint8_t>(command.channelBytes),
                                    .kind = static_cast<ptx::ChannelKind>(command.channelKind),
                                    .edgeX = static_cast<ptx::TextureEdge>(command.addressModes[0]),
                                    .edgeY = static_cast<ptx::TextureEdge>(command.addressModes[1]),
                                    .linear = command.linear,
                                    .normalizedCoordinates = command.normalizedCoordinates,
                                    .normalizedValues = command.normalizedValues};
  // No parameter tells the type or the rows of what a texture reads.
  constexpr std::array kKinds{NumberKind::signedInteger, NumberKind::unsignedInteger, NumberKind::floating};
  region->type = {"texel", static_cast<Count>(texelBytes), {}};
  for (int i = 0; i < command.channels; ++i) {
    region->type.components.push_back(
        {kKinds.at(command.channelKind), command.channelBytes, Count{i} * command.channelBytes});
  }
  if (command.height > 1 && command.height * command.pitch == static_cast<Word>(region->size)) {
    region->rows = {texture.width * region->type.bytes, texture.height, 1, texture.format.pitch};
  }
  auto unused = std::ranges::find(device.textures, Word{0}, &ptx::Texture::address);
  if (unused == device.textures.end()) unused = device.textures.emplace(unused);
  *unused = texture;
  return (std::max<Word>(command.layers, 1) - 1) << 32 | (unused - device.textures.begin() + 1);
}

void carryOut(DeviceState& device, const runtime::DestroyTexture& command) {
  const Word number = command.texture & ptx::lowBits(32);
  if (number > device.textures.size()) throw CallFailed(runtime::kInvalidValue);
  if (number > 0) device.textures[number - 1] = {};
}

}  // namespace gridlens
