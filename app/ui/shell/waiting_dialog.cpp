#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {
namespace {

class WaitingDialog final : public Dialog {
 public:
  explicit WaitingDialog(std::function<void(Workspace&)> action) : action_(std::move(action)) {}

  Phrase title() const override { return "Waiting for the launch"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {24, 2}; }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    finished = button(ui, "dialog.close", body.cutRight(ui.em * 6, ui.em), "Cancel"_t) || finished;
    progressBar(ui, "waiting", body, ui.work.document.launches.progress().done.value_or(0));
    if (finished || ui.work.document.launchIsPending()) return;
    finished = true;
    action_(ui.work);
    ui.work.wake();
  }

 private:
  std::function<void(Workspace&)> action_;
};

}  // namespace

void afterLaunch(Workspace& work, std::function<void(Workspace&)> action) {
  work.wake();
  if (!work.document.launchIsPending()) return action(work);
  work.open(std::make_unique<WaitingDialog>(std::move(action)));
}

}  // namespace gridlens
