#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "app/base/choices.h"
#include "app/base/system.h"
#include "app/model/buffer.h"
#include "app/model/image.h"
#include "app/model/source.h"
#include "kernels/expressions.h"

namespace gridlens {

enum class GridRule : std::uint8_t { ceil, floor, byHand };
enum class Pattern : std::uint8_t { formula, gradient, checker, rings, sunrise };
enum class ImageSize : std::uint8_t { crop, scale };
enum class EngineChoice : std::uint8_t { automatic, cuda, cpu };

#define GRIDLENS_FLAG_VALUE(name, flag, ...) flag,
GRIDLENS_NAMES(Coords, GRIDLENS_COORDS(GRIDLENS_FLAG_VALUE))
GRIDLENS_NAMES(Guard, GRIDLENS_GUARDS(GRIDLENS_FLAG_VALUE))
GRIDLENS_NAMES(Index, GRIDLENS_INDICES(GRIDLENS_FLAG_VALUE))
#undef GRIDLENS_FLAG_VALUE
GRIDLENS_NAMES(Pattern, "formula", "gradient", "checker", "rings", "sunrise")
GRIDLENS_NAMES(ImageSize, "crop", "scale")
GRIDLENS_NAMES(EngineChoice, "auto", "cuda", "cpu")

// A pattern, or else pixels that were typed or came from `file`.
struct Input {
  Pattern pattern = Pattern::formula;
  std::shared_ptr<const Image> image;
  Path file;
  ImageSize size = ImageSize::crop;  // what the scene's size does to them; a crop pads with 0

  bool operator==(const Input& other) const;
};

// All that the user chose.
struct Scene {
  Count width = 9;
  Count height = 5;
  Dim3 block{4, 2, 1};
  GridRule gridRule = GridRule::ceil;
  Dim3 gridByHand;
  Coords coords = Coords::xy;
  Guard guard = Guard::both;
  Index index = Index::rowMajor;
  std::optional<Count> chosenPitch;
  int threshold = 128;
  Input input;
  EngineChoice engine = EngineChoice::automatic;
  std::string language;  // empty leaves it to the user's settings
  Source source;
  CheckOptions checks;
  Count depth = 1;                   // of a volume
  std::optional<Count> sharedBytes;  // dynamic shared memory of each block
  std::string arch;                  // as parseMultiprocessor reads it; empty for the default
  std::string gpu;                   // that times are estimated for, as loadGpu reads it

  bool isLesson() const { return codeFile().empty(); }
  bool isProgram() const { return std::holds_alternative<ProgramLaunch>(source); }
  // Of the user's kernel, with or without a program around it. Empty for the lesson kernel.
  const Path& codeFile() const;
  const std::string& entry() const;
  // Empty, unless that is the source.
  const KernelChoice& kernel() const;
  // Makes it the source. Options come in any order, so its file may follow later: validate() asks for it.
  KernelChoice& editKernel();

  Count pitch() const { return chosenPitch.value_or(width); }
  BufferShape shape() const { return {width, height, depth, pitch()}; }
  // Of all slices. A size that is yet to be refused must not overflow.
  Count rows() const { return std::min<Count>(height * depth, INT32_MAX); }
  Count pixels() const { return width * rows(); }
  Count elements() const { return pitch() * rows(); }
  bool contains(Point at) const { return at.x >= 0 && at.y >= 0 && at.x < width && at.y < rows(); }
  Count elementAt(Point at) const { return at.y * pitch() + at.x; }
  Point pixelOf(Count element) const { return {element % pitch(), element / pitch()}; }

  // Whether the lesson kernel reads as one for an array, with i and n: y is always 0, and no choice speaks of it.
  bool isArray() const;

  Dim3 grid() const;
  void setGrid(GridRule rule, Dim3 byHand = {});
  // The index expression that is right for this scene's buffers.
  Index rightIndex() const { return chosenPitch ? Index::pitched : Index::rowMajor; }

  friend bool operator==(const Scene&, const Scene&) = default;
};

// x * y * z, or the largest Count if that does not fit.
Count volume(Dim3 size);
// The place of `at` when x runs fastest, and back.
Count flatten(Dim3 at, Dim3 size);
Dim3 unflatten(Count flat, Dim3 size);
// 1, 2 or 3: the last axis that is longer than 1.
int dimensionsOf(Dim3 size);

// "3x3", and "3x3x2" only when z is not 1.
std::string sizeText(Dim3 size);
std::string sizeText(Count width, Count height);
// "(1, 2)" with as many axes as `size` needs, and at least two.
std::string positionText(Dim3 at, Dim3 size);
std::string positionText(Point at);

}  // namespace gridlens
