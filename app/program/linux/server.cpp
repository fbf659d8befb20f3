#include "app/program/linux/server.h"

#include <fmt/format.h>

#include <cstring>

#include "app/base/text.h"

namespace gridlens {
namespace {

using runtime::Request;

// After a fault in a kernel, only these still work.
bool outlivesFault(Request request) {
  return request <= Request::fail || request == Request::describeDevice || request == Request::reset;
}

runtime::PointerFacts factsAbout(const Region* region) {
  if (!region) return {MemoryKind::pageable};
  return {region->kind, region->address, static_cast<Word>(region->size)};
}

}  // namespace

Server::Server(const Executable& executable, const RunOptions& options, std::stop_token stop)
    : options_(options),
      stop_(std::move(stop)),
      journal_(options.scene.kernel),
      sites_(executable.file),
      host_(executable, options, journal_.run.output) {
  constexpr double kLongestLimit = 1e8;
  if (const std::optional<double> limit = options.scene.kernel.timeLimit) {
    deadline_ =
        Host::Clock::now() + std::chrono::microseconds(static_cast<Count>(std::min(*limit, kLongestLimit) * 1e6));
  }
}

Task<int> Server::serve(runtime::Call call) {
  call_ = call;
  site_.reset();
  std::optional<CallFailed> failure;
  try {
    if (sticky_ != runtime::kSuccess && !outlivesFault(call.request)) co_return sticky_;
    if (call.request == Request::launch) co_return co_await launch();
    dispatch();
    co_return runtime::kSuccess;
  } catch (const CallFailed& failed) {
    failure = failed;
  }
  if (!failure->isReported) {
    const auto [name, text] = runtime::wordsFor(failure->error);
    journal_.report({FindingCode::apiError, "{0} fails"_t(function()),
                     "At {0} it returns {1} ({2})."_t(place().text(), name, text)},
                    {place()});
  }
  co_return failure->error;
}

void Server::dispatch() {
  switch (call_.request) {
    case Request::hello: return greet();
    case Request::crash: return explainCrash();
    case Request::fail:
      if (argument(0) == runtime::kNotSupported) {
        throw BadInput("{0}: gridlens cannot run {1}."_t(place().text(), function()));
      }
      if (argument(0) == runtime::kInvalidMemcpyDirection) {
        refuseCopy("A copy has the wrong direction"_t, {}, runtime::kInvalidMemcpyDirection);
      }
      throw CallFailed(static_cast<runtime::CudaError>(argument(0)));
    case Request::loadModule: return loadModule();
    case Request::addKernel: return addKernel();
    case Request::addVariable: return addVariable();
    case Request::describeDevice: return describeDevice();
    case Request::describeKernel: return describeKernel();
    case Request::allowShared: return allowShared();
    case Request::occupancy:
      if (static_cast<int>(argument(2)) <= 0) throw CallFailed(runtime::kInvalidValue);
      return put(static_cast<int>(blocksPerSm(kernelAt(1), static_cast<int>(argument(2)),
                                              static_cast<Count>(std::min<Word>(argument(3), INT32_MAX)))));
    case Request::allocate: return allocate();
    case Request::release: return release();
    case Request::registerMemory: return registerMemory();
    case Request::mapPointer: return mapPointer();
    case Request::describePointer: return put(factsAbout(heap_.find(argument(1))));
    case Request::findSymbol:
      if (!symbols_.contains(argument(1))) throw CallFailed(runtime::kInvalidSymbol);
      return put(factsAbout(heap_.find(symbols_[argument(1)])));
    case Request::copy: return copy();
    case Request::fill: return fill();
    case Request::createTexture: return createTexture();
    case Request::destroyTexture: return destroyTexture();
    case Request::createStream:
      return put(streams_.createStream({static_cast<unsigned>(argument(1)), static_cast<int>(argument(2))}));
    case Request::describeStream: return put(streams_.describe(argument(1)));
    case Request::destroyStream: return streams_.destroyStream(argument(0));
    case Request::createEvent: return put(streams_.createEvent(argument(1) != 0));
    case Request::destroyEvent: return streams_.destroyEvent(argument(0));
    case Request::recordEvent: return streams_.record(argument(0), argument(1));
    case Request::followEvent: return streams_.follow(argument(0), argument(1));
    case Request::elapsedTime:
      put(streams_.millisecondsBetween(argument(1), argument(2)));
      return journal_.note("The times between events are those of the CPU engine. They tell nothing of a GPU."_t);
    case Request::waitForEvent: streams_.waitForEvent(argument(0)); return settle();
    case Request::waitForStream: streams_.waitForStream(argument(0)); return settle();
    case Request::waitForDevice: streams_.waitForDevice(); return settle();
    case Request::reset:
      for (Unseen& launch : unseen_) launch.error = runtime::kSuccess;
      sticky_ = runtime::kSuccess;
      streams_.waitForDevice();
      settle();
      for (auto next = heap_.regions().begin(); next != heap_.regions().end();) {
        LiveRegion& region = next++->second;
        if (!region.isVariable) forget(region);
      }
      for (const auto& [handle, module] : modules_) initialiseVariables(module);
      return;
    default: return;
  }
}

void Server::greet() {
  if (std::string_view(call_.function) != runtime::kProtocol) {
    throw BadInput("A part of the program was compiled by nvcc itself. Build all of it again with gridlens nvcc."_t);
  }
  toolkitVersion_ = argument(0);
  std::string arch = options_.scene.arch;
  const std::string notes = host_.readBytes(argument(1), argument(2) - argument(1));
  for (const std::string_view note : split(notes, '\0')) {
    if (arch.empty()) arch = note.substr(0, note.find('\n'));
    if (!note.empty()) buildNotes_.emplace_back(note);
  }
  sm_ = realArchitecture(arch);
  site();  // the first question takes longest, and must not count as the time of a launch
}

// What the host has now waited for becomes known to it.
void Server::settle() {
  guard_.dropWaitedFor(streams_);
  std::string printed;
  std::string complaints;
  std::erase_if(unseen_, [&](const Unseen& launch) {
    if (!streams_.isWaitedFor(launch.ticket)) return false;
    printed += launch.printed;
    complaints += launch.complaint;
    if (sticky_ == runtime::kSuccess) sticky_ = launch.error;
    return true;
  });
  host_.print(runtime::Order::print, printed);
  host_.print(runtime::Order::printError, complaints);
  if (sticky_ != runtime::kSuccess) throw CallFailed(sticky_, true);
}

void Server::explainCrash() {
  const Word address = argument(0);
  const LiveRegion* region = heap_.find(address);
  // Another thread may have had the page opened since this one ran into it.
  if (guard_.protects(address) || (region && region->isMappedByHost())) {
    const std::optional<PageGuard::Write> write = guard_.letPass(address);
    if (!write || !region) return;
    return journal_.report(
        {FindingCode::missingSync, "The host uses {0} too early"_t(region->title()),
         "At {0}, {1} from {2} may still be writing it."_t(place().text(), write->writer, write->place.text()),
         "The call returns before the work is done. Wait first, with cudaDeviceSynchronize() or for its stream."_t},
        {place(), write->place});
  }
  explainBadAddress(address);
  throw CallFailed(runtime::kIllegalAddress, true);
}

void Server::explainBadAddress(Word address) {
  const Heap::Freed* freed = heap_.findFreed(address);
  const LiveRegion* region = heap_.findNear(address);
  if (freed && !heap_.find(address)) {
    journal_.report(
        {FindingCode::invalidPointer, "The host uses a freed pointer"_t,
         "At {0} it uses {1}, which was freed at {2}."_t(place().text(), freed->region.title(), freed->place.text())},
        {place(), freed->place});
  } else if (region && !region->hostMayUse()) {
    journal_.report({FindingCode::invalidPointer, "The host uses a device pointer"_t,
                     "At {0} it uses {1}, which is in device memory."_t(place().text(), region->title()),
                     address < region->address && region->address - address <= 16
                         ? "What comes from cudaMalloc is freed with cudaFree."_t  // free() looks just before its block
                         : "Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."_t},
                    {place(), region->place});
  } else if (call_.request == Request::crash && argument(1) != 0) {
    journal_.note(
        "The host's stack overflowed at {0}. Take a large array from malloc or std::vector, and check that recursion ends."_t(
            place().text()));
  } else {
    journal_.note("The host code crashed at {0}, on the address {1}."_t(place().text(), fmt::format("{:#x}", address)));
  }
}

void Server::finish(bool endedItself) {
  for (auto& [address, region] : heap_.regions()) {
    reportShortCopy(region);
    if (endedItself) checkLastUse(region);
  }
  for (const Unseen& launch : unseen_) {
    if (!endedItself || launch.printed.empty()) continue;
    Finding finding{FindingCode::missingSync, "What a kernel prints is lost"_t,
                    "The program ends without waiting for the launch at {0}."_t(launch.place.text()),
                    "Call cudaDeviceSynchronize() after it."_t};
    finding.severity = Severity::warning;
    journal_.report(finding, {launch.place});
  }
}

const CallSite& Server::site() {
  if (!site_) site_ = sites_.find(call_.stack);
  return *site_;
}

Phrase Server::function() const { return excerpt(replaceAll(call_.function, "_v2", "")); }

void Server::putBytes(Word address, const void* bytes, Word count) {
  if (address == 0) throw CallFailed(runtime::kInvalidValue);
  try {
    guard_.lifted(address, address + count,
                  [&] { host_.write(address, static_cast<const std::uint8_t*>(bytes), count); });
  } catch (const HostGone&) {
    explainBadAddress(address);
    throw;
  }
}

}  // namespace gridlens
