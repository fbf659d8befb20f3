#pragma once

// What gridlens assumes where the user has not said how a kernel is launched.

#include "app/model/guess/binding.h"
#include "app/model/guess/shapes.h"
#include "app/model/guess/work_split.h"

namespace gridlens {

class Guesser {
 public:
  // `given` holds the values that the user typed. The arguments must outlive the guesser.
  Guesser(const Scene& scene, const Signature& kernel, const std::vector<Parameter>& parameters,
          const std::vector<Role>& roles, std::map<Role, Count> given);

  // What the kernel is told to cover.
  Extent extent() const;
  Dim3 block() const;
  Dim3 grid() const;
  // The threads that the kernel needs along each axis, in blocks of this size.
  Extent work(Dim3 block) const;
  // Whether no launch was chosen and the kernel is written for a single block.
  bool takesOneBlock() const;
  Count scalar(Role role) const;
  // `seenChannels` is 0 unless a launch has shown them.
  Count count(const Parameter& pointer, bool isOutput, Contents contents, Count seenChannels) const;
  BufferShape shapeOf(Count count, bool isOutput) const;

 private:
  std::optional<Count> given(Role role) const;
  bool has(Role role) const;
  bool blockIsOpen() const;
  bool fitsOneBlock() const;
  Dim3 usualBlock() const;
  std::optional<Count> vectorLength(const PointerUse& use) const;
  Count declaredRowLength() const;
  Count pitchUnit() const;
  Count pitch() const;

  const Scene& scene_;
  const Signature& kernel_;
  const std::vector<Parameter>& parameters_;
  const std::vector<Role>& roles_;
  std::map<Role, Count> given_;
  Extent size_;
  WorkSplit split_;
};

}  // namespace gridlens
