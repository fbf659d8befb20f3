#include "app/model/lesson/arithmetic.h"

namespace gridlens {
namespace {

void addAxes(Values& values, const std::string& name, Dim3 size) {
  values.insert({{name + ".x", size.x}, {name + ".y", size.y}, {name + ".z", size.z}});
}

}  // namespace

Values launchValues(const Trace& trace) {
  const Scene& scene = trace.scene;
  Values values{{"width", scene.width},         {"height", scene.height},
                {"depth", scene.depth},         {"blocksZ", trace.grid.z},
                {"pitch", scene.pitch()},       {"n", scene.pixels()},
                {"blocksX", trace.grid.x},      {"blocksY", trace.grid.y},
                {"threshold", scene.threshold}, {"threadsPerBlock", trace.threadsPerBlock()}};
  addAxes(values, "block", trace.block);
  addAxes(values, "blockDim", trace.block);
  addAxes(values, "gridDim", trace.grid);
  return values;
}

Values threadValues(const Trace& trace, const Record& record) {
  Values values = launchValues(trace);
  addAxes(values, "blockIdx", record.block());
  addAxes(values, "threadIdx", record.thread());
  const Count blockId = flatten(record.block(), trace.grid);
  const Count localId = flatten(record.thread(), trace.block);
  const Dim3 block = trace.block;
  const auto [x, y, z] = trace.shape().coordinatesOf({record.x, record.y});
  values.insert({{"blockId", blockId},
                 {"localId", localId},
                 {"id", blockId * trace.threadsPerBlock() + localId},
                 {"i", x},
                 {"x", x},
                 {"y", y},
                 {"z", z},
                 {"i0", x % (Count{trace.grid.x} * block.x)},
                 {"x0", x % (Count{trace.grid.x} * block.x)},
                 {"z0", z % (Count{trace.grid.z} * block.z)},
                 {"y0", y % (Count{trace.grid.y} * block.y)},
                 {"index", record.index}});
  return values;
}

std::string substituted(std::string_view expression, const Values& values) {
  std::string text;
  for (const std::string_view token : tokensOf(expression)) {
    const auto value = values.find(token);
    text += value == values.end() ? std::string(token) : std::to_string(value->second);
  }
  return text;
}

}  // namespace gridlens
