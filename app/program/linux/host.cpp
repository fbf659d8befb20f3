#include "app/program/linux/host.h"

#include <fmt/format.h>

#include <cstring>

namespace gridlens {
namespace {

using runtime::kStagingBytes;
using runtime::Order;

constexpr std::size_t kMostCaptured = 1 << 20;
constexpr std::chrono::milliseconds kPatience{20};

// Calls visit(row, column, bytes, rows) for pieces that fit in the staging bytes.
template <class Visit>
void forEachPiece(Word bytes, Word rows, Visit visit) {
  if (bytes == 0) return;
  const Word rowsAtOnce = std::max<Word>(1, kStagingBytes / bytes);
  for (Word row = 0; row < rows; row += rowsAtOnce) {
    for (Word column = 0; column < bytes; column += kStagingBytes) {
      visit(row, column, std::min<Word>(kStagingBytes, bytes - column), std::min(rowsAtOnce, rows - row));
    }
  }
}

}  // namespace

Host::Host(const Executable& executable, const RunOptions& options, std::string& output)
    : output_(output), staging_(shared_.take(kStagingBytes).data) {
  Descriptor theirSocket;
  Descriptor theirOutput;
  const Descriptor input = inputHolding(options.input);
  std::tie(socket_, theirSocket) = socketPair(Framing::messages);
  ChildProcess::Surroundings surroundings{
      {{runtime::kSocketDescriptor, &theirSocket}, {runtime::kMemoryDescriptor, &shared_.descriptor()}},
      fmt::format("{}={}", runtime::kDeviceVariable, options.capturesOutput ? "lines" : "1"),
      options.capturesOutput};
  if (options.capturesOutput) {
    std::tie(outputPipe_, theirOutput) = pipeEnds();
    surroundings.descriptors.insert({{0, &input}, {1, &theirOutput}, {2, &theirOutput}});
  }
  std::vector<std::string> words = options.arguments;
  words.insert(words.begin(), executable.name);
  process_.emplace(executable.file, words, surroundings);
}

bool Host::waitForSocket(std::chrono::milliseconds limit) {
  const auto [called, printed] = waitForEither(socket_, outputPipe_, limit);
  if (printed) {
    std::array<char, 1 << 16> text;
    const std::size_t bytes = outputPipe_.receive(std::as_writable_bytes(std::span(text)));
    output_.append(text.data(), std::min(bytes, kMostCaptured - output_.size()));
    if (bytes == 0) outputPipe_ = Descriptor();
  }
  return called;
}

void Host::collectOutput() { waitForSocket({}); }

std::optional<runtime::Call> Host::nextCall(Clock::time_point until) {
  while (Clock::now() < until) {
    if (!waitForSocket(socket_ ? kPatience : std::chrono::milliseconds(1))) {
      if (process_->hasEnded()) break;
      continue;
    }
    runtime::Call call{};
    if (socket_.receive(std::as_writable_bytes(std::span(&call, 1))) == sizeof call) {
      call.function[sizeof call.function - 1] = '\0';
      return call;
    }
    socket_ = Descriptor();
  }
  return std::nullopt;
}

void Host::answer(int error) {
  const Order done{Order::done, static_cast<Word>(error)};
  socket_.send(std::as_bytes(std::span(&done, 1)));
}

bool Host::order(Order::Kind kind, Word address, Word bytes, Word rows, Word pitch) {
  const Order order{kind, address, bytes, rows, pitch};
  if (!socket_.send(std::as_bytes(std::span(&order, 1)))) throw HostGone();
  while (!waitForSocket(kPatience)) {
    if (process_->hasEnded()) throw HostGone();
  }
  std::byte succeeded{};
  if (socket_.receive({&succeeded, 1}) == 0) throw HostGone();
  return succeeded != std::byte{0};
}

void Host::read(Word address, std::uint8_t* ours, Word bytes, Word rows, Word pitch, Word ourPitch) {
  forEachPiece(bytes, rows, [&](Word row, Word column, Word width, Word height) {
    order(Order::read, address + row * pitch + column, width, height, pitch);
    for (Word i = 0; i < height; ++i)
      std::memcpy(ours + (row + i) * ourPitch + column, staging_.get() + i * width, width);
  });
}

void Host::write(Word address, const std::uint8_t* ours, Word bytes, Word rows, Word pitch, Word ourPitch) {
  forEachPiece(bytes, rows, [&](Word row, Word column, Word width, Word height) {
    for (Word i = 0; i < height; ++i)
      std::memcpy(staging_.get() + i * width, ours + (row + i) * ourPitch + column, width);
    order(Order::write, address + row * pitch + column, width, height, pitch);
  });
}

std::string Host::readText(Word address) {
  order(Order::readText, address, 0);
  return {staging_.get(), std::find(staging_.get(), staging_.get() + kStagingBytes, 0)};
}

std::string Host::readBytes(Word address, Word bytes) {
  std::string text(bytes, '\0');
  read(address, reinterpret_cast<std::uint8_t*>(text.data()), bytes);
  return text;
}

void Host::print(Order::Kind stream, std::string_view text) {
  forEachPiece(text.size(), 1, [&](Word /*row*/, Word column, Word width, Word /*height*/) {
    std::memcpy(staging_.get(), text.data() + column, width);
    order(stream, 0, width);
  });
}

}  // namespace gridlens
