#pragma once

// Writes published files: a scene or a lesson with its kernels compiled, and its images. loadScene and loadLesson open
// them, with no compiler.

#include <functional>

#include "app/model/code/package.h"
#include "app/model/scene.h"

namespace gridlens {

// loadProgram, which this layer cannot see.
using CompileKernel = std::function<std::shared_ptr<const KernelProgram>(const KernelChoice&, int capability)>;

struct PublishedStep {
  Scene scene;
  std::string exerciseName;  // empty if it has none
  ExerciseCode exercise;
};

// Both give the text of the file. They throw BadInput, and what `compile` throws.
std::string publishScene(const Scene& scene, const CompileKernel& compile, bool hidesAnswer = false);
// `steps` are those of the file.
std::string publishLesson(const Path& file, const std::vector<PublishedStep>& steps, const CompileKernel& compile);

}  // namespace gridlens
