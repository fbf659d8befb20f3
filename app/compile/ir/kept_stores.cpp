#include "app/compile/ir/kept_stores.h"

#include <utility>
#include "app/compile/ir/pointers.h"
#include "app/compile/ir/tokens.h"

namespace gridlens::ir {
namespace {

// Before optimisation, one that ends up in a register still goes through an alloca.
bool storesToVariable(const Instruction& store, const Definitions& definitions) {
  const Instruction* made = definitions.of(store.operands.at(1));
  for (int depth = 0; made && made->opcode == "getelementptr" && depth < 64; ++depth)
    made = definitions.of(made->operands.at(0));
  return made && made->opcode == "alloca";
}

std::string markStores(std::string_view ir) {
  const Module module(ir);
  std::string text;
  const char* copied = ir.data();
  for (const Function& function : module.functions) {
    const Definitions definitions(function);
    for (const Block& block : function.blocks) {
      for (const Instruction& each : block.instructions) {
        const bool stores = each.opcode == "store" || each.callee().starts_with("llvm.memcpy");
        if (!stores || storesToVariable(each, definitions)) continue;
        const char* const end = each.text.data() + each.text.size();
        text.append(std::exchange(copied, end), end).append("\n  call void @llvm.sideeffect()");
      }
    }
  }
  return text.append(copied, ir.data() + ir.size()) + "\ndeclare void @llvm.sideeffect()\n";
}

}  // namespace

std::string withStoresKept(std::string_view ir) {
  return refusingMissingParts([&] { return markStores(ir); });
}

}  // namespace gridlens::ir
