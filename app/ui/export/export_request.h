#pragma once

#include "app/ui/state/workspace.h"

namespace gridlens {

// What Export is about to make. Its choices become the flags of `gridlens export`, so that the preview, the file and
// the command cannot differ.
class ExportRequest {
 public:
  // It starts as what the window shows.
  explicit ExportRequest(Workspace& work);

  // Takes the launch of the scene that the controls show. Until that is back, says why nothing can be made.
  Phrase follow(Workspace& work);

  std::vector<Option> flags() const;
  // Both throw BadInput.
  Figure figure(Workspace& work);
  std::string commandLine(const Workspace& work) const;
  bool needsPinnedScene(const Workspace& work) const;
  std::string fileName() const;

  bool offers(const std::string& view) const { return !withheld_.contains(view); }
  bool offers(ExportKind kind) const { return !hidesAnswer || kind < ExportKind::gif; }
  bool offers(FigurePart part) const {
    return !hidesAnswer || (part != FigurePart::verdict && part != FigurePart::grid);
  }
  bool isUsual(FigurePart part) const;
  bool isAnimated() const { return choices.kind == ExportKind::gif || choices.kind == ExportKind::frames; }
  // Those that were chosen and are offered.
  std::vector<std::string> views() const;
  const LaunchResult& result() const { return *result_; }

  ExportChoices& choices;
  std::string selection;
  std::string region;
  const bool hidesAnswer;

 private:
  bool shows(std::string_view view) const { return std::ranges::count(views(), view) > 0; }

  std::shared_ptr<const LaunchResult> result_;
  std::shared_ptr<const LaunchResult> other_;
  LensData lenses_;
  BlockPosition inside_;
  std::optional<TimeRange> times_;
  std::set<std::string> withheld_;  // views
};

}  // namespace gridlens
