#include "app/ui/own_work.h"

#include <nlohmann/json.hpp>

#include "app/base/text.h"
#include "app/io/image_file.h"
#include "app/io/scene_file.h"
#include "app/model/code/package.h"
#include "app/ui/course/documents.h"
#include "app/ui/sharing.h"

namespace gridlens {
namespace {

void addOwnFiles(const Scene& scene, std::set<std::string>& files) {
  for (const Path& file : {scene.input.file, scene.codeFile(), scene.kernel().reference}) {
    if (!file.empty() && !utf8(file).starts_with(kExampleFolder))
      files.insert(utf8(isPacked(file) ? file.parent_path() : file));
  }
}

void openKeptWork(Workspace& work, const nlohmann::json& kept) {
  openLink(work, kept.at("link").get<std::string>());
  for (const std::string& name : kept.at("files").get<std::vector<std::string>>()) {
    const Path file = pathFromUtf8(name);
    if (std::error_code error; !exists(file, error) && !isImageFile(file))
      throw BadInput("This browser has not kept {0}. Open it again."_t(excerpt(utf8(file.filename()))));
  }
  if (!kept.contains("lesson")) return openDocument(work, {{}, kept.at("scene").get<std::string>()}, false);
  const DocumentFile lesson = DocumentFile::read(pathFromUtf8(kept.at("lesson").get<std::string>()));
  openDocument(work, lesson, true, kept.at("step").get<std::size_t>());
}

}  // namespace

std::string ownWorkOf(const Workspace& work) {
  nlohmann::json kept;
  std::set<std::string> files;
  if (const std::optional<LessonState>& run = work.course.lesson) {
    kept = {{"lesson", utf8(run->lesson.file)}, {"step", run->position}};
    files.insert(utf8(run->lesson.file));
    for (const LessonStep& step : run->lesson.steps) addOwnFiles(step.scene, files);
  } else {
    addOwnFiles(work.scene(), files);
    try {
      kept["scene"] = withAnswerHidden(sceneFileText(work.scene(), {}), work.layout.concealed);
    } catch (const BadInput&) {
      return {};
    }
  }
  kept["files"] = files;
  kept["link"] = fragmentOf({.language = work.languageOverride, .embed = work.layout.embedded});
  return kept.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void openOwnWork(Workspace& work, const std::string& kept) {
  work.attempt([&] { openKeptWork(work, nlohmann::json::parse(kept)); });
  work.document.history.settle();
}

}  // namespace gridlens
