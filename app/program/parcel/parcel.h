#pragma once

// What travels between the page and its worker. Both are of one build, so values go by position and bear no names.

#include <nlohmann/json.hpp>

#include "app/base/system.h"

namespace gridlens::parcel {

using Encoded = nlohmann::json;

// Large bytes, which travel beside the CBOR and stay where they arrive.
struct Attachment {
  std::shared_ptr<std::uint8_t> data;
  std::size_t size = 0;
};

struct Parcel {
  Encoded contents;
  std::vector<Attachment> attachments;
};

// Specialised for each struct, with a function `of` that ties its members.
template <class Value>
struct Fields;

// It names every member, so a struct that gains one does not compile until it is listed.
#define GRIDLENS_FIELDS(Type, ...)  \
  template <>                       \
  struct Fields<Type> {             \
    static auto of(auto& whole) {   \
      auto& [__VA_ARGS__] = whole;  \
      return std::tie(__VA_ARGS__); \
    }                               \
  }

template <class Value>
concept Number = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;
// A program's output need not be UTF-8, so strings go as bytes.
template <class Value>
concept Bytes = std::same_as<Value, std::string> || std::same_as<Value, std::vector<std::uint8_t>>;
template <class Value>
concept Optional = requires(Value value) { value.has_value(); };
template <class Value>
concept Tuple = requires { std::tuple_size<Value>::value; };

template <class Value>
Encoded encode(const Value& value) {
  if constexpr (Number<Value>) {
    return value;
  } else if constexpr (Bytes<Value>) {
    return Encoded::binary(std::vector<std::uint8_t>(value.begin(), value.end()));
  } else if constexpr (std::same_as<Value, Path>) {
    return encode(utf8(value));
  } else if constexpr (Optional<Value>) {
    return value ? encode(*value) : Encoded();
  } else if constexpr (Tuple<Value>) {
    Encoded list = Encoded::array();
    std::apply([&](const auto&... members) { (list.push_back(encode(members)), ...); }, value);
    return list;
  } else if constexpr (std::ranges::range<Value>) {
    Encoded list = Encoded::array();
    for (const auto& element : value) list.push_back(encode(element));
    return list;
  } else {
    return encode(Fields<Value>::of(value));
  }
}

template <class Value>
Value decode(const Encoded& encoded);

template <class Value>
void decodeInto(const Encoded& encoded, Value& value) {
  if constexpr (Number<Value>) {
    encoded.get_to(value);
  } else if constexpr (Bytes<Value>) {
    value.assign(encoded.get_binary().begin(), encoded.get_binary().end());
  } else if constexpr (std::same_as<Value, Path>) {
    value = pathFromUtf8(decode<std::string>(encoded));
  } else if constexpr (Optional<Value>) {
    value = encoded.is_null() ? Value() : decode<typename Value::value_type>(encoded);
  } else if constexpr (Tuple<Value>) {
    std::size_t next = 0;
    std::apply([&](auto&... members) { (decodeInto(encoded.at(next++), members), ...); }, value);
  } else if constexpr (requires { typename Value::mapped_type; }) {
    value.clear();
    for (const Encoded& entry : encoded) decodeInto(entry.at(1), value[decode<typename Value::key_type>(entry.at(0))]);
  } else if constexpr (std::ranges::range<Value>) {
    value.clear();
    for (const Encoded& element : encoded) value.insert(value.end(), decode<typename Value::value_type>(element));
  } else {
    auto members = Fields<Value>::of(value);
    decodeInto(encoded, members);
  }
}

template <class Value>
Value decode(const Encoded& encoded) {
  Value value{};
  decodeInto(encoded, value);
  return value;
}

}  // namespace gridlens::parcel
