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

// For axis 0, 1 or 2: its name, which is i in an array, the name of its length, and how a thread works it out.
std::string coordinateName(const Scene& scene, int axis);
std::string lengthName(const Scene& scene, int axis);
std::string coordinateExpression(const Scene& scene, int axis);
// 1 for an array, 2 for an image and 3 for a volume.
int axisCount(const Scene& scene);
// When a thread returns; in an array, when it goes on.
std::string guardExpression(const Scene& scene);
std::string indexExpression(const Scene& scene);
// GRIDLENS_BLOCK_ID or GRIDLENS_LOCAL_ID without the terms that are 0 in this many dimensions.
std::string blockIdExpression(int dimensions);
std::string localIdExpression(int dimensions);

// Names (blockIdx.x is one), numbers, and single other characters.
std::vector<std::string_view> tokensOf(std::string_view code);

}  // namespace gridlens
