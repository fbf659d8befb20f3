#include "app/compile/assembler_places.h"

#include <algorithm>

#include "app/ptx/syntax.h"

namespace gridlens {

SourcePlace placeOfError(const KernelProgram& program, const AssemblerError& error) {
  const ptx::Syntax& syntax = *program.module.syntax;
  const auto isNamed = [&](const ptx::Operand& operand) {
    return !operand.terms.empty() && operand.terms[0].kind == ptx::Term::function &&
           error.message.find("'" + syntax.functions[operand.terms[0].value].name + "'") != std::string::npos;
  };
  for (const ptx::Function& function : syntax.functions) {
    for (const ptx::Statement& statement : function.statements) {
      if (static_cast<int>(statement.ptxLine) != error.line && std::ranges::none_of(statement.operands, isNamed))
        continue;
      for (std::uint32_t place = statement.place; place != 0; place = syntax.places[place].caller) {
        const auto [file, line] = syntax.places[place].source;
        if (program.sourceOfFile.contains(file)) return {program.sourceOfFile.at(file), static_cast<int>(line)};
      }
    }
  }
  return {};
}

}  // namespace gridlens
