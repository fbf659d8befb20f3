#include "app/program/linux/posix.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "app/base/error.h"
#include "app/base/sandbox.h"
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

}  // namespace

std::int64_t machineMemoryBytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }
std::uint64_t pageBytes() { return sysconf(_SC_PAGESIZE); }
std::string signalName(int signal) { return strsignal(signal); }

int threadsOfProcess(int id, bool isInSandbox) {
  std::error_code error;
  const Path process = isInSandbox ? sandboxedProcess(id) : Path("/proc") / std::to_string(id);
  const std::filesystem::directory_iterator threads(process / "task", error);
  return static_cast<int>(std::distance(begin(threads), end(threads)));
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool Descriptor::send(std::span<const std::byte> bytes) const {
  return despiteSignals([&] { return ::send(number_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }) == std::ssize(bytes);
}

std::size_t Descriptor::receive(std::span<std::byte> bytes) const {
  return std::max<ssize_t>(0, despiteSignals([&] { return read(number_, bytes.data(), bytes.size()); }));
}

std::pair<Descriptor, Descriptor> socketPair() {
  int ends[2];
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> pipeEnds() {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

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

SharedMemory::SharedMemory() : file_(checked(memfd_create("gridlens", MFD_CLOEXEC | MFD_ALLOW_SEALING))) {
  checked(fcntl(file_.number(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL));  // or the child could take our pages away
}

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
