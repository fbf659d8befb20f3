#include "app/cli/invocation.h"

#include "app/course/lesson_file.h"
#include "app/io/kernel/options.h"
#include "app/io/scene_file.h"
#include "app/model/limits.h"

namespace gridlens {

std::string Invocation::value(std::string_view flag) const {
  const auto given = flags.find(flag);
  return given == flags.end() ? std::string() : given->second;
}

Scene Invocation::scene() {
  if (sceneFile && has("lesson")) throw BadInput("Give a scene file or --lesson, not both."_t);
  Scene base = has("lesson") ? findLesson(value("lesson")).steps.front().scene : Scene();
  if (has("example") && (sceneFile || has("lesson")))
    throw BadInput("Give --example alone, without a file or --lesson."_t);
  if (sceneFile && isKernelFile(pathFromUtf8(*sceneFile))) {
    sceneOptions.insert(sceneOptions.begin(), {"kernel", *sceneFile});
    sceneFile.reset();
  }
  if (has("example")) base = exampleScene(value("example"));
  Scene chosen = applyOptions(sceneFile ? loadScene(pathFromUtf8(*sceneFile)) : base, sceneOptions);
  if (const Language* wanted = Language::find(chosen.language)) language = wanted;
  validate(chosen);
  return chosen;
}

}  // namespace gridlens
