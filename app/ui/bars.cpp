#include <imgui_internal.h>

#include <deque>
#include <utility>

#include "app/ui/bars.h"
#include "app/ui/controls/controls.h"
#include "app/ui/course/course.h"
#include "app/ui/shell/commands.h"
#include "app/ui/state/actions.h"

namespace gridlens {
namespace {

std::string menuId(std::size_t menu) { return "menu." + std::to_string(menu); }

Rect drawBar(Ui& ui, Rect area, double borderY) {
  ui.canvas.fill(area, ui.palette.card);
  ui.canvas.fill({area.x, borderY, area.w, 1}, ui.palette.border);
  return area;
}

std::optional<std::size_t> openMenu() {
  for (std::size_t menu = 0; menu < menuTitles().size(); ++menu) {
    if (ImGui::IsPopupOpen(menuId(menu).c_str())) return menu;
  }
  return std::nullopt;
}

void drawMenuItems(Ui& ui, Menu menu) {
  for (const WindowCommand& entry : commands()) {
    if (entry.menu != menu) continue;
    if (entry.startsGroup) ImGui::Separator();
    const bool chosen = ImGui::MenuItem((ui.say(entry.label) + "###" + entry.id).c_str(), entry.keyName().c_str(),
                                        entry.checked && entry.checked(ui.work), entry.isEnabled(ui.work));
    ui.widgetRects["item." + entry.id] = lastItemRect();
    if (chosen) entry.run(ui.work);
  }
  if (menu == Menu::lessons) drawChapterItems(ui);
}

// One button for a window that has no room for their titles. A menu takes the place of the list, for want of room
// beside it.
void drawMenuButton(Ui& ui, Rect& area) {
  constexpr int kList = -1;
  const Rect title = area.cutLeft(buttonWidth(ui, "Menus"_t));
  const bool pressed = button(ui, menuId(0), title, "Menus"_t);
  if (std::exchange(ui.work.messages.wantsMenu, false) || pressed) ImGui::OpenPopup(menuId(0).c_str());
  const Vec2 corner{ui.em * 0.4, title.bottom() + ui.em * 0.3};
  ImGui::SetNextWindowPos(native(corner));
  ImGui::SetNextWindowSizeConstraints({0, 0}, native(vec(ImGui::GetIO().DisplaySize) - corner));
  if (!ImGui::BeginPopup(menuId(0).c_str())) return;
  const ImGuiID key = ImGui::GetID("open");
  const int open = ImGui::IsWindowAppearing() ? kList : ImGui::GetStateStorage()->GetInt(key, kList);
  int next = open;
  for (int menu = 0; menu < std::ssize(menuTitles()); ++menu) {
    if (open != kList && open != menu) continue;
    const std::string name = (open == kList ? "" : "‹  ") + ui.say(menuTitles()[menu]) + "###" + menuId(menu);
    if (ImGui::Selectable(name.c_str(), false, ImGuiSelectableFlags_NoAutoClosePopups))
      next = open == kList ? menu : kList;
    ui.widgetRects["sub" + menuId(menu)] = lastItemRect();
  }
  ImGui::GetStateStorage()->SetInt(key, next);
  if (open != kList) drawMenuItems(ui, static_cast<Menu>(open));
  ImGui::EndPopup();
}

void drawMenus(Ui& ui, Rect& area) {
  const std::size_t count = menuTitles().size();
  const std::optional<std::size_t> current = openMenu();
  std::optional<std::size_t> wanted;
  if (std::exchange(ui.work.messages.wantsMenu, false)) {
    wanted = 0;
    ImGui::SetNavCursorVisible(true);
  }
  if (current && ImGui::IsKeyPressed(ImGuiKey_RightArrow)) wanted = (*current + 1) % count;
  if (current && ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) wanted = (*current + count - 1) % count;
  const bool pointerMoved = ImGui::GetIO().MouseDelta.x != 0;
  for (std::size_t menu = 0; menu < count; ++menu) {
    const std::string id = menuId(menu);
    const Rect title = area.cutLeft(buttonWidth(ui, menuTitles()[menu]) - (area.w < ui.em * 75 ? ui.em * 0.3 : 0));
    const bool pressed =
        button(ui, id, title, menuTitles()[menu], current == menu ? Emphasis::normal : Emphasis::quiet);
    const bool slidOnto = current && current != menu && pointerMoved && title.contains(vec(ImGui::GetMousePos()));
    if (pressed || slidOnto || wanted == menu) ImGui::OpenPopup(id.c_str());
    const Vec2 corner{title.x, title.bottom() + ui.em * 0.3};
    ImGui::SetNextWindowPos(native(corner));
    ImGui::SetNextWindowSizeConstraints({0, 0},
                                        native(vec(ImGui::GetIO().DisplaySize) - Vec2(0, corner.y + ui.em * 0.5)));
    if (!ImGui::BeginPopup(id.c_str())) continue;
    drawMenuItems(ui, static_cast<Menu>(menu));
    ImGui::EndPopup();
  }
}

// Names the engine that made what is shown, and lets the user ask for another.
void drawEngine(Ui& ui, Rect& area, bool briefly) {
  if (!ui.work.result()) return;
  const Provenance& ran = ui.work.result()->trace.provenance;
  Phrase name = ran.onGpu               ? "CUDA · {0}"_t(ran.device)
                : ran.whyNotGpu.empty() ? "CPU · {0}"_t(ran.device)
                                        : "CPU · no GPU in use"_t;
  TextStyle style = ui.aside();
  style.color = ran.onGpu ? ui.palette.good : ui.palette.text;
  const auto pillWidth = [&] { return ui.canvas.widthOf(ui.say(name), style) + ui.em * 2.9; };
  if (briefly || pillWidth() > area.w) name = ran.onGpu ? "CUDA" : "CPU";
  if (pillWidth() > area.w) return;
  const Rect pill = area.cutRight(pillWidth(), ui.em * 0.5);
  const ButtonState state = invisibleButton(ui, "engine", pill);
  tooltip(ui,
          ran.onGpu ? "The kernel ran on this GPU."_t : ran.whyNotGpu.then("The same kernel source ran on the CPU."_t));
  ui.canvas.fill(pill, ui.palette.card.mixed(style.color, state.hovered ? 0.18 : 0.09), pill.h / 2);
  Rect inside = pill.inset(ui.em * 0.8, 0);
  ui.canvas.fill(Rect::around(inside.cutLeft(ui.em * 0.6, ui.em * 0.45).centre(), Vec2(0.6, 0.6) * ui.em),
                 ran.onGpu ? ui.palette.good : ui.palette.muted, ui.em);
  label(ui, inside, name, style);

  if (state.pressed && !ui.work.document.program) ImGui::OpenPopup("engine");
  ImGui::SetNextWindowPos(native(Vec2{pill.right(), pill.bottom() + ui.em * 0.3}), ImGuiCond_Always, {1, 0});
  if (!ImGui::BeginPopup("engine")) return;
  const std::array<Phrase, 3> names{"The GPU if there is one"_t, "CUDA only"_t, "CPU only"_t};
  for (const EngineChoice choice : allOf<EngineChoice>()) {
    Scene scene = ui.work.scene();
    const bool selected = std::exchange(scene.engine, choice) == choice;
    if (ImGui::MenuItem(ui.say(names.at(static_cast<std::size_t>(choice))).c_str(), nullptr, selected))
      ui.work.edit(scene);
  }
  ImGui::EndPopup();
}

}  // namespace

bool menuIsOpen(const Workspace& work) { return work.messages.wantsMenu || openMenu(); }

void drawPresenterBar(Ui& ui, Rect area) {
  area = drawBar(ui, area, area.y).inset(ui.em * 0.45, ui.em * 0.3);
  // The first is at the right edge.
  const std::vector<std::pair<std::string, Phrase>> buttons{{"present", "Leave"_t},
                                                            {"menu", "Menus"_t},
                                                            {"present-images", "Images"_t},
                                                            {"present-code", "Code"_t},
                                                            {"present-controls", "Controls"_t}};
  for (const auto& [id, text] : buttons) {
    const WindowCommand& entry = command(id);
    if (!entry.isEnabled(ui.work)) continue;
    const bool on = id != "present" && entry.checked && entry.checked(ui.work);
    commandButton(ui, id, area.cutRight(buttonWidth(ui, text), ui.em * (id == "menu" ? 1.2 : 0.25)), text,
                  on ? Emphasis::selected : Emphasis::normal);
  }
  area.cutRight(ui.em);
  drawStepBar(ui, area);
}

bool drawTopBar(Ui& ui, Rect area) {
  const WindowShape shape = ui.work.layout.shape;
  const bool narrow = shape == WindowShape::narrow;
  area = drawBar(ui, area, area.bottom() - 1)
             .inset(ui.em * (narrow ? 0.6 : 1.1), (area.h - ui.em * (shape == WindowShape::roomy ? 1.9 : 1.75)) / 2);
  const TextStyle brand{Font::bold, ui.em * 1.25, ui.palette.accent};
  if (!ui.work.layout.presenting)
    ui.canvas.text(area.cutLeft(ui.canvas.widthOf("gridlens", brand), ui.em * 0.7).leftMiddle(), "gridlens", brand);
  if (ui.work.layout.embedded && std::ranges::count(commands(), "new-tab", &WindowCommand::id) > 0) {
    const Phrase& text = command("new-tab").label;
    commandButton(ui, "new-tab", area.cutLeft(buttonWidth(ui, text)), text, Emphasis::quiet);
    ui.work.messages.wantsMenu = false;
  } else if (area.w < ui.em * 52) {
    drawMenuButton(ui, area);
  } else {
    drawMenus(ui, area);
  }
  // Placed from the right, but drawn from the left, which is the order in which Tab visits them.
  std::deque<std::function<void()>> buttons;
  const auto onRight = [&](const char* id, const Phrase& text, Emphasis emphasis) {
    const double width = buttonWidth(ui, text) + (shape == WindowShape::roomy ? ui.em * 0.5 : 0);
    // The engine comes first, and the menus have the rest. A page has but one engine.
    const bool beatsEngine = buttons.empty() || (ui.work.page && std::string_view(id) == "edit-program");
    if (width + ui.em * (beatsEngine ? 0 : 5) > area.w) return;
    const Rect rect = area.cutRight(width, ui.em * 0.45);
    buttons.emplace_front([=, &ui] { commandButton(ui, id, rect, text, emphasis); });
  };
  const Language& other = nextLanguage(ui.work);
  onRight("language", canDraw(other.name) ? other.name : other.code, Emphasis::normal);
  const bool offersEditing = command("edit-program").isEnabled(ui.work) && !ui.work.layout.presenting;
  if (offersEditing) onRight("edit-program", "Edit code"_t, Emphasis::outlined);
  onRight("export", "Export"_t, Emphasis::normal);
  onRight("compare", "Compare"_t, ui.work.document.compared ? Emphasis::primary : Emphasis::normal);
  const bool wantsToOffer = ui.work.course.offersCourse && !ui.work.layout.hasEditor && shape == WindowShape::low &&
                            !ui.work.layout.presenting;
  const bool offers = wantsToOffer && area.w > ui.em * 21;
  drawEngine(ui, area, offers);
  if (offers) drawOfferButtons(ui, area);
  for (const auto& draw : buttons) draw();
  return offers;
}

}  // namespace gridlens
