#pragma once

#include "app/ui/state/course_state.h"
#include "app/ui/state/dialog.h"
#include "app/ui/state/document.h"
#include "app/ui/state/export_choices.h"
#include "app/ui/state/lens_state.h"
#include "app/ui/state/selection.h"
#include "app/ui/state/settings.h"
#include "app/ui/state/window_request.h"

namespace gridlens {

// All of the window's state, and what joins its parts. It knows nothing of ImGui or OpenGL.
class Workspace {
 public:
  // With the request's scene, or else the last one.
  Workspace(const WindowRequest& request, std::function<void()> wakeFrameLoop);

  const Scene& scene() const { return document.scene(); }
  void edit(Scene scene) { document.history.edit(std::move(scene)); }
  const LaunchResult* result() const { return document.result(); }
  const Focus* focus() { return result() ? selection.focusIn(*result()) : nullptr; }
  const Language& language() const;
  DrawContext contextOf(const LaunchResult& shown, double em);

  // Once in each frame. `time` is in seconds.
  void update(double time);
  double now() const { return now_; }
  // After a time in which no frames were drawn.
  void skipTo(double time) { now_ = time; }
  void wake() const { document.scheduler.wake(); }
  // These do nothing while there is no result.
  void select(const Target& target, bool zoomIn);
  void seek(Count stepsDone);

  void notify(Phrase message);
  void open(std::unique_ptr<Dialog> dialog) { messages.dialogs.push_back(std::move(dialog)); }
  // Runs `action`, and shows why if it fails.
  bool attempt(const std::function<void()>& action);
  // Saves the settings and the scene if they have changed.
  void store();
  void forgetStoredScene() { storedScene_.reset(); }

  Document document;  // first, since the tasks of the members below use its engines
  Selection selection;
  Layout layout;
  Messages messages;

  Settings settings;
  std::string languageOverride;  // from --lang or a scene file, until the user switches
  const std::optional<WebPage> page;

  CourseState course;
  LensState lenses;
  ExportChoices exportChoices;

 private:
  void followResult(const Scene& before);

  double now_ = 0;
  std::optional<Scene> storedScene_;
  Settings storedSettings_;
  bool storeFailed_ = false;
};

}  // namespace gridlens
