#pragma once

#include <deque>
#include <memory>
#include <unordered_map>

#include "app/view/canvas.h"

struct ImDrawCmd;
struct ImDrawList;

namespace gridlens {

// Draws cell fields with shaders/cells.frag, in the middle of ImGui's own draw commands.
class CellRenderer {
 public:
  // Needs a current OpenGL context for all of its life. Throws Error.
  CellRenderer();
  CellRenderer(const CellRenderer&) = delete;
  CellRenderer& operator=(const CellRenderer&) = delete;
  ~CellRenderer();

  // Forgets the last frame's draws, and the textures that it did not use.
  void beginFrame();
  void queue(ImDrawList& list, const CellField& field);

 private:
  struct Texture {
    Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;
    ~Texture();

    unsigned name = 0;
    bool used = true;
  };
  struct Draw {
    unsigned program;
    unsigned texture;
    CellField field;
  };

  static void render(const ImDrawList* list, const ImDrawCmd* command);

  unsigned program_ = 0;
  std::unordered_map<std::size_t, Texture> textures_;
  std::deque<Draw> draws_;
  std::vector<Cell> staging_;
};

}  // namespace gridlens
