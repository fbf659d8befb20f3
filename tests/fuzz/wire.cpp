#include "tests/fuzz/wire.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <numeric>

#include "app/base/text.h"
#include "app/base/zeroed.h"
#include "app/compile/loading.h"
#include "app/device/device.h"
#include "app/program/guarded_host.h"

namespace gridlens::test {
namespace {

using runtime::Word;

// In the order of runtime::Command.
const std::vector<std::string_view> kCommandNames = split(
    "Connect Fail DoNothing HostAccess Crash DescribeDevice SetLimits Reset LoadModule AddKernel AddVariable "
    "FindSymbol DescribeKernel AllowShared CountResidentBlocks Allocate Release RegisterMemory DescribePointer "
    "MapPointer CreateTexture DestroyTexture Copy Fill Launch QueueHostFunction EnterHostFunction LeaveHostFunction "
    "CreateStream DescribeStream DestroyStream CreateEvent DestroyEvent RecordEvent FollowEvent TimeBetween "
    "WaitForEvent WaitForStream WaitForDevice MeasureParameter Blas RandomFailure",
    ' ');

// The address of a text is its position here.
constexpr std::array kSymbols{"add", "wait", "sample", "total", "table"};
constexpr std::string_view kDeviceCode = R"(.version 8.0 .target sm_75 .address_size 64
.global .align 4 .u32 total = 5;
.const .align 4 .b8 table[16];
.entry add(.param .u64 from, .param .u64 to) {
  .reg .b32 %r<3>; .reg .b64 %a<3>;
  ld.param.u64 %a0, [from]; ld.param.u64 %a1, [to]; mov.u32 %r0, %tid.x;
  mul.wide.s32 %a2, %r0, 4; add.s64 %a0, %a0, %a2; add.s64 %a1, %a1, %a2;
  ld.global.u32 %r1, [%a0]; ld.const.u32 %r2, [table]; add.s32 %r1, %r1, %r2; st.global.u32 [%a1], %r1;
  red.global.add.u32 [total], 1;
  ret;
}
.entry wait(.param .u64 flag) {
  .reg .pred %p; .reg .b32 %r; .reg .b64 %a;
  ld.param.u64 %a, [flag];
AGAIN: ld.volatile.global.u32 %r, [%a]; setp.eq.u32 %p, %r, 0;
  @%p bra AGAIN;
  ret;
}
.entry sample(.param .u64 texture, .param .u64 to) {
  .reg .b32 %r; .reg .f32 %f<5>; .reg .b64 %a<2>;
  ld.param.u64 %a0, [texture]; ld.param.u64 %a1, [to]; mov.u32 %r, %tid.x; cvt.rn.f32.u32 %f4, %r;
  tex.2d.v4.f32.f32 {%f0, %f1, %f2, %f3}, [%a0, {%f4, %f4}];
  st.global.f32 [%a1], %f0;
  ret;
})";

// Like a process, it may claim to have memory anywhere. It ends once it has moved a megabyte.
class ScriptedHost : public GuardedHost {
 public:
  ScriptedHost() : GuardedHost(4096) {}

  using GuardedHost::callOf;

  void read(const Rows& rows, std::uint8_t* ours) override {
    forEachRow(rows, [&](Word at) { std::fill_n(ours + at, rows.bytes, 1); });
  }
  void write(const Rows& rows, const std::uint8_t* ours) override {
    forEachRow(rows, [&](Word at) { written_.assign(ours + at, ours + at + rows.bytes); });
  }
  std::string readText(Word address) override { return kSymbols[address % kSymbols.size()]; }
  ptx::Bytes gather(Word /*list*/, const std::vector<Word>& sizes) override {
    ptx::Bytes values(std::reduce(sizes.begin(), sizes.end()));
    std::memcpy(values.data(), sent.command + sizeof(runtime::Launch), values.size());
    return values;
  }
  void print(std::string_view /*output*/, std::string_view /*errors*/) override {}
  std::shared_ptr<const KernelProgram> moduleAt(const runtime::LoadModule& /*where*/) override {
    static const std::shared_ptr<const KernelProgram> kProgram = [] {
      const auto program = std::make_shared<KernelProgram>();
      program->sources = {{"kernels.ptx", std::string(kDeviceCode)}};
      program->module = ptx::parse(kDeviceCode);
      program->hasTypes = false;
      describeKernels(*program, "");
      return program;
    }();
    return kProgram;
  }
  std::string sourceText(const Path& /*file*/) override { return {}; }

  runtime::Message sent{};

 private:
  template <class Visit>
  void forEachRow(const Rows& rows, Visit visit) {
    for (Word row = 0; row < rows.count; ++row) {
      if (rows.bytes >= bytesLeft_) throw HostGone();
      bytesLeft_ -= rows.bytes + 1;
      visit(row * rows.ourPitch);
    }
  }
  std::shared_ptr<std::uint8_t> map(Word /*address*/, Count bytes) override { return zeroedArray<std::uint8_t>(bytes); }
  void unmap(Word /*address*/, Count /*bytes*/) override {}
  void protect(Word /*begin*/, Word /*end*/, PageGuard::Level /*level*/) override {}

  Word bytesLeft_ = 1 << 20;
  ptx::Bytes written_;
};

using Answers = std::map<std::string_view, Word>;

Word wordIn(std::string_view text, Answers& answers) {
  Word sum = 0;
  for (const std::string_view term : split(text, '+')) {
    Word value = term.starts_with('$') ? answers[term.substr(1)] : 0;
    std::from_chars(term.data(), term.data() + term.size(), value, 16);
    sum += value;
  }
  return sum;
}

runtime::Message messageOf(std::string_view line, Answers& answers) {
  const std::vector<std::string_view> words = split(line, ' ');
  const auto kind = std::ranges::find(kCommandNames, words[0]) - kCommandNames.begin();
  runtime::Message message{static_cast<std::uint32_t>(kind), "call"};
  for (std::size_t i = 1; i < words.size() && i * sizeof(Word) <= sizeof message.command; ++i) {
    const Word word = wordIn(words[i], answers);
    std::memcpy(message.command + (i - 1) * sizeof word, &word, sizeof word);
  }
  return message;
}

// Much work on little memory is no fault, but takes long.
bool isLarge(const runtime::Command& command) {
  if (const auto* blas = std::get_if<runtime::Blas>(&command)) {
    const auto repeats = [](const runtime::BlasOperand& each) { return each.leading == 0 && each.columns > 4096; };
    return blas->batch > 16 || repeats(blas->a) || repeats(blas->b) || repeats(blas->c);
  }
  const auto* launch = std::get_if<runtime::Launch>(&command);
  if (!launch) return false;
  const auto volume = [](runtime::Shape shape) { return 1.0 * shape.x * shape.y * shape.z; };
  const double threads = volume(launch->grid) * volume(launch->block);
  return (threads > 2048 || volume(launch->grid) > 16) && threads > 0 && threads <= 0x1p31;
}

}  // namespace

void sendMessages(std::string_view lines) {
  if (kCommandNames.size() != std::variant_size_v<runtime::Command>) throw std::logic_error("a Command has no name");
  ScriptedHost host;
  Journal journal({});
  Device device(host, journal, {.memoryBytes = 1 << 18, .stepLimit = 2000, .keepsInputs = true}, {});
  Answers answers;
  try {
    for (int number = 0; const std::string_view line : split(lines, '\n')) {
      if (line.empty()) continue;
      const std::size_t start = line.find('=') + 1;
      host.sent = messageOf(line.substr(start), answers);
      const Call call = host.callOf(host.sent, {{{"main.cu", ++number}}});
      if (isLarge(call.command)) continue;
      host.beforeCall(call);
      const runtime::Reply reply = device.submit(call).finish();
      host.afterCall(call);
      if (start > 0) std::memcpy(&answers[line.substr(0, start - 1)], reply.answer, sizeof(Word));
      device.pollWaitingKernels();
    }
  } catch (const HostGone&) {
    return device.finish(std::nullopt);
  }
  device.finish(0);
}

}  // namespace gridlens::test
