// nvcc puts all local arrays of a function into one variable. It takes the address of each by adding a constant to that
// variable's own address, and nothing else is added there, so those constants are where the arrays start.

#include <algorithm>

#include "app/ptx/linker.h"

namespace gridlens::ptx {

void Linker::findLocalArrays() {
  localArrayOf_.clear();
  const auto termAt = [](const Statement& statement, std::size_t position, Term::Kind kind) -> const Term* {
    const bool isThere = position < statement.operands.size() && statement.operands[position].terms.size() == 1;
    return isThere && statement.operands[position].terms[0].kind == kind ? statement.operands[position].terms.data()
                                                                         : nullptr;
  };
  const auto takesAll = std::ranges::find_if(function_->statements, [&](const Statement& statement) {
    const Term* variable = termAt(statement, 1, Term::variable);
    return variable && termAt(statement, 0, Term::reg) &&
           syntax_.declarations[variable->value].name.starts_with("__local_depot");
  });
  if (takesAll == function_->statements.end()) return;
  const Word variable = termAt(*takesAll, 1, Term::variable)->value;
  const Word bytes = syntax_.declarations[variable].bytes;
  std::map<Word, std::vector<const Statement*>> starts;
  for (const Statement& statement : function_->statements) {
    const Term* base = termAt(statement, 1, Term::reg);
    const Term* offset = termAt(statement, 2, Term::integer);
    if (statement.mnemonic == "add.u64" && base && offset && offset->value < bytes &&
        base->value == termAt(*takesAll, 0, Term::reg)->value)
      starts[offset->value].push_back(&statement);
  }
  const auto inItsFrame = [&](Word offset) {
    return static_cast<std::uint32_t>(program_.addresses[variable] + offset);
  };
  for (const auto& [start, statements] : starts) {
    const auto next = starts.upper_bound(start);
    for (const Statement* statement : statements)
      localArrayOf_[statement] = static_cast<int>(program_.localArrays.size());
    program_.localArrays.push_back({inItsFrame(start), inItsFrame(next == starts.end() ? bytes : next->first)});
  }
}

void Linker::noteLocalArray(Instruction& sum) {
  if (!localArrayOf_.contains(statement_)) return;
  Slot offset = program_.slots[sum.sources[1]];
  offset.localArray = localArrayOf_[statement_];
  sum.sources[1] = addSlot(offset);
}

}  // namespace gridlens::ptx
