#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

namespace gridlens::test {

// Mostly whole words are exchanged, so that many mutants get past a reader's first checks.
inline std::string mutated(std::string text, std::mt19937& random, std::vector<std::string_view> words = {}) {
  words.insert(words.end(), {"0", "-1", "3", "1025", "65536", "2147483648", "4294967296", "9223372036854775807", "{",
                             "}", "(", ")", "[]", "_", "!", "|", "\"", "/*"});
  const auto wordAt = [&](std::size_t position) {
    const std::size_t start = text.find_last_of(" .,;=[(\"\n", position) + 1;
    return std::pair(start, std::min(text.find_first_of(" .,;=])\"\n", start), text.size()) - start);
  };
  for (std::size_t edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const auto [start, length] = wordAt(random() % text.size());
    const auto [from, fromLength] = wordAt(random() % text.size());
    switch (random() % 6) {
      case 0: text[random() % text.size()] = static_cast<char>(random()); break;
      case 1: text.erase(start, random() % 60); break;
      case 2: text.insert(start, text.substr(from, random() % 90)); break;
      case 3: text.replace(start, length, words[random() % words.size()]); break;
      default: text.replace(start, length, text.substr(from, fromLength));
    }
  }
  return text;
}

}  // namespace gridlens::test
