#include "app/model/scene.h"

#include <algorithm>
#include <limits>

namespace gridlens {

bool Input::operator==(const Input& other) const {
  if (!image || !other.image) return image == other.image && pattern == other.pattern;
  return file == other.file && size == other.size && (image == other.image || *image == *other.image);
}

Dim3 Scene::grid() const {
  if (gridRule == GridRule::byHand) return gridByHand;
  const auto blocksFor = [this](Count length, Count perBlock) {
    const Count blocks = gridRule == GridRule::ceil ? ceilDivide(length, perBlock) : length / perBlock;
    return static_cast<std::uint32_t>(std::min<Count>(blocks, UINT32_MAX));
  };
  if (coords == Coords::flat) return {blocksFor(pixels(), volume(block)), 1, 1};
  return {blocksFor(width, block.x), blocksFor(height, block.y), depth > 1 ? blocksFor(depth, block.z) : 1};
}

const KernelChoice& Scene::kernel() const {
  static const KernelChoice none;
  const auto* choice = std::get_if<KernelChoice>(&source);
  return choice ? *choice : none;
}

KernelChoice& Scene::editKernel() {
  if (!std::holds_alternative<KernelChoice>(source)) source = KernelChoice{codeFile(), entry()};
  return std::get<KernelChoice>(source);
}

const Path& Scene::codeFile() const { return isProgram() ? std::get<ProgramLaunch>(source).file : kernel().file; }

const std::string& Scene::entry() const { return isProgram() ? std::get<ProgramLaunch>(source).entry : kernel().entry; }

bool Scene::isArray() const {
  return isLesson() && rows() == 1 && !chosenPitch && dimensionsOf(block) == 1 && dimensionsOf(gridByHand) == 1 &&
         coords != Coords::flat && coords != Coords::swapped &&
         (coords == Coords::stride || (guard != Guard::onlyY && guard != Guard::andBoth)) && index == Index::rowMajor;
}

void Scene::setGrid(GridRule rule, Dim3 byHand) {
  gridRule = rule;
  gridByHand = rule == GridRule::byHand ? byHand : Dim3();
}

Count volume(Dim3 size) {
  if (static_cast<double>(size.x) * size.y * size.z >= 0x1p62) return std::numeric_limits<Count>::max();
  return size.z == 0 ? 0 : Count{size.x} * size.y * size.z;
}

Count flatten(Dim3 at, Dim3 size) { return (Count{at.z} * size.y + at.y) * size.x + at.x; }

Dim3 unflatten(Count flat, Dim3 size) {
  const Count row = flat / size.x;
  return {static_cast<std::uint32_t>(flat % size.x), static_cast<std::uint32_t>(row % size.y),
          static_cast<std::uint32_t>(row / size.y)};
}

int dimensionsOf(Dim3 size) { return size.z != 1 ? 3 : size.y != 1 ? 2 : 1; }

std::string sizeText(Count width, Count height) { return std::to_string(width) + "x" + std::to_string(height); }

std::string sizeText(Dim3 size) { return sizeText(size.x, size.y) + (size.z == 1 ? "" : "x" + std::to_string(size.z)); }

std::string positionText(Point at) { return "(" + std::to_string(at.x) + ", " + std::to_string(at.y) + ")"; }

std::string positionText(Dim3 at, Dim3 size) {
  std::string text = positionText(Point{at.x, at.y});
  if (size.z != 1) text.insert(text.size() - 1, ", " + std::to_string(at.z));
  return text;
}

}  // namespace gridlens
