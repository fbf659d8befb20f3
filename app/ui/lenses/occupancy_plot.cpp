#include <implot.h>

#include "app/ui/lenses/lens_controls.h"
#include "app/ui/widgets.h"
#include "app/view/lenses/charts.h"

namespace gridlens {
namespace {

struct PlotContext {
  std::unique_ptr<ImPlotContext, void (*)(ImPlotContext*)> held{ImPlot::CreateContext(), ImPlot::DestroyContext};
};

ImVec4 floats(Color color) { return ImGui::ColorConvertU32ToFloat4(native(color)); }

void useStyle(Ui& ui) {
  ImPlot::SetCurrentContext(ui.work.part<PlotContext>().held.get());
  ImPlotStyle& style = ImPlot::GetStyle();
  style.PlotPadding = native(Vec2(ui.em * 0.1, ui.em * 0.1));
  style.LabelPadding = native(Vec2(ui.em * 0.3, ui.em * 0.2));
  style.PlotMinSize = {0, 0};
  style.Colors[ImPlotCol_FrameBg] = style.Colors[ImPlotCol_PlotBg] = style.Colors[ImPlotCol_PlotBorder] = {};
  style.Colors[ImPlotCol_AxisText] = floats(ui.palette.muted);
  style.Colors[ImPlotCol_AxisGrid] = floats(ui.palette.border);
}

}  // namespace

void drawOccupancyPlot(Ui& ui, const LensData& data, Count threadsPerBlock, const std::string& id, Rect area) {
  if (area.h < ui.em * 4) return;
  useStyle(ui);
  ui.landmarks["lens." + id] = area;
  ImGui::SetCursorScreenPos(native(area.corner()));
  ui.canvas.pushFont(Font::text, ui.em * 0.8);
  std::optional<Count> pointedAt;
  if (ImPlot::BeginPlot(("##" + id).c_str(), native(area.size()), ImPlotFlags_CanvasOnly)) {
    constexpr ImPlotAxisFlags kFixed = ImPlotAxisFlags_Lock | ImPlotAxisFlags_NoTickMarks | ImPlotAxisFlags_NoHighlight;
    ImPlot::SetupAxes(ui.say("threads in a block"_t).c_str(), ui.say("occupancy, %"_t).c_str(), kFixed, kFixed);
    ImPlot::SetupAxesLimits(0, kMostThreadsPerBlock * 1.06, -6, 110, ImPlotCond_Always);
    ImPlot::SetupAxisTicks(ImAxis_X1, 0, kMostThreadsPerBlock, 5);
    ImPlot::SetupAxisTicks(ImAxis_Y1, 0, 100, area.h > ui.em * 9 ? 5 : 3);

    const std::vector<Vec2> curve = occupancyCurve(data.sm, data.needs);
    const auto count = static_cast<int>(curve.size());
    ImPlot::SetNextFillStyle(floats(ui.palette.accent), 0.14F);
    ImPlot::PlotShaded("##area", &curve[0].x, &curve[0].y, count, 0, 0, 0, sizeof(Vec2));
    ImPlot::SetNextLineStyle(floats(ui.palette.accent), static_cast<float>(ui.em / 8));
    ImPlot::PlotLine("##curve", &curve[0].x, &curve[0].y, count, 0, 0, sizeof(Vec2));
    const Vec2 own{threadsPerBlock, occupancyOf(data.sm, threadsPerBlock, data.needs).fraction * 100};
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, static_cast<float>(ui.em * 0.35), floats(ui.palette.selection),
                               static_cast<float>(ui.em / 10), floats(ui.palette.text));
    ImPlot::PlotScatter("##own", &own.x, &own.y, 1);
    if (ImPlot::IsPlotHovered()) {
      const Count warps = ceilDivide(static_cast<Count>(ImPlot::GetPlotMousePos().x), kWarpSize);
      pointedAt = std::clamp(warps * kWarpSize, kWarpSize, kMostThreadsPerBlock);
    }
    ImPlot::EndPlot();
  }
  ImGui::PopFont();
  if (!pointedAt) return;
  const Occupancy there = occupancyOf(data.sm, *pointedAt, data.needs);
  ImGui::SetTooltip("%s\n%s\n%s", ui.say("Blocks of {0} threads"_t(*pointedAt)).c_str(),
                    ui.say(summaryOf(there)).c_str(), ui.say(limitOf(there)).c_str());
}

}  // namespace gridlens
