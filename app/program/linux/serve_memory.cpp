#include <algorithm>
#include <cstring>

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/program/linux/server.h"

namespace gridlens {

void Server::allocate() {
  constexpr Word kPitchUnit = 512;
  const auto kind = static_cast<MemoryKind>(argument(1));
  const auto [width, height, depth] = std::array{argument(2), argument(3), argument(4)};
  const bool isPitched = argument(5) != 0;
  if (argument(0) == 0) throw CallFailed(runtime::kInvalidValue);
  const Word pitch = isPitched ? ptx::roundUp(width, kPitchUnit) : width;
  const double wanted =
      static_cast<double>(std::max(width, pitch)) * static_cast<double>(height) * static_cast<double>(depth);
  if (wanted > static_cast<double>(machineMemoryBytes() - heap_.usedBytes()))
    throw CallFailed(runtime::kMemoryAllocation);
  if (isPitched) put(pitch, argument(5));
  if (wanted == 0) return put(Word{0});
  if (heap_.regions().size() + 1 >= ptx::kMostResidentBuffers) {
    throw BadInput(
        "{0}: gridlens holds up to {1} allocations at once."_t(place().text(), grouped(ptx::kMostResidentBuffers)));
  }

  Region region{{.size = static_cast<Count>(wanted)}, kind, sites_.nameAllocatedAt(site()), place()};
  if (isPitched) {
    region.rows = {static_cast<Count>(width), static_cast<Count>(height), static_cast<Count>(depth),
                   static_cast<Count>(pitch)};
  }
  LiveRegion* added = nullptr;
  try {
    if (kind == MemoryKind::device) region.data = zeroedArray<std::uint8_t>(region.size);
    if (kind == MemoryKind::device && checksAll()) region.written = std::make_shared<ptx::ByteSet>(region.size);
    added = &heap_.add(region);
    if (region.written) added->produced = std::make_shared<ptx::ByteSet>(region.size);
    if (region.isMappedByHost()) mapForHost(*added);
  } catch (const std::bad_alloc&) {
    if (added) heap_.remove(added->address, place());
    throw CallFailed(runtime::kMemoryAllocation);
  }
  journal_.add({Step::Kind::allocation, place(), region.name, region.size}, site());
  put(added->address);
}

void Server::mapForHost(LiveRegion& region) {
  const SharedMemory::Piece piece = host_.sharedMemory().take(region.size);
  if (!host_.order(runtime::Order::map, region.address, region.size, 0, piece.offset)) throw std::bad_alloc();
  if (region.data) std::ranges::copy(region.bytes(), piece.data.get());
  region.data = piece.data;
}

void Server::release() {
  const auto kind = static_cast<MemoryKind>(argument(1));
  if (argument(0) == 0 && kind != MemoryKind::registered) return;
  LiveRegion* region = heap_.find(argument(0));
  const bool fits = region && !region->isVariable &&
                    (region->kind == kind || (kind == MemoryKind::device && region->kind == MemoryKind::managed));
  if (!fits || region->address != argument(0)) {
    throw CallFailed(kind == MemoryKind::registered ? runtime::kHostMemoryNotRegistered : runtime::kInvalidValue);
  }
  if (argument(2) != 0) {
    streams_.waitForDevice();
    settle();
  }
  journal_.add({Step::Kind::release, place(), region->name, region->size}, site());
  forget(*region);
}

void Server::forget(LiveRegion& region) {
  reportShortCopy(region);
  checkLastUse(region);
  guard_.dropWithin(region.address, region.address + region.size);
  if (region.isMappedByHost()) host_.order(runtime::Order::unmap, region.address, region.size);
  heap_.remove(region.address, place());
}

// The host keeps its pages. A kernel works on a copy, which is fetched before the launch and put back after it.
void Server::registerMemory() {
  const Word address = argument(0);
  const Word bytes = argument(1);
  if (address == 0 || bytes == 0 || bytes > static_cast<Word>(machineMemoryBytes()) || Heap::isOurs(address)) {
    throw CallFailed(runtime::kInvalidValue);
  }
  const auto next = heap_.regions().lower_bound(address);
  if (heap_.find(address) || (next != heap_.regions().end() && next->first < address + bytes)) {
    throw CallFailed(runtime::kHostMemoryAlreadyRegistered);
  }
  const Region region{{address, static_cast<Count>(bytes), zeroedArray<std::uint8_t>(bytes)},
                      MemoryKind::registered,
                      sites_.nameAllocatedAt(site()),
                      place()};
  heap_.add(region).isVisible = false;
  journal_.add({Step::Kind::allocation, place(), region.name, region.size}, site());
}

void Server::mapPointer() {
  LiveRegion* region = heap_.find(argument(1));
  if (!region || !region->hostMayUse()) throw CallFailed(runtime::kInvalidValue);
  region->isVisible = true;
  put(argument(1));
}

void Server::createTexture() {
  constexpr Word kMostTexels = Word{1} << 28;
  runtime::TextureFacts facts{};
  host_.read(argument(1), reinterpret_cast<std::uint8_t*>(&facts), sizeof facts);
  LiveRegion* region = heap_.find(facts.address);
  const Word texelBytes = static_cast<Word>(facts.channels) * facts.channelBytes;
  if (!region || facts.width - 1 >= kMostTexels || facts.height - 1 >= kMostTexels || facts.pitch > UINT32_MAX ||
      facts.pitch < facts.width * texelBytes || facts.address % texelBytes != 0) {
    throw CallFailed(runtime::kInvalidValue);
  }
  ptx::Texture texture{facts.address, static_cast<std::uint32_t>(facts.width),
                       static_cast<std::uint32_t>(facts.height)};
  texture.format = ptx::TexelFormat{.pitch = static_cast<std::uint32_t>(facts.pitch),
                                    .channels = static_cast<std::uint8_t>(facts.channels),
                                    .channelBytes = static_cast<std::uint8_t>(facts.channelBytes),
                                    .kind = static_cast<ptx::ChannelKind>(facts.channelKind),
                                    .edgeX = static_cast<ptx::TextureEdge>(facts.addressModes[0]),
                                    .edgeY = static_cast<ptx::TextureEdge>(facts.addressModes[1]),
                                    .linear = facts.linear,
                                    .normalizedCoordinates = facts.normalizedCoordinates,
                                    .normalizedValues = facts.normalizedValues};
  // No parameter tells the type or the rows of what a texture reads.
  constexpr std::array kKinds{NumberKind::signedInteger, NumberKind::unsignedInteger, NumberKind::floating};
  region->type = {"texel", static_cast<Count>(texelBytes), {}};
  for (int i = 0; i < facts.channels; ++i) {
    region->type.components.push_back(
        {kKinds.at(facts.channelKind), facts.channelBytes, Count{i} * facts.channelBytes});
  }
  if (facts.height > 1 && facts.height * facts.pitch == static_cast<Word>(region->size)) {
    region->rows = {texture.width * region->type.bytes, texture.height, 1, texture.format.pitch};
  }
  auto unused = std::ranges::find(textures_, Word{0}, &ptx::Texture::address);
  if (unused == textures_.end()) unused = textures_.emplace(unused);
  *unused = texture;
  put((std::max<Word>(facts.layers, 1) - 1) << 32 | (unused - textures_.begin() + 1));
}

void Server::destroyTexture() {
  const Word number = argument(0) & ptx::lowBits(32);
  if (number > textures_.size()) throw CallFailed(runtime::kInvalidValue);
  if (number > 0) textures_[number - 1] = {};
}

}  // namespace gridlens
