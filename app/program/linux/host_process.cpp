#include "app/program/linux/host_process.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <thread>

namespace gridlens {
namespace {

using runtime::kStagingBytes;
using runtime::Order;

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

HostProcess::HostProcess(const Executable& executable, const RunOptions& options, std::string& output)
    : output_(output), staging_(shared_.take(kStagingBytes).data) {
  Descriptor theirSocket;
  Descriptor theirOutput;
  const Descriptor input = inputHolding(options.input);
  std::tie(socket_, theirSocket) = socketPair(Framing::messages);
  ChildProcess::Surroundings surroundings{
      {{runtime::kSocketDescriptor, theirSocket.number()}, {runtime::kMemoryDescriptor, shared_.descriptor().number()}},
      {fmt::format("{}={}", runtime::kDeviceVariable, options.capturesOutput ? "lines" : "1")},
      {},
      options.capturesOutput};
  if (options.capturesOutput) {
    std::tie(outputPipe_, theirOutput) = pipeEnds();
    surroundings.descriptors.insert({{0, input.number()}, {1, theirOutput.number()}, {2, theirOutput.number()}});
  }
  std::vector<std::string> words = options.arguments;
  words.insert(words.begin(), executable.name);
  process_.emplace(executable.file, words, surroundings);
}

bool HostProcess::waitForSocket(std::chrono::milliseconds limit) {
  std::pair<bool, bool> ready = waitForEither(socket_, outputPipe_, {});
  for (const Clock::time_point until = Clock::now() + runtime::kEagerWait;
       limit.count() > 0 && !ready.first && !ready.second;) {
    std::this_thread::yield();
    const bool sleeps = Clock::now() >= until;
    ready = waitForEither(socket_, outputPipe_, sleeps ? std::exchange(limit, {}) : std::chrono::milliseconds());
  }
  const auto [called, printed] = ready;
  if (printed) {
    std::array<char, 1 << 16> text;
    const std::size_t bytes = outputPipe_.receive(std::as_writable_bytes(std::span(text)));
    output_.append(text.data(), std::min(bytes, kMostCaptured - output_.size()));
    if (bytes == 0) outputPipe_ = Descriptor();
  }
  return called;
}

void HostProcess::collectOutput() { waitForSocket({}); }

std::optional<runtime::Message> HostProcess::nextMessage(Clock::time_point until) {
  while (Clock::now() < until) {
    if (!waitForSocket(socket_ ? kPatience : std::chrono::milliseconds(1))) {
      if (process_->hasEnded()) break;
      continue;
    }
    runtime::Message message{};
    if (socket_.receive(std::as_writable_bytes(std::span(&message, 1))) == sizeof message) {
      message.function[sizeof message.function - 1] = '\0';
      return message;
    }
    socket_ = Descriptor();
  }
  return std::nullopt;
}

void HostProcess::answer(const runtime::Reply& reply) {
  std::memcpy(staging_.get(), &reply, sizeof reply);
  const Order done{Order::done};
  socket_.send(std::as_bytes(std::span(&done, 1)));
}

bool HostProcess::order(Order::Kind kind, Word address, Word bytes, Word rows, Word pitch) {
  const Order order{kind, address, bytes, rows, pitch};
  if (!socket_.send(std::as_bytes(std::span(&order, 1)))) throw HostGone();
  while (!waitForSocket(kPatience)) {
    if (process_->hasEnded()) throw HostGone();
  }
  std::byte succeeded{};
  if (socket_.receive({&succeeded, 1}) == 0) throw HostGone();
  return succeeded != std::byte{0};
}

void HostProcess::read(const Host::Rows& rows, std::uint8_t* ours) {
  forEachPiece(rows.bytes, rows.count, [&](Word row, Word column, Word width, Word height) {
    order(Order::read, rows.address + row * rows.pitch + column, width, height, rows.pitch);
    for (Word i = 0; i < height; ++i)
      std::memcpy(ours + (row + i) * rows.ourPitch + column, staging_.get() + i * width, width);
  });
}

void HostProcess::write(const Host::Rows& rows, const std::uint8_t* ours) {
  forEachPiece(rows.bytes, rows.count, [&](Word row, Word column, Word width, Word height) {
    for (Word i = 0; i < height; ++i)
      std::memcpy(staging_.get() + i * width, ours + (row + i) * rows.ourPitch + column, width);
    order(Order::write, rows.address + row * rows.pitch + column, width, height, rows.pitch);
  });
}

// A kernel's parameters are far smaller than the staging bytes.
ptx::Bytes HostProcess::gather(Word list, const std::vector<Word>& sizes) {
  const std::span listed = std::as_bytes(std::span(sizes));
  std::memcpy(staging_.get(), listed.data(), listed.size());
  order(Order::gather, list, 0, sizes.size());
  const std::uint8_t* values = staging_.get() + listed.size();
  return {values, values + std::reduce(sizes.begin(), sizes.end())};
}

std::string HostProcess::readText(Word address) {
  order(Order::readText, address, 0);
  return {staging_.get(), std::find(staging_.get(), staging_.get() + kStagingBytes, 0)};
}

std::string HostProcess::readBytes(Word address, Word bytes) {
  std::string text(bytes, '\0');
  read({address, bytes}, reinterpret_cast<std::uint8_t*>(text.data()));
  return text;
}

void HostProcess::print(Order::Kind stream, std::string_view text) {
  forEachPiece(text.size(), 1, [&](Word /*row*/, Word column, Word width, Word /*height*/) {
    std::memcpy(staging_.get(), text.data() + column, width);
    order(stream, 0, width);
  });
}

}  // namespace gridlens
