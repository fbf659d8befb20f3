#include "app/io/kernel_options.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {
namespace {

class ExamplesDialog final : public Dialog {
  Phrase title() const override { return "Example kernels"_t; }
  Vec2 size(Ui& /*ui*/) const override { return {24, 2.2 * static_cast<double>(names_.size()) + 2}; }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    label(ui, body.cutBottom(ui.em * 1.6), "Or drop a .cu file of your own on the window."_t, ui.aside());
    for (const std::string& name : names_) {
      if (!button(ui, "example." + name, body.cutTop(ui.em * 1.9, ui.em * 0.3), name + ".cu")) continue;
      Scene scene = exampleScene(name);
      scene.engine = ui.work.scene().engine;
      ui.work.edit(scene);
      finished = true;
    }
  }

  std::vector<std::string> names_ = exampleNames();
};

}  // namespace

std::unique_ptr<Dialog> examplesDialog() { return std::make_unique<ExamplesDialog>(); }

}  // namespace gridlens
