#pragma once

#include <functional>
#include "app/model/code/program.h"
#include "app/model/scene.h"

namespace gridlens {

// A kernel's file and the headers that it finds beside it or on the include path, as they are now. nvcc -M cannot list
// them: it gives nothing when one header is missing, and does not see the includes of a UTF-16 file. Throws BadInput.
std::vector<SourceFile> readSources(const Path& file, const CompileOptions& options);
// Adds the files that a launch of the scene reads: its image, its kernel, its reference and their headers.
void addInputFiles(const Scene& scene, std::vector<Path>& files);

// What nvcc's output calls a copy.
std::string stagedName(std::size_t source);
// What to add to a source so that it has this instance of a template, such as "scale<float>".
std::string instantiationOf(const std::string& instance);

// nvcc reads only UTF-8 and hands its file's name to a shell, so it gets copies. This lays them out below `folder` as
// the includes expect, and returns nvcc's arguments for them. The macros are defined in the first copy. A header that
// is included by its whole path is read in place.
std::vector<std::string> stageSources(const std::vector<SourceFile>& sources, const CompileOptions& options,
                                      const Path& folder,
                                      const std::function<std::string(std::size_t)>& nameOf = stagedName);
// Whether the file is one of the toolkit's or the host compiler's, and so no place to send the user to.
bool isLibraryFile(const Path& file);
// Which source a file name in nvcc's output means.
std::optional<int> sourceNamed(const std::vector<SourceFile>& sources, std::string_view name);

}  // namespace gridlens
