#pragma once

// The content of a published file (docs/sharing.md). What it holds has paths that run through it, as if it were a
// folder: week3.gridlens/blur.cu.

#include "app/model/code/exercise_code.h"

namespace gridlens {

constexpr std::string_view kPublishedExtension = ".gridlens";

// What only the toolkit could tell of a kernel.
struct PackedEntry {
  std::string name;
  std::optional<Count> registers;
  Count sharedBytes = 0;
  std::optional<int> axes;  // which the source helps to tell

  friend bool operator==(const PackedEntry&, const PackedEntry&) = default;
};

struct PackedKernel {
  std::vector<SourceFile> sources;  // by their names alone: the user's file, then its headers; a reference's are empty
  CompiledPtx ptx;
  std::map<std::string, PackedEntry> entries;  // by symbol
  int capability = 90;
  std::vector<PackedKernel> variants;  // all but the first, in the order of allPicks()

  friend bool operator==(const PackedKernel&, const PackedKernel&) = default;
};

struct Package {
  std::string document;  // a scene or a lesson, in TOML
  std::map<std::string, PackedKernel> kernels;
  std::map<std::string, std::string> images;      // the bytes of each file
  std::map<std::string, ExerciseCode> exercises;  // without their solutions
};

// By its name, to which a browser or an editor may have added .json or .txt.
bool isPublishedFile(const Path& file);
bool isPacked(const Path& path);

// All of these throw BadInput.
std::string textOf(const Package& package);
// `file` only names the text in errors.
Package parsePackage(std::string_view text, const Path& file);
std::shared_ptr<const Package> loadPackage(const Path& file);
// Its sources have whole paths.
PackedKernel packedKernel(const Path& path);
// The same, with the picks of these options written in.
PackedKernel packedVariant(const Path& path, const CompileOptions& options);
std::string packedImage(const Path& path);
ExerciseCode packedExercise(const Path& path);

}  // namespace gridlens
