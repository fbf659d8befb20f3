#include "app/ptx/syntax.h"

#include <map>

namespace gridlens::ptx {

std::optional<Type> typeNamed(std::string_view name) {
  static const std::map<std::string_view, Type> types{
      {"b8", {Type::untyped, 8}},         {"b16", {Type::untyped, 16}}, {"b32", {Type::untyped, 32}},
      {"b64", {Type::untyped, 64}},       {"u8", {Type::natural, 8}},   {"u16", {Type::natural, 16}},
      {"u32", {Type::natural, 32}},       {"u64", {Type::natural, 64}}, {"s8", {Type::integer, 8}},
      {"s16", {Type::integer, 16}},       {"s32", {Type::integer, 32}}, {"s64", {Type::integer, 64}},
      {"f16", {Type::ieee, 16}},          {"f32", {Type::ieee, 32}},    {"f64", {Type::ieee, 64}},
      {"f16x2", {Type::ieee, 16, true}},  {"bf16", {Type::brain, 16}},  {"pred", {Type::predicate, 1}},
      {"bf16x2", {Type::brain, 16, true}}};
  const auto found = types.find(name);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

Reach reachOf(const Syntax& syntax, std::size_t function) {
  Reach reach{.functions = {function}};
  std::set<std::size_t> seen{function};
  std::vector<std::size_t> variables;
  const auto addFunction = [&](std::size_t found) {
    if (seen.insert(found).second) reach.functions.push_back(found);
  };
  const auto addPointer = [&](std::size_t found) {
    if (syntax.functions[found].isEntry) return;  // only a launch from the device could use it
    reach.pointedTo.insert(found);
    addFunction(found);
  };
  for (std::size_t next = 0; next < reach.functions.size(); ++next) {
    const Function& from = syntax.functions[reach.functions[next]];
    for (const std::size_t callee : from.functionsCalled) addFunction(callee);
    for (const std::size_t target : from.functionsPointedTo) addPointer(target);
    variables.assign(from.variablesUsed.begin(), from.variablesUsed.end());
    // The host may have copied a pointer out of any variable, and passed it as an argument.
    for (std::size_t i = 0; from.callsPointers && i < syntax.declarations.size(); ++i) {
      for (const Relocation& relocation : syntax.declarations[i].relocations) {
        if (relocation.target.kind == Term::function) addPointer(relocation.target.value);
      }
    }
    while (!variables.empty()) {
      const std::size_t variable = variables.back();
      variables.pop_back();
      if (!reach.variables.insert(variable).second) continue;
      for (const Relocation& relocation : syntax.declarations[variable].relocations) {
        if (relocation.target.kind == Term::function) {
          addPointer(relocation.target.value);
        } else {
          variables.push_back(relocation.target.value);
        }
      }
    }
  }
  return reach;
}

Word layOutShared(const Syntax& syntax, const Reach& reach, std::vector<Word>& addresses) {
  Word end = 0;
  for (const std::size_t variable : reach.variables) {
    const Declaration& declared = syntax.declarations[variable];
    if (declared.space != Space::shared || declared.external) continue;
    addresses[variable] = roundUp(end, declared.alignment);
    end = addresses[variable] + declared.bytes;
  }
  return end;
}

std::uint32_t lineIn(const Syntax& syntax, std::uint32_t place, std::uint32_t file) {
  constexpr int kDeepestInlining = 200;
  for (int depth = 0; place != 0 && depth < kDeepestInlining; ++depth, place = syntax.places[place].caller) {
    const SourceLine& source = syntax.places[place].source;
    if (source.file == file && source.line != 0) return source.line;
  }
  return 0;
}

BadInput errorAt(std::uint32_t ptxLine, const Phrase& why) { return BadInput("PTX line {0}: {1}"_t(ptxLine, why)); }

}  // namespace gridlens::ptx
