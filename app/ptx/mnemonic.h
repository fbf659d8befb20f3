#pragma once

#include <initializer_list>

#include "app/ptx/program.h"

namespace gridlens::ptx {

// Thrown while an instruction is decoded; whoever knows its line turns it into a BadInput.
struct Unsupported : std::exception {
  explicit Unsupported(std::string itsName = {}) : name(std::move(itsName)) {}
  std::string name;  // of an operand, or empty for the instruction as a whole
};

inline void require(bool supported) {
  if (!supported) throw Unsupported();
}

// "add.rn.f32" taken apart. Decoding takes the modifiers that it understands, and any that remain are refused.
class Mnemonic {
 public:
  using Words = std::initializer_list<std::string_view>;

  explicit Mnemonic(std::string_view text);

  std::string_view text() const { return text_; }
  std::string_view name() const { return name_; }
  bool is(Words names) const;
  const std::vector<Type>& types() const { return types_; }
  std::string_view typeName(std::size_t position) const { return typeNames_.at(position); }
  // The only type, which must be one of these.
  Type type(Words allowed) const;
  Type type() const;

  bool take(std::string_view modifier);
  // The position of the one that is there.
  std::optional<std::uint8_t> takeOneOf(Words modifiers);
  std::uint8_t needOneOf(Words modifiers);
  void ignore(Words prefixes);
  void finish() const { require(modifiers_.empty()); }

 private:
  std::string_view text_;
  std::string_view name_;
  std::vector<std::string_view> modifiers_;
  std::vector<std::string_view> typeNames_;
  std::vector<Type> types_;
};

}  // namespace gridlens::ptx
