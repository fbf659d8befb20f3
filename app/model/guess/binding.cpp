#include "app/model/guess/binding.h"

#include <algorithm>
#include <utility>

#include "app/base/text.h"
#include "app/model/code/constants.h"
#include "app/model/guess/guesses.h"
#include "app/model/limits.h"
#include "app/ptx/launch.h"
#include "app/ptx/symbols.h"

namespace gridlens {
namespace {

using Names = std::map<std::string, Count, std::less<>>;

constexpr Count kMostBytes = Count{1} << 30;

// "1350" or "3*width*height"
std::optional<Count> product(std::string_view text, const Names& names) {
  Count result = 1;
  for (const std::string_view part : split(text, '*')) {
    const auto named = names.find(trim(part));
    const std::optional<Count> factor = named != names.end() ? named->second : parseInteger(trim(part));
    if (!factor) return std::nullopt;
    result = times(result, *factor);
  }
  return result;
}

// The element of a buffer of this many bytes, in PTX without types. The accesses of a uchar3 are single bytes; only the
// size tells that three make an element.
DataType elementTypeFor(Count bytes, Count pixels, const DataType& accessed) {
  constexpr Count kLargestElement = 64;
  const DataType lane = bytes % accessed.bytes == 0 ? accessed : DataType();
  DataType element = lane;
  const Count perPixel = bytes / pixels;
  if (bytes % pixels != 0 || perPixel > kLargestElement || perPixel % lane.bytes != 0) return element;
  for (; element.bytes < perPixel; element.bytes += lane.bytes) {
    for (const Component& part : lane.components)
      element.components.push_back({part.kind, part.bytes, element.bytes + part.offset});
  }
  return element;
}

template <class Named>
std::string namesIn(const std::vector<Named>& list) {
  std::vector<std::string> names(list.size());
  std::ranges::transform(list, names.begin(), &Named::name);
  return join(names, ", ");
}

class Binder {
 public:
  Binder(const Scene& scene, const KernelProgram& program, const Signature& kernel, const SeenChannels& seen)
      : scene_(scene),
        seen_(seen),
        program_(program),
        kernel_(kernel),
        entry_(program.module.entries[program.numberOf(kernel)]),
        parameters_(kernel.parameters),
        roles_(rolesOf(kernel)),
        size_{scene.width, scene.height, scene.depth},
        typed_(parameters_.size()) {}

  Binding bind() {
    names_ = {{"width", size_.x}, {"height", size_.y}, {"depth", size_.z}, {"n", volumeOf(size_)}};
    bound_.parameters.resize(parameters_.size());
    bound_.parameterBytes.resize(entry_.parameterBytes);
    readSettings(scene_.kernel().arguments, false);
    readSettings(scene_.kernel().buffers, true);
    guess_.emplace(scene_, kernel_, parameters_, roles_, givenValues());
    bound_.extent = guess_->extent();
    bound_.block = guess_->block();
    bound_.grid = guess_->grid();
    bound_.work = guess_->work(bound_.block);
    bound_.takesOneBlock = guess_->takesOneBlock();
    names_.insert({{"blocks", volume(bound_.grid)}, {"threads", volume(bound_.block)}});
    listBuffers();
    chooseOutput();
    chooseShown();
    chooseContents();
    for (std::size_t i = 0; i < parameters_.size(); ++i) parameters_[i].isPointer ? bindBuffer(i) : bindScalar(i);
    Count total = 0;
    for (const Buffer& buffer : bound_.buffers) total += buffer.bytes();
    if (total > kMostBytes) {
      throw BadInput("The buffers take {0} MB: gridlens holds up to {1} MB."_t(total >> 20, kMostBytes >> 20));
    }
    const Count element = bound_.buffers.empty() ? 8 : std::max<Count>(4, bound_.buffers.front().type.bytes);
    const Count perThread = times(std::min(volume(bound_.block), kMostThreadsPerBlock), element);
    bound_.sharedBytes = scene_.sharedBytes.value_or(entry_.usesDynamicShared ? perThread : 0);
    return std::move(bound_);
  }

 private:
  void readSettings(const KernelChoice::Settings& settings, bool buffers) {
    const char* flag = buffers ? "--buffer" : "--arg";
    for (const auto& [name, value] : settings) {
      const auto found = std::ranges::find(parameters_, program_.asInSource(name), &Parameter::name);
      const Count at = found != parameters_.end() ? found - parameters_.begin() : parseInteger(name).value_or(-1);
      if (const ptx::Variable* constant = at < 0 && !buffers ? findConstant(program_, name) : nullptr) {
        bound_.constants[constant->name] = constantBytes(program_, *constant, value);
        continue;
      }
      if (at < 0 || at >= std::ssize(parameters_)) {
        throw BadInput("{0}: {1} has no parameter \"{2}\". It has: {3}"_t(flag, kernel_.name, excerpt(name),
                                                                          namesIn(parameters_)));
      }
      Parameter& parameter = parameters_[at];
      if (parameter.isPointer != buffers && !program_.hasTypes && kernel_.slotBytes[parameter.slot] == 8) {
        parameter.isPointer = buffers;
        parameter.type = buffers ? DataType() : DataType{"u64", 8, {{NumberKind::signedInteger, 8}}};
      }
      if (parameter.isPointer != buffers) {
        throw BadInput(buffers ? "--buffer: {0} is not a pointer. Set it with --arg."_t(parameter.name)
                               : "--arg: {0} is a pointer. Size it with --buffer."_t(parameter.name));
      }
      typed_[at] = value;
    }
  }

  // The value that the user gave the first parameter with each role.
  std::map<Role, Count> givenValues() const {
    std::map<Role, Count> given;
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (const std::optional<Count> value = product(typed_[i], names_); value > 0) given.emplace(roles_[i], *value);
    }
    return given;
  }

  void listBuffers() {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (!parameters_[i].isPointer) continue;
      if (parameters_[i].type.name.ends_with('*')) {
        throw BadInput(
            "{0} points to pointers, which gridlens cannot fill. Use one flat buffer."_t(parameters_[i].name));
      }
      bound_.parameters[i].buffer = static_cast<int>(bound_.buffers.size());
      bound_.buffers.push_back({parameters_[i].name, parameters_[i].type});
      pointers_.push_back(&parameters_[i]);
    }
    for (const ptx::Variable& variable : program_.module.variables) {
      const auto declared = program_.variableTypes.find(variable.name);
      Buffer buffer{ptx::plainName(variable.name),
                    declared == program_.variableTypes.end() ? DataType() : declared->second};
      buffer.shape = guess_->shapeOf(std::max<Count>(1, static_cast<Count>(variable.bytes) / buffer.type.bytes), true);
      bound_.buffers.push_back(buffer);
    }
  }

  int bufferNamed(const char* flag, const std::string& name) const {
    const auto found = std::ranges::find(bound_.buffers, name, &Buffer::name);
    if (found != bound_.buffers.end()) return static_cast<int>(found - bound_.buffers.begin());
    const Count at = parseInteger(name).value_or(-1);
    if (at >= 0 && at < std::ssize(parameters_) && parameters_[at].isPointer) return bound_.parameters[at].buffer;
    throw BadInput(
        "{0}: {1} has no buffer \"{2}\". It has: {3}"_t(flag, kernel_.name, excerpt(name), namesIn(bound_.buffers)));
  }

  void chooseOutput() {
    int best = -1;
    for (int i = 0; i < std::ssize(pointers_); ++i) {
      const Parameter& pointer = *pointers_[i];
      const bool unwritten = pointer.isConst || (pointer.use.loaded && !pointer.use.stored);
      const int score = (pointer.use.stored ? 8 : 0) + (unwritten ? 0 : 4) +
                        (mentions(pointer.name, "out output dst dest result res") ? 2 : 0) +
                        (pointer.use.byThread ? 1 : 0);
      if (score < best || (unwritten && !pointer.use.stored)) continue;
      best = score;
      bound_.output = i;
    }
    if (best < 0 && bound_.buffers.size() > pointers_.size()) bound_.output = static_cast<int>(pointers_.size());
    if (!scene_.checks.output.empty())
      bound_.output = bufferNamed("--output", program_.asInSource(scene_.checks.output));
  }

  void chooseShown() {
    bound_.shown.buffer = bound_.output;
    if (!scene_.checks.reads.empty())
      bound_.shown.buffer = bufferNamed("--reads", program_.asInSource(scene_.checks.reads));
    if (bound_.shown.buffer < 0 && !pointers_.empty()) bound_.shown.buffer = 0;
    bound_.shown.reads = !scene_.checks.reads.empty() || bound_.output < 0;
  }

  // The first input gets the picture, and the others seeded values.
  void chooseContents() {
    Contents next = Contents::pixels;
    for (int i = 0; i < std::ssize(pointers_); ++i) {
      const PointerUse& use = pointers_[i]->use;
      if (use.stored || (i == bound_.output && !use.loaded)) continue;
      bound_.buffers[i].contents = std::exchange(next, Contents::seeded);
    }
    // A kernel that works in place has no other input.
    if (next == Contents::pixels && !pointers_.empty() && pointers_.front()->use.loaded) {
      bound_.buffers.front().contents = Contents::pixels;
    }
  }

  void bindScalar(std::size_t at) {
    const Parameter& parameter = parameters_[at];
    const Component& number = parameter.type.components.front();
    const std::string text = typed_[at].empty() ? std::to_string(guess_->scalar(roles_[at])) : typed_[at];
    std::uint8_t* bytes = bytesOf(parameter);
    std::optional<Count> whole = text == "true" ? 1 : text == "false" ? 0 : product(text, names_);
    // PTX does not say whether an integer has a sign.
    if (!program_.hasTypes && number.bytes == 4 && number.isInteger() && whole > INT32_MAX && whole <= UINT32_MAX) {
      *whole -= Count{1} << 32;
    }
    const std::optional<double> real = whole ? static_cast<double>(*whole) : parseRealLiteral(text);
    if (number.kind == NumberKind::floating && real) {
      number.write(bytes, *real);
    } else if (!whole || !number.writeInteger(bytes, *whole)) {
      throw BadInput(
          "--arg: \"{0}\" is no value for {1} {2}."_t(excerpt(text), parameter.declaredType, parameter.name));
    }
    bound_.parameters[at] = {valueText(parameter.type, bytes), typed_[at].empty()};
  }

  void bindBuffer(std::size_t at) {
    BoundParameter& bound = bound_.parameters[at];
    Buffer& buffer = bound_.buffers[bound.buffer];
    buffer.sizeInferred = bound.inferred = typed_[at].empty();
    const bool isOutput = bound.buffer == bound_.output;
    const Count channels = seen_.contains(bound.buffer) ? seen_.at(bound.buffer) : 0;
    Count count = bound.inferred ? guess_->count(parameters_[at], isOutput, buffer.contents, channels)
                                 : product(typed_[at], names_).value_or(0);
    if (!program_.hasTypes && !bound.inferred && count > 0) {
      buffer.type = elementTypeFor(count, volumeOf(size_), buffer.type);
      count /= buffer.type.bytes;
    }
    if (bound.inferred && count > kMostElements) {
      std::string flags = "--size " + sizeText(size_.x, size_.y) + (size_.z > 1 ? "x" + std::to_string(size_.z) : "");
      for (const auto& [name, value] : scene_.kernel().arguments) flags += " --arg " + name + "=" + value;
      throw BadInput("With {0}, {1} would need more than the {2} elements that a buffer holds."_t(
          excerpt(flags, 200), buffer.name, grouped(kMostElements)));
    }
    if (count < 1 || count > kMostElements) {
      throw BadInput("--buffer: {0} must have from 1 to {1} elements, not \"{2}\"."_t(
          buffer.name, grouped(kMostElements), bound.inferred ? grouped(count) : excerpt(typed_[at])));
    }
    buffer.shape = guess_->shapeOf(count, isOutput);
    bound.value = std::to_string(program_.hasTypes ? count : buffer.bytes());
  }

  std::uint8_t* bytesOf(const Parameter& parameter) {
    return bound_.parameterBytes.data() + entry_.parameters[parameter.slot].offset + parameter.offset;
  }

  const Scene& scene_;
  const SeenChannels& seen_;
  const KernelProgram& program_;
  const Signature& kernel_;
  const ptx::Entry& entry_;
  std::vector<Parameter> parameters_;
  std::vector<Role> roles_;
  Extent size_;
  std::vector<std::string> typed_;  // for each parameter; empty where the user gave nothing
  std::vector<const Parameter*> pointers_;
  Names names_;
  std::optional<Guesser> guess_;
  Binding bound_;
};

}  // namespace

Binding bindKernel(const Scene& scene, const KernelProgram& program, const Signature& kernel,
                   const SeenChannels& seen) {
  return Binder(scene, program, kernel, seen).bind();
}

Phrase oneBlockNote() {
  return "The kernel never reads blockIdx, so it gets one block. If your program starts more, they all do the same work."_t;
}

std::vector<std::string> inferredFlags(const Scene& scene, const Signature& kernel, const Binding& binding) {
  std::vector<std::string> flags;
  if (binding.block != scene.block) flags.insert(flags.end(), {"--block", sizeText(binding.block)});
  if (binding.takesOneBlock) flags.insert(flags.end(), {"--grid", sizeText(binding.grid)});
  for (std::size_t i = 0; i < binding.parameters.size(); ++i) {
    const BoundParameter& bound = binding.parameters[i];
    if (!bound.inferred) continue;
    flags.insert(flags.end(), {bound.buffer < 0 ? "--arg" : "--buffer", kernel.parameters[i].name + "=" + bound.value});
  }
  if (scene.checks.output.empty() && binding.output >= 0) {
    flags.insert(flags.end(), {"--output", binding.buffers[binding.output].name});
  }
  if (!scene.sharedBytes && binding.sharedBytes > 0) {
    flags.insert(flags.end(), {"--shared", std::to_string(binding.sharedBytes)});
  }
  return flags;
}

}  // namespace gridlens
