#include "app/ptx/parser.h"

#include <algorithm>
#include <bit>

#include <charconv>
#include "app/base/text.h"
#include "app/ptx/narrow_pointers.h"
#include "app/ptx/symbols.h"

namespace gridlens::ptx {
namespace {

constexpr Word kMostVariableBytes = Word{1} << 30;
constexpr Word kMostInitialBytes = Word{1} << 26;
constexpr Word kMostParameterBytes = 32764;
constexpr std::size_t kMostEntries = 1024;
constexpr std::size_t kMostFunctions = 4096;
constexpr std::size_t kMostDimensions = 8;

// Strings, virtual tables, the tables of the math library and the empty objects of libcu++.
bool belongsToCompiler(std::string_view name) {
  name = withoutFilePrefix(name);
  return name.starts_with('$') || name.starts_with("__") || name.starts_with("_ZTV") ||
         name.find("4cuda3std") != std::string_view::npos;
}

// A file's name has its backslashes doubled, and the bytes that are not ASCII in octal.
std::string unescaped(std::string_view text) {
  std::string name;
  while (!text.empty()) {
    unsigned char byte = text[0];
    const bool isOctal =
        byte == '\\' && text.size() >= 4 && std::from_chars(&text[1], text.data() + 4, byte, 8).ptr == text.data() + 4;
    name += isOctal ? static_cast<char>(byte) : text[0];
    text.remove_prefix(isOctal ? 4 : text.starts_with("\\\\") ? 2 : 1);
  }
  return name;
}

std::uint32_t firstLineWith(const Syntax& syntax, const Reach& reach, std::size_t variable, std::uint32_t file) {
  const auto namesIt = [&](const Operand& operand) {
    return !operand.terms.empty() && operand.terms[0].kind == Term::variable && operand.terms[0].value == variable;
  };
  for (const std::size_t function : reach.functions) {
    for (const Statement& statement : syntax.functions[function].statements) {
      if (std::ranges::any_of(statement.operands, namesIt)) return lineIn(syntax, statement.place, file);
    }
  }
  return 0;
}

}  // namespace

Parser::Parser(std::string_view text, Lines lines) : tokens_(text) { syntax_.lines = lines; }

Module Parser::module() {
  if (!tokens_.take(".version")) tokens_.fail("This is not PTX: it does not start with .version."_t);
  startFile();
  while (!tokens_.peek().empty()) topLevel();
  for (std::size_t i = 0; i < module_.entries.size(); ++i) {
    describe(module_.entries[i], syntax_.functions[syntax_.entries[i]]);
  }
  module_.syntax = std::make_shared<const Syntax>(std::move(syntax_));
  return std::move(module_);
}

void Parser::startFile() {
  tokens_.number();
  std::erase_if(scopes_[0].names, [&](const auto& each) { return !linkedNames_.contains(each.first); });
  filesBefore_ = syntax_.files.empty() ? 0 : std::min<std::uint32_t>(syntax_.files.rbegin()->first, INT32_MAX);
  placeAt_.clear();
}

void Parser::topLevel() {
  if (tokens_.take(".version")) {
    startFile();
  } else if (tokens_.take(".target")) {
    const std::string_view target = tokens_.name();
    if (module_.target.empty()) module_.target = target;
    while (tokens_.take(",")) tokens_.name();
  } else if (tokens_.take(".address_size")) {
    if (!tokens_.take("64")) tokens_.fail("Only 64-bit addresses are supported."_t);
  } else if (tokens_.take(".file")) {
    fileName();
  } else if (tokens_.take(".section")) {
    tokens_.skipPast("}");
  } else if (tokens_.take(".pragma") || tokens_.take(".alias")) {
    if (tokens_.take(kNarrowPointers)) module_.pointerBytes = 4;
    tokens_.skipPast(";");
  } else if (!tokens_.take(";")) {
    const Linkage linkage = tokens_.take(".visible")                           ? Linkage::visible
                            : tokens_.take(".weak") || tokens_.take(".common") ? Linkage::weak
                            : tokens_.take(".extern")                          ? Linkage::external
                                                                               : Linkage::own;
    if (tokens_.take(".entry")) return function(true, linkage);
    if (tokens_.take(".func")) return function(false, linkage);
    Space space = Space::global;
    if (tokens_.take(".const")) {
      space = Space::constant;
    } else if (tokens_.take(".shared")) {
      space = Space::shared;
    } else if (!tokens_.take(".global")) {
      tokens_.unexpected();
    }
    declarations(space, linkage, true);
  }
}

void Parser::fileName() {
  const auto number = filesBefore_ + static_cast<std::uint32_t>(tokens_.integer(INT32_MAX));
  const std::string_view quoted = tokens_.peek();
  if (quoted.size() < 2 || !quoted.starts_with('"')) tokens_.unexpected();
  syntax_.files[number] = unescaped(quoted.substr(1, quoted.size() - 2));
  tokens_.take();
  while (tokens_.take(",")) tokens_.number();
}

void Parser::function(bool isEntry, Linkage linkage) {
  Function parsed{.isEntry = isEntry, .ptxLine = tokens_.line()};
  if (tokens_.take(".attribute")) tokens_.skipPast(")");
  openScope();
  if (!isEntry) parsed.results = parameterList();
  parsed.name = tokens_.name();
  parsed.parameters = parameterList();
  Entry entry{.name = parsed.name};
  tuning(entry);

  const Term fresh{.kind = Term::function, .value = syntax_.functions.size(), .name = parsed.name};
  const auto [known, added] = scopes_[0].names.emplace(parsed.name, fresh);
  const std::size_t index = known->second.value;
  if (added) syntax_.functions.push_back(parsed);
  const bool hasBody = !tokens_.take(";");
  if (linkage != Linkage::own) linkedNames_.insert(parsed.name);
  if (known->second.kind != Term::function ||
      (hasBody && syntax_.functions[index].defined && linkage != Linkage::weak)) {
    throw errorAt(parsed.ptxLine, "\"{0}\" is defined twice."_t(excerpt(parsed.name)));
  }
  if (syntax_.functions.size() > kMostFunctions || module_.entries.size() >= kMostEntries) {
    tokens_.fail("The file has too many functions."_t);
  }
  if (hasBody) body(parsed);
  if (hasBody && !syntax_.functions[index].defined) {
    syntax_.functions[index] = std::move(parsed);
    if (isEntry) syntax_.entries.push_back(index);
    if (isEntry) module_.entries.push_back(std::move(entry));
  }
  scopes_.resize(1);
  scope_ = 0;
}

std::vector<std::size_t> Parser::parameterList() {
  std::vector<std::size_t> list;
  if (!tokens_.take("(") || tokens_.take(")")) return list;
  do {
    tokens_.expect(".param");
    list.push_back(declarations(Space::parameter, Linkage::own, false).front());
  } while (tokens_.take(","));
  tokens_.expect(")");
  return list;
}

void Parser::tuning(Entry& entry) {
  while (tokens_.atDirective()) {
    const std::string_view directive = tokens_.take();
    if (directive == ".pragma") tokens_.skipPast(";");
    Extent extent{1, 1, 1};
    for (std::size_t axis = 0; axis < 3 && tokens_.atNumber(); ++axis) {
      extent[axis] = static_cast<std::uint32_t>(tokens_.integer(1 << 20));
      if (!tokens_.take(",")) break;
    }
    if (directive == ".reqntid") entry.requiredBlock = extent;
    if (directive == ".maxntid") entry.largestBlock = extent;
  }
}

// The declaration that an earlier one has made of the same variable.
std::optional<std::size_t> Parser::linkedVariable(const std::string& name, Linkage linkage) {
  if (linkage == Linkage::own || scope_ != 0 || linkedNames_.insert(name).second) return std::nullopt;
  const Term& known = scopes_[0].names.at(name);
  if (known.kind != Term::variable || (linkage == Linkage::visible && !syntax_.declarations[known.value].external))
    tokens_.fail("\"{0}\" is defined twice."_t(excerpt(name)));
  return known.value;
}

std::vector<std::size_t> Parser::declarations(Space space, Linkage linkage, bool several) {
  const bool external = linkage == Linkage::external;
  Declaration common{.space = space, .external = external};
  std::optional<Type> type;
  Word elements = 1;
  for (bool pointee = false; tokens_.atDirective();) {
    const std::string_view word = tokens_.peek().substr(1);
    if (several && (word == "texref" || word == "surfref" || word == "samplerref")) {
      tokens_.skipPast(";");  // the instruction that uses it is refused
      return {};
    }
    if (tokens_.take(".align")) {
      const Word alignment = tokens_.integer(1 << 16);
      if (!std::has_single_bit(alignment)) tokens_.fail("An alignment must be a power of two."_t);
      if (!pointee) common.alignment = alignment;
    } else if (tokens_.take(".attribute")) {
      tokens_.skipPast(")");
    } else if (tokens_.take(".ptr")) {
      pointee = true;
    } else if (word == "v2" || word == "v4") {
      elements = tokens_.take() == ".v2" ? 2 : 4;
    } else if (typeNamed(word) && word != "pred") {
      type = typeNamed(word);
      common.type = tokens_.take().substr(1);
    } else if (pointee) {
      tokens_.take();
    } else {
      tokens_.unexpected();
    }
  }
  if (!type) tokens_.unexpected();
  common.alignment = std::max(common.alignment, elements * type->bytes());

  std::vector<std::size_t> list;
  do {
    Declaration declared = common;
    declared.name = tokens_.name();
    declared.bytes = elements * type->bytes();
    std::vector<Word> extents;
    while (tokens_.take("[")) {
      extents.push_back(tokens_.peek() == "]" ? 0 : tokens_.integer(kMostVariableBytes));
      declared.bytes = std::min(declared.bytes * extents.back(), kMostVariableBytes + 1);
      if (extents.size() > kMostDimensions) tokens_.unexpected();
      tokens_.expect("]");
    }
    if (elements > 1) extents.push_back(elements);
    const std::optional<std::size_t> known = linkedVariable(declared.name, linkage);
    list.push_back(known.value_or(syntax_.declarations.size()));
    scopes_[scope_].names[declared.name] = {.kind = Term::variable, .value = list.back(), .name = declared.name};
    if ((space == Space::global || space == Space::constant) && tokens_.take("=")) {
      initialValue(declared, *type, extents);
    }
    if (known && (external || !syntax_.declarations[*known].external)) continue;
    variableBytes_ += declared.bytes;
    if (variableBytes_ > kMostVariableBytes) tokens_.fail("The variables take more than 1 GiB."_t);
    if (space == Space::global && !external && !belongsToCompiler(declared.name)) {
      declared.recordedAs = module_.variables.size();
      module_.variables.push_back({declared.name, declared.bytes});
    }
    if (space == Space::constant && !external && !belongsToCompiler(declared.name) && declared.initial.empty()) {
      module_.constants.push_back({declared.name, declared.bytes});
    }
    (known ? syntax_.declarations[*known] : syntax_.declarations.emplace_back()) = std::move(declared);
  } while (several && tokens_.take(","));
  if (several) tokens_.expect(";");
  return list;
}

void Parser::initialValue(Declaration& declared, const Type& type, const std::vector<Word>& extents) {
  Word position = 0;
  std::vector<Word> starts;  // of the open braces
  do {
    while (starts.size() < extents.size() && tokens_.take("{")) starts.push_back(position);
    if (tokens_.peek() != "}") initialElement(declared, type, position++);
    while (!starts.empty() && tokens_.take("}")) {
      Word row = starts.size() > 1 ? 1 : 0;
      for (std::size_t axis = starts.size() - 1; axis < extents.size(); ++axis) {
        row = std::min(row * extents[axis], kMostInitialBytes);
      }
      position = std::min(std::max(position, starts.back() + row), kMostInitialBytes);
      starts.pop_back();
    }
  } while (!starts.empty() && tokens_.take(","));
  if (!starts.empty()) tokens_.unexpected();
  if (declared.bytes == 0) declared.bytes = declared.initial.size();
}

void Parser::initialElement(Declaration& declared, const Type& type, Word position) {
  Relocation address{.offset = position * type.bytes(), .bytes = type.bytes(), .isNarrow = module_.pointerBytes == 4};
  const Word end = address.offset + address.bytes;
  if (end > (declared.bytes == 0 ? kMostInitialBytes : declared.bytes)) {
    tokens_.fail("\"{0}\" has more initial values than elements."_t(excerpt(declared.name)));
  }
  declared.initial.resize(end);
  int open = 0;
  if (tokens_.atNumber()) {
    const Word bits = bitsOf(tokens_.number(), type);
    if (!tokens_.take("(")) {
      for (std::uint32_t i = 0; i < address.bytes; ++i) declared.initial[address.offset + i] = bits >> (8 * i) & 0xFF;
      return;
    }
    address.shift = std::countr_zero(bits) % 64;  // 0xFF00(name) is the second byte of an address
    ++open;
  }
  if (tokens_.take("generic")) {
    tokens_.expect("(");
    ++open;
  }
  address.target = lookUp(tokens_.peek(), nullptr);
  if (address.target.kind != Term::variable && address.target.kind != Term::function) tokens_.unexpected();
  tokens_.take();
  for (address.addend = offset(); open > 0; --open) {
    tokens_.expect(")");
    address.addend += offset();
  }
  declared.relocations.push_back(std::move(address));
}

void Parser::describe(Entry& entry, const Function& function) const {
  for (const std::size_t parameter : function.parameters) {
    const Declaration& declared = syntax_.declarations[parameter];
    const Word start = roundUp(entry.parameterBytes, declared.alignment);
    if (std::max<Word>(start + declared.bytes, entry.parameters.size()) > kMostParameterBytes) {
      throw errorAt(function.ptxLine, "The parameters take more than {0} bytes."_t(kMostParameterBytes));
    }
    entry.parameters.push_back(
        {declared.name, declared.type, static_cast<std::uint32_t>(declared.bytes), static_cast<std::uint32_t>(start)});
    entry.parameterBytes = static_cast<std::uint32_t>(start + declared.bytes);
  }
  const Reach reach = reachOf(syntax_, &function - syntax_.functions.data());
  std::vector<Word> addresses(syntax_.declarations.size());
  entry.sharedBytes = static_cast<std::uint32_t>(std::min<Word>(layOutShared(syntax_, reach, addresses), UINT32_MAX));
  entry.usesDynamicShared = std::ranges::any_of(reach.variables, [&](std::size_t variable) {
    return syntax_.declarations[variable].space == Space::shared && syntax_.declarations[variable].external;
  });
  const SourceLine& source = syntax_.places[function.place].source;
  const auto file = syntax_.files.find(source.file);
  if (syntax_.lines == Lines::source && function.place != 0 && file != syntax_.files.end()) entry.file = file->second;
  entry.line = entry.file.empty() ? function.ptxLine : source.line;
  for (const std::size_t variable : reach.variables) {
    const std::string& name = syntax_.declarations[variable].name;
    if (std::ranges::count(module_.constants, name, &Variable::name) == 0) continue;
    const std::uint32_t line = entry.file.empty() ? 0 : firstLineWith(syntax_, reach, variable, source.file);
    entry.constantsUsed[name] = line != 0 ? line : entry.line;
  }
}

std::vector<std::string_view> linkedFilesOf(std::string_view text) {
  std::vector<std::string_view> files;
  for (std::size_t end; (end = text.find(kNextFile)) != std::string_view::npos;
       text.remove_prefix(end + kNextFile.size()))
    files.push_back(text.substr(0, end));
  files.push_back(text);
  return files;
}

Module parse(std::string_view text, Lines lines) { return Parser(text, lines).module(); }

}  // namespace gridlens::ptx
