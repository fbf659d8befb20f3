#include "app/view/launch_layout.h"

#include <cmath>

namespace gridlens {
namespace {

// In paddings: the room for a block's name, the gap between its layers, and the room for their names.
constexpr double kHeader = 3.4;
constexpr double kLayerGap = 1.5;
constexpr double kFooter = 3.6;
constexpr double kWantedAspect = 2.4;

}  // namespace

LaunchLayout::LaunchLayout(const Trace& trace) {
  if (trace.threads > 0) {
    grid_ = trace.grid;
    block_ = trace.block;
  }
  columns_ = Count{grid_.x} * grid_.z;
  rows_ = grid_.y;
  padding_ = 0.16 * std::max(1.0, std::sqrt(static_cast<double>(volume(block_))) / 4);
  wraps_ = dimensionsOf(grid_) == 1 && grid_.x > 1 && columns_ * packedBlock().x > 16;
  if (!wraps_) return;
  const double wanted = std::sqrt(kWantedAspect * grid_.x * slotSize().y / slotSize().x);
  columns_ = std::clamp<Count>(std::llround(wanted), 1, grid_.x);
  rows_ = ceilDivide(grid_.x, columns_);
}

Point LaunchLayout::slotOf(Dim3 block) const {
  if (wraps_) return {block.x % columns_, block.x / columns_};
  return {Count{block.z} * grid_.x + block.x, block.y};
}

std::optional<Dim3> LaunchLayout::blockAt(Point slot) const {
  if (slot.x < 0 || slot.y < 0 || slot.x >= columns_ || slot.y >= rows_) return std::nullopt;
  const Count id =
      wraps_ ? slot.y * columns_ + slot.x : (slot.x / grid_.x * grid_.y + slot.y) * grid_.x + slot.x % grid_.x;
  return id < volume(grid_) ? std::optional(unflatten(id, grid_)) : std::nullopt;
}

Point LaunchLayout::packedCell(Dim3 block, Dim3 thread) const {
  const Point slot = slotOf(block);
  return {slot.x * packedBlock().x + Count{thread.z} * block_.x + thread.x, slot.y * block_.y + thread.y};
}

std::optional<Count> LaunchLayout::threadAtPacked(Point cell) const {
  if (cell.x < 0 || cell.y < 0) return std::nullopt;
  const std::optional<Dim3> block = blockAt({cell.x / packedBlock().x, cell.y / block_.y});
  if (!block) return std::nullopt;
  const Count across = cell.x % packedBlock().x;
  return flatten(*block, grid_) * volume(block_) + (across / block_.x * block_.y + cell.y % block_.y) * block_.x +
         across % block_.x;
}

Vec2 LaunchLayout::slotSize() const {
  return Vec2(packedBlock().x, block_.y) +
         Vec2(4 + kLayerGap * (block_.z - 1), 3 + kHeader + (block_.z > 1 ? kFooter : 0)) * padding_;
}

Rect LaunchLayout::blockBox(Dim3 block) const {
  const Point slot = slotOf(block);
  return Rect::at(slotSize() * Vec2(slot.x, slot.y), slotSize()).inset(padding_);
}

Rect LaunchLayout::threadBox(Dim3 block, Dim3 thread) const {
  const Vec2 layer{padding_ + thread.z * (block_.x + kLayerGap * padding_), kHeader * padding_};
  return Rect::at(blockBox(block).corner() + layer + Vec2(thread.x, thread.y), {1, 1});
}

std::optional<Count> LaunchLayout::threadNear(Vec2 point) const {
  const Vec2 slot = point / slotSize();
  const std::optional<Dim3> block = blockAt({std::llround(std::floor(slot.x)), std::llround(std::floor(slot.y))});
  if (!block) return std::nullopt;
  const auto axis = [](double value, std::uint32_t size) {
    return static_cast<std::uint32_t>(std::clamp(value, 0.0, size - 1.0));
  };
  const Vec2 inside = point - threadBox(*block, {0, 0, 0}).corner();
  const double layerStep = block_.x + kLayerGap * padding_;
  const std::uint32_t z = axis(inside.x / layerStep, block_.z);
  const Dim3 thread{axis(inside.x - z * layerStep, block_.x), axis(inside.y, block_.y), z};
  return flatten(*block, grid_) * volume(block_) + flatten(thread, block_);
}

}  // namespace gridlens
