#pragma once

#include <array>
#include <cstdint>

#include "app/base/choices.h"

namespace gridlens {

struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 0;

  static constexpr Color hex(std::uint32_t rgb) {
    return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb),
            255};
  }
  static constexpr Color grey(std::uint8_t level) { return {level, level, level, 255}; }

  Color faded(double opacity) const { return {r, g, b, static_cast<std::uint8_t>(a * opacity)}; }
  Color mixed(Color other, double share) const;
  // Near-black or white, whichever reads better on this colour. shaders/cells.frag makes the same choice.
  Color ink() const { return 299 * r + 587 * g + 114 * b > 135000 ? grey(24) : grey(255); }

  friend bool operator==(const Color&, const Color&) = default;
};

// What a cell shows. Up to outOfBounds they rise in severity: where cells merge, the highest wins.
enum class Look : std::uint8_t {
  none,
  padding,
  idle,
  covered,
  stray,
  duplicate,
  wrong,
  missed,
  outOfBounds,
  notRun,
  blank
};
constexpr int kLooks = 11;

// Each state has a pattern as well as a colour. shaders/cells.frag knows these by number.
enum class Hatch : std::uint8_t { plain, rising, falling, dots, cross, mesh, level, speck };
Hatch hatchOf(Look look);

enum class Theme : std::uint8_t { light, dark, grey };
GRIDLENS_NAMES(Theme, "light", "dark", "grey")

// The states' hues are Okabe and Ito's, which stay apart under the common kinds of colour blindness.
struct Palette {
  Color page, card, border, field, fieldHover;
  Color text, muted, accent;
  Color good, warning, bad;
  Color blockIdx, blockDim, threadIdx;
  Color selection, valuesBack;
  Color coveredOtherBlock;
  std::array<Color, kLooks> looks;

  bool isGrey() const { return accent == text; }
  Color of(Look look) const { return looks.at(static_cast<std::size_t>(look)); }
};

const Palette& paletteOf(Theme theme);

}  // namespace gridlens
