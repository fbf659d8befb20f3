#pragma once

#include <map>

#include "app/ptx/mnemonic.h"

namespace gridlens::ptx {

// Makes a Program. linker.cpp places variables and functions; each lower_*.cpp translates a family of statements.
class Linker {
 public:
  Linker(const Module& module, std::size_t entry, const Resident* resident);
  Program link(std::size_t launchBuffers);

 private:
  // A frame holds the return site, the results and parameters, room to save registers, a buffer for each launch, and
  // the local variables.
  struct Placed {
    bool recursive = false;
    std::uint32_t saveArea = 0;
    std::uint32_t launchArea = 0;
    std::uint32_t frameBytes = 0;
    std::uint32_t start = 0;
    std::uint32_t returnTable = 0;
    std::uint32_t callLine = 0;  // stands in for lines of other files
  };
  struct Lifetime {
    std::size_t first = SIZE_MAX;
    std::size_t last = 0;
  };

  // linker.cpp
  void placeVariables(std::size_t launchBuffers);
  void placeSharedArrays();
  void placeFrames();
  bool reachesItself(std::size_t function) const;
  void lowerFunction(std::size_t function);
  void findLifetimes();
  void lowerStatement();
  void connectCalls();
  BadInput refusal(const std::string& name) const;

  // lower_operands.cpp
  SlotId addSlot(Slot slot);
  SlotId temporary(int bits) { return addSlot({.bits = static_cast<std::uint8_t>(bits)}); }
  SlotId constant(Word value);
  const Operand& operand(std::size_t position, Operand::Shape shape = Operand::single) const;
  void expectOperands(std::size_t count) const { require(statement_->operands.size() == count); }
  SlotId source(const Term& term, const Type& type, Word offset = 0);
  SlotId specialRegister(const std::string& name);
  SlotId source(std::size_t position, const Type& type = {});
  SlotId result(const Term& term, int bits);
  SlotId result(std::size_t position, int bits = 64) { return result(operand(position).terms[0], bits); }
  bool inFrame(std::size_t variable) const;
  void append(Instruction instruction);
  Instruction& emit(Op op, std::string_view mnemonic = {}, std::initializer_list<SlotId> results = {},
                    std::initializer_list<SlotId> sources = {});

  // lower_arithmetic.cpp
  Instruction& calculate(std::string_view mnemonic, SlotId into, std::initializer_list<SlotId> sources);
  SlotId calculated(std::string_view mnemonic, int bits, std::initializer_list<SlotId> sources);
  void noticeZero(SlotId divisor, const Type& type);
  void lowerCalculation(Mnemonic& mnemonic);
  bool lowerIntegerPair(Mnemonic& mnemonic);
  void lowerMove(Mnemonic& mnemonic);
  void lowerComparison(Mnemonic& mnemonic);
  void lowerAddressConversion(Mnemonic& mnemonic);

  // lower_memory.cpp
  void lowerLoadOrStore(Mnemonic& mnemonic);
  void lowerAtomic(Mnemonic& mnemonic);
  void lowerAsyncCopy(Mnemonic& mnemonic);
  Instruction access(Op op, Space space, std::size_t position, const Type& type);
  void moveFrame(Op op, SlotId slot, Word offset);

  // local_arrays.cpp
  void findLocalArrays();
  void noteLocalArray(Instruction& sum);

  // lower_control.cpp
  void lowerBranch(Mnemonic& mnemonic);
  void lowerCall();
  void lowerBuiltInCall(const Function& callee, const std::vector<Term>& results, const std::vector<Term>& arguments);
  SlotId argumentOf(const Term& argument, int bits, Word offset = 0);
  SlotId callHeap(AtomicOp op, SlotId argument);
  bool usesResultOfCall() const;
  SlotId countConversions(SlotId format);
  void lowerReturn();
  void saveOrRestore(Op op);
  void copyFrame(Word to, Word from, const Declaration& declared);
  Instruction& emitFault(FaultKind kind, SlotId message = kNoSlot);

  // lower_launch.cpp
  Word launchBufferBytes() const;
  Word launchAreaBytes(const Function& function) const;
  // Its result, or nothing if the function is none of the device runtime's.
  std::optional<SlotId> lowerRuntimeCall(std::string_view name, const std::vector<Term>& arguments);

  // lower_texture.cpp
  void lowerTexture(Mnemonic& mnemonic);
  void lowerSurface(Mnemonic& mnemonic);
  std::array<SlotId, 3> wordsOfTexture(SlotId handle);
  SlotId applied(Formula formula, Mode mode, int bits, std::initializer_list<SlotId> sources);
  SlotId packed(SlotId low, SlotId high);
  Instruction& emitAccess(Op op, Space space, SlotId address, int bits);

  // lower_tensor_desktop.cpp
  class Tensor;
  void lowerTensor(Mnemonic& mnemonic);

  // lower_sync.cpp
  void lowerBarrier(Mnemonic& mnemonic);
  void lowerCollective(Mnemonic& mnemonic);

  const Module& module_;
  const Resident* resident_;
  const Entry& entry_;
  const Syntax& syntax_;
  const std::size_t entryFunction_;
  const Reach reach_;
  Program program_;
  std::map<std::size_t, Placed> placed_;
  std::map<Slot, SlotId> fixedSlots_;
  std::vector<std::pair<std::uint32_t, std::size_t>> calls_;  // each branch, and its callee
  std::uint32_t largestFrame_ = 0;
  bool recursive_ = false;

  // The function and the statement at hand.
  const Function* function_ = nullptr;
  const Placed* frame_ = nullptr;
  SlotId firstRegister_ = 0;
  std::uint32_t firstTable_ = 0;
  std::vector<Lifetime> lifetimes_;  // of its registers, in statements
  bool loops_ = false;
  Word nextLaunchBuffer_ = 0;                     // in its frame
  std::map<const Statement*, int> localArrayOf_;  // for those that take the address of one
  std::vector<std::uint32_t> branches_;           // whose targets are still statements
  const Statement* statement_ = nullptr;
  Instruction blank_;  // with its guard, rank and line
};

// The pointers' targets and the sites that they return to are the first two tables.
inline constexpr std::uint32_t kPointerTable = 0;
inline constexpr std::uint32_t kPointerReturnTable = 1;
inline constexpr Word kFrameUnit = 16;

// For each statement and the function's end, a number that grows along every path but a loop's way back.
std::vector<std::uint32_t> ranksOf(const Function& function);

}  // namespace gridlens::ptx
