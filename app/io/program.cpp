#include "app/io/program.h"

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
  const int width = {width};
  const int height = {height};
{pitchLine}  const int threshold = {threshold};
  const size_t bytes = size_t({rowLength}) * height;

  std::vector<uint8_t> image(bytes, 0);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image[y * {rowLength} + x] = {pixel};
  }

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

  std::printf("%dx%d, grid={gridFormat}, result=", width, height, {gridAxes});
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int expected = image[y * {rowLength} + x] >= threshold ? 255 : 0;
      const int actual = result[y * {rowLength} + x];
      if (actual == expected) continue;
      std::printf("FAIL\nMismatch at (x=%d, y=%d): CPU=%d, GPU=%d\n", x, y, expected, actual);
      if (launched != cudaSuccess) std::printf("The launch failed: %s\n", cudaGetErrorString(launched));
      return 1;
    }
  }
  std::printf("PASS\n");
  return 0;
}
)cuda";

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
  std::string pixel;  // in terms of x and y
};

// Only one pixel's side of the threshold can show in the verdict, so a large picture is left out. The formula stands
// in for it, with the first mismatch's own value.
InputCode standIn(const Trace& trace, const Analysis& analysis, const std::string& formula) {
  const std::string note = "// The scene's picture is too large to list, so a formula stands in for it.\n";
  const std::optional<Mismatch>& mismatch = analysis.firstMismatch;
  const std::string head = note + "uint8_t pixelAt(int x, int y, int width) {\n";
  std::string kept;
  if (mismatch) {
    kept = "  if (x == " + std::to_string(mismatch->at.x) + " && y == " + std::to_string(mismatch->at.y) + ") return " +
           std::to_string(trace.buffers[kInputBuffer].values.get()[trace.scene.elementAt(mismatch->at)]) +
           ";  // as in the picture, since the verdict names it\n";
  }
  return {head + kept + "  return " + formula + ";\n}\n\n", "pixelAt(x, y, width)"};
}

InputCode inputCode(const Trace& trace, const Analysis& analysis) {
  const Scene& scene = trace.scene;
  const std::string formula = "(size_t(y * width + x) * 37 + 10) % 256";
  if (!scene.input.image && scene.input.pattern == Pattern::formula) return {"", formula};
  if (scene.pixels() > kMostListedPixels) return standIn(trace, analysis, formula);
  const Image image = inputImage(scene);
  return {"const uint8_t kPixels[] = {" +
              listOf({image.pixels.begin(), image.pixels.end()}, scene.width <= 22 ? scene.width : 20),
          "kPixels[y * width + x]"};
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
  const std::map<std::string_view, std::string> fields{
      {"name", programName(name)},
      {"notes", notesOn(analysis)},
      {"kernel", sourceText(kernelListing(scene))},
      {"pixelTable", input.table},
      {"pixel", input.pixel},
      {"width", std::to_string(scene.width)},
      {"height", std::to_string(scene.height)},
      {"pitchLine", pitched ? "  const int pitch = " + std::to_string(scene.pitch()) + ";\n" : ""},
      {"rowLength", pitched ? "pitch" : "width"},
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
