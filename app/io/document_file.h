#pragma once

// The text of a scene or lesson file, for a reader who has to mend it before it opens.

#include "app/model/scene.h"

namespace gridlens {

// All throw BadInput.
struct DocumentFile {
  // A published file gives the one that it holds.
  static DocumentFile read(const Path& file);

  Scene scene() const;
  // Whether a scene has "hide = true".
  bool hidesAnswer() const;

  // The first image that it names and that is not there, as it is spelt; empty if there is none.
  std::string missingImage() const;
  void replaceImage(const std::string& name, const Path& image);

  Path file;  // its paths are relative to this
  std::string text;
};

// The text of a scene file that opens with its answer hidden, if `hidden`.
std::string withAnswerHidden(std::string sceneText, bool hidden);

}  // namespace gridlens
