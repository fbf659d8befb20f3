#include "app/ptx/checks/follower.h"

#include <algorithm>

#include "app/ptx/block/history.h"
#include "app/ptx/checks/tags.h"
#include "app/ptx/print_format.h"

namespace gridlens::ptx {
namespace {

using Source = UndefinedValue::Source;
using State = UndefinedValue::State;
using Use = UndefinedUse::Kind;
using LaneTags = std::array<Tag, kLanes>;

// An unset variable is read early or not at all.
constexpr std::uint64_t kStepsToMeetVariable = 1 << 15;

// How a calculation passes on what is undefined in its sources.
enum class Flow : std::uint8_t { computes, moves, selects, joins, masks, saturates, multiplies };

Flow flowOf(const Instruction& instruction) {
  if (instruction.op != Op::compute) return instruction.op == Op::pack ? Flow::joins : Flow::moves;
  const std::string_view name = std::string_view(instruction.mnemonic).substr(0, instruction.mnemonic.find('.'));
  const bool hasFloats = instruction.mode.type.isFloat() || instruction.mode.from.isFloat();
  if (name == "mov" || (name == "cvt" && !hasFloats)) return Flow::moves;
  if (name == "selp") return Flow::selects;
  if (name == "prmt" || name == "bfi") return Flow::joins;
  if (name == "and") return Flow::masks;
  if (name == "or") return Flow::saturates;
  return name == "mul" || name == "mad" || name == "fma" ? Flow::multiplies : Flow::computes;
}

class Follower final : public Tracer {
 public:
  explicit Follower(Following& following)
      : following_(following),
        program_(following.code.program),
        warps_(BlockStart{0, following.code.threadsPerBlock}.warps()),
        undefinedLanes_(program_.slots.size() * warps_),
        registers_(undefinedLanes_.size()),
        offered_(warps_),
        flows_(program_.code.size()) {
    std::ranges::transform(program_.code, flows_.begin(), flowOf);
  }

  bool hasSeenEnough() const override {
    return followsVariables() && !hasMetVariable_ && steps_ > kStepsToMeetVariable;
  }
  bool watchesShared(const Instruction& /*instruction*/) override { return true; }

  void startBlock() override {
    memory_ = {};
    stores_.clear();
    steps_ = 0;
    for (std::size_t at = 0; at < undefinedLanes_.size(); ++at) {
      const std::size_t slot = at / warps_;
      undefinedLanes_[at] =
          followsVariables() && slot > kLastErrorSlot && program_.slots[slot].kind == Slot::reg ? kAllLanes : 0;
      registers_[at].reset();
    }
  }

  void before(const WarpAt& at) override {
    const Instruction& instruction = at.instruction;
    const LaneMask lanes = at.guarded();
    ++steps_;
    now_ = &instruction;
    warp_ = at.warp;
    changed_ = lanes;
    tagged_ = 0;
    const OpTraits traits = traitsOf(instruction.op);
    if (traits.calculates) return calculate(at, lanes);
    if (instruction.op != Op::notice) use(Use::branch, instruction.guard, at.lanes);
    if (instruction.op == Op::branchByTable) use(Use::branch, instruction.sources[0], lanes);
    if (traits.isAccess) use(Use::address, instruction.base, lanes);
    if (traits.hasAddress) return accessLocal(at, lanes);
    if (instruction.op == Op::print) print(at, lanes);
    if (instruction.op == Op::shuffle || instruction.op == Op::reduce)
      forEachLane(lanes, [&](int lane) { offered_[warp_][lane] = read(instruction.sources[0], lane); });
    commit();
  }

  void after(const WarpAt& /*at*/) override { commit(); }

  void access(const AccessEvent& event) override {
    forEachLane(event.performed, [&](int lane) { transfer(event.allocation, event.offset(lane), lane); });
  }

  void exchanged(const Instruction& instruction, std::uint32_t warp, LaneMask members,
                 const LaneSources& from) override {
    now_ = &instruction;
    warp_ = warp;
    changed_ = members;
    tagged_ = 0;
    Tag ofAll = kDefined;
    if (instruction.op == Op::reduce)
      forEachLane(members, [&](int lane) { ofAll = tags_.worse(ofAll, offered_[warp][lane]); });
    forEachLane(members, [&](int lane) {
      if (instruction.op != Op::shuffle) return give(0, lane, computed(ofAll));
      if (members >> from[lane] & 1) return give(0, lane, offered_[warp][from[lane]]);
      if (!followsVariables()) give(0, lane, startValue({.source = Source::absentLane, .offset = from[lane]}, lane));
    });
    commit();
  }

  void endBlock() override {
    following_.steps += steps_;
    for (const auto& [key, page] : memory_.pages()) {
      for (std::int64_t at = 0, end = 0; key.first >= 0 && at < TaggedMemory::kPageBytes; at = end) {
        end = std::find_if(page.begin() + at, page.end(), [&](Tag tag) { return tag != page[at]; }) - page.begin();
        if (page[at] > kDefined) leave(key.first, key.second + at, end - at, page[at]);
      }
    }
  }

 private:
  bool followsVariables() const { return following_.read == nullptr; }
  // The toolkit's types leave members unset on purpose.
  bool isInToolkitHeader() const {
    return now_->place != 0 &&
           !following_.options.ownFiles.contains(following_.code.launch.module.syntax->places[now_->place].source.file);
  }
  std::size_t indexOf(SlotId slot) const { return slot * warps_ + warp_; }
  LaneMask undefinedIn(SlotId slot) const { return undefinedLanes_[indexOf(slot)]; }

  // `peek` gives a register's tag as it is. `read` also starts an undefined value if that is an unset variable.
  Tag peek(SlotId slot, int lane) const {
    if ((undefinedIn(slot) >> lane & 1) == 0) return kDefined;
    const Tag tag = registers_[indexOf(slot)] ? (*registers_[indexOf(slot)])[lane] : kUnsetVariable;
    return tag == kUnsetVariable && isInToolkitHeader() ? kDefined : tag;
  }
  Tag read(SlotId slot, int lane) {
    const Tag tag = peek(slot, lane);
    return tag == kUnsetVariable ? startValue({.source = Source::variable}, lane) : tag;
  }

  Tag startValue(UndefinedValue value, int lane) {
    hasMetVariable_ = true;
    value.thread = running.threadAt(warp_, lane);
    return tags_.ofRead(*now_, std::move(value));
  }
  Tag computed(Tag tag) {
    if (tag == kDefined) return tag;
    return tags_.after(tag, *now_, tags_[tag].state == State::timesZero ? State::timesZero : State::computed);
  }

  // A result may be in a register that is still to be read, so all are written at the end.
  void give(int result, int lane, Tag tag) {
    if (tag == kDefined) return;
    if (std::exchange(tagged_, tagged_ | 1U << lane) == 0)
      std::ranges::for_each(results_, [](LaneTags& each) { each.fill(kDefined); });
    results_[result][lane] = tag;
  }
  void commit() {
    for (int i = 0; i < now_->resultCount; ++i) {
      const std::size_t at = indexOf(now_->results[i]);
      undefinedLanes_[at] &= ~changed_;
      forEachLane(tagged_, [&](int lane) {
        if (results_[i][lane] == kDefined) return;
        if (!registers_[at]) (registers_[at] = std::make_unique<LaneTags>())->fill(kUnsetVariable);
        (*registers_[at])[lane] = results_[i][lane];
        undefinedLanes_[at] |= 1U << lane;
      });
    }
  }

  void use(Use kind, Tag tag, int lane) {
    const bool isInLibrary = now_->place == 0 && program_.code.front().place != 0;
    if (tag == kDefined || isInLibrary || tags_[tag].state == State::timesZero || !following_.used.insert(now_).second)
      return;
    following_.uses.push_back({kind, tags_[tag], running.threadAt(warp_, lane), now_->site()});
  }
  void use(Use kind, SlotId slot, LaneMask lanes) {
    forEachLane(lanes & undefinedIn(slot), [&](int lane) { use(kind, read(slot, lane), lane); });
  }

  void calculate(const WarpAt& at, LaneMask lanes) {
    const LaneMask undecided = at.lanes & undefinedIn(now_->guard);
    LaneMask undefined = 0;
    for (int i = 0; i < now_->sourceCount; ++i) undefined |= lanes & undefinedIn(now_->sources[i]);
    changed_ |= undecided;
    forEachLane(undefined | undecided, [&](int lane) {
      const Tag tag = undecided >> lane & 1 ? computed(read(now_->guard, lane)) : resultOf(at, lane);
      for (int i = 0; i < now_->resultCount; ++i) give(i, lane, tag);
    });
  }

  // A bit field is set by clearing its bits in the word around it, which may be undefined, and adding the new ones.
  bool setsBitField(const WarpAt& at, int lane) const {
    const Tag word = peek(now_->sources[0], lane);
    const Type type = now_->mode.type;
    if (word == kDefined || peek(now_->sources[1], lane) != kDefined || type.bits == 1) return false;
    const bool keepsTopBit = (at.read(now_->sources[1], lane) >> (type.bits - 1) & 1) != 0;
    return tags_[word].source == Source::localMemory ||
           (flows_[program_.numberOf(*now_)] == Flow::masks && keepsTopBit);
  }

  Tag resultOf(const WarpAt& at, int lane) {
    const auto& sources = now_->sources;
    const Type type = now_->mode.from;
    const auto operandIs = [&](Word value, Word mask) {
      return std::ranges::any_of(std::span(sources).first(2), [&](SlotId slot) {
        return peek(slot, lane) == kDefined && (at.read(slot, lane) & mask) == value;
      });
    };
    switch (flows_[program_.numberOf(*now_)]) {
      case Flow::moves: return peek(sources[0], lane);
      case Flow::selects:
        if (peek(sources[2], lane) != kDefined) return computed(read(sources[2], lane));
        return peek(sources[at.read(sources[2], lane) & 1 ? 0 : 1], lane);
      case Flow::joins: {
        // Tags are of whole registers, so one that is defined in part counts as defined.
        const auto parts = std::span(sources).first(now_->op == Op::pack ? now_->sourceCount : 2);
        const bool hasPart = std::ranges::any_of(parts, [&](SlotId slot) { return peek(slot, lane) == kDefined; });
        return hasPart ? kDefined : peek(sources[0], lane);
      }
      case Flow::masks:
        if (operandIs(0, type.mask) || setsBitField(at, lane)) return kDefined;
        break;
      case Flow::saturates:
        if (operandIs(type.mask, type.mask) || setsBitField(at, lane)) return kDefined;
        break;
      case Flow::multiplies:
        if (!operandIs(0, type.isFloat() && !type.pair ? type.mask >> 1 : type.mask)) break;
        if (const Tag added = read(sources[2], lane); added != kDefined || !type.isFloat()) return computed(added);
        return tags_.after(tags_.worse(read(sources[0], lane), read(sources[1], lane)), *now_, State::timesZero);
      case Flow::computes: break;
    }
    Tag worst = kDefined;
    for (int i = 0; i < now_->sourceCount; ++i) worst = tags_.worse(worst, read(sources[i], lane));
    return computed(worst);
  }

  std::int64_t localOffset(Word address, int lane) const {
    return (std::int64_t{warp_} * kLanes + lane) * program_.localBytes + static_cast<std::int64_t>(address);
  }

  void accessLocal(const WarpAt& at, LaneMask lanes) {
    if (now_->space != Space::local && now_->space != Space::generic) return;
    const Word start = now_->space == Space::generic ? startOf(Window::local) : 0;
    forEachLane(lanes, [&](int lane) {
      const Word address = ((at.read(now_->base, lane) + now_->offset) & now_->addressMask) - start;
      if (address < program_.localBytes && address % now_->accessBytes() == 0)
        transfer(kLocalMemory, localOffset(address, lane), lane);
    });
  }

  // The tag of memory that the block has not written yet.
  Tag firstTag(int memory, std::int64_t offset, int lane) {
    const std::int64_t bytes = now_->mode.type.bytes();
    UndefinedValue value{.allocation = memory,
                         .offset = offset,
                         .elementBytes = static_cast<std::uint32_t>(bytes),
                         .kind = now_->accessKind()};
    if (memory == kLocalMemory) {
      value.source = Source::localMemory;
      return followsVariables() && now_->op == Op::load && !isInToolkitHeader() ? startValue(value, lane) : kDefined;
    }
    if (followsVariables() || following_.options.racy.contains(memory)) return kDefined;
    if (memory == kSharedMemory)
      return following_.read->inShared && program_.sharedArrayAt(offset) >= 0 ? startValue(value, lane) : kDefined;
    const auto unwritten = following_.read->inGlobal.find(memory);
    if (unwritten == following_.read->inGlobal.end() || !unwritten->second.hasAll(offset, bytes)) return kDefined;
    const auto& computed = following_.code.device.allocations[memory].computed;
    if (computed && computed->count(offset, bytes) > 0) value.state = State::computed;
    return startValue(value, lane);
  }

  // One defined byte makes an element defined, since a struct is copied with its padding.
  Tag load(int memory, std::int64_t offset, int lane) {
    const std::span<const Tag> bytes(memory_.at(memory, offset), now_->mode.type.bytes());
    if (std::ranges::count(bytes, kDefined) > 0) return kDefined;
    const Tag tag = std::ranges::max(bytes);
    return tag == kUntouched ? firstTag(memory, offset, lane) : tag;
  }

  void transfer(int memory, std::int64_t offset, int lane) {
    const std::int64_t bytes = now_->mode.type.bytes();
    for (int i = 0; i < now_->resultCount; ++i) give(i, lane, load(memory, offset + i * bytes, lane));
    if (now_->sourceCount == 0) return;
    if (now_->op == Op::atomic) {
      const bool exchanges = now_->mode.atomic == AtomicOp::exchange;
      const Tag operand = read(now_->sources[0], lane);
      return store(memory, offset, lane,
                   exchanges ? operand : computed(tags_.worse(load(memory, offset, lane), operand)));
    }
    const auto sources = std::span(now_->sources).first(now_->sourceCount);
    const bool isWhole = memory >= 0 && now_->accessBytes() >= following_.options.elementBytes.at(memory) &&
                         std::ranges::all_of(sources, [&](SlotId slot) { return peek(slot, lane) != kDefined; });
    for (int i = 0; i < now_->sourceCount; ++i) {
      Tag tag = read(sources[i], lane);
      // A whole element that comes from a variable or a lane is a result, and no spare bytes.
      if (isWhole && tags_[tag].source != Source::memory) tag = computed(tag);
      store(memory, offset + i * bytes, lane, tag);
    }
  }

  void store(int memory, std::int64_t offset, int lane, Tag tag) {
    if (tag != kDefined && memory != kLocalMemory) tag = tags_.after(tag, *now_, tags_[tag].state);
    if (tag != kDefined && memory >= 0 && !stores_.contains({memory, tag}))
      stores_.emplace(std::pair(memory, tag),
                      UndefinedUse{Use::store, tags_[tag], running.threadAt(warp_, lane), now_->site(), offset});
    std::fill_n(memory_.at(memory, offset), now_->mode.type.bytes(), tag);
  }

  // Notes undefined bytes that the block leaves in global memory.
  void leave(int allocation, std::int64_t offset, std::int64_t bytes, Tag tag) {
    UndefinedBytes& left =
        following_.found.stored.try_emplace(allocation, following_.code.device.allocations[allocation].size)
            .first->second;
    const State state = tags_[tag].state;
    if (state != State::timesZero) left.all.add(offset, bytes);
    if (state == State::computed) left.computed.add(offset, bytes);
    if (!left.store || left.store->value.state < state) left.store = stores_.at({allocation, tag});
  }

  void print(const WarpAt& at, LaneMask lanes) {
    forEachLane(lanes, [&](int lane) {
      const Word start = at.read(now_->sources[1], lane) - startOf(Window::local);
      const std::string format = stringAt(following_.code, at.read(now_->sources[0], lane)).value_or("");
      for (const PrintArgument& argument : argumentsOf(format)) {
        if (start >= program_.localBytes || start + argument.offset >= program_.localBytes) break;
        const Tag tag = *memory_.at(kLocalMemory, localOffset(start + argument.offset, lane));
        if (tag != kUntouched) use(Use::print, tag, lane);
      }
    });
  }

  Following& following_;
  const Program& program_;
  const std::size_t warps_;
  // Both by slot and then by warp. A register without tags holds an unset variable in its undefined lanes.
  std::vector<LaneMask> undefinedLanes_;
  std::vector<std::unique_ptr<LaneTags>> registers_;
  std::vector<LaneTags> offered_;  // by warp, to the exchange at which the lanes wait
  std::vector<Flow> flows_;        // by instruction
  Tags tags_;
  TaggedMemory memory_;
  std::map<std::pair<int, Tag>, UndefinedUse> stores_;  // the first of each tag to each allocation
  std::uint64_t steps_ = 0;
  bool hasMetVariable_ = false;

  // The instruction at hand.
  const Instruction* now_ = nullptr;
  std::uint32_t warp_ = 0;
  LaneMask changed_ = 0;
  LaneMask tagged_ = 0;  // lanes with an undefined result
  std::array<LaneTags, 4> results_{};
};

}  // namespace

std::unique_ptr<Tracer> makeFollower(Following& following) { return std::make_unique<Follower>(following); }

}  // namespace gridlens::ptx
