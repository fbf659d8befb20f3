#include "app/model/guess/guesses.h"

#include <algorithm>

#include "app/model/limits.h"

namespace gridlens {

Guesser::Guesser(const Scene& scene, const Signature& kernel, const std::vector<Parameter>& parameters,
                 const std::vector<Role>& roles, std::map<Role, Count> given)
    : scene_(scene),
      kernel_(kernel),
      parameters_(parameters),
      roles_(roles),
      given_(std::move(given)),
      size_{scene.width, scene.height, scene.depth},
      split_(workSplitOf(kernel, roles)) {}

std::optional<Count> Guesser::given(Role role) const {
  const auto found = given_.find(role);
  return found == given_.end() ? std::nullopt : std::optional(found->second);
}

bool Guesser::has(Role role) const { return std::ranges::count(roles_, role) > 0; }

// The N of a 2D kernel's a[][N], or 1.
Count Guesser::declaredRowLength() const {
  const auto rows = std::ranges::find_if(parameters_, [](const Parameter& each) { return each.rowLength > 1; });
  return kernel_.axes == 2 && rows != parameters_.end() ? rows->rowLength : 1;
}

Extent Guesser::extent() const {
  if (const Count row = declaredRowLength(); row > 1 && !takesSize(roles_))
    return {row, size_.x == row ? size_.y : row, 1};
  Extent extent{given(Role::width).value_or(size_.x), given(Role::height).value_or(size_.y),
                given(Role::depth).value_or(size_.z)};
  const bool onlyWidth = kernel_.axes > 1 && has(Role::width) && !has(Role::height) && !has(Role::count) &&
                         scene_.gridRule != GridRule::byHand;
  if (has(Role::side)) extent.x = given(Role::side).value_or(size_.x);
  if (has(Role::side) || onlyWidth) return {extent.x, extent.x, kernel_.axes == 3 ? extent.x : 1};
  const std::optional<Count> count = has(Role::width) ? std::nullopt : given(Role::count);
  return count && *count != volumeOf(extent) ? Extent{*count, 1, 1} : extent;
}

Extent Guesser::work(Dim3 block) const {
  const Extent extent = this->extent();
  const Count rows = times(extent.y, extent.z);
  switch (split_) {
    case WorkSplit::threadPerRow: return {rows, 1, 1};
    case WorkSplit::threadPerColumn: return {extent.x, 1, 1};
    case WorkSplit::blockPerRow: return {times(rows, block.x), 1, 1};
    default: return kernel_.axes == 1 ? Extent{volumeOf(extent), 1, 1} : extent;
  }
}

bool Guesser::blockIsOpen() const { return scene_.kernel().blockIsOpen && scene_.block == Scene().block; }

bool Guesser::fitsOneBlock() const {
  const Extent work = this->work({});
  return volumeOf(work) <= kMostThreadsPerBlock && work.z <= kMostBlockZ;
}

// A launch that the user chose is kept, since a missing blockIdx is also a common mistake.
bool Guesser::takesOneBlock() const {
  if (!blockIsOpen() || scene_.gridRule != GridRule::ceil || !ignoresBlockIdx(kernel_)) return false;
  return isSerial(kernel_) || (kernel_.reads.threadIdx != 0 && (fitsOneBlock() || kernel_.reads.blockDim != 0));
}

Dim3 Guesser::usualBlock() const {
  const bool small = volumeOf(extent()) <= 256;
  if (kernel_.axes == 1) return {small && !kernel_.cooperates ? 8U : small ? 32U : 256U, 1, 1};
  if (small && !kernel_.cooperates) return scene_.block;
  return kernel_.axes == 2 ? Dim3{16, 16, 1} : Dim3{8, 8, 4};
}

Dim3 Guesser::block() const {
  if (!blockIsOpen()) return scene_.block;
  const auto blockOf = [](Extent size) {
    return Dim3{static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y),
                static_cast<std::uint32_t>(size.z)};
  };
  const IndexReads& reads = kernel_.reads;
  if (isSerial(kernel_)) return {1, 1, 1};
  if (ignoresBlockIdx(kernel_) && reads.threadIdx != 0 && fitsOneBlock()) return blockOf(work({}));
  if (split_ == WorkSplit::blockPerRow && reads.threadIdx != 0 && reads.blockDim == 0 && !kernel_.cooperates &&
      extent().x <= kMostThreadsPerBlock) {
    return blockOf({extent().x, 1, 1});
  }
  Dim3 block = usualBlock();
  // Along an axis where the kernel goes by blockIdx alone, a block is one thread thick.
  const unsigned byBlockAlone = reads.mayBeMore ? 0 : reads.blockIdx & ~(reads.threadIdx | reads.blockDim);
  if ((byBlockAlone & 1) != 0) block.x = 1;
  if ((byBlockAlone & 2) != 0) block.y = 1;
  if ((byBlockAlone & 4) != 0) block.z = 1;
  return block;
}

Dim3 Guesser::grid() const {
  if (scene_.gridRule == GridRule::byHand) return scene_.gridByHand;
  if (takesOneBlock()) return {1, 1, 1};
  const Dim3 block = this->block();
  const Extent work = this->work(block);
  const auto blocksFor = [&](Count length, Count perBlock) {
    const Count blocks = scene_.gridRule == GridRule::ceil ? ceilDivide(length, perBlock) : length / perBlock;
    return static_cast<std::uint32_t>(std::min<Count>(blocks, UINT32_MAX));
  };
  if (scene_.coords == Coords::flat) return {blocksFor(volumeOf(extent()), volume(block)), 1, 1};
  if (kernel_.axes == 1) return {blocksFor(work.x, block.x), 1, 1};
  return {blocksFor(work.x, block.x), blocksFor(work.y, block.y),
          kernel_.axes == 3 && work.z > 1 ? blocksFor(work.z, block.z) : 1};
}

// In elements. A 64-bit pitch is taken to come from cudaMallocPitch, which gives bytes.
Count Guesser::pitchUnit() const {
  const auto at = std::ranges::find(roles_, Role::pitch) - roles_.begin();
  const bool inBytes =
      at < std::ssize(roles_) && parameters_[at].type.bytes == 8 && mentions(parameters_[at].name, "pitch");
  const auto pointer = std::ranges::find(parameters_, true, &Parameter::isPointer);
  return inBytes && pointer != parameters_.end() ? pointer->type.bytes : 1;
}

Count Guesser::pitch() const {
  const std::optional<Count> typed = given(Role::pitch);
  return std::max({extent().x, declaredRowLength(), scene_.chosenPitch.value_or(typed ? *typed / pitchUnit() : 0)});
}

Count Guesser::scalar(Role role) const {
  const Extent extent = this->extent();
  switch (role) {
    case Role::width:
    case Role::side: return extent.x;
    case Role::height: return extent.y;
    case Role::depth: return extent.z;
    case Role::count: return volumeOf(extent);
    case Role::inner: return given(role).value_or(std::min<Count>(extent.x, 64));
    case Role::pitch: return times(pitch(), pitchUnit());
    case Role::channels:
    case Role::window: return given(role).value_or(3);
    case Role::threshold: return scene_.threshold;
    case Role::bins: return given(role).value_or(256);
    case Role::offset: return 0;
    default: return 1;
  }
}

// Beside a matrix that is shared out by rows or columns, a buffer that no size strides has one element for each.
std::optional<Count> Guesser::vectorLength(const PointerUse& use) const {
  if (split_ == WorkSplit::threadPerElement || use.byScalar || use.byData) return std::nullopt;
  if (split_ == WorkSplit::blockPerRow) {
    if (use.byBlock == use.byThread) return std::nullopt;
    return use.byBlock ? times(extent().y, extent().z) : extent().x;
  }
  return use.byThread || use.byBlock ? std::optional(work({}).x) : std::nullopt;
}

Count Guesser::count(const Parameter& pointer, bool isOutput, Contents contents, Count seenChannels) const {
  const PointerUse& use = pointer.use;
  const Extent extent = this->extent();
  const Count window = scalar(Role::window);
  if ((use.stored || use.loaded) && !use.indexed) return 1;
  const char* histograms = use.byData ? "hist histo histogram bins counts" : "hist histo histogram bins";
  if (use.stored && mentions(pointer.name, histograms)) return scalar(Role::bins);
  if (use.stored && use.byBlock && !use.byThread && kernel_.cooperates) return std::max<Count>(1, volume(grid()));
  if (!use.byThread && has(Role::window) && mentions(pointer.name, "mask kernel filter weights m")) {
    return kernel_.axes == 1 ? window : times(window, window);
  }
  if (const std::optional<Count> length = vectorLength(use)) return *length;
  if (has(Role::inner) && !isOutput) {
    return times(scalar(Role::inner), contents == Contents::pixels ? extent.y : extent.x);
  }
  Count channels = 1;
  if (pointer.type.components.size() == 1) {
    if (has(Role::channels) && !mentions(pointer.name, "gray grey luma")) channels = scalar(Role::channels);
    if (mentions(pointer.name, "rgb bgr color colour")) channels = 3;
    if (mentions(pointer.name, "rgba bgra")) channels = 4;
  }
  if (kernel_.axes == 1 && pointer.rowLength > 1) channels = pointer.rowLength;
  if (seenChannels > 0) channels = seenChannels;
  const Count count = times(volumeOf({pitch(), extent.y, extent.z}), channels);
  // A table that is looked up by pixels needs an entry for each value.
  return use.byData && !use.stored ? std::max<Count>(count, 256) : count;
}

// --size is the output's shape; the other buffers more likely have the one that the kernel is told.
BufferShape Guesser::shapeOf(Count count, bool isOutput) const {
  const Extent extent = this->extent();
  const bool isPadded = pitch() > extent.x && count == volumeOf({pitch(), extent.y, extent.z});
  const ShapeHints hints{isOutput && !isPadded ? std::vector{size_, extent} : std::vector{extent, size_},
                         isPadded ? std::vector{pitch()} : std::vector<Count>(), has(Role::inner) ? 1 : 4};
  if (const std::optional<BufferShape> shape = shapeAmong(count, hints)) return *shape;
  const bool tall = extent.y > 1 && count > std::max(extent.x, extent.y);
  const Count width = tall && count % extent.x == 0   ? extent.x
                      : tall && count % extent.y == 0 ? count / extent.y
                                                      : count;
  return {width, count / width, 1, width};
}

}  // namespace gridlens
