#pragma once

// A scene and a signature put together: what each parameter gets, chosen or inferred.

#include "app/model/code/program.h"
#include "app/model/trace.h"

namespace gridlens {

struct BoundParameter {
  std::string value;  // a scalar's value or a buffer's size, as --arg or --buffer would give it
  bool inferred = false;
  int buffer = -1;
};

struct Binding {
  Dim3 block;
  Dim3 grid;
  Triple<Count> extent;        // what the kernel is told to cover
  Triple<Count> work;          // the threads that this takes along each axis
  bool takesOneBlock = false;  // the grid is a guess for a kernel that never reads blockIdx
  Count sharedBytes = 0;
  std::vector<BoundParameter> parameters;
  std::vector<std::uint8_t> parameterBytes;  // a guess leaves the pointers to the host
  std::vector<Buffer> buffers;               // the parameters' buffers, then the __device__ variables
  int output = -1;                           // the buffer that is judged; none if the kernel has no buffers
  Projection shown;
  std::map<std::string, ptx::Bytes> constants;  // as Launch::constants
};

// The elements to a pixel that a launch has shown for some buffers, by their numbers.
using SeenChannels = std::map<int, Count>;

// Throws BadInput.
Binding bindKernel(const Scene& scene, const KernelProgram& program, const Signature& kernel,
                   const SeenChannels& seen = {});

// Gives the zeros of the buffer with this number what it holds before the launch.
void fillBuffer(const Scene& scene, const Buffer& buffer, int number, std::uint8_t* bytes);
// A copy of what that gives.
std::vector<std::uint8_t> bytesBeforeLaunch(const Trace& trace, int number);

// Why a binding takes one block.
Phrase oneBlockNote();

// The flags that would give what was inferred; empty if nothing was.
std::vector<std::string> inferredFlags(const Scene& scene, const Signature& kernel, const Binding& binding);

}  // namespace gridlens
