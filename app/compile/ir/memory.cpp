// Addresses, loads, stores and atomics.

#include <algorithm>
#include <bit>

#include "app/compile/ir/function_writer.h"
#include "app/compile/ir/value_reader.h"

namespace gridlens::ir {
namespace {

constexpr Word kWidestAccess = 16;
constexpr Word kLongestUnrolledCopy = 256;

Word alignmentAt(Word alignment, Word offset) {
  return offset == 0 ? alignment : std::min(alignment, Word{1} << std::countr_zero(offset));
}

std::string_view orderOf(const Instruction& access) {
  if (!access.has("atomic")) return access.has("volatile") ? ".volatile" : "";
  if (access.has("monotonic") || access.has("unordered")) return ".relaxed.gpu";
  return access.opcode == "load" ? ".acquire.gpu" : ".release.gpu";
}

std::string_view atomicOrderOf(const Instruction& atomic) {
  if (atomic.has("seq_cst") || atomic.has("acq_rel")) return ".acq_rel";
  return atomic.has("release") ? ".release" : atomic.has("acquire") ? ".acquire" : "";
}

// With the letter of its type.
std::string_view atomicNamed(std::string_view operation) {
  static const std::map<std::string_view, std::string_view> kNames{
      {"xchg", "exch.b"}, {"add", "add.u"},       {"sub", "add.u"},      {"and", "and.b"},  {"or", "or.b"},
      {"xor", "xor.b"},   {"max", "max.s"},       {"min", "min.s"},      {"umax", "max.u"}, {"umin", "min.u"},
      {"fadd", "add.f"},  {"uinc_wrap", "inc.u"}, {"udec_wrap", "dec.u"}};
  if (!kNames.contains(operation)) throw Untranslatable("atomic_" + std::string(operation));
  return kNames.at(operation);
}

}  // namespace

void FunctionWriter::writeAddress(const Instruction& now) {
  const Value self{Value::local, now.type, now.result};
  const Value& from = now.operands.at(0);
  // Accesses take a constant distance as their offset, so the sum is seldom needed.
  if (constantStep(now)) onlyFor_ = now.result;
  Address address = addressOf(constantStep(now) ? self : from);
  if (address.space == Space::parameter || variableRegisters_.contains(from.name)) return;
  if (!address.base.starts_with('%')) address.base = computed(64, "mov.u64", {address.base});
  const Type* type = now.element;
  for (std::size_t i = 1; i < now.operands.size() && onlyFor_.empty(); ++i) {
    const Value& index = now.operands[i];
    if (index.kind == Value::number) {
      address = address + stepInto(type, index, i == 1);
      continue;
    }
    const std::string stride = std::to_string(stepInto(type, {Value::number, index.type, {}, 1}, i == 1));
    const std::string distance =
        computed(64, widthOf(*index.type) == 64 ? "mul.lo.s64" : "mul.wide.s32", {signExtended(index), stride});
    if (i + 1 == now.operands.size() && address.offset == 0)
      return emit("add.s64 {}, {}, {};", resultOf(now), address.base, distance);
    address.base = computed(64, "add.s64", {address.base, distance});
  }
  emit("add.s64 {}, {}, {};", resultOf(now), address.base, address.offset);
}

// What is not aligned, or has an odd size, goes in pieces.
void FunctionWriter::load(const std::string& to, const Type& type, const Address& from, Word alignment,
                          std::string_view order) {
  const std::string opcode = fmt::format("ld{}{}", order, suffixOf(from.space));
  const Word bytes = (type.bits + 7) / 8;
  const int width = std::max(32, widthOf(type));
  const bool isWidened = type.kind == Type::pointer && from.space != Space::parameter;
  const std::string value = isWidened || type.bits == 1 ? fresh(width) : to;
  for (Word done = 0, piece = 0; done < bytes; done += piece) {
    piece = std::min(alignmentAt(alignment, done), std::bit_floor(bytes - done));
    const std::string part = done == 0 ? value : fresh(width);
    emit("{}.{}{} {}, {};", opcode, type.kind == Type::floating && piece == bytes ? 'f' : 'u', 8 * piece, part,
         (from + done).text());
    if (done > 0) emit("shl.b{0} {1}, {1}, {2};\nor.b{0} {3}, {3}, {1};", width, part, 8 * done, value);
  }
  if (isWidened) emit("lib.widen.b64 {}, {};", to, value);
  if (type.bits == 1) emit("setp.ne.u32 {}, {}, 0;", to, value);
}

void FunctionWriter::store(std::string from, const Type& type, const Address& to, Word alignment,
                           std::string_view order) {
  const Word bytes = (type.bits + 7) / 8;
  const int width = std::max(32, widthOf(type));
  if (type.kind == Type::pointer) from = computed(64, "lib.narrow.b64", {from});
  from = asNumber(type, from);
  if (type.kind == Type::floating && alignment < bytes) from = computed(width, "mov." + kindOf(type), {from});
  for (Word done = 0, piece = 0; done < bytes; done += piece) {
    piece = std::min(alignmentAt(alignment, done), std::bit_floor(bytes - done));
    const std::string part =
        done == 0 ? from : computed(width, fmt::format("shr.u{}", width), {from, std::to_string(8 * done)});
    emit("st{}{}.{}{} {}, {};", order, suffixOf(to.space), type.kind == Type::floating && piece == bytes ? 'f' : 'u',
         8 * piece, (to + done).text(), part);
  }
}

void FunctionWriter::writeLoad(const Instruction& now) {
  const Value& pointer = now.operands.at(0);
  if (variableRegisters_.contains(pointer.name))
    return move(*now.type, resultOf(now), variableRegisters_[pointer.name]);
  const auto [root, offset] = definitions_.rootOf(pointer);
  if (const std::string_view special = specialRegisterOf(root->name);
      !special.empty() && !frameOffsets_.contains(root->name)) {
    onlyFor_ = now.result;
    return emit("mov.u32 {}, {}.{};", resultOf(now), special, "xyz"[std::clamp<std::int64_t>(offset / 4, 0, 2)]);
  }
  const Address address = addressOf(pointer);
  for (std::size_t leaf = 0; const Leaf& each : leavesOf(*now.type)) {
    load(registersOf(now.result, *now.type).at(leaf++), *each.type, address + each.offset,
         alignmentAt(now.alignment, each.offset), orderOf(now));
  }
}

void FunctionWriter::writeStore(const Instruction& now) {
  const Type& type = *now.operands.at(0).type;
  const Value& pointer = now.operands.at(1);
  const Operands values = operandsOf(now.operands[0]);
  if (variableRegisters_.contains(pointer.name)) return move(type, variableRegisters_[pointer.name], values.at(0));
  const Address address = addressOf(pointer);
  for (std::size_t leaf = 0; const Leaf& each : leavesOf(type)) {
    store(values.at(leaf++), *each.type, address + each.offset, alignmentAt(now.alignment, each.offset), orderOf(now));
  }
}

void FunctionWriter::writeAtomic(const Instruction& now) {
  const Type& type = *now.operands.at(1).type;
  if (type.kind == Type::pointer || type.bits < 16) throw Untranslatable("atomic_on_a_byte_or_pointer");
  Address address = addressOf(now.operands[0]);
  if (address.space == Space::local || address.space == Space::constant)
    address = {Space::generic, scalar(now.operands[0])};
  const std::string opcode = fmt::format("atom{}{}", atomicOrderOf(now), suffixOf(address.space));
  const Operands& results = registersOf(now.result, *now.type);
  std::string value = scalar(now.operands[1]);
  if (now.opcode == "cmpxchg") {
    emit("{}.cas.b{} {}, {}, {}, {};", opcode, type.bits, results.at(0), address.text(), value,
         scalar(now.operands.at(2)));
    onlyFor_ = now.result;
    return emit("setp.eq.{} {}, {}, {};", kindOf(type), results.at(1), results[0], value);
  }
  const std::string_view operation = now.words.at(now.has("volatile") ? 1 : 0);
  if (operation == "sub") value = computed(widthOf(type), "neg." + kindOf(type, 's'), {value});
  emit("{}.{}{} {}, {}, {};", opcode, atomicNamed(operation), type.bits, results.at(0), address.text(), value);
}

void FunctionWriter::copyBytes(const Address& to, const std::optional<Address>& from, const std::string& byte,
                               const Value& count, Word alignment, bool mayOverlap) {
  const std::string filling = from ? "" : computed(32, "mul.lo.u32", {byte, "0x01010101"});
  // Gives the store that goes with the load.
  const auto loadPiece = [&](Word bytes, const Address& target, const std::optional<Address>& source) {
    Operands words((bytes + 3) / 4, filling);
    if (source) std::ranges::generate(words, [&] { return fresh(32); });
    const std::string kind = bytes > 4 ? fmt::format(".v{}.u32", words.size()) : fmt::format(".u{}", 8 * bytes);
    const std::string list = bytes > 4 ? fmt::format("{{{}}}", fmt::join(words, ", ")) : words[0];
    if (source) emit("ld{}{} {}, {};", suffixOf(source->space), kind, list, source->text());
    return fmt::format("st{}{} {}, {};", suffixOf(target.space), kind, target.text(), list);
  };
  const bool isKnown = count.kind == Value::number;
  alignment = std::min(alignment, kWidestAccess);
  if (isKnown && count.bits <= kLongestUnrolledCopy) {
    std::vector<std::string> stores;
    for (Word done = 0, piece = 0; done < count.bits; done += piece) {
      piece = std::min(alignment, std::bit_floor(count.bits - done));
      stores.push_back(loadPiece(piece, to + done, from ? std::optional(*from + done) : std::nullopt));
    }
    return emit("{}", fmt::join(stores, "\n"));
  }
  const Word piece = isKnown ? alignmentAt(alignment, count.bits) : 1;
  const std::string end = isKnown                      ? std::to_string(count.bits)
                          : widthOf(*count.type) == 64 ? scalar(count)
                                                       : computed(64, "cvt.u64.u32", {scalar(count)});
  // A target that starts inside its source is filled from the end.
  std::string goesBack;
  if (from && mayOverlap) {
    const auto generic = [&](const Address& start) {
      return madeGeneric(start.space, computed(64, "add.s64", {start.base, std::to_string(start.offset)}));
    };
    goesBack = computed(1, "setp.lt.u64", {computed(64, "sub.s64", {generic(to), generic(*from)}), end});
  }
  const std::string done = computed(64, "mov.u64", {"0"});
  const int loop = loops_++;
  emit("$copy{}:", loop);
  emit("@{} bra $copied{};", computed(1, "setp.ge.u64", {done, end}), loop);
  std::string position = done;
  if (!goesBack.empty()) {
    const std::string fromEnd = computed(64, "sub.s64", {computed(64, "sub.s64", {end, done}), std::to_string(piece)});
    position = computed(64, "selp.u64", {fromEnd, done, goesBack});
  }
  const auto moved = [&](const Address& start) {
    return Address{start.space, computed(64, "add.s64", {start.base, position}), start.offset};
  };
  emit("{}", loadPiece(piece, moved(to), from ? std::optional(moved(*from)) : std::nullopt));
  emit("add.s64 {0}, {0}, {1};\nbra $copy{2};\n$copied{2}:", done, piece, loop);
}

}  // namespace gridlens::ir
