#pragma once

// The types of a kernel's parameters and elements, and their values as bytes.

#include <optional>
#include <string>
#include <vector>

#include "app/model/image.h"

namespace gridlens {

enum class NumberKind : std::uint8_t { signedInteger, unsignedInteger, floating, boolean };

// One number inside an element.
struct Component {
  NumberKind kind = NumberKind::unsignedInteger;
  int bytes = 1;
  Count offset = 0;

  bool isInteger() const { return kind == NumberKind::signedInteger || kind == NumberKind::unsignedInteger; }
  double read(const std::uint8_t* element) const;
  void write(std::uint8_t* element, double value) const;
  // False if the value does not fit.
  bool writeInteger(std::uint8_t* element, Count value) const;

  friend bool operator==(const Component&, const Component&) = default;
};

struct DataType {
  std::string name = "unsigned char";
  Count bytes = 1;
  std::vector<Component> components{Component()};

  friend bool operator==(const DataType&, const DataType&) = default;
};

// The type that PTX calls "f32" or "u8", as a vector of `lanes`.
DataType ptxType(std::string_view name, int lanes = 1);

// "7", "0.25" or "(255, 0, 0)"
std::string valueText(const DataType& type, const std::uint8_t* element);

}  // namespace gridlens
