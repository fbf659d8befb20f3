#include "app/model/code/constants.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/ptx/symbols.h"

namespace gridlens {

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
    const std::optional<double> real = parseRealLiteral(text);
    if (part.kind == NumberKind::floating && real) {
      part.write(element, *real);
    } else if (const std::optional<Count> whole = parseInteger(text); !whole || !part.writeInteger(element, *whole)) {
      throw BadInput("--arg: \"{0}\" is no value for {1} {2}."_t(excerpt(text), type.name, name));
    }
  }
  return bytes;
}

}  // namespace gridlens
