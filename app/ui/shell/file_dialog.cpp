#include <utility>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/ui/shell/chosen_file.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

struct Entry {
  bool isFile;
  std::string sortKey;
  std::string name;

  friend auto operator<=>(const Entry&, const Entry&) = default;
};

bool isFolder(const Path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

class FileDialog final : public Dialog {
 public:
  FileDialog(const Workspace& work, Phrase title, std::vector<std::string> extensions, std::string name,
             FileAction action)
      : title_(std::move(title)),
        extensions_(std::move(extensions)),
        saving_(!name.empty()),
        name_(std::move(name)),
        action_(std::move(action)) {
    std::error_code unreadable;
    const Path last = pathFromUtf8(work.settings.folder);
    enter(isFolder(last) ? last : fs::current_path(unreadable));
  }

  Phrase title() const override { return title_; }
  Vec2 size(Ui& /*ui*/) const override { return {42, 28}; }

  void draw(Ui& ui, Rect body, bool appearing) override {
    Rect top = body.cutTop(ui.em * 1.9, ui.em * 0.5);
    Rect rest = body;
    rest.cutBottom(ui.em * 2.8);
    bool chosen = textBox(ui, "file.name", rest.cutBottom(ui.em * 2, ui.em * 0.6), name_,
                          "A file's name or whole path"_t, appearing || std::exchange(refocus_, false));
    if (button(ui, "file.up", top.cutLeft(buttonWidth(ui, "Up"_t), ui.em * 0.3), "Up"_t)) enter(folder_.parent_path());
    if (button(ui, "file.home", top.cutLeft(buttonWidth(ui, "Home"_t), ui.em * 0.7), "Home"_t)) enter(homeFolder());
    if (!saving_ && checkbox(ui, "file.all", top.cutRight(ui.em * 6.5), "all files"_t, showsAll_)) enter(folder_);
    label(ui, top, excerpt(utf8(folder_), 400), ui.aside());
    chosen = drawEntries(ui, rest) || chosen;
    chosen = dialogButtons(ui, *this, body, saving_ ? "Save"_t : "Open"_t, !trim(name_).empty()) || chosen;
    if (chosen && !trim(name_).empty()) choose(ui.work);
  }

 private:
  void enter(const Path& folder) {
    folder_ = folder.lexically_normal();
    if (!folder_.has_filename() && folder_.has_relative_path()) folder_ = folder_.parent_path();
    entries_.clear();
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string name = utf8(entry->path().filename());
      const bool isFile = !isFolder(entry->path());
      const bool wanted = !isFile || std::ranges::count(extensions_, extensionOf(entry->path())) > 0;
      if (showsAll_ || (wanted && !name.starts_with('.'))) entries_.push_back({isFile, lowercase(name), name});
    }
    std::ranges::sort(entries_);
    emptyNote_ = error ? "This folder cannot be read."_t : "Nothing here fits."_t;
  }

  // True when a file is double-clicked.
  bool drawEntries(Ui& ui, Rect area) {
    ui.canvas.stroke(area, ui.palette.border, 1, ui.em * 0.4);
    if (entries_.empty()) label(ui, area, emptyNote_, ui.aside().aligned(Align::centre));
    const double height = ui.em * 1.65;
    ScrollArea scroll("files " + utf8(folder_), area.inset(ui.em * 0.3), height * static_cast<double>(entries_.size()));
    for (const Entry& entry : entries_) {
      Rect row = scroll.content.cutTop(height);
      if (row.intersection(area.inset(0, -height)).empty()) continue;
      const ButtonState state = invisibleButton(ui, "file:" + entry.name, row);
      if (state.hovered || entry.name == name_)
        ui.canvas.fill(row, state.hovered ? ui.palette.fieldHover : ui.palette.field, ui.em * 0.3);
      const Rect icon = Rect::around(row.cutLeft(ui.em * 2).centre(),
                                     Vec2(entry.isFile ? 0.7 : 1, entry.isFile ? 0.9 : 0.75) * ui.em);
      ui.canvas.fill(icon, entry.isFile ? ui.palette.muted.faded(0.35) : ui.palette.accent, ui.em * 0.15);
      label(ui, row, excerpt(entry.name, 200), ui.body());
      if (state.pressed && !entry.isFile) {
        enter(folder_ / pathFromUtf8(entry.name));
        return false;
      }
      if (state.pressed && std::exchange(name_, entry.name) == entry.name) return true;
    }
    return false;
  }

  void choose(Workspace& work) {
    const std::string typed(trim(name_));
    Path path = typed.starts_with("~/") ? homeFolder() / pathFromUtf8(typed.substr(2)) : folder_ / pathFromUtf8(typed);
    refocus_ = true;
    if (isFolder(path)) {
      name_.clear();
      return enter(path);
    }
    if (!saving_) {
      finished = openChosenFile(work, path, action_);
      return;
    }
    if (extensionOf(path) != extensions_.front()) path += extensions_.front();
    saveChosenFile(work, path, false, action_, [this] { finished = true; });
  }

  Phrase title_;
  std::vector<std::string> extensions_;
  bool saving_;
  std::string name_;
  FileAction action_;
  Path folder_;
  std::vector<Entry> entries_;
  Phrase emptyNote_;
  bool showsAll_ = false;
  bool refocus_ = false;
};

}  // namespace

std::unique_ptr<Dialog> openDialog(Workspace& work, Phrase title, std::vector<std::string> extensions,
                                   FileAction open) {
  return std::make_unique<FileDialog>(work, std::move(title), std::move(extensions), "", std::move(open));
}

std::unique_ptr<Dialog> saveDialog(Workspace& work, Phrase title, const std::string& name, FileAction save) {
  return std::make_unique<FileDialog>(work, std::move(title), std::vector{extensionOf(pathFromUtf8(name))}, name,
                                      std::move(save));
}

}  // namespace gridlens
