#include "app/device/linux/blas_memory.h"

#include <cstring>

#include "app/ptx/float_formats.h"

namespace gridlens {
namespace {

using runtime::BlasOperand;

// Calls convert(decode, encode), which go between the bits of an element and a double.
template <class Convert>
void withCoding(BlasOperand::Type type, Convert convert) {
  const auto plain = [&]<class Number>(Number) {
    convert([](Number bits) { return static_cast<double>(bits); },
            [](double value) {
              if constexpr (std::is_integral_v<Number>) return static_cast<Number>(std::llround(value));
              return static_cast<Number>(value);
            });
  };
  ptx::Mode narrow;
  narrow.type = {type == BlasOperand::f16 ? ptx::Type::ieee : ptx::Type::brain, 16};
  switch (type) {
    case BlasOperand::f32: return plain(float{});
    case BlasOperand::f64: return plain(double{});
    case BlasOperand::i8: return plain(std::int8_t{});
    case BlasOperand::i32: return plain(std::int32_t{});
    default:
      convert([&](std::uint16_t bits) { return ptx::readNarrow(narrow.type, bits, false); },
              [&](double value) { return static_cast<std::uint16_t>(ptx::writeNarrow(narrow, value)); });
  }
}

// Calls visit(offset in bytes, number of the value).
template <class Visit>
void forEachElement(const ByteRanges& ranges, Count bytes, Visit visit) {
  std::size_t number = 0;
  for (const ByteRange& range : ranges) {
    for (Count at = range.begin; at < range.end; at += bytes) visit(at, number++);
  }
}

Host::Rows hostRowsOf(const Region& region, const ByteRange& range) {
  return {region.address + range.begin, static_cast<Word>(range.size())};
}

}  // namespace

ByteRanges bytesOfOperand(const Region& region, const BlasMatrix& matrix) {
  ByteRanges ranges;
  const auto start = static_cast<Count>(matrix.address - region.address);
  for (Count number = 0; number < matrix.usedColumns(); ++number) {
    const BlasMatrix::Column column = matrix.column(number);
    const Count begin = start + column.offset * matrix.elementBytes();
    if (column.size == 0) continue;
    if (ranges.empty() || ranges.back().end != begin) ranges.push_back({begin, begin});
    ranges.back().end += column.size * matrix.elementBytes();
  }
  return ranges;
}

void loadOperand(Host& host, const Region& region, BlasMatrix& matrix) {
  const ByteRanges ranges = bytesOfOperand(region, matrix);
  for (const ByteRange& range : ranges) {
    if (region.kind == MemoryKind::registered) host.read(hostRowsOf(region, range), region.data.get() + range.begin);
  }
  matrix.values.resize(bytesIn(ranges) / matrix.elementBytes());
  withCoding(matrix.type, [&](auto decode, auto encode) {
    forEachElement(ranges, matrix.elementBytes(), [&](Count at, std::size_t number) {
      decltype(encode(0)) bits;
      std::memcpy(&bits, region.data.get() + at, sizeof bits);
      matrix.values[number] = decode(bits);
    });
  });
}

void storeOperand(Host& host, LiveRegion& region, const BlasMatrix& matrix) {
  const ByteRanges ranges = bytesOfOperand(region, matrix);
  withCoding(matrix.type, [&](auto /*decode*/, auto encode) {
    forEachElement(ranges, matrix.elementBytes(), [&](Count at, std::size_t number) {
      const auto bits = encode(matrix.values[number]);
      std::memcpy(region.data.get() + at, &bits, sizeof bits);
    });
  });
  for (const ByteRange& range : ranges) {
    if (region.kind == MemoryKind::registered) host.write(hostRowsOf(region, range), region.data.get() + range.begin);
    if (region.written) region.written->add(range.begin, range.size());
  }
  region.unchangedCopy.reset();
  region.partFill.reset();
}

void loadUndefined(const Region& region, BlasMatrix& matrix) {
  forEachElement(bytesOfOperand(region, matrix), matrix.elementBytes(), [&](Count at, std::size_t number) {
    matrix.values[number] = !region.written || region.written->hasAll(at, matrix.elementBytes()) ? 1 : NAN;
  });
}

bool storeUndefined(LiveRegion& region, const BlasMatrix& matrix, const std::shared_ptr<const Finding>& cause) {
  bool hasAny = false;
  forEachElement(bytesOfOperand(region, matrix), matrix.elementBytes(), [&](Count at, std::size_t number) {
    if (!std::isnan(matrix.values[number])) return;
    hasAny = true;
    if (!region.written) return;
    region.written->remove(at, matrix.elementBytes());
    if (!cause) return;
    if (!region.computed) region.computed = std::make_shared<ptx::ByteSet>(region.size);
    region.computed->add(at, matrix.elementBytes());
  });
  if (hasAny && cause) region.undefined = cause;
  return hasAny;
}

}  // namespace gridlens
