#include "app/view/palette.h"

#include <cmath>

namespace gridlens {
namespace {

constexpr auto hex = Color::hex;

// The looks are: none, padding, idle, covered, stray, duplicate, wrong, missed, out of bounds, not run, blank.
constexpr Palette kLight{.page = hex(0xF2F4F7),
                         .card = hex(0xFFFFFF),
                         .border = hex(0xDCE1E8),
                         .field = hex(0xEDF0F4),
                         .fieldHover = hex(0xDFE5EC),
                         .text = hex(0x17212E),
                         .muted = hex(0x5C6779),
                         .accent = hex(0x0072B2),
                         .good = hex(0x00775A),
                         .warning = hex(0x8A6100),
                         .bad = hex(0xB04600),
                         .blockIdx = hex(0x7B35B2),
                         .blockDim = hex(0x00795A),
                         .threadIdx = hex(0x0B4FD0),
                         .selection = hex(0xFFD400),
                         .valuesBack = hex(0xFFFAE0),
                         .coveredOtherBlock = hex(0x9CCBEE),
                         .looks = {Color(), hex(0xF3EFE6), hex(0xEDEFF3), hex(0xC0E0F6), hex(0xF2C14E), hex(0xDB93BB),
                                   hex(0x7B4FB8), hex(0xD55E00), hex(0x5A1420), hex(0xFBFCFD), hex(0xFFFFFF)}};

constexpr Palette kDark{.page = hex(0x11151C),
                        .card = hex(0x1B212B),
                        .border = hex(0x2F3846),
                        .field = hex(0x29313E),
                        .fieldHover = hex(0x364052),
                        .text = hex(0xE9EDF3),
                        .muted = hex(0xA0ABBC),
                        .accent = hex(0x56B4E9),
                        .good = hex(0x4CD3A5),
                        .warning = hex(0xF2C14E),
                        .bad = hex(0xFF9A57),
                        .blockIdx = hex(0xCFA3FF),
                        .blockDim = hex(0x4CD3A5),
                        .threadIdx = hex(0x7DB4FF),
                        .selection = hex(0xFFD400),
                        .valuesBack = hex(0x2C2B20),
                        .coveredOtherBlock = hex(0x1D4F78),
                        .looks = {Color(), hex(0x33302A), hex(0x2D343F), hex(0x29689A), hex(0xE3B23C), hex(0xCC79A7),
                                  hex(0x8A5FD0), hex(0xD55E00), hex(0x7D1628), hex(0x20262F), hex(0x1B212B)}};

constexpr Palette kGrey{.page = hex(0xFFFFFF),
                        .card = hex(0xFFFFFF),
                        .border = hex(0xC8C8C8),
                        .field = hex(0xF0F0F0),
                        .fieldHover = hex(0xE0E0E0),
                        .text = hex(0x000000),
                        .muted = hex(0x505050),
                        .accent = hex(0x000000),
                        .good = hex(0x000000),
                        .warning = hex(0x000000),
                        .bad = hex(0x000000),
                        .blockIdx = hex(0x000000),
                        .blockDim = hex(0x000000),
                        .threadIdx = hex(0x000000),
                        .selection = hex(0xFFFFFF),
                        .valuesBack = hex(0xF2F2F2),
                        .coveredOtherBlock = hex(0xD2D2D2),
                        .looks = {Color(), hex(0xF4F4F4), hex(0xFAFAFA), hex(0xE4E4E4), hex(0xBEBEBE), hex(0xA0A0A0),
                                  hex(0x787878), hex(0x555555), hex(0x161616), hex(0xFFFFFF), hex(0xFFFFFF)}};

}  // namespace

Color Color::mixed(Color other, double share) const {
  const auto mix = [share](int from, int to) {
    return static_cast<std::uint8_t>(std::lround(from + (to - from) * share));
  };
  return {mix(r, other.r), mix(g, other.g), mix(b, other.b), mix(a, other.a)};
}

Hatch hatchOf(Look look) {
  switch (look) {
    case Look::padding: return Hatch::level;
    case Look::idle: return Hatch::rising;
    case Look::stray:
    case Look::wrong: return Hatch::falling;
    case Look::duplicate: return Hatch::dots;
    case Look::missed: return Hatch::cross;
    case Look::outOfBounds: return Hatch::mesh;
    case Look::notRun: return Hatch::speck;
    default: return Hatch::plain;
  }
}

const Palette& paletteOf(Theme theme) { return theme == Theme::light ? kLight : theme == Theme::dark ? kDark : kGrey; }

}  // namespace gridlens
