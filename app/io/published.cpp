#include "app/io/published.h"

#include <algorithm>
#include <sstream>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/io/document_file.h"
#include "app/io/image_file.h"
#include "app/io/scene_file.h"
#include "app/io/toml_file.h"
#include "app/model/code/variants.h"
#include "app/model/hardware/multiprocessor.h"

namespace gridlens {
namespace {

constexpr std::size_t kLargestPackedImage = std::size_t{8} << 20;

// The PTX names the files that it came from, and their folders are nobody else's business.
std::string withoutFolders(std::string_view ptx) {
  std::string text;
  for (const std::string_view line : split(ptx, '\n')) {
    const std::size_t quote = line.find('"');
    const std::size_t slash = line.find_last_of("/\\");
    const bool hasFolder = trim(line).starts_with(".file") && slash != std::string_view::npos && quote < slash;
    text.append(hasFolder ? line.substr(0, quote + 1) : line).append(hasFolder ? line.substr(slash + 1) : "");
    text += '\n';
  }
  text.pop_back();
  return text;
}

// Every build reads PNG and JPEG.
std::string portableImage(const Input& input, Path& name) {
  const std::string extension = extensionOf(name);
  if (isPacked(input.file)) return packedImage(input.file);
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg")
    return readFile(input.file, kLargestPackedImage);
  const Image& image = *input.image;
  std::vector<std::uint8_t> rgba(image.pixels.size() * 4, 255);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    for (std::size_t channel = 0; channel < 3; ++channel)
      rgba[i * 4 + channel] = image.colors.empty() ? image.pixels[i] : image.colors[i].at(channel);
  }
  name.replace_extension(".png");
  return encodePng(image.width, image.height, rgba);
}

// Keeps `value` once, under `name` or else under name-2, name-3 and so on.
template <class Value>
Path keepUnder(std::map<std::string, Value>& kept, const Path& name, const Value& value) {
  const std::string stem = excerpt(utf8(name.stem()), 100);
  for (int number = 1;; ++number) {
    const std::string key = stem + (number > 1 ? "-" + std::to_string(number) : "") + excerpt(extensionOf(name));
    if (kept.try_emplace(key, value).first->second == value) return pathFromUtf8(key);
  }
}

class Packer {
 public:
  explicit Packer(CompileKernel compile) : compile_(std::move(compile)) {}

  // The scene as the package will have it.
  Scene pack(Scene scene) {
    if (scene.input.image && !scene.input.file.empty()) {
      Path name = scene.input.file.filename();
      const std::string bytes = portableImage(scene.input, name);
      scene.input.file = keepUnder(package.images, name, bytes);
    }
    if (!scene.isLesson()) {
      KernelChoice& kernel = scene.editKernel();
      const std::vector<CodeChoice> choices = choicesOf(readSource(kernel.file));
      KernelChoice reference = kernel;
      reference.file = kernel.reference;
      reference.compile = withoutPicks(choices, kernel.compile);
      CompileOptions picks;
      for (const CodeChoice& choice : choices) choice.pick(choice.pickIn(kernel.compile), picks);
      kernel.file = packKernel(kernel, scene.arch);
      if (!reference.file.empty()) kernel.reference = packReference(reference, scene.arch);
      kernel.compile = picks;
    }
    scene.engine = EngineChoice::automatic;  // each student's own choice
    return scene;
  }

  Package package;

 private:
  PackedKernel packVariant(const KernelChoice& choice, const std::string& arch) {
    const std::shared_ptr<const KernelProgram> program = compile_(choice, realArchitecture(arch).number());
    PackedKernel kernel{program->sources,
                        {withoutFolders(program->ptx.optimised), withoutFolders(program->ptx.debug)},
                        {},
                        program->capability};
    for (SourceFile& source : kernel.sources) source.path = source.path.filename();
    for (const Signature& entry : program->kernels)
      kernel.entries[entry.symbol] = {entry.name, entry.registers, entry.sharedBytes, entry.axes};
    return kernel;
  }

  Path packKernel(KernelChoice choice, const std::string& arch) {
    const SourceFile source = readSource(choice.file);
    std::vector<PackedKernel> variants;
    for (const CompileOptions& options : allPicks(choicesOf(source), choice.compile)) {
      choice.compile = options;
      variants.push_back(packVariant(choice, arch));
    }
    PackedKernel kernel = variants.front();
    kernel.sources.front().text = source.text;  // with its list of choices
    kernel.variants.assign(variants.begin() + 1, variants.end());
    return keepUnder(package.kernels, choice.file.filename(), kernel);
  }

  // It may be the solution.
  Path packReference(const KernelChoice& choice, const std::string& arch) {
    PackedKernel kernel = packVariant(choice, arch);
    for (SourceFile& source : kernel.sources) source.text.clear();
    return keepUnder(package.kernels, choice.file.filename(), kernel);
  }

  CompileKernel compile_;
};

// TOML's keys match in any letter case here.
toml::node* childNamed(toml::table& table, std::string_view name) {
  for (auto& [key, value] : table) {
    if (lowercase(key.str()) == name) return &value;
  }
  return nullptr;
}

}  // namespace

std::string publishScene(const Scene& scene, const CompileKernel& compile, bool hidesAnswer) {
  Packer packer(compile);
  packer.package.document = withAnswerHidden(sceneFileText(packer.pack(scene), {}), hidesAnswer);
  return textOf(packer.package);
}

std::string publishLesson(const Path& file, const std::vector<PublishedStep>& steps, const CompileKernel& compile) {
  Packer packer(compile);
  toml::table lesson = readToml(file);
  toml::node* tables = childNamed(lesson, "step");
  if (!tables || !tables->is_array_of_tables() || tables->as_array()->size() != steps.size())
    throw fileError(file, "the file has changed; open it again"_t);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const PublishedStep& step = steps[i];
    toml::table& table = *tables->as_array()->at(i).as_table();
    if (childNamed(table, "program")) continue;  // its runs are built in
    if (toml::node* name = childNamed(table, "exercise"); name && name->is_string())
      *name->as_string() = utf8(keepUnder(packer.package.exercises, pathFromUtf8(step.exerciseName), step.exercise));
    toml::node* scene = childNamed(table, "scene");
    if (scene && scene->is_table()) *scene->as_table() = parseToml(sceneAsToml(packer.pack(step.scene), {}, {}), file);
  }
  if (!childNamed(lesson, "title")) lesson.insert("title", excerpt(utf8(file.stem())));
  packer.package.document = (std::ostringstream() << lesson << "\n").str();
  return textOf(packer.package);
}

}  // namespace gridlens
