#include "app/io/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/model/input.h"

namespace gridlens {
namespace {

// More pixels than this would drown the code.
constexpr Count kMostListedPixels = 4096;
constexpr std::size_t kCommentWidth = 116;

constexpr std::string_view kProgram =
    R"cuda(// Thresholds an image on the GPU and checks the result on the CPU. Written by gridlens.
//
//   Linux:    nvcc {name}.cu -o {name} && ./{name}
//   Windows:  nvcc -Xcompiler /utf-8 {name}.cu -o {name}.exe
{notes}
#include <cuda_runtime.h>
#include <stdint.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check((call), #call)

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
  std::exit(2);
}

{kernel}
{pixelTable}int main() {
{sizes}  const int threshold = {threshold};
  const size_t bytes = {bytes};

  std::vector<uint8_t> image(bytes, 0);
{fill}
  uint8_t* input = nullptr;
  uint8_t* output = nullptr;
  CHECK(cudaMalloc(&input, bytes));
  CHECK(cudaMalloc(&output, bytes));
  CHECK(cudaMemcpy(input, image.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(output, 127, bytes));  // no right answer is 127, so a missed pixel shows

{launch}  const cudaError_t launched = cudaGetLastError();
  CHECK(cudaDeviceSynchronize());

  std::vector<uint8_t> result(bytes);
  CHECK(cudaMemcpy(result.data(), output, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(input));
  CHECK(cudaFree(output));

  std::printf("{size}, grid={gridFormat}, result=", {gridAxes});
{check}  std::printf("PASS\n");
  return 0;
}
)cuda";

constexpr std::string_view kCheck = R"cuda(const int expected = image[{at}] >= threshold ? 255 : 0;
const int actual = result[{at}];
if (actual == expected) continue;
std::printf("FAIL\nMismatch at ({placeFormat}): CPU=%d, GPU=%d\n", {place}, expected, actual);
if (launched != cudaSuccess) std::printf("The launch failed: %s\n", cudaGetErrorString(launched));
return 1;)cuda";

std::string forEachPixel(const Scene& scene, std::string code) {
  for (int axis = 0; axis < axisCount(scene); ++axis) {
    code = fmt::format("for (int {0} = 0; {0} < {1}; ++{0}) {{\n  {2}\n}}", coordinateName(scene, axis),
                       lengthName(scene, axis), replaceAll(code, "\n", "\n  "));
  }
  return "  " + replaceAll(code, "\n", "\n  ") + "\n";
}

// The place of a pixel in a buffer that has no padding, or has it.
std::string rightIndex(Scene scene, bool pitched) {
  if (scene.isArray()) return "i";
  scene.index = pitched ? Index::pitched : Index::rowMajor;
  scene.chosenPitch = scene.pitch();
  return indexExpression(scene);
}

// A file's name goes into a comment and a shell command, so only a plain one is used.
std::string programName(const std::string& file) {
  const std::string stem = utf8(pathFromUtf8(file).stem());
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_' || letter == '-' || letter == '.' || letter >= 0x80;
  };
  const bool usable = !stem.empty() && stem[0] != '-' && std::ranges::all_of(stem, plain) && excerpt(stem) == stem;
  return usable ? stem : "program";
}

std::string comment(const std::string& paragraph) {
  std::string text = "//\n";
  std::string line = "//";
  for (const std::string_view word : split(paragraph, ' ')) {
    if (line.size() + word.size() >= kCommentWidth) text += std::exchange(line, "//") + "\n";
    line.append(" ").append(word);
  }
  return text + line + "\n";
}

std::string notesOn(const Analysis& analysis) {
  std::string notes;
  for (const Finding& finding : analysis.findings) {
    std::string note = finding.message().english();
    if (finding.code == FindingCode::outOfBounds) {
      note = "OUT OF BOUNDS: " + note +
             " gridlens drops such writes; this program makes them, so anything may happen. Run it under "
             "compute-sanitizer to see them.";
    }
    notes += comment(note);
  }
  return notes;
}

std::string listOf(const std::vector<Count>& numbers, Count perLine) {
  std::string text;
  for (Count i = 0; i < std::ssize(numbers); ++i) {
    text += (i % perLine == 0 ? "\n    " : " ") + std::to_string(numbers[i]) + ",";
  }
  return text + "\n};\n\n";
}

struct InputCode {
  std::string table;
  std::string pixel;  // in terms of the coordinates
};

// Only one pixel's side of the threshold can show in the verdict, so a large picture is left out. The formula stands
// in for it, with the first mismatch's own value.
InputCode standIn(const Trace& trace, const Analysis& analysis, const std::string& place) {
  std::string code =
      "// The scene's picture is too large to list, so a formula stands in for it.\nuint8_t pixelAt(size_t place) {\n";
  if (const std::optional<Mismatch>& mismatch = analysis.firstMismatch) {
    code += fmt::format("  if (place == {}) return {};  // as in the picture, since the verdict names it\n",
                        mismatch->at.y * trace.scene.width + mismatch->at.x,
                        trace.buffers[kInputBuffer].values.get()[trace.scene.elementAt(mismatch->at)]);
  }
  return {code + "  return (place * 37 + 10) % 256;\n}\n\n", "pixelAt(" + place + ")"};
}

InputCode inputCode(const Trace& trace, const Analysis& analysis) {
  const Scene& scene = trace.scene;
  const std::string place = rightIndex(scene, false);
  if (!scene.input.image && scene.input.pattern == Pattern::formula)
    return {"", "(size_t(" + place + ") * 37 + 10) % 256"};
  if (scene.width * scene.height > kMostListedPixels) return standIn(trace, analysis, place);
  const Image image = inputImage(scene);
  return {"const uint8_t kPixels[] = {" +
              listOf({image.pixels.begin(), image.pixels.end()}, scene.width <= 22 ? scene.width : 20),
          scene.isArray() ? "kPixels[i]" : "kPixels[y * width + x]"};
}

}  // namespace

std::string standaloneProgram(const Trace& trace, const Analysis& analysis, const std::string& name) {
  if (trace.kernel) throw BadInput("Only the lesson kernel can be exported as a program; yours already is one."_t);
  const Scene& scene = trace.scene;
  requireBuffersFit(scene);
  const bool pitched = scene.chosenPitch || scene.index == Index::pitched;
  // The listing's arithmetic would overflow on such a block, so the grid is given as numbers.
  Scene launched = scene;
  if (volume(scene.block) > kMostElements) launched.setGrid(GridRule::byHand, trace.grid);
  const InputCode input = inputCode(trace, analysis);
  std::string sizes;
  std::string bytes;
  std::vector<std::string> place;
  for (int axis = 0; axis < axisCount(scene); ++axis) {
    const std::string length = lengthName(scene, axis);
    sizes += fmt::format("  const int {} = {};\n", length, std::array{scene.width, scene.height, scene.depth}.at(axis));
    bytes += axis > 0 ? " * " + length : "size_t(" + (pitched ? "pitch" : length) + ")";
    place.push_back(coordinateName(scene, axis));
  }
  if (pitched) sizes += fmt::format("  const int pitch = {};\n", scene.pitch());
  const std::string at = rightIndex(scene, pitched);
  const std::string check = fmt::format(kCheck, fmt::arg("at", at), fmt::arg("place", join(place, ", ")),
                                        fmt::arg("placeFormat", join(place, "=%d, ") + "=%d"));
  const std::map<std::string_view, std::string> fields{
      {"name", programName(name)},
      {"notes", notesOn(analysis)},
      {"kernel", sourceText(kernelListing(scene))},
      {"pixelTable", input.table},
      {"sizes", sizes},
      {"bytes", bytes},
      {"fill", forEachPixel(scene, "image[" + at + "] = " + input.pixel + ";")},
      {"check", forEachPixel(scene, check)},
      {"size", sizeText(scene.shape())},
      {"threshold", std::to_string(scene.threshold)},
      {"launch", sourceText(hostListing(launched), "  ")},
      {"gridFormat", trace.grid.z == 1 ? "%ux%u" : "%ux%ux%u"},
      {"gridAxes", trace.grid.z == 1 ? "grid.x, grid.y" : "grid.x, grid.y, grid.z"}};
  return replaceFields(kProgram, [&](std::string_view field) -> std::optional<std::string> {
    const auto value = fields.find(field);
    return value == fields.end() ? std::nullopt : std::optional(value->second);
  });
}

}  // namespace gridlens
