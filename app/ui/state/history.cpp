#include "app/ui/state/history.h"

namespace gridlens {

void History::edit(Scene scene) {
  if (scene == current()) return;
  scenes_.resize(merging_ ? position_ : position_ + 1);
  merging_ = scene != scenes_.back();  // a drag back to where it began leaves no step
  if (merging_) scenes_.push_back(std::move(scene));
  position_ = scenes_.size() - 1;
}

void History::undo() {
  settle();
  if (canUndo()) --position_;
}

void History::redo() {
  settle();
  if (canRedo()) ++position_;
}

}  // namespace gridlens
