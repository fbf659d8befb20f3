#pragma once

// Judges a student's answer by the launch on their screen. No answer is stored anywhere.

#include "app/course/lesson.h"
#include "app/model/analysis.h"

namespace gridlens {

struct Feedback {
  bool right = false;
  Phrase hint;                 // for a wrong answer, from the student's own numbers
  std::size_t wrongField = 0;  // which of a prediction's numbers the hint is about
};

// The values that a prediction asks for. Throws BadInput if this launch has none.
std::vector<Count> valuesAskedFor(const PredictTask& task, const Trace& trace, const Analysis& analysis);

// `typed` has one entry for each quantity.
Feedback checkPrediction(const PredictTask& task, const std::vector<std::string>& typed, const Trace& trace,
                         const Analysis& analysis);
Feedback checkClick(const ClickTask& task, const MapCell& clicked, const Trace& trace);
Feedback checkLaunch(const LessonStep& step, const MakeTask& task, const Trace& trace, const Analysis& analysis);

// The first control that the step does not offer but that was used to make `scene`.
std::optional<LessonControl> forbiddenChange(const LessonStep& step, const Scene& scene);

}  // namespace gridlens
