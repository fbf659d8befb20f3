#pragma once

#include "app/ui/shell/ui.h"

namespace gridlens {

void editAsProgram(Ui& ui);

}  // namespace gridlens
