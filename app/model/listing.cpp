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

CodeLine strideLoop(const std::string& name, const std::string& limit, const std::string& step) {
  const std::string start = name + "0";
  return {"for (int " + name + " = " + start + "; " + name + " < " + limit + "; " + name + " += " + step + ") {",
          Part::guard,
          name + " < " + limit,
          {}};
}

Listing bodyOf(const Scene& scene) {
  const CodeLine index = definition("index", indexExpression(scene.index), Part::index);
  const CodeLine write{
      "output[index] = " GRIDLENS_TEXT(GRIDLENS_VALUE) ";", Part::write, GRIDLENS_TEXT(GRIDLENS_VALUE), {}};
  const bool stride = scene.coords == Coords::stride;
  Listing body;
  if (scene.coords == Coords::flat) {
    body = {definition("blockId", blockIdExpression(dimensionsOf(scene.grid())), Part::coords),
            definition("localId", localIdExpression(dimensionsOf(scene.block)), Part::coords),
            definition("threadsPerBlock", GRIDLENS_TEXT(GRIDLENS_THREADS_PER_BLOCK), Part::other),
            definition("id", GRIDLENS_TEXT(GRIDLENS_FLAT_ID), Part::coords)};
    if (scene.guard == Guard::both) body.push_back(definition("n", GRIDLENS_TEXT(GRIDLENS_PIXEL_COUNT), Part::other));
  }
  body.push_back(definition(stride ? "x0" : "x", xExpression(scene.coords), Part::coords));
  body.push_back(definition(stride ? "y0" : "y", yExpression(scene.coords), Part::coords));
  if (stride) {
    body.push_back(strideLoop("y", "height", GRIDLENS_TEXT(GRIDLENS_STRIDE_Y)));
    const auto nested = [&](CodeLine line, int depth) {
      for (int i = 0; i < depth; ++i) line.text.insert(0, kIndent);
      body.push_back(std::move(line));
    };
    nested(strideLoop("x", "width", GRIDLENS_TEXT(GRIDLENS_STRIDE_X)), 1);
    nested(index, 2);
    nested(write, 2);
    nested(plain("}"), 1);
    nested(plain("}"), 0);
    return body;
  }
  const std::string condition = guardExpression(scene.guard, scene.coords);
  const CodeLine guard = scene.guard == Guard::none
                             ? plain("// no guard", Part::guard)
                             : CodeLine{"if (" + condition + ") return;", Part::guard, condition, {}};
  const bool indexFirst = scene.guard == Guard::index;
  body.insert(body.end(), {indexFirst ? index : guard, indexFirst ? guard : index, write});
  return body;
}

std::vector<std::string> scalarParameters(const Scene& scene) {
  if (scene.index == Index::pitched) return {"width", "height", "pitch", "threshold"};
  return {"width", "height", "threshold"};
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

#define GRIDLENS_THIRD(name, flag, expression) #expression,
#define GRIDLENS_X(name, flag, x, y) #x,
#define GRIDLENS_Y(name, flag, x, y) #y,

std::string xExpression(Coords coords) { return std::array{GRIDLENS_COORDS(GRIDLENS_X)}.at(static_cast<int>(coords)); }
std::string yExpression(Coords coords) { return std::array{GRIDLENS_COORDS(GRIDLENS_Y)}.at(static_cast<int>(coords)); }

std::string guardExpression(Guard guard, Coords coords) {
  if (coords == Coords::flat && guard == Guard::both) return GRIDLENS_TEXT(GRIDLENS_FLAT_GUARD);
  return std::array{GRIDLENS_GUARDS(GRIDLENS_THIRD)}.at(static_cast<int>(guard));
}

std::string indexExpression(Index index) {
  return std::array{GRIDLENS_INDICES(GRIDLENS_THIRD)}.at(static_cast<int>(index));
}

std::string blockIdExpression(int dimensions) { return shortened(GRIDLENS_TEXT(GRIDLENS_BLOCK_ID), dimensions); }
std::string localIdExpression(int dimensions) { return shortened(GRIDLENS_TEXT(GRIDLENS_LOCAL_ID), dimensions); }

Listing kernelListing(const Scene& scene) {
  Listing listing{plain("__global__ void binarize(const uint8_t* input, uint8_t* output, int " +
                        join(scalarParameters(scene), ", int ") + ") {")};
  for (CodeLine& line : bodyOf(scene)) {
    line.text.insert(0, kIndent);
    listing.push_back(std::move(line));
  }
  listing.push_back(plain("}"));
  return listing;
}

Listing hostListing(const Scene& scene) {
  Listing listing{plain("dim3 block(" + dim3Arguments(scene.block) + ");", Part::block)};
  const auto blocksFor = [&](const std::string& length, const std::string& perBlock) {
    return (scene.gridRule == GridRule::ceil ? "(" + length + " + " + perBlock + " - 1)" : length) + " / " + perBlock;
  };
  std::string grid = dim3Arguments(scene.gridByHand);
  if (scene.gridRule != GridRule::byHand && scene.coords == Coords::flat) {
    listing.push_back(definition("threadsPerBlock", "block.x * block.y * block.z", Part::other));
    listing.push_back(definition("blocksX", blocksFor("width * height", "threadsPerBlock"), Part::grid));
    grid = "blocksX";
  } else if (scene.gridRule != GridRule::byHand) {
    listing.push_back(definition("blocksX", blocksFor("width", "block.x"), Part::grid));
    listing.push_back(definition("blocksY", blocksFor("height", "block.y"), Part::grid));
    grid = "blocksX, blocksY";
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
