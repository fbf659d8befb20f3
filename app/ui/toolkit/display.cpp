#include "app/ui/toolkit/display.h"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

namespace gridlens {

void Display::startImGui() {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
  io.ConfigInputTextCursorBlink = false;  // blinking would keep an idle window drawing
  ImGui_ImplOpenGL3_Init(shaderVersion());
}

}  // namespace gridlens
