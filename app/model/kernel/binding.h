#pragma once

// A scene and a signature put together: what each parameter gets, chosen or inferred.

#include "app/model/kernel/program.h"
#include "app/model/scene.h"

namespace gridlens {

// How a buffer is drawn: rows of elements, with the slices of a volume one below the other.
struct BufferShape {
  Count width = 1;
  Count height = 1;  // of a slice
  Count depth = 1;
  Count pitch = 1;
  Count channels = 1;  // elements in a row that make one pixel of its picture

  Count rows() const { return height * depth; }
  Count elements() const { return pitch * rows(); }
};

enum class Contents : std::uint8_t { zeros, pixels, seeded };

struct KernelBuffer {
  std::string name;
  DataType type;
  BufferShape shape;
  Contents contents = Contents::zeros;
  bool sizeInferred = false;

  Count count() const { return shape.elements(); }
  Count bytes() const { return count() * type.bytes; }
};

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
  std::vector<std::uint8_t> parameterBytes;
  std::vector<KernelBuffer> buffers;  // the parameters' buffers, then the __device__ variables
  int output = -1;                    // the buffer that is judged; none if the kernel has no buffers
  int shown = -1;                     // the buffer on the maps
  bool showsReads = false;
};

// The elements to a pixel that a launch has shown for some buffers, by their numbers.
using SeenChannels = std::map<int, Count>;

// Throws BadInput.
Binding bindKernel(const Scene& scene, const KernelProgram& program, const Signature& kernel,
                   const SeenChannels& seen = {});

// What a buffer holds before the launch.
std::vector<std::uint8_t> initialContents(const Scene& scene, const Binding& binding, int buffer);

// Why a binding takes one block.
Phrase oneBlockNote();

// The flags that would give what was inferred; empty if nothing was.
std::vector<std::string> inferredFlags(const Scene& scene, const Signature& kernel, const Binding& binding);

}  // namespace gridlens
