#pragma once

// The values of the options for a kernel of the user's own. The readers throw BadInput.

#include "app/model/scene.h"

namespace gridlens {

bool isKernelFile(const Path& path);
// Whether it is the name of a built-in example's file, such as "examples:/blur.cu".
bool isExampleFile(const std::string& file);
// "none" returns to the lesson kernel.
void chooseKernel(Scene& scene, const std::string& file, const Path& folder = {});
void chooseReference(Scene& scene, const std::string& file, const Path& folder);

// Adds "width=640", "a=9,b=2*n" or "mask=1,2,1". A name without a value is inferred again.
void readSettings(KernelChoice::Settings& settings, const std::string& text);
std::string settingsText(const KernelChoice::Settings& settings, const KernelChoice::Settings& base);

void readAllowed(CheckOptions& checks, const std::string& text);
std::string allowedText(const CheckOptions& checks, const CheckOptions& base);

// The built-in examples, by name ("blur").
std::vector<std::string> exampleNames();
Scene exampleScene(const std::string& name);

}  // namespace gridlens
