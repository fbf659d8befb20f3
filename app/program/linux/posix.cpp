#include "app/program/linux/posix.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "app/base/error.h"
#include "app/ptx/type.h"

namespace gridlens {
namespace {

Error startFailure(int error) { return Error("The program cannot be started ({0})."_t(std::strerror(error))); }

int checked(int result) {
  if (result < 0) throw startFailure(errno);
  return result;
}

template <class Call>
auto despiteSignals(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

// The child stays a zombie, so that its id cannot come to mean another process.
siginfo_t stateOfChild(int id, int flags) {
  siginfo_t state{};
  despiteSignals([&] { return waitid(P_PID, id, &state, WEXITED | WNOWAIT | flags); });
  return state;
}

}  // namespace

Path ownExecutable() { return std::filesystem::read_symlink("/proc/self/exe"); }
std::int64_t machineMemoryBytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }
std::uint64_t pageBytes() { return sysconf(_SC_PAGESIZE); }
std::string signalName(int signal) { return strsignal(signal); }

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool Descriptor::send(std::span<const std::byte> bytes) const {
  return despiteSignals([&] { return ::send(number_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }) == std::ssize(bytes);
}

std::size_t Descriptor::receive(std::span<std::byte> bytes) const {
  return std::max<ssize_t>(0, despiteSignals([&] { return read(number_, bytes.data(), bytes.size()); }));
}

std::pair<Descriptor, Descriptor> socketPair(Framing framing) {
  int ends[2];
  checked(socketpair(AF_UNIX, (framing == Framing::stream ? SOCK_STREAM : SOCK_SEQPACKET) | SOCK_CLOEXEC, 0, ends));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> pipeEnds() {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor emptyInput() { return Descriptor(checked(open("/dev/null", O_RDWR | O_CLOEXEC))); }

Descriptor inputHolding(std::string_view text) {
  Descriptor file(checked(memfd_create("input", MFD_CLOEXEC)));
  for (std::size_t done = 0; done < text.size();) {
    const auto written = despiteSignals(
        [&] { return pwrite(file.number(), &text[done], text.size() - done, static_cast<off_t>(done)); });
    if (written <= 0) throw startFailure(errno);
    done += written;
  }
  return file;
}

std::pair<bool, bool> waitForEither(const Descriptor& first, const Descriptor& second,
                                    std::chrono::milliseconds limit) {
  pollfd watched[] = {{first.number(), POLLIN, 0}, {second.number(), POLLIN, 0}};
  poll(watched, 2, static_cast<int>(limit.count()));
  return {watched[0].revents != 0, watched[1].revents != 0};
}

ChildProcess::ChildProcess(const Path& program, std::vector<std::string> words, const Surroundings& surroundings)
    : isApart_(surroundings.isApart) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  std::string added = surroundings.variable;
  std::vector<char*> variables(added.empty() ? 0 : 1, added.data());
  for (char** variable = environ; *variable; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  int error = posix_spawnattr_setflags(&attributes, isApart_ ? POSIX_SPAWN_SETPGROUP : 0);
  for (const auto& [number, ours] : surroundings.descriptors) {
    if (error == 0) error = posix_spawn_file_actions_adddup2(&actions, ours->number(), number);
  }
  if (error == 0) error = posix_spawn(&id_, program.c_str(), &actions, &attributes, arguments.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw startFailure(error);
}

ChildProcess::~ChildProcess() {
  kill();
  despiteSignals([&] { return waitpid(id_, nullptr, 0); });
}

void ChildProcess::kill() const { ::kill(isApart_ ? -id_ : id_, SIGKILL); }

bool ChildProcess::hasEnded() const { return stateOfChild(id_, WNOHANG).si_pid != 0; }

int ChildProcess::wait() const {
  const siginfo_t state = stateOfChild(id_, 0);
  return state.si_code == CLD_EXITED ? state.si_status : -state.si_status;
}

SharedMemory::SharedMemory() : file_(checked(memfd_create("gridlens", MFD_CLOEXEC))) {}

SharedMemory::Piece SharedMemory::take(std::uint64_t bytes) {
  bytes = ptx::roundUp(bytes, pageBytes());
  if (ftruncate(file_.number(), static_cast<off_t>(size_ + bytes)) != 0) throw std::bad_alloc();
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), static_cast<off_t>(size_));
  if (data == MAP_FAILED) throw std::bad_alloc();
  const auto giveBack = [bytes](std::uint8_t* taken) {
    madvise(taken, bytes, MADV_REMOVE);
    munmap(taken, bytes);
  };
  return {{static_cast<std::uint8_t*>(data), giveBack}, std::exchange(size_, size_ + bytes)};
}

}  // namespace gridlens
