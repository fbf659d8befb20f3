// A module's variables and the frame around its functions.

#include "app/compile/ir/to_ptx.h"

#include <algorithm>

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/compile/ir/descriptions.h"
#include "app/compile/ir/tokens.h"
#include "app/ptx/narrow_pointers.h"

namespace gridlens::ir {
namespace {

constexpr int kSharedSpace = 3;
constexpr int kConstantSpace = 4;
constexpr Word kMostInitialBytes = 4 << 20;  // each takes a string here

// Strings, tables and constexpr values, which the program can neither change nor name to the runtime.
bool isCompilers(const Global& global) { return global.isConstant && !global.isSetByHost && !global.isExternal; }

// Sets the bytes that are not 0, each as PTX writes one of an initial value.
void addBytes(const ModuleContext& context, const Value& value, Word offset, std::vector<std::string>& bytes) {
  const auto set = [&](Word at, std::string byte) {
    if (offset + at >= kMostInitialBytes)
      throw BadInput(
          "In the page, a variable on the device may start with {0} MB of values."_t(kMostInitialBytes >> 20));
    if (bytes.size() <= offset + at) bytes.resize(offset + at + 1, "0");
    bytes[offset + at] = std::move(byte);
  };
  for (Word i = 0; value.kind == Value::aggregate && i < value.parts.size(); ++i)
    addBytes(context, value.parts[i], offset + value.type->offsetOf(i), bytes);
  for (Word i = 0; const unsigned char byte : value.kind == Value::text ? unquoted(value.name) : "")
    set(i++, std::to_string(byte));
  for (Word i = 0; i < std::min<Word>(value.type->bytes, 8); ++i) {
    if (value.kind == Value::number && value.bits != 0) set(i, std::to_string(value.bits >> 8 * i & 0xFF));
    if (value.kind == Value::global && i < kPointerBytes)
      set(i, fmt::format("{:#x}({}+{})", Word{0xFF} << 8 * i, context.symbolOf(value.name),
                         static_cast<std::int32_t>(value.bits)));
  }
}

void addReferences(const Value& value, std::vector<std::string_view>& names) {
  if (value.kind == Value::global) names.push_back(value.name);
  for (const Value& part : value.parts) addReferences(part, names);
}

class ModuleWriter {
 public:
  ModuleWriter(const Module& module, bool isOptimised) : context_{module, isOptimised}, descriptions_(context_) {}

  std::string write(int target) {
    const Module& module = context_.module;
    text_ = fmt::format(".version 8.0\n.target sm_{}{}\n.address_size 64\n.pragma {};\n.extern .func vprintf;\n",
                        target, context_.isOptimised ? "" : ", debug", ptx::kNarrowPointers);
    for (const Function& function : module.functions) {
      if (!function.name.starts_with("@llvm."))
        text_ += fmt::format("{}{} {};\n", function.linkage, function.isKernel ? ".entry" : ".func",
                             context_.symbolOf(function.name));
    }
    // In the source's order, which decides where shared arrays lie.
    std::map<const char*, std::string_view> variables;
    for (const auto& [name, global] : module.globals) variables[global.text.data()] = name;
    for (const auto& [position, name] : variables) writeVariable(name);
    for (const Function& function : module.functions) {
      if (function.blocks.empty()) continue;
      FunctionWriter writer(context_, function);
      text_ += writer.write();
      if (!context_.isOptimised) descriptions_.add(function, writer);
    }
    for (const auto& [file, number] : context_.files) {
      std::string name;
      for (const unsigned char byte : file)
        name += byte < ' ' || byte > '~' || byte == '"' || byte == '\\' ? fmt::format("\\{:03o}", byte)
                                                                        : std::string(1, static_cast<char>(byte));
      text_ += fmt::format(".file {} \"{}\"\n", number, name);
    }
    return context_.isOptimised ? text_ : text_ + dwarf::asComment(descriptions_.entries);
  }

 private:
  // After those that it points to.
  void writeVariable(std::string_view name) {
    const auto found = context_.module.globals.find(name);
    if (found == context_.module.globals.end() || name.starts_with("@llvm.") || !specialRegisterOf(name).empty() ||
        !written_.insert(name).second)
      return;
    const Global& global = found->second;
    std::vector<std::string_view> references;
    addReferences(global.initial, references);
    for (const std::string_view other : references) writeVariable(other);
    std::vector<std::string> bytes;
    addBytes(context_, global.initial, 0, bytes);
    text_ += fmt::format("{}{} .align {} .b8 {}[{}]{};\n", global.isExternal ? ".extern " : global.linkage,
                         suffixOf(context_.spaceOf(name)), global.alignment, context_.symbolOf(name),
                         global.isExternal ? "" : std::to_string(std::max<Word>(global.type->bytes, 1)),
                         bytes.empty() ? "" : " = {" + join(bytes, ", ") + "}");
    if (!context_.isOptimised) descriptions_.add(global);
  }

  ModuleContext context_;
  Descriptions descriptions_;
  std::string text_;
  std::set<std::string_view> written_;
};

}  // namespace

std::string ModuleContext::symbolOf(std::string_view name) const {
  std::string symbol = unquoted(name.substr(1));
  const auto isForeign = [](unsigned char letter) {
    return letter < 0x80 && std::isalnum(letter) == 0 && letter != '_';
  };
  std::ranges::replace_if(symbol, isForeign, '$');
  const auto found = module.globals.find(name);
  return found != module.globals.end() && isCompilers(found->second) ? "$" + symbol : symbol;
}

Space ModuleContext::spaceOf(std::string_view name) const {
  const auto found = module.globals.find(name);
  if (found == module.globals.end() || isCompilers(found->second)) return Space::global;
  return found->second.space == kSharedSpace     ? Space::shared
         : found->second.space == kConstantSpace ? Space::constant
                                                 : Space::global;
}

int ModuleContext::fileNumber(Node node) {
  return files.emplace(module.fileOf(node), static_cast<int>(files.size()) + 1).first->second;
}

std::string toPtx(std::string_view ir, int target, bool isOptimised) {
  return refusingMissingParts([&] { return ModuleWriter(Module(ir), isOptimised).write(target); });
}

}  // namespace gridlens::ir
