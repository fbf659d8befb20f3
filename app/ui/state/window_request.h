#pragma once

#include "app/model/scene.h"

namespace gridlens {

struct ProgramRequest {
  static ProgramRequest sandboxed(const Path& source) { return {source, {utf8(source)}, {}, source.parent_path()}; }

  Path file;                           // the one that it is called by
  std::vector<std::string> words;      // files and flags, as nvcc takes them
  std::vector<std::string> arguments;  // of its main
  Path sandbox;                        // as buildProgram takes it
};

// Where the window is a page in a browser.
struct WebPage {
  std::string address;  // without a fragment
  Path files;           // the whole path of the folder for the site's files, each below it at its relative address
};

struct WindowRequest {
  std::optional<Scene> scene;             // without one, the last scene comes back
  std::string language;                   // empty leaves it to the user's settings
  std::string lesson;                     // an id or a file; empty for none
  std::optional<ProgramRequest> program;  // runs at once, so only `gridlens run` may set it
  std::string link;                       // opens first, and `scene` goes on top
  std::optional<WebPage> page;
};

}  // namespace gridlens
