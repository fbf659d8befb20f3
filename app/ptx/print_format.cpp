#include "app/ptx/print_format.h"

#include <algorithm>
#include <ranges>

namespace gridlens::ptx {
namespace {

std::string_view takeAllOf(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

bool names(const Operand& operand, const Term& term) {
  return operand.terms.size() == 1 && operand.terms[0].kind == term.kind && operand.terms[0].value == term.value;
}

// Reads backwards from a call.
class CallReader {
 public:
  CallReader(const Syntax& syntax, std::span<const Statement> before) : syntax_(syntax), before_(before) {}

  std::optional<PrintStatement> read(const Statement& call) const {
    const std::vector<Term>& arguments = call.operands.back().terms;
    const Statement* format = arguments.size() == 2 ? originOf(arguments[0]) : nullptr;
    const Statement* buffer = format ? originOf(arguments[1]) : nullptr;
    if (!buffer || format->operands[1].terms[0].kind != Term::variable) return std::nullopt;
    const Declaration& declared = syntax_.declarations[format->operands[1].terms[0].value];
    if (declared.recordedAs || declared.space != Space::global) return std::nullopt;
    PrintStatement print{call.place, {declared.initial.begin(), std::ranges::find(declared.initial, 0)}};
    if (buffer->operands[1].terms[0].kind == Term::integer) return print;
    const bool isInFrame =
        buffer->mnemonic.starts_with("add") && buffer->operands.size() == 3 && !buffer->operands[2].terms.empty();
    if (!isInFrame || !readStores(buffer->operands[1].terms[0], buffer->operands[2].terms[0].value, print.passed))
      return std::nullopt;
    return print;
  }

 private:
  // The statement that has made the value of a register or a parameter, behind any moves.
  const Statement* originOf(Term term) const {
    for (const Statement& statement : std::views::reverse(before_)) {
      const std::vector<Operand>& operands = statement.operands;
      const bool isStore = statement.mnemonic.starts_with("st.");
      if (operands.size() < 2 || operands[1].terms.empty() || !names(operands[0], term) ||
          (isStore && term.kind == Term::reg))
        continue;
      const bool moves = isStore || statement.mnemonic.starts_with("mov") || statement.mnemonic.starts_with("cvta");
      if (!moves || operands[1].terms[0].kind != Term::reg) return &statement;
      term = operands[1].terms[0];
    }
    return nullptr;
  }

  bool readStores(const Term& frame, Word start, std::vector<PrintArgument>& passed) const {
    for (const Statement& store : std::views::reverse(before_)) {
      if (!store.mnemonic.starts_with("st.") || store.operands.size() != 2 || !names(store.operands[0], frame))
        continue;
      const std::string_view type = std::string_view(store.mnemonic).substr(3);
      if (store.operands[0].offset < start || type.size() != 3 || store.operands[1].terms.empty()) return false;
      const Statement* origin = originOf(store.operands[1].terms[0]);
      const bool isConstant = !origin || origin->operands[1].terms[0].kind == Term::integer;
      const bool isWide = type.ends_with("64");
      passed.insert(passed.begin(), {type[0] == 'f'                             ? PrintArgument::Kind::floating
                                     : isWide && (isConstant || type[0] == 'b') ? PrintArgument::Kind::either
                                                                                : PrintArgument::Kind::integer,
                                     isWide ? 8U : 4U, store.operands[0].offset - start});
      if (passed.front().offset == 0) return true;
    }
    return false;
  }

  const Syntax& syntax_;
  std::span<const Statement> before_;
};

}  // namespace

bool Conversion::worksOnGpu() const {
  return precision != "*" && (length.empty() || length == "h" || length == "l" || length == "ll");
}

Conversion takeConversion(std::string_view& format) {
  const std::string_view start = format;
  const auto takeNumber = [&] { return takeAllOf(format, format.starts_with('*') ? "*" : "0123456789"); };
  format.remove_prefix(1);
  Conversion conversion{.flags = takeAllOf(format, "-+ #0"), .width = takeNumber()};
  if (!takeAllOf(format, ".").empty()) conversion.precision = takeNumber();
  conversion.length = takeAllOf(format, "hlzjtL");
  conversion.letter = format.empty() ? ' ' : format.front();
  format.remove_prefix(format.empty() ? 0 : 1);
  conversion.text = start.substr(0, start.size() - format.size());
  return conversion;
}

std::vector<PrintArgument> argumentsOf(std::string_view format) {
  std::vector<PrintArgument> arguments;
  for (std::size_t at; (at = format.find('%')) != std::string_view::npos;) {
    format.remove_prefix(at);
    const Conversion conversion = takeConversion(format);
    const auto add = [&](PrintArgument::Kind kind, Word bytes) {
      const Word end = arguments.empty() ? 0 : arguments.back().offset + arguments.back().bytes;
      arguments.push_back({kind, bytes, roundUp(end, bytes), conversion});
    };
    if (conversion.width == "*") add(PrintArgument::Kind::integer, 4);
    if (conversion.precision == "*") add(PrintArgument::Kind::integer, 4);
    const bool isLong = !conversion.length.empty() && !conversion.length.starts_with('h');
    if (conversion.takesFloat()) add(PrintArgument::Kind::floating, 8);
    if (conversion.takesInteger() || conversion.isAmong("csp"))
      add(PrintArgument::Kind::integer, conversion.isAmong("sp") || (isLong && conversion.letter != 'c') ? 8 : 4);
  }
  return arguments;
}

std::vector<PrintStatement> printsOf(const Module& debugBuild, std::size_t entry) {
  const Syntax& syntax = *debugBuild.syntax;
  const auto namesPrintf = [&](const Operand& operand) {
    return operand.terms.size() == 1 && operand.terms[0].kind == Term::function &&
           syntax.functions[operand.terms[0].value].name == "vprintf";
  };
  std::vector<PrintStatement> prints;
  for (const std::size_t function : reachOf(syntax, syntax.entries[entry]).functions) {
    const std::span statements(syntax.functions[function].statements);
    for (std::size_t at = 0; at < statements.size(); ++at) {
      if (!statements[at].mnemonic.starts_with("call") || std::ranges::none_of(statements[at].operands, namesPrintf))
        continue;
      if (const auto print = CallReader(syntax, statements.first(at)).read(statements[at])) prints.push_back(*print);
    }
  }
  return prints;
}

}  // namespace gridlens::ptx
