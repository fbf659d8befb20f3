#include <numeric>
#include <utility>

#include "app/base/text.h"
#include "app/course/quantities.h"
#include "app/ui/course/step_widgets.h"
#include "app/ui/toolkit/slider.h"
#include "app/view/lesson_comments.h"

namespace gridlens {
namespace {

constexpr double kKernelRow = 1.75;

// A remark after the code would crowd the list.
std::string withoutRemark(const std::string& code) {
  const std::size_t remark = code.find(" //");
  return excerpt(trim(std::string_view(code).substr(0, remark)), 200);
}

// In the order of their text, since the file's own line, which is often the right one, would else be the first.
std::vector<std::size_t> listedAlternatives(const CodeChoice& choice) {
  std::vector<std::size_t> order(choice.alternatives.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t alternative) { return choice.alternatives[alternative]; });
  return order;
}

void drawCodeChoice(Ui& ui, const CodeChoice& choice, Rect row) {
  label(ui, row.cutLeft(ui.em * 3.7), "line {0}"_t(choice.line), ui.aside());
  const std::vector<std::size_t> order = listedAlternatives(choice);
  std::vector<Choice> list;
  list.reserve(order.size());
  Scene scene = ui.work.scene();
  for (const std::size_t alternative : order) {
    list.push_back(
        {withTranslatedComment(withoutRemark(choice.alternatives[alternative]), scene.codeFile(), ui.language), {}});
  }
  const auto current = std::ranges::find(order, choice.pickIn(scene.kernel().compile)) - order.begin();
  const std::optional<std::size_t> chosen = dropdown(ui, "choice." + choice.name, row, list, current);
  if (!chosen) return;
  choice.pick(order[*chosen], scene.editKernel().compile);
  ui.work.edit(std::move(scene));
}

void drawArgumentSlider(Ui& ui, const ArgumentSlider& argument, Rect row) {
  fittedLabel(ui, row.cutLeft(ui.em * 4.6, ui.em * 0.2), excerpt(argument.name), ui.code());
  Scene scene = ui.work.scene();
  std::string& typed = scene.editKernel().arguments[argument.name];
  Count value = parseInteger(typed).value_or(argument.least);
  if (!sliderWithBox(ui, "arg." + argument.name, row, value, {argument.least, argument.most, argument.most, true}))
    return;
  typed = std::to_string(value);
  ui.work.edit(std::move(scene));
}

void drawWatched(Ui& ui, const Quantity& quantity, Rect row) {
  const LaunchResult* result = ui.work.result();
  const OccupancyBasis basis = result ? ui.work.lenses.occupancyBasis(ui.work, result->trace) : OccupancyBasis();
  const Quantity::Value value = result ? quantity.value({result->trace, result->analysis, {}, &basis}) : std::nullopt;
  ui.widgetRects["watch." + quantity.name] = row;
  label(ui, row.cutRight(ui.em * 5.5, ui.em * 0.5).inset(ui.em * 0.5, 0), value ? grouped(*value) : "–",
        {Font::bold, ui.em * 1.05, ui.palette.accent, Align::right});
  label(ui, row, quantity.label, ui.body());
}

}  // namespace

void addKernelRows(Ui& ui, const LessonState& run, Column& column) {
  const LessonStep& step = run.step();
  // A fixed answer is about the code as the step gives it.
  if (run.awaitsAnswer() &&
      (std::holds_alternative<ChooseTask>(step.task) || std::holds_alternative<AnswerTask>(step.task)))
    return;
  double gap = 0.6;
  const auto add = [&](std::function<void(Rect)> draw) {
    column.add(ui.em * kKernelRow, std::exchange(gap, 0.25), std::move(draw));
  };
  for (const CodeChoice& choice : step.choices) add([&](Rect row) { drawCodeChoice(ui, choice, row); });
  for (const ArgumentSlider& argument : step.sliders) add([&](Rect row) { drawArgumentSlider(ui, argument, row); });
  if (ui.work.layout.concealed) return;
  for (const Quantity* quantity : step.watched) add([&ui, quantity](Rect row) { drawWatched(ui, *quantity, row); });
}

}  // namespace gridlens
