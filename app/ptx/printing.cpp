#include <fmt/printf.h>

#include <algorithm>
#include <cstring>

#include "app/ptx/print_format.h"
#include "app/ptx/setup.h"
#include "app/ptx/shared_tags.h"

namespace gridlens::ptx {
namespace {

constexpr std::size_t kLongestString = 1 << 20;
constexpr int kWidestField = 1024;

// Each argument lies on a boundary of its own size.
class Arguments {
 public:
  explicit Arguments(const PrintCall& call) : call_(call) {}

  template <class T>
  T next() {
    T value{};
    position_ = roundUp(position_, sizeof(T)) + sizeof(T);
    if (position_ <= call_.arguments.size()) std::memcpy(&value, &call_.arguments[position_ - sizeof(T)], sizeof(T));
    return value;
  }

 private:
  const PrintCall& call_;
  std::size_t position_ = 0;
};

std::optional<std::string> stringIn(std::span<const std::uint8_t> bytes, Word offset) {
  if (offset >= bytes.size()) return std::nullopt;
  bytes = bytes.subspan(offset, std::min<Word>(bytes.size() - offset, kLongestString));
  return std::string(bytes.begin(), std::ranges::find(bytes, 0));
}

std::string stringOf(const Setup& setup, const PrintCall& call, Word address) {
  const Word inShared = address - startOf(Window::shared);
  std::optional<std::string> text = stringIn(call.shared, inShared - sharedTargetOf(setup.program, inShared).tag);
  if (!text) text = stringIn(call.local, address - startOf(Window::local));
  if (!text) text = stringAt(setup, address);
  return text.value_or(address == 0 ? "(null)" : "(string)");
}

int numberIn(std::string_view text, Arguments& arguments) {
  if (text.starts_with('*')) return std::clamp(arguments.next<std::int32_t>(), -kWidestField, kWidestField);
  int number = 0;
  for (const char digit : text) number = std::min(number * 10 + digit - '0', kWidestField);
  return number;
}

// What is no conversion stays as it is.
std::string convert(const Setup& setup, const PrintCall& call, const Conversion& conversion, Arguments& arguments) {
  std::string form = "%" + std::string(conversion.flags);
  if (const int width = numberIn(conversion.width, arguments); width != 0) form += std::to_string(width);
  if (const int precision = conversion.precision ? numberIn(*conversion.precision, arguments) : -1; precision >= 0)
    form += "." + std::to_string(precision);
  const char letter = conversion.letter;
  const std::string_view length = conversion.length;
  if (letter == '%') return "%";
  if (letter == 'c') return fmt::sprintf(form + 's', std::string(1, static_cast<char>(arguments.next<std::int32_t>())));
  if (letter == 's') return fmt::sprintf(form + 's', stringOf(setup, call, arguments.next<Word>()));
  if (letter == 'p') return fmt::sprintf(form + 's', fmt::format("{:#x}", arguments.next<Word>()));
  if (conversion.takesFloat()) return fmt::sprintf(form + letter, arguments.next<double>());
  if (!conversion.takesInteger()) return std::string(conversion.text);
  const int bits = length.empty() ? 32 : length == "h" ? 16 : length == "hh" ? 8 : 64;
  const Word value = Type(conversion.isAmong("di") ? Type::integer : Type::natural, bits)
                         .extend(bits == 64 ? arguments.next<Word>() : arguments.next<std::uint32_t>());
  form += std::string("ll") + letter;
  return conversion.isAmong("di") ? fmt::sprintf(form, static_cast<std::int64_t>(value)) : fmt::sprintf(form, value);
}

}  // namespace

std::optional<std::string> stringAt(const Setup& setup, Word address) {
  std::span<const std::uint8_t> bytes = setup.constants;
  Word offset = address - startOf(Window::constant);
  if (offset >= bytes.size() && !setup.device.allocations.empty()) {
    const Allocation& allocation = setup.device.allocations[setup.device.nearest(address)];
    bytes = allocation.bytes();
    offset = address - allocation.address;
  }
  return stringIn(bytes, offset);
}

std::string formatPrint(const Setup& setup, const PrintCall& call) {
  const std::string format = stringOf(setup, call, call.format);
  Arguments arguments(call);
  std::string text;
  for (std::string_view rest = format; !rest.empty();) {
    const std::string_view plain = rest.substr(0, rest.find('%'));
    rest.remove_prefix(plain.size());
    text += plain;
    if (!rest.empty()) text += convert(setup, call, takeConversion(rest), arguments);
  }
  return text;
}

}  // namespace gridlens::ptx
