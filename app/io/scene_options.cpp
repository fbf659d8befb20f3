#include "app/io/scene_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "app/base/language.h"
#include "app/base/text.h"
#include "app/io/compile_options.h"
#include "app/io/image_file.h"
#include "app/io/kernel_options.h"
#include "app/io/option_values.h"
#include "app/model/cost/gpu_file.h"
#include "app/model/hardware/multiprocessor.h"
#include "app/model/input.h"
#include "app/model/limits.h"

namespace gridlens {
namespace {

// What an option may need to know besides its value.
struct Context {
  const Path& folder;
  bool sizeGiven;
  bool archGiven = false;
};

struct Row {
  OptionHelp help;
  std::function<void(Scene&, const std::string&, const Context&)> read;
  // The value that turns the second scene into the first, if they differ in this.
  std::function<std::optional<std::string>(const Scene&, const Scene&)> write;
  bool setsInput = false;
};

using Value = std::optional<std::string>;

Value onlyIf(bool differs, std::string value) { return differs ? Value(std::move(value)) : std::nullopt; }

template <class Enum>
Row choiceRow(const char* key, Enum Scene::* member, const std::string& meaning) {
  return {{key, "NAME", meaning + ": " + join(namesOf<Enum>(), ", ")},
          [member](Scene& scene, const std::string& text, const Context&) { scene.*member = parseChoice<Enum>(text); },
          [member](const Scene& scene, const Scene& base) {
            return onlyIf(scene.*member != base.*member, nameOf(scene.*member));
          }};
}

bool hasNewFile(const Scene& scene, const Scene& base) {
  return scene.input != base.input && scene.input.image && !scene.input.file.empty();
}

void readSize(Scene& scene, const std::string& text, const Context& /*context*/) {
  const Triple<Count> size = parseVolume(text);
  scene.depth = size.z;
  scene.width = size.x;
  scene.height = size.y;
}

Value writeSize(const Scene& scene, const Scene& base) {
  const Image* image = hasNewFile(scene, base) ? scene.input.image.get() : nullptr;
  const Point implied = image ? Point{image->width, image->height} : Point{base.width, base.height};
  return onlyIf(Point{scene.width, scene.height} != implied || scene.depth != base.depth, sizeText(scene.shape()));
}

void readGrid(Scene& scene, const std::string& text, const Context& /*context*/) {
  if (narrowed(text).find_first_of("0123456789") != std::string::npos) {
    scene.setGrid(GridRule::byHand, parseDim3(text, 0));
  } else {
    scene.setGrid(findChoice(text, {"ceil", "floor", "X[xY[xZ]]"}) == 0 ? GridRule::ceil : GridRule::floor);
  }
}

std::string gridText(const Scene& scene) {
  if (scene.gridRule == GridRule::byHand) return sizeText(scene.gridByHand);
  return scene.gridRule == GridRule::ceil ? "ceil" : "floor";
}

void readPitch(Scene& scene, const std::string& text, const Context& /*context*/) {
  scene.chosenPitch.reset();
  if (lowercase(trim(text)) != "width") scene.chosenPitch = parseNumber(text, 1, INT32_MAX);
}

void readPixels(Scene& scene, const std::string& text, const Context& /*context*/) {
  Image image{scene.width, scene.height, parsePixels(text)};
  if (std::ssize(image.pixels) != scene.width * scene.height) {
    throw BadInput("An image of {0} needs {1} {1|value|values}, not {2}."_t(
        sizeText(scene.width, scene.height), scene.width * scene.height, image.pixels.size()));
  }
  scene.input = {Pattern::formula, std::make_shared<const Image>(std::move(image)), {}};
}

Value writePixels(const Scene& scene, const Scene& base) {
  if (scene.input == base.input || !scene.input.image || !scene.input.file.empty()) return std::nullopt;
  requireBuffersFit(scene);
  std::string text;
  for (const std::uint8_t pixel : inputImage(scene).pixels) text.append(std::to_string(pixel)).append(",");
  text.pop_back();
  return text;
}

void readImage(Scene& scene, const std::string& text, const Context& context) {
  const Path file = parsePath(text, context.folder);
  const auto image = std::make_shared<const Image>(loadImage(file));
  scene.input = {Pattern::formula, image, file, scene.input.size};
  if (context.sizeGiven) return;
  scene.width = image->width;
  scene.height = image->height;
}

std::vector<std::string> languageCodes() {
  std::vector<std::string> codes{"auto"};
  for (const Language& language : Language::all()) codes.push_back(language.code);
  return codes;
}

void readLanguage(Scene& scene, const std::string& text, const Context& /*context*/) {
  const Language* language = Language::find(text);
  const std::vector<std::string> codes = languageCodes();
  scene.language = language ? language->code : codes[findChoice(text, codes)];
  if (scene.language == "auto") scene.language.clear();
}

void readTimeLimit(Scene& scene, const std::string& text, const Context& /*context*/) {
  scene.checks.timeLimit.reset();
  if (text == "none") return;
  const double seconds = parseDecimal(trim(narrowed(text))).value_or(0);
  if (std::isnan(seconds) || seconds <= 0 || seconds > 86400)
    throw BadInput("\"{0}\" is not a number of seconds above 0 and up to a day."_t(excerpt(text)));
  scene.checks.timeLimit = seconds;
}

void readArch(Scene& scene, const std::string& text, const Context& /*context*/) {
  scene.arch = text == "auto" ? "" : textOf(parseMultiprocessor(text));
}

void readGpu(Scene& scene, const std::string& text, const Context& context) {
  const bool isFile = isGpuFile(text);
  scene.gpu = text == "auto" ? ""
              : isFile       ? utf8(std::filesystem::absolute(context.folder / pathFromUtf8(text)))
                             : text;
  const std::shared_ptr<const GpuModel> gpu = loadGpu(scene.gpu);
  if (!isFile && !scene.gpu.empty()) scene.gpu = gpu->name;
  if (!context.archGiven) scene.arch = scene.gpu.empty() ? "" : gpu->sm.capability;
}

// --gpu brings its own.
Value writeArch(const Scene& scene, const Scene& base) {
  return onlyIf(scene.arch != base.arch || scene.gpu != base.gpu, scene.arch.empty() ? "auto" : scene.arch);
}

void readTolerance(Scene& scene, const std::string& text, const Context& /*context*/) {
  scene.checks.tolerance = parseDecimal(trim(narrowed(text)));
  if (text != "auto" && scene.checks.tolerance.value_or(-1) < 0) {
    throw BadInput("\"{0}\" is not a tolerance such as 1e-4."_t(excerpt(text)));
  }
}

// For an option that is written whole.
Row textRow(const OptionHelp& help, decltype(Row::read) read, std::string (*text)(const Scene&)) {
  return {help, std::move(read),
          [text](const Scene& scene, const Scene& base) { return onlyIf(text(scene) != text(base), text(scene)); }};
}

Row bufferNameRow(const char* key, std::string CheckOptions::* member, const char* meaning) {
  return {{key, "NAME", meaning},
          [member](Scene& scene, const std::string& text, const Context&) { scene.checks.*member = trim(text); },
          [member](const Scene& scene, const Scene& base) {
            return onlyIf(scene.checks.*member != base.checks.*member, scene.checks.*member);
          }};
}

Row settingsRow(const OptionHelp& help, KernelChoice::Settings KernelChoice::* member) {
  return {help,
          [member](Scene& scene, const std::string& text, const Context&) {
            readSettings(scene.editKernel().*member, text);
          },
          [member](const Scene& scene, const Scene& base) {
            return onlyIf(scene.kernel().*member != base.kernel().*member,
                          settingsText(scene.kernel().*member, base.kernel().*member));
          }};
}

const std::vector<Row>& rows() {
  static const std::vector<Row> table{
      {{"size", "WxH", "The image's width and height (9x5); Nx1 for an array, WxHxD for a volume"},
       readSize,
       writeSize},
      {{"block", "X[xY[xZ]]", "blockDim (4x2)"},
       [](Scene& scene, const std::string& text, const Context&) { scene.block = parseDim3(text, 1); },
       [](const Scene& scene, const Scene& base) {
         const bool open = scene.kernel().blockIsOpen && scene.block == Scene().block;
         const bool wouldOpen = scene.codeFile() != base.codeFile() || base.kernel().blockIsOpen;
         return onlyIf(!open && (scene.block != base.block || wouldOpen), sizeText(scene.block));
       }},
      {{"grid", "RULE", "gridDim: ceil (rounds up), floor (rounds down) or X[xY[xZ]]"},
       readGrid,
       [](const Scene& scene, const Scene& base) {
         return onlyIf(gridText(scene) != gridText(base), gridText(scene));
       }},
      choiceRow("coords", &Scene::coords, "How a thread finds its x and y"),
      choiceRow("guard", &Scene::guard, "The bounds check"),
      choiceRow("index", &Scene::index, "The index expression"),
      {{"pitch", "N", "Elements from one row to the next (width)"},
       readPitch,
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.chosenPitch != base.chosenPitch,
                       scene.chosenPitch ? std::to_string(scene.pitch()) : "width");
       }},
      {{"threshold", "N", "Pixels from this value up turn white; 0 to 255 (128)"},
       [](Scene& scene, const std::string& text, const Context&) {
         scene.threshold = static_cast<int>(parseNumber(text, 0, 255));
       },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.threshold != base.threshold, std::to_string(scene.threshold));
       }},
      {{"kernel", "FILE", "A .cu or .ptx file of your own, in place of the lesson kernel"},
       [](Scene& scene, const std::string& text, const Context& context) { chooseKernel(scene, text, context.folder); },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.codeFile() != base.codeFile(), !scene.isLesson() ? utf8(scene.codeFile()) : "none");
       }},
      textRow(
          {"entry", "NAME", "Which of the file's kernels: name or 'name<float>'"},
          [](Scene& scene, const std::string& text, const Context&) { scene.editKernel().entry = trim(text); },
          [](const Scene& scene) { return scene.entry(); }),
      settingsRow({"buffer", "NAME=COUNT", "The elements that a pointer parameter gets (inferred)"},
                  &KernelChoice::buffers),
      settingsRow(
          {"arg", "NAME=VALUE", "The value of a scalar parameter (inferred), or the numbers of __constant__ data"},
          &KernelChoice::arguments),
      bufferNameRow("output", &CheckOptions::output, "The buffer whose writes are checked and shown (inferred)"),
      bufferNameRow("reads", &CheckOptions::reads, "Show and count this buffer's reads instead"),
      {{"shared", "BYTES", "Dynamic shared memory of each block"},
       [](Scene& scene, const std::string& text, const Context&) {
         scene.sharedBytes = text == "auto" ? std::nullopt : std::optional(parseNumber(text, 0, INT32_MAX));
       },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.sharedBytes != base.sharedBytes,
                       scene.sharedBytes ? std::to_string(*scene.sharedBytes) : "auto");
       }},
      {{"allow", "LIST", "The codes of findings to excuse, such as missed,duplicate"},
       [](Scene& scene, const std::string& text, const Context&) { readAllowed(scene.checks, text); },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.checks.allowed != base.checks.allowed, allowedText(scene.checks, base.checks));
       }},
      {{"check", "WHAT", "all, or none to check only bounds (all)"},
       [](Scene& scene, const std::string& text, const Context&) {
         scene.checks.all = findChoice(text, {"all", "none"}) == 0;
       },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.checks.all != base.checks.all, scene.checks.all ? "all" : "none");
       }},
      {{"time-limit", "SECONDS", "Stop your kernel after this long (none)"},
       readTimeLimit,
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.checks.timeLimit != base.checks.timeLimit,
                       scene.checks.timeLimit ? fmt::to_string(*scene.checks.timeLimit) : "none");
       }},
      textRow({"gpu", "NAME",
               "The GPU to estimate times for, with its --arch: " + join(gpuNames(), ", ") + " or a .json file (h100)"},
              readGpu, [](const Scene& scene) { return scene.gpu.empty() ? "auto" : scene.gpu; }),
      {{"arch", "SM", "The GPU to compile and check for: 5.0 to 12.1 (9.0); for occupancy also threads=1536,blocks=8"},
       readArch,
       writeArch},
      {{"include-path", "FOLDER", "Look for your kernel's headers here too"},
       [](Scene& scene, const std::string& text, const Context& context) {
         readIncludePaths(scene.editKernel().compile, text, context.folder);
       },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.kernel().compile.includePaths != base.kernel().compile.includePaths,
                       listText(includePathsOf(scene.kernel().compile), includePathsOf(base.kernel().compile)));
       }},
      {{"define-macro", "NAME[=VALUE]", "Define a macro for your kernel"},
       [](Scene& scene, const std::string& text, const Context&) { readMacros(scene.editKernel().compile, text); },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.kernel().compile.macros != base.kernel().compile.macros,
                       listText(scene.kernel().compile.macros, base.kernel().compile.macros));
       }},
      textRow(
          {"std", "c++NN", "The C++ standard of your kernel (nvcc's default)"},
          [](Scene& scene, const std::string& text, const Context&) { readStandard(scene.editKernel().compile, text); },
          [](const Scene& scene) {
            return scene.kernel().compile.standard.empty() ? "auto" : scene.kernel().compile.standard;
          }),
      textRow(
          {"constexpr", "strict|relaxed", "Whether your kernel may call std::min and its kin (strict)"},
          [](Scene& scene, const std::string& text, const Context&) {
            scene.editKernel().compile.relaxedConstexpr = findChoice(text, {"strict", "relaxed"}) == 1;
          },
          [](const Scene& scene) {
            return std::string(scene.kernel().compile.relaxedConstexpr ? "relaxed" : "strict");
          }),
      textRow(
          {"reference", "FILE", "A kernel that is known to be right, to compare your output with"},
          [](Scene& scene, const std::string& text, const Context& context) {
            chooseReference(scene, text, context.folder);
          },
          [](const Scene& scene) {
            return scene.kernel().reference.empty() ? "none" : utf8(scene.kernel().reference);
          }),
      textRow(
          {"tolerance", "N",
           "The relative error allowed against --reference or the GPU (1e-4); from 1 up, also integers' difference"},
          readTolerance,
          [](const Scene& scene) { return scene.checks.tolerance ? fmt::to_string(*scene.checks.tolerance) : "auto"; }),
      choiceRow("engine", &Scene::engine, "Where the kernel runs"),
      {{"lang", "CODE", "The language: " + join(languageCodes(), ", ")},
       readLanguage,
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.language != base.language, scene.language.empty() ? "auto" : scene.language);
       }},
      {{"input", "NAME", "A pattern as the input: " + join(namesOf<Pattern>(), ", ")},
       [](Scene& scene, const std::string& text, const Context&) { scene.input = {parseChoice<Pattern>(text)}; },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(scene.input != base.input && !scene.input.image, nameOf(scene.input.pattern));
       },
       true},
      {{"image", "FILE",
        "A picture (PNG, JPEG, BMP, GIF, WebP, TIFF, PGM, PPM) as the input; sets the size unless --size is given"},
       readImage,
       [](const Scene& scene, const Scene& base) { return onlyIf(hasNewFile(scene, base), utf8(scene.input.file)); },
       true},
      {{"image-size", "crop|scale", "What --size does to the image (crop)"},
       [](Scene& scene, const std::string& text, const Context&) { scene.input.size = parseChoice<ImageSize>(text); },
       [](const Scene& scene, const Scene& base) {
         return onlyIf(!scene.input.file.empty() && scene.input.size != base.input.size, nameOf(scene.input.size));
       }},
      {{"pixels", "A,B,...", "The input's values, row after row"}, readPixels, writePixels, true},
  };
  return table;
}

// Runs `work` and blames its failure on one option.
template <class Work>
void blaming(std::span<const Option> options, std::size_t position, Work work) {
  try {
    work();
  } catch (const BadInput& error) {
    throw BadOption(options[position], position, error.message());
  }
}

}  // namespace

std::vector<OptionHelp> optionHelp() {
  std::vector<OptionHelp> help;
  for (const Row& row : rows()) help.push_back(row.help);
  return help;
}

std::vector<std::string> optionKeys() {
  std::vector<std::string> keys;
  for (const Row& row : rows()) keys.push_back(row.help.key);
  return keys;
}

Scene applyOptions(Scene scene, std::span<const Option> options, const Path& folder) {
  Context context{folder, false};
  bool blockIsOpen = !scene.isLesson() ? scene.kernel().blockIsOpen : scene.block == Scene().block;
  // The input depends on the size, so it is read last.
  const Row* inputRow = nullptr;
  std::size_t input = 0;
  for (std::size_t i = 0; i < options.size(); ++i) {
    blaming(options, i, [&] {
      const Row& row = rows()[findChoice(options[i].key, optionKeys())];
      context.sizeGiven |= row.help.key == "size";
      context.archGiven |= row.help.key == "arch";
      blockIsOpen &= row.help.key != "block";
      if (row.setsInput) {
        inputRow = &row;
        input = i;
      } else {
        row.read(scene, options[i].value, context);
      }
    });
  }
  if (auto* kernel = std::get_if<KernelChoice>(&scene.source)) {
    kernel->blockIsOpen = blockIsOpen && !scene.isLesson();
    if (*kernel == KernelChoice()) scene.source = LessonKernel();
  }
  if (inputRow) blaming(options, input, [&] { inputRow->read(scene, options[input].value, context); });
  return scene;
}

std::vector<Option> optionsOf(const Scene& scene, const Scene& base) {
  std::vector<Option> options;
  for (const Row& row : rows()) {
    if (Value value = row.write(scene, base)) options.push_back({row.help.key, std::move(*value)});
  }
  return options;
}

std::string commandLineOf(const Scene& scene) {
  std::string line = "gridlens";
  for (const Option& option : optionsOf(scene)) line += " --" + option.key + " " + shellQuoted(option.value);
  return line;
}

}  // namespace gridlens
