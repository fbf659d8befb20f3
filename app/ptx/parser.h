#pragma once

#include <map>
#include <tuple>

#include "app/ptx/tokens.h"

namespace gridlens::ptx {

// parser.cpp reads the module and its declarations, parser_body.cpp the statements of a function.
class Parser {
 public:
  Parser(std::string_view text, Lines lines);
  Module module();

 private:
  struct Scope {
    std::size_t parent = 0;
    int depth = 0;
    std::map<std::string, Term, std::less<>> names;
    // Registers get their numbers on first use: a range such as %r<9999999> costs nothing.
    std::map<std::string_view, std::uint8_t> registerBits;
    std::map<std::string_view, std::pair<Word, std::uint8_t>> registerRanges;
  };

  enum class Linkage : std::uint8_t { own, visible, weak, external };

  void startFile();
  void topLevel();
  void fileName();
  void function(bool isEntry, Linkage linkage);
  std::vector<std::size_t> parameterList();
  void tuning(Entry& entry);
  std::vector<std::size_t> declarations(Space space, Linkage linkage, bool several);
  std::optional<std::size_t> linkedVariable(const std::string& name, Linkage linkage);
  void initialValue(Declaration& declared, const Type& type, const std::vector<Word>& extents);
  void initialElement(Declaration& declared, const Type& type, Word position);
  void describe(Entry& entry, const Function& function) const;

  void body(Function& function);
  void bodyDirective(Function& function);
  void registers();
  void location(Function& function);
  void label(Function& function, std::string_view name);
  void instruction(Function& function, Statement statement);
  Operand operand(Function& function);
  Term term(Function& function);
  Word offset();
  Term lookUp(std::string_view name, Function* function);
  void resolveLabel(Term& term, std::size_t scope) const;
  void openScope();

  Tokens tokens_;
  Syntax syntax_;
  Module module_;
  std::vector<Scope> scopes_{1};  // the module's, then all of the current function's
  std::size_t scope_ = 0;
  std::map<std::array<Word, 3>, std::uint32_t> placeAt_;  // by file, line and column
  std::uint32_t place_ = 0;
  Word variableBytes_ = 0;
  std::set<std::string, std::less<>> linkedNames_;  // those that the next file sees too
  std::uint32_t filesBefore_ = 0;                   // each file of linked code numbers its sources from 1
};

}  // namespace gridlens::ptx
