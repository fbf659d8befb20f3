#include <charconv>

#include "app/base/text.h"
#include "app/ptx/parser.h"

namespace gridlens::ptx {
namespace {

constexpr int kDeepestScope = 64;
constexpr Word kLargestLine = INT32_MAX;

void noteUses(Function& function, const Statement& statement) {
  const bool isCall = statement.mnemonic == "call" || statement.mnemonic.starts_with("call.");
  for (const Operand& operand : statement.operands) {
    for (const Term& term : operand.terms) {
      if (term.kind == Term::variable) function.variablesUsed.insert(term.value);
      if (term.kind == Term::function)
        (isCall ? function.functionsCalled : function.functionsPointedTo).insert(term.value);
      if (term.kind == Term::reg && isCall) function.callsPointers = true;
    }
  }
}

}  // namespace

void Parser::openScope() {
  if (scopes_[scope_].depth == kDeepestScope) tokens_.fail("The braces are nested too deeply."_t);
  scopes_.push_back({.parent = scope_, .depth = scopes_[scope_].depth + 1});
  scope_ = scopes_.size() - 1;
}

void Parser::body(Function& function) {
  function.defined = true;
  place_ = 0;
  const std::size_t outside = scope_;
  std::vector<std::size_t> statementScopes;
  std::vector<std::size_t> tableScopes;
  tokens_.expect("{");
  openScope();
  while (scope_ != outside) {
    if (tokens_.take("{")) {
      openScope();
    } else if (tokens_.take("}")) {
      scope_ = scopes_[scope_].parent;
    } else if (tokens_.atDirective()) {
      bodyDirective(function);
    } else if (!tokens_.take(";")) {
      Statement statement{.ptxLine = tokens_.line(), .place = place_};
      if (tokens_.take("@")) statement.guard = term(function);
      const std::string_view word = tokens_.name();
      statement.mnemonic = word;
      if (!statement.guard && tokens_.take(":")) {
        label(function, word);
      } else {
        instruction(function, std::move(statement));
      }
      statementScopes.resize(function.statements.size(), scope_);
      tableScopes.resize(function.tables.size(), scope_);
    }
  }
  // Labels may be used before they are defined.
  for (std::size_t i = 0; i < function.statements.size(); ++i) {
    for (Operand& used : function.statements[i].operands) {
      for (Term& name : used.terms) resolveLabel(name, statementScopes[i]);
    }
  }
  for (std::size_t i = 0; i < function.tables.size(); ++i) {
    for (Term& name : function.tables[i]) resolveLabel(name, tableScopes[i]);
  }
}

void Parser::bodyDirective(Function& function) {
  if (tokens_.take(".reg")) return registers();
  if (tokens_.peek() == ".loc") return location(function);
  if (tokens_.take(".pragma")) return tokens_.skipPast(";");
  const bool external = tokens_.take(".extern");
  if (tokens_.take(".shared")) {
    declarations(Space::shared, external ? Linkage::external : Linkage::own, true);
    return;
  }
  const Space space = tokens_.peek() == ".param" ? Space::parameter : Space::local;
  if (external || (!tokens_.take(".param") && !tokens_.take(".local"))) tokens_.unexpected();
  for (const std::size_t local : declarations(space, Linkage::own, true)) function.locals.push_back(local);
}

void Parser::registers() {
  if (!tokens_.atDirective()) tokens_.unexpected();
  const std::optional<Type> type = typeNamed(tokens_.peek().substr(1));
  if (!type) return tokens_.skipPast(";");  // vectors and .b128: the instruction that uses one is refused
  tokens_.take();
  const auto bits = static_cast<std::uint8_t>(type->width());
  do {
    const std::string_view name = tokens_.name();
    if (tokens_.take("<")) {
      scopes_[scope_].registerRanges[name] = {tokens_.integer(), bits};
      tokens_.expect(">");
    } else {
      scopes_[scope_].registerBits[name] = bits;
    }
  } while (tokens_.take(","));
  tokens_.expect(";");
}

void Parser::location(Function& function) {
  const auto position = [&] {
    return std::array{tokens_.integer(kLargestLine), tokens_.integer(kLargestLine), tokens_.integer()};
  };
  const auto addPlace = [&](const std::array<Word, 3>& at, std::uint32_t caller) {
    syntax_.places.push_back(
        {{filesBefore_ + static_cast<std::uint32_t>(at[0]), static_cast<std::uint32_t>(at[1])}, caller});
    return placeAt_[at] = static_cast<std::uint32_t>(syntax_.places.size() - 1);
  };
  tokens_.take();
  const auto here = position();
  std::uint32_t caller = 0;
  while (tokens_.take(",")) {
    if (tokens_.take("inlined_at")) {
      const auto call = position();
      caller = placeAt_.contains(call) ? placeAt_[call] : addPlace(call, 0);
    } else {
      tokens_.expect("function_name");
      tokens_.take();
      offset();
    }
  }
  if (here[1] == 0) return;  // code that belongs to no line stays with the last one
  place_ = addPlace(here, caller);
  if (function.place == 0) function.place = place_;
}

void Parser::label(Function& function, std::string_view name) {
  if (tokens_.take(".callprototype") || tokens_.take(".calltargets")) return tokens_.skipPast(";");
  Term defined{.kind = Term::label, .value = function.statements.size(), .name = std::string(name)};
  if (tokens_.take(".branchtargets")) {
    defined.kind = Term::table;
    defined.value = function.tables.size();
    function.tables.emplace_back();
    do {
      function.tables.back().push_back({.name = std::string(tokens_.name())});
    } while (tokens_.take(","));
    tokens_.expect(";");
  }
  if (!scopes_[scope_].names.emplace(name, defined).second) tokens_.fail("\"{0}\" is defined twice."_t(excerpt(name)));
}

void Parser::instruction(Function& function, Statement statement) {
  while (tokens_.atDirective()) statement.mnemonic += tokens_.take();
  if (tokens_.peek() != ";") {
    do {
      statement.operands.push_back(operand(function));
    } while (tokens_.take(","));
  }
  tokens_.expect(";");
  noteUses(function, statement);
  function.statements.push_back(std::move(statement));
}

Operand Parser::operand(Function& function) {
  Operand parsed;
  const auto termsUntil = [&](std::string_view last) {
    if (tokens_.take(last)) return;
    do {
      parsed.terms.push_back(term(function));
    } while (tokens_.take(","));
    tokens_.expect(last);
  };
  if (tokens_.take("(")) {
    parsed.shape = Operand::list;
    termsUntil(")");
    return parsed;
  }
  if (tokens_.take("{")) {
    parsed.shape = Operand::vector;
    termsUntil("}");
  } else {
    if (tokens_.take("[")) parsed.shape = Operand::address;
    parsed.terms.push_back(term(function));
    parsed.offset = offset();
  }
  if (parsed.shape == Operand::address) {
    while (tokens_.take(",")) {  // a texture's sampler and coordinates
      tokens_.take("{") ? termsUntil("}") : parsed.terms.push_back(term(function));
    }
    tokens_.expect("]");
  } else if (tokens_.take("|")) {
    parsed.shape = Operand::pair;
    parsed.terms.push_back(term(function));
  }
  return parsed;
}

Term Parser::term(Function& function) {
  if (tokens_.atNumber()) return tokens_.number();
  const bool negated = tokens_.take("!");
  Term found = lookUp(tokens_.name(), &function);
  found.negated = negated;
  return found;
}

Word Parser::offset() {
  Word sum = 0;
  while (tokens_.take("+") || tokens_.peek() == "-") sum += tokens_.integer();
  return sum;
}

Term Parser::lookUp(std::string_view name, Function* function) {
  if (name == "_") return {Term::sink};
  if (name == "WARP_SZ") return {.kind = Term::integer, .value = 32};
  // Cooperative groups keep the barriers of their large tiles there. It is one more shared array to us.
  if (name == "%reserved_smem_offset_1" && !scopes_[0].names.contains(name)) {
    scopes_[0].names[std::string(name)] = {Term::variable, false, syntax_.declarations.size(), std::string(name)};
    syntax_.declarations.push_back({std::string(name), "b8", Space::shared, 288, 16});
  }
  const std::size_t stem = name.find_last_not_of("0123456789") + 1;
  Word number = ~Word{0};
  std::from_chars(name.data() + stem, name.data() + name.size(), number);
  for (std::size_t at = scope_;; at = scopes_[at].parent) {
    Scope& scope = scopes_[at];
    const auto known = scope.names.find(name);
    if (known != scope.names.end() && known->second.kind != Term::label) return known->second;
    const auto single = scope.registerBits.find(name);
    const auto range = scope.registerRanges.find(name.substr(0, stem));
    const bool inRange = range != scope.registerRanges.end() && number < range->second.first;
    if (function && (inRange || single != scope.registerBits.end())) {
      function->registerBits.push_back(inRange ? range->second.second : single->second);
      return scope.names[std::string(name)] = {Term::reg, false, function->registerBits.size() - 1, std::string(name)};
    }
    if (at == 0) return {.name = std::string(name)};
  }
}

void Parser::resolveLabel(Term& term, std::size_t scope) const {
  for (; term.kind == Term::unknown && scope != 0; scope = scopes_[scope].parent) {
    const auto known = scopes_[scope].names.find(term.name);
    if (known == scopes_[scope].names.end()) continue;
    if (known->second.kind == Term::label || known->second.kind == Term::table) term = known->second;
  }
}

}  // namespace gridlens::ptx
