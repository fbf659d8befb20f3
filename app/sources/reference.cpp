#include "app/sources/reference.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/model/code/constants.h"

namespace gridlens {
namespace {

std::string parameterList(const Signature& kernel) {
  std::vector<std::string> parts;
  parts.reserve(kernel.parameters.size());
  for (const Parameter& parameter : kernel.parameters) parts.push_back(parameter.declaredType + " " + parameter.name);
  return excerpt(kernel.name + "(" + join(parts, ", ") + ")", 300);
}

// Signs do not matter, nor the width of a scalar.
bool takesTheSame(const Parameter& own, const Parameter& other) {
  const auto alike = [](const Component& a, const Component& b) {
    return a.isInteger() == b.isInteger() && a.bytes == b.bytes && a.offset == b.offset;
  };
  if (own.isPointer != other.isPointer) return false;
  return !own.isPointer ||
         (own.type.bytes == other.type.bytes && std::ranges::equal(own.type.components, other.type.components, alike));
}

void requireSameParameters(const KernelLaunch& kernel, const KernelLaunch& reference) {
  if (!reference.program->hasTypes) throw BadInput("The reference must be a .cu file, since PTX has no types."_t);
  const std::vector<Parameter>& own = kernel.signature->parameters;
  const std::vector<Parameter>& other = reference.signature->parameters;
  if (kernel.program->hasTypes ? std::ranges::equal(own, other, takesTheSame) : own.size() == other.size()) return;
  throw BadInput("Both kernels get the same inputs by position, but {0} does not take those of the reference, {1}."_t(
      parameterList(*kernel.signature), parameterList(*reference.signature)));
}

// What `kernel` calls the __constant__ data that has this name in `other`: the same, or else it goes by position.
std::string constantLike(const std::string& name, const KernelLaunch& kernel, const KernelLaunch& other) {
  if (findConstant(*kernel.program, name)) return name;
  const ptx::Variable* named = findConstant(*other.program, name);
  const std::vector<ptx::Variable>& own = kernel.program->module.constants;
  const std::vector<ptx::Variable>& others = other.program->module.constants;
  if (!named) return name;
  return own.size() == others.size() ? constantName(*kernel.program, own[named - others.data()].name) : "";
}

KernelChoice::Settings withConstantsOf(const KernelChoice::Settings& arguments, const KernelLaunch& kernel,
                                       const KernelLaunch& other) {
  KernelChoice::Settings renamed;
  for (const auto& [name, value] : arguments) renamed[constantLike(name, kernel, other)] = value;
  renamed.erase("");
  return renamed;
}

}  // namespace

const Signature& findCounterpart(const KernelProgram& program, const KernelProgram& other, std::string_view entry) {
  const std::vector<const Signature*> theirs = other.matching(entry);
  const std::size_t found = program.matching(entry).size();
  if (found != 1 && theirs.size() == 1) {
    for (const std::string& name : {theirs.front()->name, std::string()}) {
      if (program.matching(name).size() == 1) return findKernel(program, name);
    }
  }
  return findKernel(program, entry);
}

Scene byPosition(Scene scene, const KernelLaunch& first, const KernelLaunch& second) {
  KernelChoice& choice = scene.editKernel();
  const auto positionOf = [&](const std::string& name, bool isPointer) {
    for (const KernelLaunch* kernel : {&first, &second}) {
      const std::vector<Parameter>& parameters = kernel->signature->parameters;
      const auto found = std::ranges::find(parameters, kernel->program->asInSource(name), &Parameter::name);
      if (found != parameters.end() && found->isPointer == isPointer) return std::to_string(found - parameters.begin());
    }
    return name;
  };
  for (KernelChoice::Settings* settings : {&choice.arguments, &choice.buffers}) {
    for (const auto& [name, value] : std::exchange(*settings, {})) {
      (*settings)[positionOf(name, settings == &choice.buffers)] = value;
    }
  }
  for (std::string* name : {&scene.checks.output, &scene.checks.reads}) {
    if (!name->empty()) *name = positionOf(*name, true);
  }
  return scene;
}

Scene referenceScene(Scene scene, const KernelLaunch& kernel, const KernelLaunch& reference) {
  requireSameParameters(kernel, reference);
  scene = byPosition(scene, kernel, reference);
  KernelChoice& choice = scene.editKernel();
  choice.keepsInputsOf = choice.keepsInputsOf == choice.file ? choice.reference : Path();
  choice.file = std::exchange(choice.reference, {});
  choice.entry = reference.program->entryOf(*reference.signature);
  choice.arguments = withConstantsOf(choice.arguments, reference, kernel);
  scene.checks.reads.clear();
  scene.checks.timeLimit.reset();
  return scene;
}

BadInput referenceError(const Trace& trace, const Analysis& analysis) {
  return BadInput(
      "The reference, {0}, has a fault itself in this launch."_t(trace.kernel->program->sources.front().name())
          .then(analysis.findings.empty() ? Phrase() : analysis.findings.front().message()));
}

Binding bindLike(const Scene& scene, const KernelLaunch& kernel, const KernelLaunch& reference) {
  const Binding& given = reference.binding;
  if (given.output < 0) throw BadInput("The reference writes no buffer, so there is nothing to compare."_t);
  Scene told = byPosition(scene, kernel, reference);
  KernelChoice& choice = told.editKernel();
  choice.arguments = withConstantsOf(choice.arguments, kernel, reference);
  told.checks.output = given.buffers[given.output].name;
  for (std::size_t i = 0; i < given.parameters.size(); ++i) {
    const BoundParameter& bound = given.parameters[i];
    const std::string position = std::to_string(i);
    if (bound.buffer < 0) {
      choice.arguments.try_emplace(position, bound.value);
      continue;
    }
    const Buffer& buffer = given.buffers[bound.buffer];
    choice.buffers[position] = std::to_string(kernel.program->hasTypes ? buffer.count() : buffer.bytes());
    if (bound.buffer == given.output) told.checks.output = position;
  }
  Binding binding = bindKernel(told, *kernel.program, *kernel.signature);
  for (std::size_t i = 0; i < given.parameters.size(); ++i) {
    binding.parameters[i].inferred = given.parameters[i].inferred;
    if (given.parameters[i].buffer < 0) continue;
    Buffer& buffer = binding.buffers[binding.parameters[i].buffer];
    const Buffer& same = given.buffers[given.parameters[i].buffer];
    buffer = {buffer.name, same.type, same.shape, same.contents};
    buffer.madeUp = same.madeUp;
  }
  if (const Buffer& output = binding.buffers[binding.output];
      output.shape != given.buffers[given.output].shape || output.type != given.buffers[given.output].type) {
    throw BadInput("{0} has another size or type in the reference."_t(output.name));
  }
  return binding;
}

}  // namespace gridlens
