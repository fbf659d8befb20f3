#include "app/ptx/checks/tags.h"

#include <algorithm>

namespace gridlens::ptx {
namespace {

constexpr std::size_t kLongestWay = 6;
// The rest is kept for reads, whose number the size of the code bounds.
constexpr std::size_t kMostTagsOfSteps = 1 << 15;

}  // namespace

Tag Tags::add(UndefinedValue value, Tag otherwise) {
  if (values_.size() > UINT16_MAX) return otherwise;
  values_.push_back(std::move(value));
  return static_cast<Tag>(values_.size() - 1);
}

Tag Tags::ofRead(const Instruction& instruction, UndefinedValue value) {
  Tag& tag = reads_[{&instruction, value.allocation, value.state}];
  if (tag != kUntouched) return tag;
  value.way = {instruction.site()};
  return tag = add(std::move(value), UINT16_MAX);
}

Tag Tags::after(Tag tag, const Instruction& instruction, State state) {
  const Word key = Word{instruction.line} << 32 | Word{tag} << 8 | static_cast<Word>(state);
  if (lastStep_.first == key) return lastStep_.second;
  const auto [known, isNew] = steps_.try_emplace(key, tag);
  if (isNew) {
    UndefinedValue value = values_[tag];
    const bool hasRoom = value.way.size() < kLongestWay && values_.size() < kMostTagsOfSteps;
    const bool isNewLine = hasRoom && std::ranges::count(value.way, instruction.line, &Site::line) == 0;
    if (isNewLine) value.way.push_back(instruction.site());
    if (std::exchange(value.state, state) != state || isNewLine) known->second = add(std::move(value), tag);
  }
  lastStep_ = *known;
  return known->second;
}

}  // namespace gridlens::ptx
