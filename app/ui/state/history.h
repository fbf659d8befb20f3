#pragma once

#include <vector>

#include "app/model/scene.h"

namespace gridlens {

// The current Scene, with undo and redo.
class History {
 public:
  explicit History(Scene first) : scenes_{std::move(first)} {}

  const Scene& current() const { return scenes_[position_]; }
  // Edits before the next settle() are one step, so that a whole drag of a slider undoes at once.
  void edit(Scene scene);
  void settle() { merging_ = false; }

  bool canUndo() const { return position_ > 0; }
  bool canRedo() const { return position_ + 1 < scenes_.size(); }
  void undo();
  void redo();

 private:
  std::vector<Scene> scenes_;
  std::size_t position_ = 0;
  bool merging_ = false;
};

}  // namespace gridlens
