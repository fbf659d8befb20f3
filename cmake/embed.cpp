// A build tool that writes C++ which holds files: embed OUTPUT FUNCTION [NAME FILE]...

#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  std::ofstream out(argv[1]);
  std::ostringstream list;
  out << "#include <cstdint>\n#include \"app/base/assets.h\"\n";
  for (int i = 3; i + 1 < argc; i += 2) {
    const std::ifstream file(argv[i + 1], std::ios::binary);
    if (!file) {
      std::cerr << "cannot read " << argv[i + 1] << '\n';
      return 1;
    }
    std::string bytes = (std::ostringstream() << file.rdbuf()).str();
    list << "{\"" << argv[i] << "\", {reinterpret_cast<const char*>(file" << i << "), " << bytes.size() << "}},\n";
    // Whole words compile eight times faster than bytes, and some compilers limit the length of strings.
    bytes.resize(bytes.size() / 8 * 8 + 8);
    out << "static const std::uint64_t file" << i << "[] = {";
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data() + at, 8);
      out << word << (at % 128 == 0 ? "U,\n" : "U,");
    }
    out << "};\n";
  }
  out << "namespace gridlens { std::vector<Asset> " << argv[2] << "() { return {\n" << list.str() << "}; } }\n";
  return out.flush() ? 0 : 1;
}
