// Textures and surfaces become ordinary loads and stores, so the checks and the maps see their texels. The upper half
// of a handle is the number of its last layer.

#include "app/ptx/float_formats.h"
#include "app/ptx/linker.h"

namespace gridlens::ptx {
namespace {

// The texel on one side of a coordinate, or -1 at a border, and its share of the result.
struct Tap {
  std::int64_t texel = -1;
  float weight = 1;
};

Tap tapAlong(const Mode& mode, TexelFormat format, int axis, Word sizes, Word coordinates) {
  const std::int64_t size = sizes >> (32 * axis) & lowBits(32);
  const Word bits = coordinates >> (32 * axis);
  const bool isFar = (mode.texel.corner >> axis & 1) != 0;
  if (size == 0) return {};
  if (axis == 1 && mode.texel.oneDimension) return {isFar ? -1 : 0, isFar ? 0.0F : 1.0F};
  if (mode.texel.wholeCoordinates) {
    const std::int64_t texel = static_cast<std::int32_t>(bits);
    return {isFar || texel < 0 || texel >= size ? -1 : texel, isFar ? 0.0F : 1.0F};
  }
  double place = readSingle(bits, false) * (format.normalizedCoordinates ? static_cast<double>(size) : 1.0);
  place = std::isnan(place) ? 0 : std::clamp(place, -0x1p40, 0x1p40);
  // The hardware keeps 8 bits of the fraction.
  place = format.linear ? std::round((place - 0.5) * 256) / 256 : std::floor(place);
  const auto fraction = static_cast<float>(place - std::floor(place));
  const float weight = isFar ? fraction : 1 - fraction;
  const std::int64_t texel = static_cast<std::int64_t>(std::floor(place)) + (isFar ? 1 : 0);
  const TextureEdge edge = axis == 0 ? format.edgeX : format.edgeY;
  if (weight == 0 || (edge == TextureEdge::border && (texel < 0 || texel >= size))) return {-1, weight};
  if (edge == TextureEdge::clamp || !format.normalizedCoordinates) {
    return {std::clamp<std::int64_t>(texel, 0, size - 1), weight};
  }
  const std::int64_t period = edge == TextureEdge::mirror ? 2 * size : size;
  const std::int64_t wrapped = (texel % period + period) % period;
  return {wrapped < size ? wrapped : period - 1 - wrapped, weight};
}

Word texelAddress(const Mode& mode, Word address, Word sizes, Word formatBits, Word coordinates) {
  const auto format = std::bit_cast<TexelFormat>(formatBits);
  const Tap x = tapAlong(mode, format, 0, sizes, coordinates);
  const Tap y = tapAlong(mode, format, 1, sizes, coordinates);
  return x.texel < 0 || y.texel < 0 ? 0 : address + y.texel * format.pitch + x.texel * format.bytes();
}

Word texelWeight(const Mode& mode, Word sizes, Word formatBits, Word coordinates, Word /*unused*/) {
  const auto format = std::bit_cast<TexelFormat>(formatBits);
  return std::bit_cast<std::uint32_t>(tapAlong(mode, format, 0, sizes, coordinates).weight *
                                      tapAlong(mode, format, 1, sizes, coordinates).weight);
}

Word needsLoad(const Mode& /*mode*/, Word address, Word formatBits, Word bytes, Word /*unused*/) {
  return address != 0 && std::bit_cast<TexelFormat>(formatBits).bytes() == bytes;
}

Word channelValue(const Mode& mode, Word low, Word high, Word formatBits, Word /*unused*/) {
  const auto format = std::bit_cast<TexelFormat>(formatBits);
  if (mode.texel.channel >= format.channels) return 0;
  const int bits = 8 * format.channelBytes;
  const int shift = bits * mode.texel.channel;
  const Type type(format.kind == ChannelKind::integer ? Type::integer : Type::natural, bits);
  const Word value = type.extend((shift < 64 ? low : high) >> shift % 64);
  if (format.kind == ChannelKind::floating && bits == 16) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(readNarrow({Type::ieee, 16}, value, false)));
  }
  if (!format.normalizedValues) return value;
  const auto most = static_cast<float>(lowBits(type.isSigned() ? bits - 1 : bits));
  return std::bit_cast<std::uint32_t>(std::max(-1.0F, static_cast<float>(static_cast<std::int64_t>(value)) / most));
}

Word blendTexel(const Mode& mode, Word sum, Word value, Word weight, Word formatBits) {
  if (!std::bit_cast<TexelFormat>(formatBits).linear) return mode.texel.corner == 0 ? value : sum;
  return std::bit_cast<std::uint32_t>(readSingle(sum, false) + readSingle(value, false) * readSingle(weight, false));
}

Word startOfLayer(const Mode& /*mode*/, Word address, Word sizes, Word formatBits, Word layer) {
  return address + layer * (sizes >> 32) * std::bit_cast<TexelFormat>(formatBits).pitch;
}

// The face that a direction meets or else the two coordinates on it.
template <bool wantsFace>
Word placeOnCube(const Mode& /*mode*/, Word xBits, Word yBits, Word zBits, Word /*unused*/) {
  const auto [x, y, z] = std::array{readSingle(xBits, false), readSingle(yBits, false), readSingle(zBits, false)};
  const std::array<std::array<float, 3>, 6> faces{
      {{x, -z, -y}, {-x, z, -y}, {y, x, z}, {-y, x, -z}, {z, x, -y}, {-z, -x, -y}}};
  std::size_t face = 0;
  for (std::size_t i = 1; i < faces.size(); ++i) face = faces[i][0] >= faces[face][0] ? i : face;
  const auto along = [&](int axis) {
    return Word{std::bit_cast<std::uint32_t>((faces[face][axis] / faces[face][0] + 1) / 2)};
  };
  return wantsFace ? face : along(1) | along(2) << 32;
}

// x is in bytes. It gives 0 outside the surface.
Word surfaceAddress(const Mode& mode, Word address, Word sizes, Word formatBits, Word coordinates) {
  const Word pitch = std::bit_cast<TexelFormat>(formatBits).pitch;
  const Word x = coordinates & lowBits(32);
  const Word y = coordinates >> 32;
  return x + mode.texel.accessBytes > pitch || y >= sizes >> 32 ? 0 : address + y * pitch + x;
}

}  // namespace

SlotId Linker::applied(Formula formula, Mode mode, int bits, std::initializer_list<SlotId> sources) {
  Instruction& instruction = emit(Op::compute, "tex", {temporary(bits)}, sources);
  instruction.formula = formula;
  instruction.mode = mode;
  return instruction.results[0];
}

SlotId Linker::packed(SlotId low, SlotId high) {
  Instruction& instruction = emit(Op::pack, "mov.b64", {temporary(64)}, {low, high});
  instruction.mode.type = {Type::untyped, 32};
  return instruction.results[0];
}

Instruction& Linker::emitAccess(Op op, Space space, SlotId address, int bits) {
  Instruction& instruction = emit(op);
  instruction.space = space;
  instruction.base = address;
  instruction.mode.type = instruction.mode.from = {Type::natural, bits};
  return instruction;
}

std::array<SlotId, 3> Linker::wordsOfTexture(SlotId handle) {
  const Word beforeTable = startOf(Window::constant) + program_.texturesStart - sizeof(Texture);
  const SlotId number = calculated("and.b64", 64, {handle, constant(lowBits(32))});
  const SlotId entry = calculated("mad.lo.u64", 64, {number, constant(sizeof(Texture)), constant(beforeTable)});
  const std::array words{temporary(64), temporary(64), temporary(64)};
  for (std::size_t i = 0; i < words.size(); ++i) {
    Instruction& load = emitAccess(Op::load, Space::constant, entry, 64);
    load.offset = i * sizeof(Word);
    load.results[load.resultCount++] = words[i];
  }
  return words;
}

void Linker::lowerSurface(Mnemonic& mnemonic) {
  require(resident_ != nullptr && blank_.guard == kNoSlot && mnemonic.take("b"));
  const bool stores = mnemonic.name() == "sust";
  const bool isFlat = mnemonic.needOneOf({"1d", "2d"}) == 0;
  const bool traps = mnemonic.needOneOf({"trap", "zero"}) == 0;
  const std::size_t elements = mnemonic.take("v2") ? 2 : mnemonic.take("v4") ? 4 : 1;
  const Type type = mnemonic.type();
  expectOperands(2);
  const std::vector<Term>& inputs = operand(stores ? 0 : 1, Operand::address).terms;
  const std::vector<Term>& values = statement_->operands[stores ? 1 : 0].terms;
  require(inputs.size() >= (isFlat ? 2U : 3U) && values.size() == elements && elements * type.bytes() <= 16);
  const auto [start, sizes, format] = wordsOfTexture(source(inputs[0], {}));
  const SlotId place = packed(source(inputs[1], {}), isFlat ? kNoSlot : source(inputs[2], {}));
  const Mode size{.texel = {.accessBytes = static_cast<std::uint8_t>(elements * type.bytes())}};
  const SlotId address = applied(surfaceAddress, size, 64, {start, sizes, format, place});
  const SlotId isOutside = calculated("setp.eq.u64", 1, {address, kNoSlot});
  if (traps) emitFault(FaultKind::trap).guard = isOutside;
  std::array<SlotId, 4> slots{};
  for (std::size_t i = 0; i < elements; ++i) {
    slots[i] = stores ? source(values[i], type) : result(values[i], type.bits);
    if (!stores) calculate(type.bits == 64 ? "mov.b64" : "mov.b32", slots[i], {kNoSlot});
  }
  Instruction& instruction = emitAccess(stores ? Op::store : Op::load, Space::global, address, type.bits);
  (stores ? instruction.sources : instruction.results) = slots;
  (stores ? instruction.sourceCount : instruction.resultCount) = static_cast<std::uint8_t>(elements);
  instruction.guard = isOutside;
  instruction.guardNegated = true;
}

void Linker::lowerTexture(Mnemonic& mnemonic) {
  require(resident_ != nullptr && blank_.guard == kNoSlot && mnemonic.types().size() == 2 && mnemonic.take("v4"));
  const int geometry = mnemonic.needOneOf({"1d", "2d", "a1d", "a2d", "cube"});
  const bool isCube = geometry == 4;
  const bool isFlat = !isCube && geometry % 2 == 0;
  const std::size_t x = geometry == 2 || geometry == 3 ? 2 : 1;  // it follows the handle and any layer
  expectOperands(2);
  const std::vector<Term>& results = operand(0, Operand::vector).terms;
  const std::vector<Term>& inputs = operand(1, Operand::address).terms;
  const Type coordinate = mnemonic.types()[1];
  require(results.size() == 4 && inputs.size() > x + (isCube ? 2 : isFlat ? 0 : 1) && mnemonic.types()[0].bits == 32);
  Mode mode{.texel = {.wholeCoordinates = !coordinate.isFloat(), .oneDimension = isFlat}};
  const auto apply = [&](Formula formula, int bits, std::initializer_list<SlotId> sources) {
    return applied(formula, mode, bits, sources);
  };
  const auto along = [&](std::size_t axis) { return source(inputs[x + axis], coordinate); };

  const SlotId handle = source(inputs[0], {});
  auto [start, sizes, format] = wordsOfTexture(handle);
  const SlotId place = isCube ? apply(placeOnCube<false>, 64, {along(0), along(1), along(2)})
                              : packed(along(0), isFlat ? kNoSlot : along(1));
  if (geometry >= 2) {
    const SlotId asked = isCube ? apply(placeOnCube<true>, 64, {along(0), along(1), along(2)})
                                : calculated("cvt.u64.u32", 64, {source(inputs[1], {})});
    const SlotId layer = calculated("min.u64", 64, {asked, calculated("shr.u64", 64, {handle, constant(32)})});
    start = apply(startOfLayer, 64, {start, sizes, format, layer});
  }

  // Only what the program's textures call for.
  std::set<std::uint32_t> texelSizes;
  int channels = 0;
  int corners = 1;
  for (const Texture& texture : resident_->textures) {
    if (texture.address != 0) texelSizes.insert(texture.format.bytes());
    channels = std::max<int>(channels, texture.format.channels);
    if (texture.format.linear) corners = isFlat ? 2 : 4;
  }
  std::array<SlotId, 4> sums{};
  for (int corner = 0; corner < corners; ++corner) {
    mode.texel.corner = static_cast<std::uint8_t>(corner);
    const SlotId address = apply(texelAddress, 64, {start, sizes, format, place});
    const SlotId weight = corners == 1 ? kNoSlot : apply(texelWeight, 32, {sizes, format, place});
    const SlotId low = calculated("mov.u64", 64, {kNoSlot});
    const SlotId high = calculated("mov.u64", 64, {kNoSlot});
    for (const std::uint32_t bytes : texelSizes) {
      const SlotId needed = apply(needsLoad, 1, {address, format, constant(bytes)});
      Instruction& load = emitAccess(Op::load, Space::global, address, std::min(64, 8 * static_cast<int>(bytes)));
      load.results[load.resultCount++] = low;
      if (bytes > sizeof(Word)) load.results[load.resultCount++] = high;
      load.guard = needed;
    }
    for (int channel = 0; channel < channels; ++channel) {
      mode.texel.channel = static_cast<std::uint8_t>(channel);
      const SlotId value = apply(channelValue, 32, {low, high, format});
      sums[channel] = corners == 1 ? value : apply(blendTexel, 32, {sums[channel], value, weight, format});
    }
  }
  for (std::size_t channel = 0; channel < sums.size(); ++channel) {
    calculate("mov.b32", result(results[channel], 32), {sums[channel]});
  }
}

}  // namespace gridlens::ptx
