#pragma once

// Code as the views show it. The lesson kernel's is put together from the rows of kernels/expressions.h.

#include <string>
#include <vector>

#include "app/model/scene.h"

namespace gridlens {

// The parts of a program that a line can be, and that a finding can blame.
enum class Part : std::uint8_t { other, coords, guard, index, write, grid, block, launch };

struct CodeLine {
  std::string text;
  Part part = Part::other;
  std::string expression;  // what the line works out, if anything
  std::string variable;    // the name that it gives the result
  int number = 0;          // in the user's file
};
using Listing = std::vector<CodeLine>;

struct KernelLaunch;
struct SourceFile;

Listing kernelListing(const Scene& scene);
Listing kernelListing(const KernelLaunch& launch);
// The dim3s and the launch.
Listing hostListing(const Scene& scene);
Listing hostListing(const KernelLaunch& launch);
// The lines [first, last] that the file has.
Listing sourceListing(const SourceFile& source, int first, int last);
std::string sourceText(const Listing& listing, std::string_view indent = "");

std::string xExpression(Coords coords);
std::string yExpression(Coords coords);
std::string guardExpression(Guard guard, Coords coords);
std::string indexExpression(Index index);
// GRIDLENS_BLOCK_ID or GRIDLENS_LOCAL_ID without the terms that are 0 in this many dimensions.
std::string blockIdExpression(int dimensions);
std::string localIdExpression(int dimensions);

// Names (blockIdx.x is one), numbers, and single other characters.
std::vector<std::string_view> tokensOf(std::string_view code);

}  // namespace gridlens
