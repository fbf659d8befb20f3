#pragma once

// The part of a link after its #, as in "size=9x5&block=4x2". It is a stored format: docs/sharing.md.

#include "app/io/scene_options.h"

namespace gridlens {

// Mail and chat programs cut off longer ones, and so does the command line of Windows.
constexpr std::size_t kLongestLink = 30000;

// At most one of `example`, `lesson`, `puzzle` and `file` is set. The options go on top of it.
struct Link {
  std::string example;
  std::string lesson;  // the id of a built-in one
  std::optional<Count> puzzle;
  std::string file;           // the address of a published file, below the page's own folder
  std::optional<Count> step;  // of a lesson, from 1
  std::vector<Option> options;
  std::string language;
  std::vector<std::string> views;
  bool embed = false;
  std::optional<bool> hide;  // the answer; unless it is set, the lesson or the published file decides
  std::string code;          // for the page's editor, which packs and unpacks it

  friend bool operator==(const Link&, const Link&) = default;
};

// Whether a word of the command line is meant as one.
bool isLink(std::string_view text);
// Takes a whole address, or its fragment with or without the #. Throws BadInput, also for a link that names a local
// file or another host, or would need a compiler.
Link parseLink(std::string_view text);
// Without the #.
std::string fragmentOf(const Link& link);

// `published` is the scene of the link's file, if it names one. Throws BadInput.
Scene sceneOf(const Link& link, const Scene& published = {});
// Its `file` is the name of the published file that the scene is from, if any. Throws BadInput if only a published file
// could hold the scene.
Link linkTo(Scene scene);
// The published file that holds the scene's kernel or image; empty if none does.
Path publishedFileOf(const Scene& scene);

// For the desktop, which fetches nothing.
BadInput linkNeedsItsFile(const Link& link);
BadInput noSuchStep(std::size_t steps, Count step);

}  // namespace gridlens
