#include <algorithm>

#include "app/cli/command.h"
#include "app/io/document_file.h"
#include "app/model/input.h"
#include "app/ui/open_window.h"

namespace gridlens {
namespace {

ExitStatus runWindow(Invocation& invocation) {
  Scene scene = invocation.scene();
  const auto isGiven = [&](const char* key) {
    return std::ranges::count(invocation.sceneOptions, key, &Option::key) > 0;
  };
  // A photo alone opens as it would from the window's menu.
  if (isGiven("image") && !isGiven("size") && !isGiven("image-size") && !invocation.sceneFile)
    scene = suitedToPhoto(scene, !isGiven("block") && !isGiven("grid"));
  const auto shapesScene = [](const Option& option) { return option.key != "lang"; };
  WindowRequest request;
  if (invocation.sceneFile || invocation.has("example") || std::ranges::any_of(invocation.sceneOptions, shapesScene))
    request.scene = scene;
  request.language = scene.language;
  request.link = invocation.link;
  if (request.link.empty()) request.lesson = invocation.value("lesson");
  if (invocation.sceneFile && DocumentFile::read(pathFromUtf8(*invocation.sceneFile)).hidesAnswer())
    request.link = "#hide=1";
  openWindow(request);
  return ExitStatus::clean;
}

}  // namespace

Command windowCommand() {
  return {"", "See how a CUDA launch maps threads to data. Without a command, the window opens.", true, {}, runWindow};
}

}  // namespace gridlens
