#pragma once

// Small numbers that stand for undefined values, and the memory that holds one for each byte.

#include <unordered_map>

#include "app/ptx/checks/undefined.h"

namespace gridlens::ptx {

using Tag = std::uint16_t;
inline constexpr Tag kUntouched = 0;  // memory that the block has not written
inline constexpr Tag kDefined = 1;
inline constexpr Tag kUnsetVariable = 2;  // which has only been moved, so it has no line yet

class Tags {
 public:
  using State = UndefinedValue::State;

  const UndefinedValue& operator[](Tag tag) const { return values_[tag]; }
  // All reads of one memory by one instruction share the value of the first.
  Tag ofRead(const Instruction& instruction, UndefinedValue value);
  // The value once it has been through an instruction.
  Tag after(Tag tag, const Instruction& instruction, State state);
  Tag worse(Tag one, Tag other) const {
    return one == kDefined || (other != kDefined && values_[other].state > values_[one].state) ? other : one;
  }

 private:
  Tag add(UndefinedValue value, Tag otherwise);

  std::vector<UndefinedValue> values_{kUnsetVariable + 1};
  std::map<std::tuple<const Instruction*, int, State>, Tag> reads_;
  std::unordered_map<Word, Tag> steps_;
  std::pair<Word, Tag> lastStep_{};
};

class TaggedMemory {
 public:
  static constexpr std::int64_t kPageBytes = 256;
  using Page = std::array<Tag, kPageBytes>;
  using Key = std::pair<int, std::int64_t>;  // a memory, and the offset of a page in it

  // An aligned access lies in one page.
  Tag* at(int memory, std::int64_t offset) {
    const Key key{memory, offset / kPageBytes * kPageBytes};
    if (!last_ || last_->first != key) last_ = &*pages_.try_emplace(key).first;
    return last_->second.data() + offset % kPageBytes;
  }
  const std::map<Key, Page>& pages() const { return pages_; }

 private:
  std::map<Key, Page> pages_;
  std::pair<const Key, Page>* last_ = nullptr;
};

}  // namespace gridlens::ptx
