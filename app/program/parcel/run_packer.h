#pragma once

// Carries a ProgramRun to the page while it grows. Each parcel holds only what is new, so that a buffer travels once.

#include "app/device/launch_input.h"
#include "app/program/parcel/parcel.h"

namespace gridlens::parcel {

class RunPacker {
 public:
  Parcel pack(const ProgramRun& run);

 private:
  // These give the number by which the other end knows it, and add it to `news_` if it is new.
  std::size_t numberOf(const std::shared_ptr<const KernelProgram>& program);
  std::size_t numberOf(const std::shared_ptr<const Region>& region);
  std::size_t numberOf(const std::shared_ptr<const LaunchInput>& input);
  Encoded attach(const std::shared_ptr<ptx::ByteSet>& set, Count size);

  // They are held, so that no other can get the same address.
  std::map<std::shared_ptr<const KernelProgram>, std::size_t> programs_;
  std::map<std::shared_ptr<const Region>, std::size_t> regions_;
  std::map<std::shared_ptr<const LaunchInput>, std::size_t> inputs_;
  std::vector<Encoded> steps_;
  std::size_t outputBytes_ = 0;
  std::size_t spans_ = 0;
  Parcel news_;
};

class RunUnpacker {
 public:
  // Every parcel of one RunPacker, in order.
  void add(const Parcel& parcel);

  ProgramRun run;

 private:
  std::shared_ptr<const LaunchInput> inputOf(const Encoded& encoded) const;

  std::vector<std::shared_ptr<const KernelProgram>> programs_;
  std::vector<std::shared_ptr<const Region>> regions_;
  std::vector<std::shared_ptr<const LaunchInput>> inputs_;
};

}  // namespace gridlens::parcel
