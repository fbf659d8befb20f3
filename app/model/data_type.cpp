#include "app/model/data_type.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/base/text.h"

namespace gridlens {
namespace {

template <class T>
T load(const std::uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void store(std::uint8_t* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

Count integerAt(const std::uint8_t* at, int bytes, bool isSigned) {
  switch (bytes) {
    case 1: return isSigned ? Count{load<std::int8_t>(at)} : Count{*at};
    case 2: return isSigned ? Count{load<std::int16_t>(at)} : Count{load<std::uint16_t>(at)};
    case 4: return isSigned ? Count{load<std::int32_t>(at)} : Count{load<std::uint32_t>(at)};
    default: return load<Count>(at);
  }
}

double fromHalf(int bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : NAN;
  return bits >> 15 != 0 ? -size : size;
}

std::uint16_t toHalf(double value) {
  int exponent = 0;
  const double size = std::min(std::abs(value), 65520.0);
  std::frexp(std::max(size, 0x1p-14), &exponent);
  const auto units = static_cast<int>(std::nearbyint(std::ldexp(size, 11 - exponent)));
  return static_cast<std::uint16_t>((value < 0 ? 0x8000 : 0) + ((exponent + 13) << 10) + units);
}

}  // namespace

double Component::read(const std::uint8_t* element) const {
  const std::uint8_t* at = element + offset;
  if (kind == NumberKind::floating) {
    return bytes == 8 ? load<double>(at) : bytes == 4 ? load<float>(at) : fromHalf(load<std::uint16_t>(at));
  }
  const bool isSigned = kind == NumberKind::signedInteger;
  if (bytes == 8 && !isSigned) return static_cast<double>(load<std::uint64_t>(at));
  return static_cast<double>(integerAt(at, bytes, isSigned));
}

void Component::write(std::uint8_t* element, double value) const {
  if (kind == NumberKind::boolean) {
    element[offset] = static_cast<std::uint8_t>(static_cast<Count>(value) & 1);
  } else if (kind != NumberKind::floating) {
    writeInteger(element, static_cast<Count>(value));
  } else if (bytes == 8) {
    store(element + offset, value);
  } else if (bytes == 4) {
    store(element + offset, static_cast<float>(value));
  } else {
    store(element + offset, toHalf(value));
  }
}

bool Component::writeInteger(std::uint8_t* element, Count value) const {
  std::memcpy(element + offset, &value, bytes);  // CUDA's hosts are little-endian, as its GPUs are
  if (kind == NumberKind::boolean) return value == 0 || value == 1;
  const bool isSigned = kind == NumberKind::signedInteger;
  return integerAt(element + offset, bytes, isSigned) == value && (isSigned || value >= 0);
}

DataType ptxType(std::string_view name, int lanes) {
  const Count bits = name.empty() ? 8 : parseInteger(name.substr(1)).value_or(8);
  const int bytes = bits == 16 || bits == 32 || bits == 64 ? static_cast<int>(bits / 8) : 1;
  const NumberKind kind = name.starts_with('f') && bytes > 1 ? NumberKind::floating
                          : bytes == 1                       ? NumberKind::unsignedInteger
                                                             : NumberKind::signedInteger;
  DataType type{std::string(name), Count{bytes} * lanes, {}};
  for (int lane = 0; lane < lanes; ++lane) type.components.push_back({kind, bytes, Count{bytes} * lane});
  return type;
}

std::string valueText(const DataType& type, const std::uint8_t* element) {
  constexpr std::size_t kMostShown = 4;
  std::vector<std::string> parts;
  for (const Component& component : type.components) {
    if (parts.size() == kMostShown) {
      parts.emplace_back("…");
      break;
    }
    const double value = component.read(element);
    parts.push_back(component.kind == NumberKind::floating ? fmt::format("{:.5g}", value)
                                                           : fmt::format("{:.0f}", value));
  }
  return parts.size() == 1 ? parts.front() : "(" + join(parts, ", ") + ")";
}

}  // namespace gridlens
