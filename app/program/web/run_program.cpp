// The program runs on this thread, and calls back for its device and its streams.

#include <unistd.h>

#include <cstdio>

#include "app/base/text.h"
#include "app/device/device.h"
#include "app/program/endings.h"
#include "app/program/run.h"
#include "app/program/web/wasm_host.h"
#include "app/runtime/wasm/layout.h"

// In app/web/library.js. The words are C strings: the current folder, and then argv. Gives the exit status, or -1 if
// the program did not reach its end. What it prints and reads passes through `staging`.
extern "C" int browserRunHost(const char* wasm, std::size_t wasmBytes, const char* words, std::size_t wordBytes,
                              char* staging, std::size_t stagingBytes);

namespace gridlens {
namespace {

using Clock = Device::Clock;
using namespace std::chrono_literals;

constexpr Count kDeviceBytes = Count{1} << 30;
constexpr Count kMostPrinted = Count{16} << 20;
constexpr Count kMostWritten = Count{512} << 20;

class WasmSession {
 public:
  WasmSession(const WasmProgram& program, const RunOptions& options, const std::stop_token& stop)
      : program_(program),
        options_(options),
        sm_(realArchitecture(options.scene.arch.empty() ? program.arch : options.scene.arch)),
        journal_(options.scene.checks),
        host_(program, sm_, [this](bool isError, std::string_view text) { print(isError, text); }),
        device_(host_, journal_,
                {.scene = options.scene,
                 .sm = sm_,
                 .memoryBytes = kDeviceBytes,
                 .pointerBytes = 4,
                 .keepsInputs = options.keepsInputs,
                 .keepsInputOf = options.keepsInputOf},
                stop) {}

  ProgramRun run(const std::string& name) {
    std::string words = utf8(std::filesystem::current_path()) + '\0' + name;
    for (const std::string& argument : options_.arguments) words += '\0' + argument;
    const int status = browserRunHost(program_.host.data(), program_.host.size(), words.data(), words.size(),
                                      staging_.data(), staging_.size());
    if (failure_) {
      if (options_.onChange) options_.onChange(journal_.run);
      std::rethrow_exception(failure_);
    }
    if (isLate()) journal_.report(stoppedByTimeLimit(options_.scene.checks));
    if (status < 0 && !journal_.hasFault()) journal_.report(crashAfter(lastPlace_, {}), {lastPlace_});
    device_.finish(status < 0 ? std::nullopt : std::optional(status & 0xFF));
    return journal_.run;
  }

  // No exception may pass through the program. Gives whether it may go on.
  template <class Work>
  bool attempt(Work work) {
    try {
      work(*this);
      tell();
      return !hasCrashed_ && !isLate();
    } catch (const HostGone&) {
      return false;
    } catch (const std::bad_alloc&) {
      failure_ = std::make_exception_ptr(lacksMemory());
    } catch (...) {
      failure_ = std::current_exception();
    }
    return false;
  }

  void serve(ptx::Word message, ptx::Word answer) {
    Call call = host_.callAt(message);
    if (call.site.place().line > 0) lastPlace_ = call.site.place();
    if (call.function == runtime::kLacksMemory) throw lacksMemory();
    if (call.function == runtime::kThrows) call.command = uncaught();
    host_.beforeCall(call);
    host_.fetchShared(hasWaitingKernels_ ? nullptr : &call.command);
    const runtime::Reply reply = device_.submit(call).finish([&](const TaskProgress&) { tell(); });
    hasWaitingKernels_ = device_.pollWaitingKernels();
    host_.returnShared();
    // A GPU would have had room.
    if (reply.error == runtime::kMemoryAllocation) {
      std::erase_if(journal_.run.findings, [&](const Finding& each) { return each.places == std::vector{lastPlace_}; });
      throw lacksMemory();
    }
    host_.afterCall(call);
    hasCrashed_ = std::holds_alternative<runtime::Crash>(call.command);
    host_.answer(answer, reply);
    lastCall_ = Clock::now();
  }

  void pollKernels() {
    if (!hasWaitingKernels_) return;
    host_.fetchShared(nullptr);
    hasWaitingKernels_ = device_.pollWaitingKernels();
    host_.returnShared();
  }
  bool isStill() const { return Clock::now() - lastCall_ > 100ms; }

  void printStaged(bool isError, std::size_t bytes) { print(isError, {staging_.data(), bytes}); }

  std::size_t stageInput(std::size_t bytes) {
    if (!options_.capturesOutput) return std::max<ssize_t>(0, ::read(0, staging_.data(), bytes));
    const std::size_t copied = options_.input.copy(staging_.data(), bytes, inputRead_);
    inputRead_ += copied;
    return copied;
  }

  // The page's files are in memory.
  void countWritten(std::size_t bytes) {
    written_ += bytes;
    if (options_.capturesOutput && written_ > kMostWritten)
      throw BadInput("The program was stopped, since it had written more than {0} MB of files."_t(kMostWritten >> 20));
  }

 private:
  bool isLate() const { return Clock::now() >= device_.deadline(); }

  void tell() {
    const bool endsProgress = hasToldProgress_ && journal_.run.progress.empty();
    if (!options_.onChange || (Clock::now() - lastTold_ < 100ms && !endsProgress) || !journal_.hasChanged()) return;
    options_.onChange(journal_.run);
    lastTold_ = Clock::now();
    hasToldProgress_ = !journal_.run.progress.empty();
  }

  void print(bool isError, std::string_view text) {
    if (!options_.capturesOutput) {
      std::fwrite(text.data(), 1, text.size(), isError ? stderr : stdout);
      std::fflush(stdout);
      return;
    }
    std::string& output = journal_.run.output;
    output += text.substr(0, kMostCaptured - output.size());
    printed_ += std::ssize(text);
    if (printed_ > kMostPrinted)
      throw BadInput("The program was stopped, since it had printed more than {0} MB. Does a loop never end?"_t(
          kMostPrinted >> 20));
  }

  BadInput lacksMemory() const {
    return BadInput(
        "{0}: the program needs more memory than the page has."_t(lastPlace_.text())
            .then("The host and the device each have up to {0} MB there. Try smaller sizes."_t(kDeviceBytes >> 20)));
  }

  runtime::Crash uncaught() {
    if (program_.mayCatch)
      throw BadInput("{0}: the program throws an exception, and the page cannot catch one."_t(lastPlace_.text()));
    print(true, "terminate called after throwing an exception\n");
    return {runtime::Crash::abort, 0};
  }

  const WasmProgram& program_;
  const RunOptions& options_;
  Multiprocessor sm_;
  Journal journal_;
  WasmHost host_;
  Device device_;
  std::string staging_ = std::string(1 << 16, '\0');
  std::exception_ptr failure_;
  FileLine lastPlace_;
  Clock::time_point lastCall_, lastTold_;
  std::size_t inputRead_ = 0;
  Count printed_ = 0;
  Count written_ = 0;
  bool hasWaitingKernels_ = false;
  bool hasCrashed_ = false;
  bool hasToldProgress_ = false;
};

WasmSession* session = nullptr;

}  // namespace

// app/web/toolchain/host.ts calls these. False or -1 ends the program.
#define GRIDLENS_FOR_HOST(name) extern "C" __attribute__((used, export_name(#name))) int name

GRIDLENS_FOR_HOST(hostCalls)(std::uint32_t message, std::uint32_t answer) {
  return session->attempt([&](WasmSession& its) { its.serve(message, answer); }) ? 0 : -1;
}
GRIDLENS_FOR_HOST(hostIdles)() {
  return session->attempt([](WasmSession& its) { its.pollKernels(); }) ? static_cast<int>(session->isStill()) : -1;
}
GRIDLENS_FOR_HOST(hostPrints)(int stream, std::size_t bytes) {
  return session->attempt([&](WasmSession& its) { its.printStaged(stream == 2, bytes); }) ? 0 : -1;
}
GRIDLENS_FOR_HOST(hostWrites)(std::size_t bytes) {
  return session->attempt([&](WasmSession& its) { its.countWritten(bytes); }) ? 0 : -1;
}
GRIDLENS_FOR_HOST(hostReads)(std::size_t bytes) { return static_cast<int>(session->stageInput(bytes)); }

Task<ProgramRun> runProgram(Executable executable, RunOptions options, std::stop_token stop) {
  WasmSession own(*executable.wasm, options, stop);
  session = &own;
  co_return own.run(executable.name);
}

}  // namespace gridlens
