#include "app/checks/kernel/speed_hints.h"
#include "app/course/dice.h"
#include "app/course/puzzle.h"
#include "app/io/scene_options.h"

namespace gridlens {
namespace {

struct WrongLine {
  std::string choice;
  std::size_t alternative;
  Phrase name;
};

struct PuzzleKernel {
  std::string name;
  std::string reference;
  Phrase purpose;
  std::vector<Option> scene;  // of the right kernel
  std::vector<WrongLine> faults;
};

std::vector<PuzzleKernel> puzzleKernels() {
  return {{"stencil",
           "stencil-right",
           "Each thread adds three neighbours from a tile in shared memory."_t,
           {{"size", "16x1"}, {"block", "8"}, {"buffer", "in=18"}, {"allow", "divergent_branch"}},
           {{"SIZE", 1, "The tile has no room for the halo"_t},
            {"HALO", 1, "Part of the halo is never loaded"_t},
            {"BARRIER", 1, "The barrier is inside a branch"_t},
            {"BARRIER", 2, "There is no barrier after the loads"_t}}},
          {"histogram",
           "histogram-right",
           "Each block counts into shared bins, and then adds them to the total."_t,
           {{"size", "128x1"}, {"block", "64"}, {"buffer", "total=4"}},
           {{"COUNT", 1, "The threads count without an atomic"_t},
            {"BARRIER", 1, "There is no barrier after counting"_t},
            {"MERGE", 1, "The blocks merge without an atomic"_t}}},
          {"tiled",
           "product",
           "The kernel multiplies two matrices, tile by tile."_t,
           {{"size", "16x16"}, {"block", "8x8"}, {"arg", "n=16"}},
           {{"LOAD", 1, "The tile of B never moves on"_t},
            {"FIRST", 1, "There is no barrier after the loads"_t},
            {"SECOND", 1, "There is no barrier before the next loads"_t}}},
          {"sum",
           "sum-right",
           "A block adds up its elements in a tree, halving the stride each time."_t,
           {{"size", "16x1"}, {"block", "16"}, {"buffer", "sums=1"}, {"define-macro", "LOOP=2,WHO=2"}},
           {{"LOOP", 0, "The stride doubles and does not halve"_t},
            {"BARRIER", 1, "There is no barrier between the rounds"_t},
            {"LOOP", 2, "The first round is left out"_t}}},
          {"transpose",
           "",
           "The kernel transposes a matrix through a tile. It is right, but slow."_t,
           {{"size", "64x64"}, {"block", "32x32"}, {"arg", "n=64"}, {"define-macro", "TILE=4"}},
           {{"TILE", 0, "The tile's rows have no padding"_t},
            {"TILE", 2, "The tile's rows are padded by two"_t},
            {"STORE", 1, "A warp writes down a column"_t}}}};
}

std::string lessonKernel(const std::string& name) {
  return std::string(kExampleFolder) + "/lessons/kernels/" + name + ".cu";
}

PossibleCause causeOf(const PuzzleKernel& kernel, const WrongLine& fault) {
  std::vector<Option> options = kernel.scene;
  options.push_back({"kernel", lessonKernel(kernel.name)});
  if (!kernel.reference.empty()) options.push_back({"reference", lessonKernel(kernel.reference)});
  Scene scene = applyOptions({}, options);
  const std::vector<CodeChoice> choices = choicesOf(readSource(scene.codeFile()));
  const CodeChoice& choice = *std::ranges::find(choices, fault.choice, &CodeChoice::name);
  choice.pick(fault.alternative, scene.editKernel().compile);
  return {fault.name, choice.alternatives[fault.alternative], scene, {}, Part::other, choice.line};
}

}  // namespace

Phrase symptomsOf(const Trace& trace, const Analysis& analysis) {
  const std::vector<Finding> list = analysis.findings.empty() ? wasteIn(trace) : analysis.findings;
  Phrase symptoms;
  for (const Finding& finding : list)
    symptoms = symptoms.then("{0}."_t(finding.what)).then(&finding == list.data() ? finding.where : Phrase());
  return symptoms;
}

Puzzle makeBlockPuzzle(std::uint32_t seed, const Launcher& launch) {
  Dice dice(seed);
  const std::vector<PuzzleKernel> kernels = puzzleKernels();
  const PuzzleKernel& kernel = kernels[dice.between(0, kernels.size() - 1)];
  Puzzle puzzle{seed, {}, dice.between(0, kernel.faults.size() - 1), kernel.purpose};
  for (const WrongLine& fault : kernel.faults) puzzle.causes.push_back(causeOf(kernel, fault));
  dice.shuffle(puzzle.causes);
  for (PossibleCause& cause : puzzle.causes) {
    if (&cause == &puzzle.causes[puzzle.answer]) continue;
    const Trace trace = launch(cause.scene).finish();
    cause.whyNot = "With that fault gridlens would say: {0}"_t(symptomsOf(trace, analyse(trace)));
  }
  return puzzle;
}

}  // namespace gridlens
