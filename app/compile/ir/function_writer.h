#pragma once

#include <fmt/ranges.h>

#include <array>
#include <span>
#include <utility>
#include "app/compile/ir/pointers.h"

namespace gridlens::ir {

// PTX's state spaces. A register holds an address in the space that its pointer is known to have.
enum class Space : std::uint8_t { unknown, global, shared, constant, local, parameter, generic };

// An instruction, a type or a function that has no translation.
struct Untranslatable : std::exception {
  explicit Untranslatable(std::string_view what) : name(what) {}

  std::string name;
};

// Where a variable of the source lives.
struct Home {
  std::string reg;
  std::optional<Word> offsetInLocals;
};

// What the functions of a module share.
struct ModuleContext {
  // With the dots that PTX cannot have replaced. The compiler's own data starts with $.
  std::string symbolOf(std::string_view name) const;
  Space spaceOf(std::string_view name) const;
  int fileNumber(Node node);

  const Module& module;
  bool isOptimised;
  std::map<std::string, int> files;
};

// "%tid" for "@threadIdx", or empty.
std::string_view specialRegisterOf(std::string_view name);

// Writes one function as PTX. Integers stay zero-extended in registers of 32 or 64 bits, and an aggregate has a
// register for each scalar in it.
class FunctionWriter {
 public:
  FunctionWriter(ModuleContext& context, const Function& function);

  std::string write();
  Home homeOf(std::string_view address) const;

 private:
  using Operands = std::vector<std::string>;
  struct Leaf {
    const Type* type;
    Word offset;
  };
  struct Address {
    Space space;
    std::string base;
    std::int64_t offset = 0;

    Address operator+(Word bytes) const { return {space, base, offset + static_cast<std::int64_t>(bytes)}; }
    std::string text() const { return fmt::format("[{}+{}]", base, offset); }
  };
  struct Line {
    std::string text;
    std::string_view onlyFor;  // a value, without whose use the line is dropped
  };

  // function_writer.cpp
  std::string heading() const;
  void writeParameters();
  void writeBlock(const Block& block, const Block* next);
  void writeInstruction(const Instruction& now);
  void writePlace(Node place);
  void writeBranch(const Instruction& now, const Block& block, const Block* next);
  const Operands& incomingOf(const Instruction& phi);
  void writeEdge(const Block& from, std::string_view to);
  std::string labelOf(std::string_view block) const;

  // operands.cpp
  template <class... Values>
  void emit(fmt::format_string<Values...> pattern, Values&&... values) {
    lines_.push_back({fmt::format(pattern, std::forward<Values>(values)...), onlyFor_});
  }
  static std::vector<Leaf> leavesOf(const Type& type);
  static int widthOf(const Type& type);
  static std::string kindOf(const Type& type, char integer = 'u');
  std::string fresh(int bits);
  Operands freshFor(const Type& type);
  // Emits "mnemonic result, sources" for a new register.
  std::string computed(int bits, std::string_view mnemonic, std::initializer_list<std::string_view> sources);
  void move(const Type& type, const std::string& to, const std::string& from);
  void moveAll(const Type& type, const Operands& to, const Operands& from);
  const Operands& registersOf(std::string_view name, const Type& type);
  const std::string& resultOf(const Instruction& now) { return registersOf(now.result, *now.type).at(0); }
  // Pointers come as generic ones.
  Operands operandsOf(const Value& value);
  std::string scalar(const Value& value) { return operandsOf(value).at(0); }
  std::string inRegister(const Value& value);
  // A predicate as 1 or 0. Any other operand stays as it is.
  std::string asNumber(const Type& type, const std::string& operand);
  std::string signExtended(const Value& value);
  void cutToWidth(const std::string& reg, const Type& type);
  std::string pointerIn(Space space, const Value& value);
  std::string madeGeneric(Space space, const std::string& address);
  std::string ownAddress(const Value& value);
  Address addressOf(const Value& pointer);

  // frame.cpp
  void planFrame();
  void placeInFrame(std::string_view name, const Type& type, Word alignment, Word count = 1);
  void inferSpaces();
  Space spaceOf(const Value& pointer) const;

  // arithmetic.cpp
  bool writeArithmetic(const Instruction& now);
  void writeInteger(const Instruction& now, std::string_view mnemonic, bool isSigned);
  void writeFloat(const Instruction& now);
  bool writeFused(const Instruction& now);
  void writeComparison(const Instruction& now);
  bool writeCast(const Instruction& now);
  void writeResize(const Instruction& now, std::string from, int bits, bool isSigned);
  void writeChoice(const Instruction& now);
  void writeMember(const Instruction& now);

  // memory.cpp
  void writeAddress(const Instruction& now);
  void writeLoad(const Instruction& now);
  void writeStore(const Instruction& now);
  void writeAtomic(const Instruction& now);
  void load(const std::string& to, const Type& type, const Address& from, Word alignment, std::string_view order = {});
  void store(std::string from, const Type& type, const Address& to, Word alignment, std::string_view order = {});
  // `from` is missing for a fill with `byte`.
  void copyBytes(const Address& to, const std::optional<Address>& from, const std::string& byte, const Value& count,
                 Word alignment, bool mayOverlap = false);

  // vector_accesses.cpp
  void findVectors(const Block& block);
  void groupAccesses(const std::vector<const Instruction*>& run);
  bool writeVector(const Instruction& now);

  // calls.cpp
  void writeCall(const Instruction& now);
  void emitCall(const std::string& callee, const std::vector<std::pair<int, std::string>>& arguments,
                const Instruction& now);
  void writePrint(const Instruction& now);
  void writeAssembly(const Instruction& now);

  // intrinsics.cpp
  void writeIntrinsic(const Instruction& now);
  void writeClassTest(const Instruction& now);

  ModuleContext& context_;
  const Module& module_;
  const Function& function_;
  const Definitions definitions_;
  std::vector<Line> lines_;
  std::string_view onlyFor_;
  std::set<std::string_view> used_;
  std::map<int, int> registerCounts_;  // by bits
  std::unordered_map<std::string_view, Operands> registers_;
  std::unordered_map<std::string_view, Operands> incoming_;  // of each phi
  std::unordered_map<std::string_view, Space> spaces_;
  std::unordered_map<std::string_view, const Block*> blocks_;
  std::map<std::string_view, std::string> variableRegisters_;  // by alloca
  std::map<std::string_view, Word> frameOffsets_;
  std::map<std::string_view, std::string> readInPlace_;  // a kernel's structs, each with its parameter
  Word frameBytes_ = 0;
  // Each access of a vector maps to all of them, in order of address. It is made at the first load or the last store.
  std::map<const Instruction*, std::vector<const Instruction*>> vectors_;
  const Block* block_ = nullptr;
  Node place_ = 0;
  int loops_ = 0;
};

std::string_view suffixOf(Space space);

}  // namespace gridlens::ir
