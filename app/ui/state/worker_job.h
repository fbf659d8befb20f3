#pragma once

// Only in the page: a job for its worker, which has the compiler. app/web/worker/runner.ts is the other side.

#include <deque>

#include "app/program/parcel/jobs.h"

namespace gridlens {

// The worker does one at a time: a new job ends the one before, and so does destroying it.
class WorkerJob {
 public:
  // The worker first gets a copy of the files in `folder`, unless that is empty.
  WorkerJob(parcel::Job kind, const parcel::Encoded& body, const Path& folder, Phrase doing);
  WorkerJob(const WorkerJob&) = delete;
  WorkerJob& operator=(const WorkerJob&) = delete;
  ~WorkerJob();

  // Ends the one that the worker has, if any.
  static void cancel();

  // The next that has come, if any. After the last of a job that has failed, it throws why.
  std::optional<parcel::Parcel> take();
  // Whether all has been taken.
  bool isDone() const { return hasEnded_ && replies_.empty() && !failure_; }
  bool wasCancelled() const { return wasCancelled_; }
  TaskProgress progress() const;

  // For the worker's side. A share of 1 means that the compiler is there.
  void noteLoading(double share) { loaded_ = share; }
  void receive(parcel::Reply kind, parcel::Parcel parcel);
  void fail(parcel::Failure why);

 private:
  std::deque<parcel::Parcel> replies_;
  std::optional<parcel::Failure> failure_;
  Phrase doing_;
  double loaded_ = 1;
  bool hasEnded_ = false;
  bool wasCancelled_ = false;
};

}  // namespace gridlens
