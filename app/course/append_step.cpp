#include "app/base/files.h"
#include "app/base/text.h"
#include "app/course/lesson_file.h"
#include "app/io/toml_file.h"

namespace gridlens {
namespace {

constexpr std::size_t kLargestLesson = std::size_t{16} << 20;

std::string stepAsToml(const NewStep& step, const Path& file) {
  std::string text = "\n[[step]]\ntext = " + tomlString(step.text) + "\n";
  std::vector<std::string> views;
  views.reserve(step.views.size());
  for (const std::string& view : step.views) views.push_back(tomlString(view));
  if (!views.empty()) text += "views = [" + join(views, ", ") + "]\n";
  if (step.hidesAnswer) text += "hide = true\n";
  if (step.selection && step.scene.contains(*step.selection)) {
    text +=
        "select = { pixel = [" + std::to_string(step.selection->x) + ", " + std::to_string(step.selection->y) + "] }\n";
  }
  // The engine and the language are each student's own choice.
  Scene base;
  base.engine = step.scene.engine;
  base.language = step.scene.language;
  base.width = 0;
  base.block = {0, 0, 0};
  return text + "[step.scene]\n" + sceneAsToml(step.scene, base, file);
}

}  // namespace

Lesson appendStep(const Path& file, const NewStep& step) {
  std::error_code error;
  std::string text = exists(file, error) ? readTextFile(file) : "";
  std::string addition = stepAsToml(step, file);
  const bool isNew = trim(text).empty();
  if (isNew) text = "format = " + std::to_string(kLessonFormat) + "\ntitle = " + tomlString(utf8(file.stem())) + "\n";
  if (!text.ends_with('\n')) addition.insert(0, "\n");
  parseLesson(text + addition, file);

  // Written back, letters that were read wrongly would be lost for good.
  if (const Phrase advice = encodingAdvice(file, text); !advice.empty()) throw BadInput(advice);
  // UTF-8 keeps its byte order mark and line ends; UTF-16 becomes UTF-8.
  const std::string bytes = isNew ? text : readFile(file, kLargestLesson);
  if (isUtf8(bytes) && bytes.find('\0') == std::string::npos) text = bytes;
  text += text.find("\r\n") == std::string::npos ? addition : replaceAll(addition, "\n", "\r\n");
  if (text.size() > kLargestLesson) throw fileError(file, "the file is larger than {0} MB"_t(kLargestLesson >> 20));
  writeFile(file, text);
  return loadLesson(file);
}

}  // namespace gridlens
