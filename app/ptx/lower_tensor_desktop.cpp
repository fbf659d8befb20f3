// wmma becomes loads, stores, shuffles and FMAs, so every check sees it as it sees those.
//
// A fragment is made of tiles of 8 x 8, down the first 8 columns and then down the next. In each tile, lane l has row
// l / 4, and in it columns 2 * (l % 4) and the next. B is held transposed, so its rows run along k as those of A do.
// Where a fragment has more registers than tiles, the tiles repeat.

#include <fmt/format.h>

#include "app/ptx/linker.h"

namespace gridlens::ptx {

class Linker::Tensor {
 public:
  Tensor(Linker& linker, Mnemonic& mnemonic) : linker_(linker), mnemonic_(mnemonic) {
    require(mnemonic.take("sync"));
    mnemonic.take("aligned");
    const int shape = mnemonic.needOneOf({"m16n16k16", "m32n8k16", "m8n32k16"});
    tilesOfM_ = shape == 0 ? 2 : shape == 1 ? 4 : 1;
    tilesOfN_ = 4 / tilesOfM_;
    const SlotId lane = word("mov.u32", {linker.specialRegister("%laneid")});
    row_ = word("shr.u32", {lane, number(2)});
    pair_ = word("and.b32", {lane, number(3)});
  }

  void move(bool stores) {
    const Mnemonic::Words matrices{"a", "b", "c", "d"};
    const int matrix = mnemonic_.needOneOf(matrices);
    const Type type = matrix < 2 ? mnemonic_.type({"f16", "bf16"}) : mnemonic_.type({"f16", "f32"});
    const bool isAlongRows = (mnemonic_.needOneOf({"row", "col"}) == 0) != (matrix == 1);
    const Space space = mnemonic_.take("global")                         ? Space::global
                        : mnemonic_.takeOneOf({"shared", "shared::cta"}) ? Space::shared
                                                                         : Space::generic;
    const Word down = matrix == 1 ? tilesOfN_ : tilesOfM_;
    const Word across = matrix < 2 ? 2 : tilesOfN_;
    const std::size_t registers = down * across * type.bytes() / 2;
    const std::vector<Term>& terms = fragment(stores ? 1 : 0, registers);
    require(stores == (matrix == 3) && linker_.statement_->operands.size() <= 3);
    const SlotId stride =
        linker_.statement_->operands.size() == 3 ? linker_.source(2) : number(8 * (isAlongRows ? across : down));
    const Instruction start =
        linker_.access(stores ? Op::store : Op::load, space, stores ? 0 : 1, {Type::untyped, type.bits});

    std::vector<SlotId> loaded;
    meet();
    for (Word tile = 0; tile < down * across; ++tile) {
      const SlotId row = word("add.u32", {row_, number(tile % down * 8)});
      const SlotId column = word("mad.lo.u32", {pair_, number(2), number(tile / down * 8)});
      const Pair values =
          stores ? pairIn(terms, tile, type) : Pair{linker_.temporary(type.bits), linker_.temporary(type.bits)};
      if (isAlongRows) {
        access(start, word("mad.lo.u32", {row, stride, column}), {values[0], values[1]});
      } else {
        const SlotId first = word("mad.lo.u32", {column, stride, row});
        access(start, first, {values[0]});
        access(start, word("add.u32", {first, stride}), {values[1]});
      }
      if (!stores) addRegisters(loaded, values, type);
    }
    meet();
    if (!stores) give(terms, loaded);
  }

  void multiply() {
    // The layouts say how the fragments were loaded, which leaves no trace in ours.
    require(mnemonic_.takeOneOf({"row", "col"}).has_value());
    mnemonic_.takeOneOf({"row", "col"});
    linker_.expectOperands(4);
    const std::size_t types = mnemonic_.types().size();
    require(types == 2 || (types == 4 && mnemonic_.typeName(1) == "bf16" && mnemonic_.typeName(2) == "bf16"));
    const Type to = mnemonic_.types().front();
    const Type from = mnemonic_.types().back();
    for (const Type& type : {to, from}) require(type.kind == Type::ieee && type.bits <= 32 && !type.pair);
    const std::string widen = types == 4 ? "cvt.f32.bf16" : "cvt.f32.f16";

    std::vector<Line> rows(tilesOfM_);
    std::vector<Line> columns(2 * tilesOfN_);
    for (Word tile = 0; tile < tilesOfM_; ++tile)
      rows[tile] = fetchLine(fragment(1, 2 * tilesOfM_), tile, tilesOfM_, row_, widen);
    for (Word i = 0; i < 2 * tilesOfN_; ++i) {
      const SlotId column = word("mad.lo.u32", {pair_, number(2), number(i % 2)});
      columns[i] = fetchLine(fragment(2, 2 * tilesOfN_), i / 2, tilesOfN_, column, widen);
    }
    std::vector<SlotId> results;
    for (Word tile = 0; tile < 4; ++tile) {
      Pair sums = pairIn(fragment(3, std::size_t{2} * from.bytes()), tile, from);
      for (Word i = 0; i < 2; ++i) {
        const SlotId sum = word(from.bits == 16 ? "cvt.f32.f16" : "mov.b32", {sums[i]});
        for (std::size_t k = 0; k < kDepth; ++k)
          linker_.calculate("fma.rn.f32", sum, {rows[tile % tilesOfM_][k], columns[tile / tilesOfM_ * 2 + i][k], sum});
        sums[i] = to.bits == 16 ? linker_.calculated("cvt.rn.f16.f32", 16, {sum}) : sum;
      }
      addRegisters(results, sums, to);
    }
    give(fragment(0, results.size()), results);
  }

 private:
  static constexpr std::size_t kDepth = 16;
  using Pair = std::array<SlotId, 2>;
  using Line = std::array<SlotId, kDepth>;

  SlotId number(Word value) { return linker_.constant(value); }
  SlotId word(std::string_view mnemonic, std::initializer_list<SlotId> sources) {
    return linker_.calculated(mnemonic, 32, sources);
  }

  const std::vector<Term>& fragment(std::size_t position, std::size_t registers) const {
    const std::vector<Term>& terms = linker_.operand(position, Operand::vector).terms;
    require(terms.size() >= registers);
    return terms;
  }

  void meet() { linker_.emit(Op::warpBarrier, "bar.warp.sync").sources[3] = number(lowBits(32)); }

  Pair halvesOf(SlotId both) {
    Instruction& split = linker_.emit(Op::unpack, "mov.b32", {linker_.temporary(16), linker_.temporary(16)}, {both});
    split.mode.type = {Type::untyped, 16};
    return {split.results[0], split.results[1]};
  }

  Pair pairIn(const std::vector<Term>& terms, Word tile, const Type& type) {
    if (type.bits == 16) return halvesOf(linker_.source(terms[tile], {}));
    return {linker_.source(terms[2 * tile], type), linker_.source(terms[2 * tile + 1], type)};
  }

  void addRegisters(std::vector<SlotId>& registers, const Pair& values, const Type& type) {
    if (type.bits == 32) return void(registers.insert(registers.end(), values.begin(), values.end()));
    Instruction& join = linker_.emit(Op::pack, "mov.b32", {linker_.temporary(32)}, {values[0], values[1]});
    join.mode.type = {Type::untyped, 16};
    registers.push_back(join.results[0]);
  }

  // Last, since the results may be the sources too.
  void give(const std::vector<Term>& terms, const std::vector<SlotId>& registers) {
    for (std::size_t i = 0; i < terms.size(); ++i)
      linker_.calculate("mov.b32", linker_.result(terms[i], 32), {registers[i % registers.size()]});
  }

  void access(Instruction instruction, SlotId element, std::initializer_list<SlotId> values) {
    const int bits = linker_.program_.slots[instruction.base].bits;
    const SlotId offset = linker_.calculated(bits == 32 ? "mul.lo.s32" : "mul.wide.s32", bits,
                                             {element, number(instruction.mode.type.bytes())});
    instruction.base = linker_.calculated(fmt::format("add.s{}", bits), bits, {instruction.base, offset});
    const bool stores = instruction.op == Op::store;
    std::ranges::copy(values, (stores ? instruction.sources : instruction.results).begin());
    (stores ? instruction.sourceCount : instruction.resultCount) = static_cast<std::uint8_t>(values.size());
    linker_.append(std::move(instruction));
  }

  // A whole row of a fragment, as floats, from the four lanes that hold it.
  Line fetchLine(const std::vector<Term>& terms, Word tile, Word down, SlotId row, const std::string& widen) {
    Line line{};
    for (Word k = 0; k < kDepth; k += 2) {
      const SlotId lane = word("mad.lo.u32", {row, number(4), number(k / 2 % 4)});
      const SlotId held = linker_.source(terms[tile + k / 8 * down], {});
      Instruction& shuffle =
          linker_.emit(Op::shuffle, "shfl.sync.idx.b32", {linker_.temporary(32)}, {held, lane, number(31)});
      shuffle.sources[3] = number(lowBits(32));
      shuffle.mode.type = {Type::untyped, 32};
      shuffle.mode.shuffle = ShuffleOp::index;
      const Pair halves = halvesOf(shuffle.results[0]);
      line[k] = word(widen, {halves[0]});
      line[k + 1] = word(widen, {halves[1]});
    }
    return line;
  }

  Linker& linker_;
  Mnemonic& mnemonic_;
  Word tilesOfM_ = 0, tilesOfN_ = 0;
  SlotId row_ = kNoSlot, pair_ = kNoSlot;  // of this lane, in a tile
};

void Linker::lowerTensor(Mnemonic& mnemonic) {
  const int kind = mnemonic.needOneOf({"load", "store", "mma"});
  blank_.work.isPartOfTensor = true;
  Tensor tensor(*this, mnemonic);
  kind == 2 ? tensor.multiply() : tensor.move(kind == 1);
}

}  // namespace gridlens::ptx
