#include <algorithm>

#include "app/cli/command.h"
#include "app/io/document.h"
#include "app/ui/open_window.h"

namespace gridlens {
namespace {

ExitStatus runWindow(Invocation& invocation) {
  const Scene scene = invocation.scene();
  const auto shapesScene = [](const Option& option) { return option.key != "lang"; };
  WindowRequest request;
  if (invocation.sceneFile || invocation.has("example") || std::ranges::any_of(invocation.sceneOptions, shapesScene))
    request.scene = scene;
  request.language = scene.language;
  request.link = invocation.link;
  if (request.link.empty()) request.lesson = invocation.value("lesson");
  if (invocation.sceneFile && Document::read(pathFromUtf8(*invocation.sceneFile)).hidesAnswer())
    request.link = "#hide=1";
  openWindow(request);
  return ExitStatus::clean;
}

}  // namespace

Command windowCommand() {
  return {"", "See how a CUDA launch maps threads to data. Without a command, the window opens.", true, {}, runWindow};
}

}  // namespace gridlens
