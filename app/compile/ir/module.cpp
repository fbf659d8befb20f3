// Reads the statements of a module. One that is not known keeps its opcode and operands, for its user to refuse.

#include "app/compile/ir/module.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/compile/ir/value_reader.h"

namespace gridlens::ir {
namespace {

// Whether an access or an address has the parts that its users count on.
bool isWhole(const Instruction& found) {
  const std::string_view opcode = found.opcode;
  if (opcode == "store") return found.operands.size() >= 2;
  if (opcode == "addrspacecast") return found.operands.size() == 1 && found.type && !found.result.empty();
  if (opcode != "alloca" && opcode != "getelementptr" && opcode != "load") return true;
  return found.element && !found.type && !found.result.empty() && (opcode == "alloca" || !found.operands.empty());
}

class ModuleReader {
 public:
  explicit ModuleReader(Module& module) : module_(module), values_(module.types) {}

  void read() {
    for (std::string_view rest = module_.text; !rest.empty();) {
      // The cases of a switch have a line each.
      const std::size_t end = rest.find('\n', rest.starts_with("  switch ") ? rest.find("\n  ]") + 1 : 0);
      statement(rest.substr(0, end));
      rest.remove_prefix(std::min(end, rest.size() - 1) + 1);
    }
    for (Function& each : module_.functions) each.attributes = attributes_[each.attributes];
  }

 private:
  void statement(std::string_view text) {
    Tokens tokens(text);
    const std::string_view first = tokens.peek();
    if (first.empty()) return;
    if (body_) return inBody(tokens, text);
    tokens.take();
    if (first == "define" || first == "declare") return function(tokens, first == "define");
    if (first == "attributes") attributes_[tokens.peek()] = text;
    if (!tokens.take("=")) return;
    if (const Node node = nodeNamed(first)) module_.nodes[node] = text.substr(text.find('=') + 1);
    if (first.starts_with('%') && tokens.take("type")) values_.define(first, tokens);
    if (first.starts_with('@')) global(tokens, {text, first});
  }

  void global(Tokens& tokens, Global found) {
    std::vector<std::string_view> words;
    for (std::string_view word; (word = tokens.take()) != "global" && !(found.isConstant = word == "constant");) {
      if (word.empty()) return;  // an alias
      words.push_back(word);
      found.isExternal |= word == "external" || word == "extern_weak";
      found.isSetByHost |= word == "externally_initialized";
      if (word == "addrspace" && tokens.take("(")) found.space = static_cast<int>(tokens.number());
    }
    found.linkage = linkageOf(words);
    found.type = values_.type(tokens);
    found.alignment = found.type->alignment;
    found.initial = found.isExternal ? Value{.type = found.type} : values_.value(tokens, found.type);
    for (std::string_view word; !(word = tokens.take()).empty();) {
      if (word == "align") found.alignment = tokens.alignment();
      if (word == "section") found.section = unquoted(tokens.take());
      if (word == "!dbg") found.description = nodeNamed(tokens.take());
    }
    module_.globals[found.name] = std::move(found);
  }

  // Up to the first type.
  void readFlags(Tokens& tokens, std::vector<std::string_view>& words) {
    while (!tokens.peek().empty() && !values_.startsType(tokens)) {
      words.push_back(tokens.take());
      tokens.skipBrackets();
    }
  }

  void readArguments(Tokens& tokens, std::vector<Value>& arguments) {
    for (tokens.expect("("); !tokens.take(")"); tokens.take(",")) {
      if (!tokens.take("...")) arguments.push_back(values_.typedValue(tokens));
    }
  }

  void function(Tokens& tokens, bool hasBody) {
    Function& found = module_.functions.emplace_back();
    std::vector<std::string_view> words;
    readFlags(tokens, words);
    found.isKernel = std::ranges::count(words, "ptx_kernel") > 0;
    found.linkage = linkageOf(words);
    found.result = values_.type(tokens);
    found.name = tokens.take();
    readArguments(tokens, found.parameters);
    for (std::string_view word; !(word = tokens.take()).empty();) {
      if (word.starts_with('#')) found.attributes = word;
      if (word == "!dbg") found.description = nodeNamed(tokens.take());
    }
    if (hasBody) body_ = &found;
  }

  void inBody(Tokens& tokens, std::string_view text) {
    std::vector<Block>& blocks = body_->blocks;
    if (text == "}") {
      body_ = nullptr;
    } else if (!text.starts_with(' ')) {
      blocks.push_back({"%" + std::string(tokens.peek())});
    } else if (tokens.take("#dbg_declare") && tokens.take("(") && values_.startsType(tokens)) {
      const Value address = values_.typedValue(tokens);
      if (tokens.take(",")) body_->variables.emplace_back(address.name, nodeNamed(tokens.take()));
    } else if (!trim(text).starts_with('#')) {
      // The first block has the number that follows those of the parameters.
      const auto isNumbered = [](const Value& each) { return each.name.size() > 1 && isNumber(each.name.substr(1)); };
      if (blocks.empty())
        blocks.push_back({"%" + std::to_string(std::ranges::count_if(body_->parameters, isNumbered))});
      blocks.back().instructions.push_back(instruction(tokens, text));
    }
  }

  Instruction instruction(Tokens& tokens, std::string_view text) {
    Instruction found{text};
    if (tokens.peek().starts_with('%')) found.result = tokens.take();
    tokens.take("=");
    tokens.take("tail") || tokens.take("musttail") || tokens.take("notail");
    found.opcode = tokens.take();
    if (found.opcode != "unreachable" && found.opcode != "fence") readFlags(tokens, found.words);
    if (found.opcode == "call") readCall(tokens, found);
    if (found.opcode == "phi") readPhi(tokens, found);
    readOperands(tokens, found);
    if (!isWhole(found)) tokens.fail();
    if (!found.type) found.type = resultOf(found);
    return found;
  }

  void readCall(Tokens& tokens, Instruction& call) {
    call.type = values_.type(tokens);
    tokens.skipBrackets();
    if (tokens.take("asm")) {
      call.operands.push_back({Value::other, call.type});
      while (tokens.peek() != "(" && !tokens.peek().empty()) {
        if (const std::string_view word = tokens.take(); word != ",") call.words.push_back(word);
      }
      call.words.insert(call.words.begin(), "asm");
    } else {
      call.operands.push_back(values_.value(tokens, values_.named("ptr")));
    }
    // Metadata is an argument only of calls that do nothing.
    if (tokens.peekSecond() != "metadata") readArguments(tokens, call.operands);
    while (!tokens.peek().empty() && tokens.peek() != "!dbg") tokens.take();
  }

  void readPhi(Tokens& tokens, Instruction& phi) {
    for (phi.type = values_.type(tokens); tokens.take("["); tokens.take(",")) {
      phi.operands.push_back(values_.value(tokens, phi.type));
      tokens.expect(",");
      phi.operands.push_back({Value::local, values_.named("label"), tokens.take()});
      tokens.expect("]");
    }
  }

  void readOperands(Tokens& tokens, Instruction& found) {
    while (!tokens.peek().empty()) {
      if (tokens.take("!dbg")) {
        found.place = nodeNamed(tokens.take());
      } else if (tokens.take("align")) {
        found.alignment = tokens.alignment();
      } else if (tokens.take("to")) {
        found.type = values_.type(tokens);
      } else if (found.opcode == "switch" && (tokens.peek() == "[" || tokens.peek() == "]")) {
        tokens.take();
      } else if (values_.startsType(tokens)) {
        const Type* type = values_.type(tokens);
        ValueReader::startsValue(tokens) ? found.operands.push_back(values_.value(tokens, type))
                                         : void(found.element = type);
      } else if (!found.operands.empty() && ValueReader::startsValue(tokens)) {
        // The index of a member has no type written, and nor has the second operand of a sum or a comparison.
        const bool isIndex = found.opcode == "insertvalue" || found.opcode == "extractvalue";
        found.operands.push_back(values_.value(tokens, isIndex ? values_.named("i32") : found.operands.back().type));
      } else if (const std::string_view word = tokens.take(); word != "," && !word.starts_with('!')) {
        found.words.push_back(word);
        tokens.skipBrackets();
      }
    }
  }

  const Type* resultOf(const Instruction& found) {
    const std::string_view opcode = found.opcode;
    if (found.result.empty()) return values_.named("void");
    if (opcode == "alloca" || opcode == "getelementptr") return values_.named("ptr");
    if (opcode == "load") return found.element;
    if (opcode == "icmp" || opcode == "fcmp") return values_.named("i1");
    if (found.operands.empty()) return values_.named("token");
    if (opcode == "cmpxchg") return values_.structureOf({found.operands.back().type, values_.named("i1")});
    if (opcode == "select" || opcode == "atomicrmw") return found.operands.back().type;
    const Type* type = found.operands.front().type;
    for (std::size_t i = 1; opcode == "extractvalue" && i < found.operands.size(); ++i)
      type = &type->member(found.operands[i].bits);
    return type;
  }

  Module& module_;
  ValueReader values_;
  Function* body_ = nullptr;
  std::map<std::string_view, std::string_view> attributes_;
};

}  // namespace

bool Instruction::has(std::string_view word) const { return std::ranges::count(words, word) > 0; }

std::string_view Instruction::callee() const {
  return opcode == "call" && operands[0].kind == Value::global ? operands[0].name.substr(1) : std::string_view();
}

Module::Module(std::string_view ir) : text(ir) { ModuleReader(*this).read(); }

std::string_view linkageOf(std::span<const std::string_view> words) {
  for (const std::string_view word : words) {
    if (word == "internal" || word == "private") return "";
    if (word.starts_with("weak") || word.starts_with("linkonce")) return ".weak ";
  }
  return ".visible ";
}

}  // namespace gridlens::ir
