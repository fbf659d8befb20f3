#pragma once

// Judges a student's answer by the launch on their screen, or by the author's own answer.

#include "app/checks/analysis.h"
#include "app/course/stored_run.h"

namespace gridlens {

struct OccupancyBasis;

struct Feedback {
  bool right = false;
  Phrase hint;                 // for a wrong answer, from the student's own numbers
  std::size_t wrongField = 0;  // which of a prediction's numbers the hint is about
};

// In these, `shown` is what the occupancy lens goes by, where there is one.

// The values that a prediction asks for. Throws BadInput if this launch has none.
std::vector<Count> valuesAskedFor(const PredictTask& task, const Trace& trace, const Analysis& analysis,
                                  const OccupancyBasis* shown = nullptr);

// `typed` has one entry for each quantity.
Feedback checkPrediction(const PredictTask& task, const std::vector<std::string>& typed, const Trace& trace,
                         const Analysis& analysis, const OccupancyBasis* shown = nullptr);
Feedback checkClick(const ClickTask& task, const MapCell& clicked, const Trace& trace);
Feedback checkLaunch(const LessonStep& step, const MakeTask& task, const Trace& trace, const Analysis& analysis,
                     const OccupancyBasis* shown = nullptr);
Feedback checkRun(const MakeTask& task, const StoredRun& run, const Language& language);
Feedback checkOption(const ChooseTask& task, std::size_t chosen);
// Letter case, spaces and the way a number is written do not matter.
Feedback checkAnswer(const AnswerTask& task, std::string_view typed);

}  // namespace gridlens
