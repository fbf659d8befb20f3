#include "app/model/cost/gpu_file.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr const char* kDefaultGpu = "h100";
constexpr std::size_t kMostGpuFileBytes = 1 << 16;

// Calls visit(key, figure) for each number, in the order of the file.
template <class Gpu, class Visit>
void forEachFigure(Gpu& gpu, Visit visit) {
#define GRIDLENS_VISIT(member, key) visit(key, gpu.member);
  GRIDLENS_GPU_FIGURES(GRIDLENS_VISIT)
#undef GRIDLENS_VISIT
#define GRIDLENS_NAME(kind, name) name,
  constexpr std::array kKinds{GRIDLENS_WORK_KINDS(GRIDLENS_NAME)};
#undef GRIDLENS_NAME
  for (std::size_t i = 0; i < kKinds.size(); ++i) {
    visit(std::string(kKinds[i]) + "_cycles", gpu.timings[i].cycles);
    visit(std::string(kKinds[i]) + "_latency_cycles", gpu.timings[i].latency);
  }
}

GpuModel gpuFrom(nlohmann::json json) {
  if (!json.is_object()) throw BadInput("it is not a GPU's file, such as gridlens bench --gpu-file writes"_t);
  const auto take = [&](const std::string& key) {
    if (!json.contains(key)) throw BadInput("\"{0}\" is missing"_t(key));
    nlohmann::json value = std::move(json[key]);
    json.erase(key);
    return value;
  };
  const auto text = [&](const std::string& key) {
    const nlohmann::json value = take(key);
    if (!value.is_string()) throw BadInput("\"{0}\" must be text"_t(key));
    return value.get<std::string>();
  };
  GpuModel gpu{.title = excerpt(text("title")),
               .source = parseChoice<FigureSource>(text("source")),
               .origin = text("origin"),
               .sm = realArchitecture(text("arch"))};
  forEachFigure(gpu, [&](const std::string& key, double& figure) {
    const nlohmann::json value = take(key);
    figure = value.is_number() ? value.get<double>() : 0;
    if (figure < 1e-3 || figure > 1e6) throw BadInput("\"{0}\" must be a number from 0.001 to a million"_t(key));
  });
  if (!json.empty()) throw BadInput("\"{0}\" is no figure of a GPU"_t(excerpt(json.begin().key())));
  gpu.multiprocessors = std::ceil(gpu.multiprocessors);
  return gpu;
}

}  // namespace

std::vector<std::string> gpuNames() {
  std::vector<std::string> names;
  for (const Asset& file : assetsIn("gpus")) names.push_back(utf8(pathFromUtf8(file.name).stem()));
  return names;
}

bool isGpuFile(const std::string& choice) { return extensionOf(pathFromUtf8(choice)) == ".json"; }

std::shared_ptr<const GpuModel> loadGpu(const std::string& choice) {
  if (isGpuFile(choice)) {
    const Path file = pathFromUtf8(choice);
    return std::make_shared<const GpuModel>(parseGpu(readFile(file, kMostGpuFileBytes), file));
  }
  const std::vector<std::string> names = gpuNames();
  const std::string file = "gpus/" + names[findChoice(choice.empty() ? kDefaultGpu : choice, names)] + ".json";
  return std::make_shared<const GpuModel>(parseGpu(asset(file), pathFromUtf8(file)));
}

GpuModel parseGpu(std::string_view text, const Path& file) {
  // Only the top level is kept, however deep the file nests.
  const auto isShallow = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) { return depth <= 1; };
  try {
    GpuModel gpu = gpuFrom(nlohmann::json::parse(text, isShallow, false));
    gpu.name = utf8(file.stem());
    return gpu;
  } catch (const BadInput& error) {
    throw fileError(file, error.message());
  }
}

std::string gpuFileText(const GpuModel& gpu) {
  const auto quoted = [](const std::string& text) { return nlohmann::json(text).dump(); };
  std::string text =
      fmt::format("{{\n  \"title\": {},\n  \"source\": {},\n  \"origin\": {},\n  \"arch\": {}", quoted(gpu.title),
                  quoted(nameOf(gpu.source)), quoted(gpu.origin), quoted(gpu.sm.capability));
  forEachFigure(
      gpu, [&](const std::string& key, double figure) { text += fmt::format(",\n  \"{}\": {:.4g}", key, figure); });
  return text + "\n}\n";
}

}  // namespace gridlens
