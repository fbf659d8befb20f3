#include "app/model/code/package.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/recent.h"
#include "app/base/text.h"
#include "app/model/code/variants.h"

namespace gridlens {
namespace {

constexpr int kPackageFormat = 1;
constexpr std::size_t kLargestPackage = std::size_t{16} << 20;
constexpr int kDeepestValue = 8;

using Json = nlohmann::json;

struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string bytesOfHex(std::string_view digits, const char* part) {
  std::vector<std::uint8_t> bytes(digits.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char* first = &digits[i * 2];
    if (std::from_chars(first, first + 2, bytes[i], 16).ptr != first + 2) throw Damaged(part);
  }
  return {bytes.begin(), bytes.end()};
}

std::string hexOf(const std::string& bytes) {
  return fmt::format("{:02x}", fmt::join(std::vector<std::uint8_t>(bytes.begin(), bytes.end()), ""));
}

const Json& member(const Json& object, const char* key, Json::value_t type) {
  if (!object.contains(key) || object[key].type() != type) throw Damaged(key);
  return object[key];
}

std::string textAt(const Json& object, const char* key) { return member(object, key, Json::value_t::string); }

int numberAt(const Json& object, const char* key) {
  const std::uint64_t number = member(object, key, Json::value_t::number_unsigned);
  if (number > INT32_MAX) throw Damaged(key);
  return static_cast<int>(number);
}

PackedKernel kernelFrom(const Json& object) {
  PackedKernel kernel{.ptx = {textAt(object, "ptx"), textAt(object, "debug")},
                      .capability = numberAt(object, "capability")};
  for (const Json& source : member(object, "sources", Json::value_t::array))
    kernel.sources.push_back({pathFromUtf8(textAt(source, "name")).filename(), textAt(source, "text")});
  if (kernel.sources.empty()) throw Damaged("sources");
  for (const auto& [symbol, entry] : member(object, "entries", Json::value_t::object).items()) {
    PackedEntry& packed = kernel.entries[symbol] = {textAt(entry, "name"), {}, numberAt(entry, "shared_bytes")};
    if (entry.contains("registers")) packed.registers = numberAt(entry, "registers");
    if (entry.contains("axes")) packed.axes = std::clamp(numberAt(entry, "axes"), 1, 3);
  }
  if (!object.contains("variants")) return kernel;
  for (const Json& variant : member(object, "variants", Json::value_t::array))
    kernel.variants.push_back(kernelFrom(variant));
  return kernel;
}

Json jsonOf(const PackedKernel& kernel) {
  Json object{{"ptx", kernel.ptx.optimised},
              {"debug", kernel.ptx.debug},
              {"capability", kernel.capability},
              {"entries", Json::object()}};
  for (const SourceFile& source : kernel.sources)
    object["sources"].push_back({{"name", utf8(source.path)}, {"text", source.text}});
  for (const auto& [symbol, entry] : kernel.entries) {
    Json& packed = object["entries"][symbol] = {{"name", entry.name}, {"shared_bytes", entry.sharedBytes}};
    if (entry.registers) packed["registers"] = *entry.registers;
    if (entry.axes) packed["axes"] = *entry.axes;
  }
  for (const PackedKernel& variant : kernel.variants) object["variants"].push_back(jsonOf(variant));
  return object;
}

ExerciseCode exerciseFrom(const Json& object) {
  ExerciseCode code{textAt(object, "start")};
  for (const Json& run : member(object, "cases", Json::value_t::array)) {
    code.expected.push_back({bytesOfHex(textAt(run, "printed"), "printed"), numberAt(run, "exit_code"),
                             member(run, "launches", Json::value_t::boolean),
                             bytesOfHex(textAt(run, "output"), "output")});
  }
  return code;
}

Json jsonOf(const ExerciseCode& code) {
  Json object{{"start", code.start}};
  for (const ExpectedRun& run : code.expected) {
    object["cases"].push_back({{"printed", hexOf(run.printed)},
                               {"exit_code", run.exitCode},
                               {"launches", run.launches},
                               {"output", hexOf(run.output)}});
  }
  return object;
}

template <class Value>
Value packedAt(const Path& path, std::map<std::string, Value> Package::* kind) {
  const std::shared_ptr<const Package> package = loadPackage(path.parent_path());
  const auto found = (*package.*kind).find(utf8(path.filename()));
  if (found != (*package.*kind).end()) return found->second;
  throw fileError(path.parent_path(), "it does not hold {0}"_t(excerpt(utf8(path.filename()))));
}

}  // namespace

bool isPublishedFile(const Path& file) {
  const std::string extension = extensionOf(file);
  std::error_code error;
  return (extension == ".json" || extension == ".txt" ? extensionOf(file.stem()) : extension) == kPublishedExtension &&
         !is_directory(file, error);
}

bool isPacked(const Path& path) { return isPublishedFile(path.parent_path()); }

std::string textOf(const Package& package) {
  Json whole{{"format", kPackageFormat},
             {"document", package.document},
             {"kernels", Json::object()},
             {"images", Json::object()}};
  for (const auto& [name, kernel] : package.kernels) whole["kernels"][name] = jsonOf(kernel);
  for (const auto& [name, bytes] : package.images) whole["images"][name] = hexOf(bytes);
  for (const auto& [name, exercise] : package.exercises) whole["exercises"][name] = jsonOf(exercise);
  std::string text = whole.dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
  if (text.size() <= kLargestPackage) return text;
  throw BadInput("A published file holds up to {0} MB. Use a smaller image, or smaller cases in an exercise."_t(
      kLargestPackage >> 20));
}

Package parsePackage(std::string_view text, const Path& file) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kDeepestValue) throw Damaged("JSON");
    return true;
  };
  try {
    const Json whole = Json::parse(text, shallow, false);
    if (!whole.is_object()) throw fileError(file, "this is not a published file, or it is cut off"_t);
    if (const int format = numberAt(whole, "format"); format > kPackageFormat) {
      throw fileError(file,
                      "This file has format {0}, but this gridlens reads up to format {1}. Use a newer gridlens."_t(
                          format, kPackageFormat));
    }
    Package package{textAt(whole, "document")};
    for (const auto& [name, kernel] : member(whole, "kernels", Json::value_t::object).items())
      package.kernels[name] = kernelFrom(kernel);
    const Json& images = member(whole, "images", Json::value_t::object);
    for (const auto& image : images.items())
      package.images[image.key()] = bytesOfHex(textAt(images, image.key().c_str()), "images");
    if (!whole.contains("exercises")) return package;
    for (const auto& [name, exercise] : member(whole, "exercises", Json::value_t::object).items())
      package.exercises[name] = exerciseFrom(exercise);
    return package;
  } catch (const Damaged& part) {
    throw fileError(file, "this published file is damaged ({0})"_t(excerpt(part.what())));
  }
}

// Every launch of a packed kernel comes here, so the last file is kept for as long as it stays the same.
std::shared_ptr<const Package> loadPackage(const Path& file) {
  using Stamp = std::tuple<Path, std::filesystem::file_time_type, std::uintmax_t>;
  static Recent<Stamp, std::shared_ptr<const Package>> last(1);
  std::error_code reportedByTheRead;
  const Stamp stamp{file, last_write_time(file, reportedByTheRead), file_size(file, reportedByTheRead)};
  return last.get(stamp, [&] { return std::make_shared<const Package>(parsePackage(readTextFile(file), file)); });
}

PackedKernel packedKernel(const Path& path) {
  PackedKernel kernel = packedAt(path, &Package::kernels);
  for (SourceFile& source : kernel.sources) source.path = path.parent_path() / source.path;
  kernel.sources.front().path = path;
  return kernel;
}

PackedKernel packedVariant(const Path& path, const CompileOptions& options) {
  const PackedKernel first = packedKernel(path);
  std::size_t position = 0;
  for (const CodeChoice& choice : choicesOf(first.sources.front())) {
    position = position * choice.alternatives.size() + choice.pickIn(options);
    if (position > first.variants.size())
      throw fileError(path.parent_path(), "this published file is damaged ({0})"_t("variants"));
  }
  const PackedKernel& picked = position == 0 ? first : first.variants[position - 1];
  PackedKernel kernel{first.sources, picked.ptx, picked.entries, picked.capability};
  kernel.sources.front() = variantOf(first.sources.front(), options);
  return kernel;
}

std::string packedImage(const Path& path) { return packedAt(path, &Package::images); }

ExerciseCode packedExercise(const Path& path) { return packedAt(path, &Package::exercises); }

}  // namespace gridlens
