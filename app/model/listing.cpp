#include "app/model/listing.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "app/base/text.h"

#define GRIDLENS_QUOTE(expression) #expression
#define GRIDLENS_TEXT(expression) GRIDLENS_QUOTE(expression)

namespace gridlens {
namespace {

constexpr std::string_view kIndent = "  ";

CodeLine plain(std::string text, Part part = Part::other) { return {std::move(text), part, {}, {}}; }

CodeLine definition(const std::string& name, const std::string& expression, Part part) {
  return {"int " + name + " = " + expression + ";", part, expression, name};
}

std::string countExpression(const Scene& scene) {
  return scene.depth > 1 ? GRIDLENS_TEXT(GRIDLENS_VOLUME_COUNT) : GRIDLENS_TEXT(GRIDLENS_PIXEL_COUNT);
}

CodeLine writeLine(const Scene& scene) {
  const std::string at = scene.isArray() ? "[i]" : "[index]";
  const std::string value = replaceAll(GRIDLENS_TEXT(GRIDLENS_VALUE), "[index]", at);
  return {"output" + at + " = " + value + ";", Part::write, value, {}};
}

Listing enclosed(CodeLine head, Listing body) {
  for (CodeLine& line : body) line.text.insert(0, kIndent);
  body.insert(body.begin(), std::move(head));
  body.push_back(plain("}"));
  return body;
}

CodeLine strideLoop(const Scene& scene, int axis) {
  constexpr std::array kSteps{GRIDLENS_TEXT(GRIDLENS_STRIDE_X), GRIDLENS_TEXT(GRIDLENS_STRIDE_Y),
                              GRIDLENS_TEXT(GRIDLENS_STRIDE_Z)};
  const std::string name = coordinateName(scene, axis);
  const std::string condition = name + " < " + lengthName(scene, axis);
  return {"for (int " + name + " = " + name + "0; " + condition + "; " + name + " += " + kSteps.at(axis) + ") {",
          Part::guard,
          condition,
          {}};
}

Listing coordinateLines(const Scene& scene) {
  Listing lines;
  if (scene.coords == Coords::flat) {
    lines = {definition("blockId", blockIdExpression(dimensionsOf(scene.grid())), Part::coords),
             definition("localId", localIdExpression(dimensionsOf(scene.block)), Part::coords),
             definition("threadsPerBlock", GRIDLENS_TEXT(GRIDLENS_THREADS_PER_BLOCK), Part::other),
             definition("id", GRIDLENS_TEXT(GRIDLENS_FLAT_ID), Part::coords)};
    if (scene.guard == Guard::both) lines.push_back(definition("n", countExpression(scene), Part::other));
  }
  for (int axis = 0; axis < axisCount(scene); ++axis) {
    lines.push_back(definition(coordinateName(scene, axis) + (scene.coords == Coords::stride ? "0" : ""),
                               coordinateExpression(scene, axis), Part::coords));
  }
  return lines;
}

// The guard or the loops, and what they protect.
Listing guardedLines(const Scene& scene) {
  Listing lines{writeLine(scene)};
  if (!scene.isArray()) lines.insert(lines.begin(), definition("index", indexExpression(scene), Part::index));
  if (scene.coords == Coords::stride) {
    for (int axis = 0; axis < axisCount(scene); ++axis) lines = enclosed(strideLoop(scene, axis), lines);
    return lines;
  }
  const std::string condition = guardExpression(scene);
  if (scene.guard == Guard::none) {
    lines.insert(lines.begin(), plain("// no guard", Part::guard));
  } else if (scene.isArray()) {
    lines = enclosed({"if (" + condition + ") {", Part::guard, condition, {}}, lines);
  } else {
    lines.insert(lines.begin() + (scene.guard == Guard::index ? 1 : 0),
                 {"if (" + condition + ") return;", Part::guard, condition, {}});
  }
  return lines;
}

std::vector<std::string> scalarParameters(const Scene& scene) {
  std::vector<std::string> names;
  names.reserve(axisCount(scene) + 2);
  for (int axis = 0; axis < axisCount(scene); ++axis) names.push_back(lengthName(scene, axis));
  if (scene.index == Index::pitched) names.emplace_back("pitch");
  names.emplace_back("threshold");
  return names;
}

std::string dim3Arguments(Dim3 size) {
  std::vector<std::string> axes{std::to_string(size.x), std::to_string(size.y), std::to_string(size.z)};
  axes.resize(dimensionsOf(size));
  return join(axes, ", ");
}

// "(a.z * n.y + a.y) * n.x + a.x" loses its z term in two dimensions and all but a.x in one.
std::string shortened(const std::string& full, int dimensions) {
  if (dimensions == 3) return full;
  if (dimensions == 1) return full.substr(full.rfind(' ') + 1);
  return replaceAll(full.substr(full.find('+') + 2), ")", "");
}

}  // namespace

#define GRIDLENS_FORMS(name, flag, inImage, inVolume) std::array{#inImage, #inVolume},
#define GRIDLENS_AXES(name, flag, x, y, z) std::array{GRIDLENS_TEXT(x), GRIDLENS_TEXT(y), GRIDLENS_TEXT(z)},

int axisCount(const Scene& scene) { return scene.depth > 1 ? 3 : scene.isArray() ? 1 : 2; }

std::string coordinateName(const Scene& scene, int axis) {
  return scene.isArray() && axis == 0 ? "i" : std::array{"x", "y", "z"}.at(axis);
}

std::string lengthName(const Scene& scene, int axis) {
  return scene.isArray() ? "n" : std::array{"width", "height", "depth"}.at(axis);
}

std::string coordinateExpression(const Scene& scene, int axis) {
  if (scene.coords == Coords::flat && scene.depth > 1 && axis == 1) return GRIDLENS_TEXT(GRIDLENS_FLAT_VOLUME_Y);
  return std::array{GRIDLENS_COORDS(GRIDLENS_AXES)}.at(static_cast<int>(scene.coords)).at(axis);
}

std::string guardExpression(const Scene& scene) {
  if (scene.isArray())
    return scene.guard == Guard::none ? "true" : scene.guard == Guard::inclusive ? "i <= n" : "i < n";
  if (scene.coords == Coords::flat && scene.guard == Guard::both) return GRIDLENS_TEXT(GRIDLENS_FLAT_GUARD);
  return std::array{GRIDLENS_GUARDS(GRIDLENS_FORMS)}.at(static_cast<int>(scene.guard)).at(scene.depth > 1 ? 1 : 0);
}

std::string indexExpression(const Scene& scene) {
  if (scene.isArray()) return "i";
  return std::array{GRIDLENS_INDICES(GRIDLENS_FORMS)}.at(static_cast<int>(scene.index)).at(scene.depth > 1 ? 1 : 0);
}

std::string blockIdExpression(int dimensions) { return shortened(GRIDLENS_TEXT(GRIDLENS_BLOCK_ID), dimensions); }
std::string localIdExpression(int dimensions) { return shortened(GRIDLENS_TEXT(GRIDLENS_LOCAL_ID), dimensions); }

Listing kernelListing(const Scene& scene) {
  Listing body = coordinateLines(scene);
  for (CodeLine& line : guardedLines(scene)) body.push_back(std::move(line));
  return enclosed(plain("__global__ void binarize(const uint8_t* input, uint8_t* output, int " +
                        join(scalarParameters(scene), ", int ") + ") {"),
                  body);
}

Listing hostListing(const Scene& scene) {
  Listing listing{plain("dim3 block(" + dim3Arguments(scene.block) + ");", Part::block)};
  const auto blocksFor = [&](const std::string& length, const std::string& perBlock) {
    return (scene.gridRule == GridRule::ceil ? "(" + length + " + " + perBlock + " - 1)" : length) + " / " + perBlock;
  };
  std::string grid = dim3Arguments(scene.gridByHand);
  if (scene.gridRule != GridRule::byHand && scene.coords == Coords::flat) {
    listing.push_back(definition("threadsPerBlock", "block.x * block.y * block.z", Part::other));
    listing.push_back(definition("blocksX", blocksFor(countExpression(scene), "threadsPerBlock"), Part::grid));
    grid = "blocksX";
  } else if (scene.gridRule != GridRule::byHand) {
    std::vector<std::string> names{"blocksX", "blocksY", "blocksZ"};
    names.resize(axisCount(scene));
    for (int axis = 0; axis < axisCount(scene); ++axis) {
      const char* perBlock = std::array{"block.x", "block.y", "block.z"}.at(axis);
      listing.push_back(definition(names[axis], blocksFor(lengthName(scene, axis), perBlock), Part::grid));
    }
    grid = join(names, ", ");
  }
  listing.push_back(plain("dim3 grid(" + grid + ");", scene.gridRule == GridRule::byHand ? Part::grid : Part::other));
  listing.push_back(
      plain("binarize<<<grid, block>>>(input, output, " + join(scalarParameters(scene), ", ") + ");", Part::launch));
  return listing;
}

std::string sourceText(const Listing& listing, std::string_view indent) {
  std::string text;
  for (const CodeLine& line : listing) text.append(indent).append(line.text).append("\n");
  return text;
}

std::vector<std::string_view> tokensOf(std::string_view code) {
  const auto inWord = [](unsigned char letter) { return std::isalnum(letter) || letter == '_' || letter == '.'; };
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; at < code.size();) {
    std::size_t end = std::find_if_not(code.begin() + static_cast<Count>(at), code.end(), inWord) - code.begin();
    if (end == at) nextCharacter(code, end);
    tokens.push_back(code.substr(at, end - at));
    at = end;
  }
  return tokens;
}

}  // namespace gridlens
