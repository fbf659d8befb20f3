#include "app/program/linux/host_process.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "app/compile/nvcc.h"

namespace gridlens {
namespace {

using runtime::kStagingBytes;
using runtime::Order;

constexpr std::chrono::milliseconds kPatience{20};
// Once the socket has closed, the program is about to end.
constexpr std::chrono::milliseconds kShortestSleep{1};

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

std::optional<Sandbox> sandboxOf(const Executable& executable) {
  if (executable.sandbox.empty()) return std::nullopt;
  Sandbox sandbox = sandboxWithToolchain({executable.file});
  sandbox.copied = executable.sandbox;
  return sandbox;
}

HostProcess::HostProcess(const Executable& executable, const RunOptions& options, std::string& output)
    : output_(output), staging_(shared_.take(kStagingBytes + sizeof(runtime::Mailboxes)).data) {
  Descriptor theirSocket;
  Descriptor theirOutput;
  const Descriptor input = inputHolding(options.input);
  std::tie(socket_, theirSocket) = socketPair();
  ChildProcess::Surroundings surroundings{
      {{runtime::kSocketDescriptor, theirSocket.number()}, {runtime::kMemoryDescriptor, shared_.descriptor().number()}},
      {fmt::format("{}={}", runtime::kDeviceVariable, options.capturesOutput ? "lines" : "1")},
      {},
      options.capturesOutput,
      sandboxOf(executable)};
  if (options.capturesOutput) {
    std::tie(outputPipe_, theirOutput) = pipeEnds();
    surroundings.descriptors.insert({{0, input.number()}, {1, theirOutput.number()}, {2, theirOutput.number()}});
  }
  std::vector<std::string> words = options.arguments;
  words.insert(words.begin(), executable.name);
  process_.emplace(executable.file, words, surroundings);
}

bool HostProcess::sleep(std::chrono::milliseconds limit) {
  const auto [isWoken, printed] =
      waitForEither(socket_, outputPipe_, socket_ ? limit : std::min(limit, kShortestSleep));
  std::array<char, 1 << 16> text;
  if (printed) {
    const std::size_t bytes = outputPipe_.receive(std::as_writable_bytes(std::span(text)));
    output_.append(text.data(), std::min(bytes, kMostCaptured - output_.size()));
    if (bytes == 0) outputPipe_ = Descriptor();
  }
  if (isWoken && socket_.receive(std::as_writable_bytes(std::span(text))) == 0) socket_ = Descriptor();
  return isWoken || !process_->hasEnded();
}

void HostProcess::collectOutput() { sleep({}); }

runtime::Mailboxes& HostProcess::mailboxes() {
  return *reinterpret_cast<runtime::Mailboxes*>(staging_.get() + kStagingBytes);
}

std::optional<runtime::Message> HostProcess::nextMessage(Clock::time_point until) {
  runtime::Message message{};
  if (Clock::now() >= until ||
      !mailboxes().calls.take(message, [&] { return sleep(kPatience) && Clock::now() < until; })) {
    collectOutput();
    return std::nullopt;
  }
  return message;
}

void HostProcess::post(const Order& order) {
  mailboxes().orders.post(order, [&] { socket_.send(std::as_bytes(std::span("", 1))); });
}

void HostProcess::answer(const runtime::Reply& reply) {
  std::memcpy(staging_.get(), &reply, sizeof reply);
  post({Order::done});
}

bool HostProcess::order(Order::Kind kind, Word address, Word bytes, Word rows, Word pitch) {
  post({kind, address, bytes, rows, pitch});
  std::uint8_t succeeded = 0;
  if (!mailboxes().results.take(succeeded, [&] { return sleep(kPatience); })) throw HostGone();
  return succeeded != 0;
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
