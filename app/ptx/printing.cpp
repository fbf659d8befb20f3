#include <fmt/printf.h>

#include <algorithm>
#include <cstring>

#include "app/ptx/setup.h"

namespace gridlens::ptx {
namespace {

constexpr std::size_t kLongestString = 4096;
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

std::string_view takeRun(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

std::optional<int> takeNumber(std::string_view& text, Arguments& arguments) {
  if (!takeRun(text, "*").empty()) return std::clamp(arguments.next<std::int32_t>(), -kWidestField, kWidestField);
  std::optional<int> number;
  for (const char digit : takeRun(text, "0123456789"))
    number = std::min(number.value_or(0) * 10 + digit - '0', kWidestField);
  return number;
}

// `rest` starts after the %. What is no conversion stays as it is.
std::string convert(const Setup& setup, std::string_view& rest, Arguments& arguments) {
  const std::string_view start = rest;
  std::string form = "%" + std::string(takeRun(rest, "-+ #0"));
  if (const int width = takeNumber(rest, arguments).value_or(0); width != 0) form += std::to_string(width);
  if (!takeRun(rest, ".").empty()) {
    if (const int precision = takeNumber(rest, arguments).value_or(0); precision >= 0)
      form += "." + std::to_string(precision);
  }
  const std::string_view length = takeRun(rest, "hlzjt");
  const char letter = rest.empty() ? ' ' : rest.front();
  rest.remove_prefix(rest.empty() ? 0 : 1);
  const auto among = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  if (letter == '%') return "%";
  if (letter == 'c') return fmt::sprintf(form + 's', std::string(1, static_cast<char>(arguments.next<std::int32_t>())));
  if (letter == 's') return fmt::sprintf(form + 's', stringAt(setup, arguments.next<Word>()).value_or("(string)"));
  if (letter == 'p') return fmt::sprintf(form + 's', fmt::format("{:#x}", arguments.next<Word>()));
  if (among("fFeEgGaA")) return fmt::sprintf(form + letter, arguments.next<double>());
  if (!among("diuoxX")) return "%" + std::string(start.substr(0, start.size() - rest.size()));
  const int bits = length.empty() ? 32 : length == "h" ? 16 : length == "hh" ? 8 : 64;
  const Word value = Type(among("di") ? Type::integer : Type::natural, bits)
                         .extend(bits == 64 ? arguments.next<Word>() : arguments.next<std::uint32_t>());
  form += std::string("ll") + letter;
  return among("di") ? fmt::sprintf(form, static_cast<std::int64_t>(value)) : fmt::sprintf(form, value);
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
  if (offset >= bytes.size()) return std::nullopt;
  bytes = bytes.subspan(offset, std::min<Word>(bytes.size() - offset, kLongestString));
  return std::string(bytes.begin(), std::ranges::find(bytes, 0));
}

std::string formatPrint(const Setup& setup, const PrintCall& call) {
  const std::string format = stringAt(setup, call.format).value_or("(string)");
  Arguments arguments(call);
  std::string text;
  for (std::string_view rest = format; !rest.empty();) {
    const char next = rest.front();
    rest.remove_prefix(1);
    text += next == '%' ? convert(setup, rest, arguments) : std::string(1, next);
  }
  return text;
}

}  // namespace gridlens::ptx
