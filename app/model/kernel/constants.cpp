#include "app/model/kernel/constants.h"

#include <algorithm>
#include <cctype>

#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/ptx/symbols.h"

namespace gridlens {
namespace {

bool continuesName(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

// PTX does not tell an initialiser of zeros from none.
bool hasInitialiser(std::string_view source, const std::string& name) {
  for (std::string_view statement : split(source, ';')) {
    statement.remove_prefix(std::min(statement.find("__constant__"), statement.size()));
    for (std::size_t at = 0; (at = statement.find(name, at + 1)) != std::string_view::npos;) {
      const std::string_view after = statement.substr(at + name.size());
      if (continuesName(statement[at - 1]) || after.empty() || continuesName(after[0])) continue;
      if (after.find_first_of("={") < after.find(',')) return true;
    }
  }
  return false;
}

}  // namespace

std::string constantName(const KernelProgram& program, std::string_view symbol) {
  return program.asInSource(ptx::unqualifiedName(symbol));
}

const ptx::Variable* findConstant(const KernelProgram& program, const std::string& name) {
  const std::vector<ptx::Variable>& constants = program.module.constants;
  const auto found =
      std::ranges::find(constants, name, [&](const ptx::Variable& each) { return constantName(program, each.name); });
  return found == constants.end() ? nullptr : &*found;
}

ptx::Bytes constantBytes(const KernelProgram& program, const ptx::Variable& constant, std::string_view values) {
  const auto declared = program.variableTypes.find(constant.name);
  const DataType type = declared == program.variableTypes.end() ? DataType() : declared->second;
  const std::string name = constantName(program, constant.name);
  const std::vector<std::string_view> numbers = split(values, ',');
  const std::size_t parts = type.components.size();
  const std::size_t room = constant.bytes / type.bytes * parts;
  if (numbers.size() > room) {
    throw BadInput("--arg: {0} holds {1} {1|number|numbers}, not {2}."_t(name, room, numbers.size()));
  }
  ptx::Bytes bytes(constant.bytes);
  for (std::size_t i = 0; i < (numbers.size() == 1 ? room : numbers.size()); ++i) {
    const std::string_view text = trim(numbers[i % numbers.size()]);
    const Component& part = type.components[i % parts];
    std::uint8_t* element = &bytes[i / parts * type.bytes];
    const std::optional<double> real = parseDecimal(text.substr(0, text.size() - (text.ends_with('f') ? 1 : 0)));
    if (part.kind == NumberKind::floating && real) {
      part.write(element, *real);
    } else if (const std::optional<Count> whole = parseInteger(text); !whole || !part.writeInteger(element, *whole)) {
      throw BadInput("--arg: \"{0}\" is no value for {1} {2}."_t(excerpt(text), type.name, name));
    }
  }
  return bytes;
}

std::optional<Finding> unfilledConstant(const Trace& trace) {
  if (trace.kernel->isFromProgram) return std::nullopt;  // its run knows what was filled
  const KernelLaunch& launch = *trace.kernel;
  for (const auto& [symbol, line] : launch.entry().constantsUsed) {
    const std::string name = constantName(*launch.program, symbol);
    const auto initialises = [&](const SourceFile& source) { return hasInitialiser(source.text, name); };
    if (launch.binding.constants.contains(symbol) || std::ranges::any_of(launch.program->sources, initialises))
      continue;
    return Finding{.code = FindingCode::unfilledConstant,
                   .what = "Nothing has filled the __constant__ data {0}"_t(name),
                   .where = "The kernel reads it at {0}."_t(launch.lineText(line)),
                   .why = "Your host code is not run, so it holds zeros. Fill it with --arg {0}=1,2,3."_t(name),
                   .firstRecord = 0,
                   .lines = {static_cast<int>(line)}};
  }
  return std::nullopt;
}

}  // namespace gridlens
