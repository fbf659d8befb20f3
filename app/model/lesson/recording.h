#pragma once

#include "app/model/finding.h"

namespace gridlens {

// The lesson kernel's answers. Each engine supplies the records in its own way.
class LessonRecording : public Recording {
 public:
  explicit LessonRecording(std::shared_ptr<const std::uint8_t> marks) : marks_(std::move(marks)) {}

  std::shared_ptr<const std::uint8_t> marks(const Trace& trace, Projection projection) const final;
  std::vector<ptx::Access> accessesOf(const Trace& trace, Count thread) const final;
  Task<WarpAnalysis> warps(const Trace& trace, std::stop_token stop) const final;
  // A refused launch has none.
  std::span<const Record> records(const Trace& trace, Count first, Count count,
                                  std::vector<Record>& scratch) const override;

 private:
  std::shared_ptr<const std::uint8_t> marks_;
};

// Compares the output with the plain CPU loop's.
std::optional<Mismatch> firstMismatchOf(const Trace& trace, const std::stop_token& stop);

}  // namespace gridlens
