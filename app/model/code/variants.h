#pragma once

// A kernel's file may end in a list of choices, each of which names a piece of its code and what may stand in its
// place:
//
//   // gridlens choices
//   // TILE: tile[32][32];
//   // or: tile[32][33];
//
// The macro TILE=2 picks the second. The file with its picks written in, and without the list, is a variant.

#include "app/model/code/program.h"

namespace gridlens {

struct CodeChoice {
  std::string name;
  std::vector<std::string> alternatives;  // the first is what the file has
  std::size_t offset = 0;                 // of that in the file
  int line = 0;

  // From 0. Throws BadInput if the macro is no alternative's number.
  std::size_t pickIn(const CompileOptions& options) const;
  void pick(std::size_t alternative, CompileOptions& options) const;
};

// All of these throw BadInput.

// As it is on disk, published or built in, with its list.
SourceFile readSource(const Path& file);
std::vector<CodeChoice> choicesOf(const SourceFile& source);
SourceFile variantOf(const SourceFile& source, const CompileOptions& options);
// `options` for another file, such as the reference.
CompileOptions withoutPicks(const std::vector<CodeChoice>& choices, CompileOptions options);
// `options` with every combination of picks.
std::vector<CompileOptions> allPicks(const std::vector<CodeChoice>& choices, const CompileOptions& options);
// "-2-1" for the second alternative of the first choice and the first of the second; empty without choices.
std::string variantName(const SourceFile& source, const CompileOptions& options);

// What scripts/compile-lessons has made of this variant of a built-in lesson's file, such as its ".ptx". Empty for any
// other file.
std::string_view carriedFor(const Path& file, const CompileOptions& options, std::string_view extension);

}  // namespace gridlens
