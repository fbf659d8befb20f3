// Commands that our runtime never sends, but a program that writes over its messages can.

#include "tests/device/listed_host.h"

namespace gridlens::test {
namespace {

using runtime::kInvalidValue;

TEST(ForgedCommands, OnlyMemoryOfAKindThatCanBeAllocatedIs) {
  ListedHost host;
  for (const auto kind : {runtime::MemoryKind::registered, runtime::MemoryKind::constant, runtime::MemoryKind{99}})
    EXPECT_EQ(host.send(runtime::Allocate{kind, {64}}).error, kInvalidValue);
}

TEST(ForgedCommands, RegisteredMemoryEndsBeforeTheDevicesAndTheLastAddress) {
  ListedHost host;
  EXPECT_EQ(host.send(runtime::RegisterMemory{~Word{0} - 8, 64}).error, kInvalidValue);
  EXPECT_EQ(host.send(runtime::RegisterMemory{(Word{0x2000} << 32) - 8, 64}).error, kInvalidValue);
}

TEST(ForgedCommands, ATextureHasAKnownFormat) {
  ListedHost host;
  const Word data = host.zeros(64);
  const auto errorOf = [&](int channels, int bytes, int kind) {
    return host.send(runtime::CreateTexture{data, 1, 1, 256, 0, channels, bytes, kind}).error;
  };
  EXPECT_EQ(errorOf(4, 4, 2), runtime::kSuccess);
  EXPECT_EQ(errorOf(0, 4, 2), kInvalidValue);
  EXPECT_EQ(errorOf(1, 64, 0), kInvalidValue);
  EXPECT_EQ(errorOf(1, 4, -1), kInvalidValue);
}

TEST(ForgedCommands, AKernelNeedsItsModule) {
  ListedHost host;
  EXPECT_EQ(host.send(runtime::AddKernel{8, 9, host.memory.holdText("add")}).error, runtime::kInvalidResourceHandle);
}

TEST(ForgedCommands, SlicesDoNotOverlap) {
  ListedHost host;
  const Word data = host.zeros(64);
  EXPECT_EQ(host.send(runtime::Fill{{data, 16, 32}, {16, 2, 8}}).error, runtime::kSuccess);
  EXPECT_EQ(host.send(runtime::Fill{{data, 16, 0}, {16, 2, Word{1} << 60}}).error, kInvalidValue);
  EXPECT_EQ(host.send(runtime::Copy{{data, 16, 32}, {data, 16, 16}, {16, 2, 2}}).error, kInvalidValue);
}

TEST(ForgedCommands, ACopyWithinTheHostEndsWithItsMemory) {
  ListedHost host;
  ptx::Bytes bytes(3 << 20);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = i % 251;
  const Word from = host.memory.hold(bytes);
  const Word to = host.memory.hold(ptx::Bytes(bytes.size()));
  for (const Word rows : {2, 3072}) {
    const Word pitch = bytes.size() / rows;
    std::fill_n(host.memory.bytesAt(to), bytes.size(), 0);
    host.send(runtime::Copy{{to, pitch}, {from, pitch}, {pitch, rows}});
    EXPECT_TRUE(std::equal(bytes.begin(), bytes.end(), host.memory.bytesAt(to))) << rows;
  }
  // The product of its sizes wraps round to 0.
  EXPECT_THROW(host.send(runtime::Copy{{to, 16}, {from, 16}, {16, Word{1} << 60}}), HostGone);
}

#ifdef __linux__  // only there is a cuBLAS
TEST(ForgedCommands, TheOperandsOfCublasFitEachOther) {
  using runtime::Blas;
  ListedHost host;
  const auto vector = [&](int length) {
    return runtime::BlasOperand{
        runtime::BlasOperand::vector, runtime::BlasOperand::f32, 'x', 1, length, host.zeros(length)};
  };
  EXPECT_EQ(host.ask(Blas{Blas::addScaled, vector(64), {}, vector(64)}).status, Blas::done);
  EXPECT_EQ(host.ask(Blas{Blas::addScaled, vector(1), {}, vector(64)}).status, Blas::badValue);
  EXPECT_EQ(host.ask(Blas{Blas::solve, vector(64), {}, vector(64)}).status, Blas::badValue);
}
#endif

}  // namespace
}  // namespace gridlens::test
