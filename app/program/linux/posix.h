#pragma once

// What running a program needs from the operating system, besides its process. Whatever cannot be had throws Error.

#include <chrono>
#include <span>
#include <utility>

#include "app/base/system.h"

namespace gridlens {

std::int64_t machineMemoryBytes();
std::uint64_t pageBytes();
std::string signalName(int signal);
int threadsOfProcess(int id, bool isInSandbox);

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  // For sockets. False, or 0, once the other end has gone.
  bool send(std::span<const std::byte> bytes) const;
  std::size_t receive(std::span<std::byte> bytes) const;

 private:
  int number_;
};

std::pair<Descriptor, Descriptor> socketPair();
std::pair<Descriptor, Descriptor> pipeEnds();  // to read, and to write
// A file in memory, to be read from its start.
Descriptor inputHolding(std::string_view text);
// Which of the two can be read without waiting. A closed one never can.
std::pair<bool, bool> waitForEither(const Descriptor& first, const Descriptor& second, std::chrono::milliseconds limit);

// Memory that a child can map too.
class SharedMemory {
 public:
  struct Piece {
    std::shared_ptr<std::uint8_t> data;
    std::uint64_t offset;
  };

  SharedMemory();
  const Descriptor& descriptor() const { return file_; }
  // Zeros, which are given back with the last pointer to them. Throws std::bad_alloc.
  Piece take(std::uint64_t bytes);

 private:
  Descriptor file_;
  std::uint64_t size_ = 0;
};

}  // namespace gridlens
