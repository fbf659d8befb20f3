#include "app/ui/state/worker_job.h"

#include <cstdlib>
#include <utility>

#include "app/ui/toolkit/browser.h"

namespace gridlens {
namespace {

WorkerJob* jobInWorker = nullptr;
std::vector<parcel::Attachment> attachmentsSoFar;

}  // namespace

WorkerJob::WorkerJob(parcel::Job kind, const parcel::Encoded& body, const Path& folder, Phrase doing)
    : doing_(std::move(doing)) {
  cancel();
  const std::vector<std::uint8_t> bytes = parcel::Encoded::to_cbor(parcel::Encoded::array({kind, body}));
  attachmentsSoFar.clear();
  jobInWorker = this;
  browserStartJob(bytes.data(), bytes.size(), folder.c_str());
}

WorkerJob::~WorkerJob() {
  if (jobInWorker == this) cancel();
}

void WorkerJob::cancel() {
  if (!jobInWorker) return;
  jobInWorker->wasCancelled_ = true;
  jobInWorker->fail({"The launch was cancelled."_t});
}

std::optional<parcel::Parcel> WorkerJob::take() {
  if (!replies_.empty()) {
    parcel::Parcel first = std::move(replies_.front());
    replies_.pop_front();
    return first;
  }
  if (!failure_) return std::nullopt;
  if (!failure_->errors.empty()) throw BuildError(failure_->message, failure_->errors);
  if (failure_->isBadInput) throw BadInput(failure_->message);
  throw Error(failure_->message);
}

TaskProgress WorkerJob::progress() const {
  if (loaded_ < 1) return {"Loading the compiler…"_t, loaded_, true};
  return {doing_, std::nullopt, true};
}

void WorkerJob::receive(parcel::Reply kind, parcel::Parcel parcel) {
  using parcel::Reply;
  if (kind == Reply::failed) {
    failure_ = parcel::decode<parcel::Failure>(parcel.contents);
  } else {
    replies_.push_back(std::move(parcel));
  }
  hasEnded_ = kind != Reply::soFar;
  if (hasEnded_) jobInWorker = nullptr;
}

void WorkerJob::fail(parcel::Failure why) {
  failure_ = std::move(why);
  hasEnded_ = true;
  jobInWorker = nullptr;
  attachmentsSoFar.clear();
  browserEndJob();
}

extern "C" {

void GRIDLENS_EXPORT(pageWorkerLoads)(double share) {
  if (jobInWorker) jobInWorker->noteLoading(share);
}

// These two take over bytes from malloc.
void GRIDLENS_EXPORT(pageWorkerAttached)(std::uint8_t* bytes, std::size_t size) {
  attachmentsSoFar.push_back({{bytes, std::free}, size});
}

void GRIDLENS_EXPORT(pageWorkerReplied)(std::uint8_t* bytes, std::size_t size) {
  const std::shared_ptr<std::uint8_t> owned(bytes, std::free);
  if (!jobInWorker) return;
  try {
    parcel::Encoded reply = parcel::Encoded::from_cbor(bytes, bytes + size);
    jobInWorker->receive(reply.at(0).get<parcel::Reply>(),
                         {std::move(reply.at(1)), std::exchange(attachmentsSoFar, {})});
  } catch (const std::exception& failure) {
    jobInWorker->fail({describe(failure)});
  }
}

// `kind` is a Trouble of app/web/worker/messages.ts.
void GRIDLENS_EXPORT(pageWorkerFailed)(const char* kind, const char* detail) {
  if (!jobInWorker) return;
  const std::string_view trouble = kind;
  jobInWorker->fail({trouble == "load" ? "The compiler could not be loaded. Check the network, then press Run again."_t
                     : trouble == "memory" ? "There is not enough memory. Try a smaller launch."_t
                                           : "The compiler or the program has stopped: {0}"_t(std::string(detail))});
}
}

}  // namespace gridlens
