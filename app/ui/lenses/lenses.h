#pragma once

// Where the hardware lenses meet the rest of the window.

#include "app/io/scene_options.h"
#include "app/ui/shell/commands.h"
#include "app/view/lenses/lens_data.h"

namespace gridlens {

void chooseLens(Workspace& work, std::optional<Lens> lens);
std::vector<WindowCommand> lensCommands();

// The plot as the lens that is on would show it.
const Plot& throughLens(Workspace& work, const Plot& plot);
// What its page needs, in ems.
double lensHeight(Lens lens);
void drawLensPanel(Ui& ui, Lens lens, Rect header, Rect body);

// For Export: the flags that ask `gridlens export` for what the lenses show now.
void addLensFlags(std::vector<Option>& flags, const std::vector<std::string>& views, const LensData& data,
                  const Scene& scene);
// Whether one of these views would show a pinned scene too.
bool comparesLenses(const std::vector<std::string>& views);

}  // namespace gridlens
