// The socket and the signals: the part of the program's side that is particular to Linux.

#include "connection.h"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "mailboxes.h"

// The linker makes these for the section in which each object file has its notes.
extern "C" __attribute__((weak)) const char __start_gridlens_notes[], __stop_gridlens_notes[];

namespace gridlens::runtime {
namespace {

constexpr int kMachineFailed = 3;
constexpr std::chrono::milliseconds kStillness(100);
constexpr Word kDeepestStack = Word{1} << 30;

std::mutex socketMutex;
thread_local bool isCalling = false;
pid_t connectedProcess = 0;
char* staging = nullptr;
Word loadedAt = 0;
Word loadedEnd = 0;
Word stackTop = 0;
// All pages that have ever been guarded lie between these.
std::atomic<Word> guardedFrom = ~Word{0};
std::atomic<Word> guardedEnd = 0;

void gather(const char* const* pointers, Word count) {
  char* values = staging + count * sizeof(Word);
  for (Word i = 0; i < count; ++i) {
    Word bytes = 0;
    std::memcpy(&bytes, staging + i * sizeof(Word), sizeof bytes);
    std::memcpy(values, pointers[i], bytes);
    values += bytes;
  }
}

bool carryOut(const Order& order) {
  auto* const address = reinterpret_cast<char*>(order.address);  // NOLINT(performance-no-int-to-ptr)
  switch (order.kind) {
    case Order::read:
    case Order::write:
      for (Word row = 0; row < order.rows; ++row) {
        char* const ours = address + row * order.pitch;
        char* const staged = staging + row * order.bytes;
        order.kind == Order::read ? std::memcpy(staged, ours, order.bytes) : std::memcpy(ours, staged, order.bytes);
      }
      return true;
    case Order::readText: return std::snprintf(staging, kStagingBytes, "%s", address) >= 0;
    case Order::gather: gather(reinterpret_cast<const char* const*>(address), order.rows); return true;
    case Order::print:
    case Order::printError:
      return std::fwrite(staging, 1, order.bytes, order.kind == Order::print ? stdout : stderr) == order.bytes;
    case Order::map:
      return mmap(address, order.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, kMemoryDescriptor,
                  static_cast<off_t>(order.pitch)) == address;
    case Order::protect:
      guardedFrom = std::min(guardedFrom.load(), order.address);
      guardedEnd = std::max(guardedEnd.load(), order.address + order.bytes);
      return mprotect(address, order.bytes, static_cast<int>(order.pitch)) == 0;
    default: return munmap(address, order.bytes) == 0;
  }
}

// A program cannot go on without its device.
template <class Transfer>
void insist(Transfer transfer) {
  while (true) {
    errno = 0;
    if (transfer() > 0) return;
    if (errno != EINTR) _exit(kMachineFailed);
  }
}

void wakeDevice() {
  insist([] { return ::send(kSocketDescriptor, "", 1, MSG_NOSIGNAL); });
}

bool sleepUntilWoken() {
  char byte = 0;
  insist([&] { return recv(kSocketDescriptor, &byte, 1, 0); });
  return true;
}

Stack stackOf(void* const* frames, int count) {
  Stack stack{};
  for (int i = 0, kept = 0; i < count; ++i) {
    if (const Word frame = wordOf(frames[i]); frame >= loadedAt && frame < loadedEnd) {
      stack.frames[kept++] = frame - loadedAt;
    }
  }
  return stack;
}

Crash::Cause causeOf(int signal, Word address) {
  switch (signal) {
    case SIGFPE: return Crash::division;
    case SIGILL: return Crash::illegalInstruction;
    case SIGABRT: return Crash::abort;
    default: return stackTop - address < kDeepestStack ? Crash::stackOverflow : Crash::badAddress;
  }
}

// Makes the processor raise SIGTRAP after one more instruction, or no longer.
void setSingleStep([[maybe_unused]] void* context, bool isOn) {
#ifdef __x86_64__
  constexpr greg_t kTrapFlag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = isOn ? flags | kTrapFlag : flags & ~kTrapFlag;
#endif
}

// The access to a guarded page is done, and any call lets the device guard it again.
void onStep(int signal, siginfo_t* info, void* context) {
  if (info->si_code != TRAP_TRACE) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  setSingleStep(context, false);
  exchange(messageOf("", DoNothing(), {}));
}

// Device memory is never mapped here, and memory that the device may still use is guarded. For that, the device
// answers with success, and the program goes on.
void onFatalSignal(int signal, siginfo_t* info, void* context) {
  constexpr int kOwnFrames = 2;  // this handler and the system's way back from it
  if (!isCalling && (info->si_code > 0 || signal == SIGABRT)) {
    void* frames[kMostFrames] = {};
    const int count = backtrace(frames, kMostFrames) - kOwnFrames;
    frames[kOwnFrames] = static_cast<char*>(frames[kOwnFrames]) + 1;  // like a return address, it is to follow its line
    const Crash crash{causeOf(signal, wordOf(info->si_addr)), wordOf(info->si_addr)};
    if (exchange(messageOf("", crash, stackOf(frames + kOwnFrames, count))).error == kSuccess)
      return setSingleStep(context, true);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catchFatalSignals() {
  // An overflow leaves no room on the program's own stack.
  static char handlersStack[1 << 18];
  const stack_t other{handlersStack, 0, sizeof handlersStack};
  sigaltstack(&other, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = onFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
  action.sa_sigaction = onStep;
  sigaction(SIGTRAP, &action, nullptr);
}

int noteProgramFile(dl_phdr_info* file, std::size_t /*size*/, void* /*data*/) {
  loadedAt = file->dlpi_addr;
  for (int i = 0; i < file->dlpi_phnum; ++i) {
    const auto& segment = file->dlpi_phdr[i];
    if (segment.p_type == PT_LOAD) loadedEnd = loadedAt + segment.p_vaddr + segment.p_memsz;
  }
  return 1;  // the program comes first
}

// A program that was started by hand becomes gridlens, which starts it again.
[[noreturn]] void startDevice(int argc, char** argv) {
  std::vector<const char*> words{"gridlens", "run", realpath("/proc/self/exe", nullptr), "--as", argv[0], "--"};
  words.insert(words.end(), argv + 1, argv + argc + 1);
  execv(GRIDLENS_PROGRAM, const_cast<char**>(words.data()));
  execvp(words.front(), const_cast<char**>(words.data()));
  std::fprintf(stderr, "%s: this program needs gridlens, which is neither %s nor on PATH.\n", argv[0],
               GRIDLENS_PROGRAM);
  _exit(kMachineFailed);
}

void connect(int argc, char** argv) {
  const char* const wish = std::getenv(kDeviceVariable);
  if (!wish) startDevice(argc, argv);
  if (std::strcmp(wish, "lines") == 0) std::setvbuf(stdout, nullptr, _IOLBF, 0);
  unsetenv(kDeviceVariable);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int descriptor : {kSocketDescriptor, kMemoryDescriptor}) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  staging = static_cast<char*>(
      mmap(nullptr, kStagingBytes + sizeof(Mailboxes), PROT_READ | PROT_WRITE, MAP_SHARED, kMemoryDescriptor, 0));
  if (staging == MAP_FAILED) _exit(kMachineFailed);
  connectedProcess = getpid();
  dl_iterate_phdr(noteProgramFile, nullptr);
  stackTop = wordOf(argv);
  catchFatalSignals();
  const char* const blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
  ask(kProtocol, Connect{CUDART_VERSION, blocking && std::strcmp(blocking, "1") == 0, wordOf(__start_gridlens_notes),
                         wordOf(__stop_gridlens_notes)});
}

}  // namespace

// Each shared library may bring a copy of the runtime. The loader sends all their calls to the first, and this one too.
void connectOnce(int argc, char** argv) {
  if (connectedProcess == 0) connect(argc, argv);
}

namespace {

// Before the constructors that register the program's kernels.
__attribute__((constructor(101))) void beforeKernels(int argc, char** argv) { connectOnce(argc, argv); }

}  // namespace

Stack currentStack() {
  void* frames[kMostFrames];
  return stackOf(frames, backtrace(frames, kMostFrames));
}

Reply exchange(const Message& message) {
  if (getpid() != connectedProcess) return {kInitializationError};  // as after any fork
  const std::lock_guard<std::mutex> lock(socketMutex);
  const int programsErrno = errno;
  isCalling = true;
  auto& boxes = *reinterpret_cast<Mailboxes*>(staging + kStagingBytes);
  boxes.calls.post(message, wakeDevice);
  for (Order order{}; boxes.orders.take(order, sleepUntilWoken) && order.kind != Order::done;)
    boxes.results.post(carryOut(order) ? 1 : 0, wakeDevice);
  Reply reply;
  std::memcpy(&reply, staging, sizeof reply);
  isCalling = false;
  errno = programsErrno;
  return reply;
}

// On a thread of ours, which outlives main.
void callWhenStill(void (*function)(), const std::atomic<Word>& changes) {
  std::thread([function, &changes] {
    for (Word before = changes;; before = changes) {
      std::this_thread::sleep_for(kStillness);
      if (changes == before) function();
    }
  }).detach();
}

void beforeSystemCall(const void* start, std::size_t bytes, bool writes) {
  if (isCalling || wordOf(start) >= guardedEnd || wordOf(start) + bytes <= guardedFrom) return;
  exchange(messageOf("", HostAccess{wordOf(start), bytes, writes}, currentStack()));
}

}  // namespace gridlens::runtime
