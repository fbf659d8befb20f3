#pragma once

// A host that sends lists of commands. These tests need no compiler and no system, and so run in every build.

#include <gtest/gtest.h>

#include <cstring>

#include "app/base/text.h"
#include "app/compile/loading.h"
#include "app/device/device.h"
#include "app/device/memory_host.h"

namespace gridlens::test {

using runtime::Word;

// Both kernels take (from, to, n). `add` does to[i] = from[i] + n for each i < n, and `wait` polls *from.
inline constexpr std::string_view kListedKernels = R"(.version 8.0 .target sm_75 .address_size 64
.entry add(.param .u64 from, .param .u64 to, .param .u32 n) {
  .reg .pred %p; .reg .b32 %r<6>; .reg .b64 %a<4>;
  ld.param.u64 %a0, [from]; ld.param.u64 %a1, [to]; ld.param.u32 %r0, [n];
  mov.u32 %r1, %ctaid.x; mov.u32 %r2, %ntid.x; mov.u32 %r3, %tid.x; mad.lo.s32 %r4, %r1, %r2, %r3;
  setp.ge.s32 %p, %r4, %r0;
  @%p bra END;
  mul.wide.s32 %a2, %r4, 4; add.s64 %a0, %a0, %a2; add.s64 %a1, %a1, %a2;
  ld.global.u32 %r5, [%a0]; add.s32 %r5, %r5, %r0; st.global.u32 [%a1], %r5;
END: ret;
}
.entry wait(.param .u64 from, .param .u64 to, .param .u32 n) {
  .reg .pred %p; .reg .b32 %r; .reg .b64 %a;
  ld.param.u64 %a, [from];
AGAIN: ld.volatile.global.u32 %r, [%a]; setp.eq.u32 %p, %r, 0;
  @%p bra AGAIN;
  ret;
})";

class ListedHost {
 public:
  enum Kernel : std::uint8_t { add = 1, wait };

  ListedHost() {
    static const std::shared_ptr<const KernelProgram> kProgram = [] {
      const auto program = std::make_shared<KernelProgram>();
      program->sources = {{"kernels.ptx", std::string(kListedKernels)}};
      program->module = ptx::parse(kListedKernels);
      program->hasTypes = false;
      describeKernels(*program, "");
      return program;
    }();
    const Word module = memory.holdModule(kProgram);
    send(runtime::LoadModule{module});
    send(runtime::AddKernel{module, add, memory.holdText("add")});
    send(runtime::AddKernel{module, wait, memory.holdText("wait")});
  }

  // Each command is on a line of its own.
  runtime::Reply send(const runtime::Command& command) {
    return device_.submit({command, {{{"main.cu", ++line}}}, "call"}).finish();
  }
  template <class Asked>
  Asked::Answer ask(const Asked& command) {
    return send(command).template answerTo<Asked>();
  }

  Word allocate(Word ints, runtime::MemoryKind kind = runtime::MemoryKind::device) {
    return ask(runtime::Allocate{kind, {ints * sizeof(int)}}).address;
  }
  Word zeros(Word ints) {
    const Word address = allocate(ints);
    send(runtime::Fill{{address}, {ints * sizeof(int)}});
    return address;
  }
  runtime::Launch launchOf(Kernel kernel, Word from, Word to, int n, std::uint32_t blocks, Word stream = 0) {
    ptx::Bytes arguments(2 * sizeof(Word) + sizeof n);
    std::memcpy(arguments.data(), std::array{from, to, static_cast<Word>(n)}.data(), arguments.size());
    return {kernel, {blocks}, {32}, memory.holdArguments(arguments), 0, stream};
  }
  std::vector<int> fetch(Word from, std::size_t ints) {
    std::vector<int> values(ints);
    const Word to = memory.hold(ptx::Bytes(ints * sizeof(int)));
    send(runtime::Copy{{to}, {from}, {ints * sizeof(int)}});
    std::memcpy(values.data(), memory.bytesAt(to), ints * sizeof(int));
    return values;
  }

  // "fault race, warning missed"
  std::string finish() {
    device_.finish(0);
    std::vector<std::string> codes;
    codes.reserve(journal.run.findings.size());
    for (const Finding& finding : journal.run.findings)
      codes.push_back(std::string(nameOf(finding.severity)) + " " + std::string(nameOf(finding.code)));
    return join(codes, ", ");
  }

  MemoryHost memory;
  Journal journal{{}};
  int line = 0;

 private:
  Device device_{memory, journal, {}, {}};
};

}  // namespace gridlens::test
