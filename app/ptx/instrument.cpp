#include "app/ptx/instrument.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>

#include "app/base/assets.h"
#include "app/base/text.h"

namespace gridlens::ptx {
namespace {

using Fields = std::map<std::string, std::string, std::less<>>;

template <class Number>
std::string text(Number number) {
  return std::to_string(static_cast<std::int64_t>(number));
}

std::string_view fragment(std::string_view name) {
  static const std::string all = replaceAll(asset("ptx/fragments.ptx"), "\r", "");
  const std::size_t start = all.find(fmt::format("//: {}\n", name));
  return std::string_view(all).substr(start, all.find("//: ", start + 1) - start);
}

std::string nameOf(const Type& type) { return fmt::format("{}{}", type.isSigned() ? 's' : 'b', type.width()); }

class Instrumenter {
 public:
  Instrumenter(const Program& program, std::size_t buffers)
      : program_(program),
        buffers_(buffers),
        fields_{{"halt", text(offsetof(Control, halt))},
                {"prints", text(offsetof(Control, prints))},
                {"records", text(offsetof(Control, records))},
                {"blocksStarted", text(offsetof(Control, blocksStarted))},
                {"faults", text(offsetof(Control, faults))},
                {"haltForSteps", text(Halt::forSteps)},
                {"stepLimit", text(FaultKind::stepLimit)},
                {"deadlock", text(FaultKind::deadlock)},
                {"misaligned", text(FaultKind::misaligned)},
                {"outsideShared", text(FaultKind::outsideShared)},
                {"outsideLocal", text(FaultKind::outsideLocal)},
                {"outsideConstant", text(FaultKind::outsideConstant)},
                {"mostPrints", text(kMostPrints)},
                {"printBytes", text(sizeof(PrintCall))},
                {"argumentBytes", text(sizeof(PrintCall::arguments))},
                {"windowShift", text(kWindowShift)},
                {"spacingBits", text(kBufferSpacingBits)},
                {"firstBuffer", text(addressOf(0))},
                {"lastBuffer", text(buffers - 1)},
                {"localStart", text(startOf(Window::local))},
                {"localBytes", text(program.localBytes)},
                {"localRoom", text(program.localBytes + 16)},
                {"everyArrivalWaits", text(!program.arrivesWithoutWaiting)}} {}

  std::string module(int capability) {
    const bool waits =
        std::ranges::any_of(program_.code, [](const Instruction& each) { return waitsForOthers(each.op); });
    line(".version 8.0\n.target sm_{}\n.address_size 64", std::min(capability, 90));
    expand(asset("ptx/runtime.ptx"));
    paste("head");
    declareRegisters();
    paste("start");
    if (waits) paste("prepareWaits");
    paste("begin");
    for (site_ = 0; site_ < program_.code.size(); ++site_) instruction(program_.code[site_]);
    line("finish:");
    paste("finish");
    if (waits) line("call markGone, ();");
    line("exit;\n}}");
    return std::move(out_);
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out_ += fmt::format(format, std::forward<Arguments>(arguments)...);
    out_ += '\n';
  }

  void expand(std::string_view pattern) {
    for (std::size_t open = pattern.find('<'); open != std::string_view::npos; open = pattern.find('<')) {
      const std::size_t close = pattern.find('>', open);
      const auto field = fields_.find(pattern.substr(open + 1, close - open - 1));
      out_ += pattern.substr(0, open);
      out_ += field == fields_.end() ? std::string_view("<") : field->second;
      pattern.remove_prefix((field == fields_.end() ? open : close) + 1);
    }
    out_ += pattern;
  }

  void paste(std::string_view name) {
    fields_["site"] = text(site_);
    expand(fragment(name));
  }

  std::string name(SlotId id) const {
    const Slot& slot = program_.slots[id];
    if (slot.kind == Slot::reg) return fmt::format("%v{}", id);
    return slot.text == "%dynamic_smem_size" ? "%dynamicBytes" : slot.text;
  }

  std::string list(const std::array<SlotId, 4>& slots, std::size_t count, std::string_view separator = ", ") const {
    std::vector<std::string> names(count);
    for (std::size_t i = 0; i < count; ++i) names[i] = name(slots[i]);
    return join(names, separator);
  }
  std::string results(const Instruction& from) const { return list(from.results, from.resultCount); }
  std::string sources(const Instruction& from) const { return list(from.sources, from.sourceCount); }
  static std::string braced(const std::string& names, std::size_t count) {
    return count > 1 ? "{" + names + "}" : names;
  }

  void zero(std::string_view guard, SlotId id) {
    const int bits = program_.slots[id].bits;
    const std::string move = bits == 1 ? "mov.pred" : bits == 8 ? "cvt.u8.u32" : fmt::format("mov.b{}", bits);
    line("{}{} {}, 0;", guard, move, name(id));
  }

  // They start as 0, so that the driver's compiler cannot assume whatever it likes about an address.
  void declareRegisters() {
    for (SlotId id = 0; id < program_.slots.size(); ++id) {
      const Slot& slot = program_.slots[id];
      if (slot.kind != Slot::reg) continue;
      line(".reg .{} {};", slot.bits == 1 ? "pred" : fmt::format("b{}", slot.bits), name(id));
      zero("", id);
    }
  }

  void countSteps() {
    if (uncounted_ > 0) line("add.u32 %steps, %steps, {};", std::exchange(uncounted_, 0));
  }

  void instruction(const Instruction& next) {
    if (next.isTarget) {
      countSteps();
      line("L{}:", site_);
    }
    uncounted_ += next.op == Op::barrier ? kStepsOfBarrier : 1;
    if (next.op == Op::branch || next.op == Op::branchByTable) {
      countSteps();
      if (next.op == Op::branchByTable || next.target <= site_) paste("checkSteps");
    }
    const bool guarded = next.guard != kNoSlot;
    const bool oneLine = next.op == Op::compute || next.op == Op::branch || next.op == Op::exit;
    if (guarded && oneLine) out_ += fmt::format("@{}{} ", next.guardNegated ? "!" : "", name(next.guard));
    if (guarded && !oneLine) line("@{}{} bra skip{};", next.guardNegated ? "" : "!", name(next.guard), site_);
    operation(next);
    if (guarded && !oneLine) line("skip{}:", site_);
  }

  void operation(const Instruction& next) {
    switch (next.op) {
      case Op::compute: return line("{} {}, {};", next.mnemonic, results(next), sources(next));
      case Op::pack:
      case Op::unpack:
        return line("{} {}, {};", next.mnemonic, braced(results(next), next.resultCount),
                    braced(sources(next), next.sourceCount));
      case Op::clock: return line("mov.u{} {}, {};", next.mode.type.bits, results(next), next.mnemonic);
      case Op::load:
      case Op::store:
      case Op::atomic: return checkedAccess(next);
      case Op::loadParameter: return transfer(next, "", ".global.nc", fmt::format("%constants+{}", next.offset));
      case Op::loadFrame:
      case Op::storeFrame: return frameAccess(next);
      case Op::fence: return line("membar.gl;");
      case Op::sleep: return line("nanosleep.u32 32;");
      case Op::branch: return line("bra L{};", next.target);
      case Op::branchByTable: return branchByTable(next);
      case Op::exit: return line("bra finish;");
      case Op::fault: return fault(next.variant<FaultKind>(), next.sources[0]);
      case Op::print:
        line("mov.b64 %wide, {}; mov.b64 %address, {};", name(next.sources[0]), name(next.sources[1]));
        return paste("print");
      case Op::barrier: return barrier(next);
      case Op::activeMask: return line("activemask.b32 {};", results(next));
      default: return collective(next);
    }
  }

  void transfer(const Instruction& access, std::string_view guard, std::string_view space, const std::string& address) {
    const std::uint32_t elements = access.elements();
    const std::string form =
        fmt::format("{}{}.{}", space, elements > 1 ? fmt::format(".v{}", elements) : "", nameOf(access.mode.type));
    if (access.resultCount > 0)
      return line("{}ld{} {}, [{}];", guard, form, braced(results(access), elements), address);
    std::vector<std::string> values;
    for (std::size_t i = 0; i < elements; ++i) {
      const Slot& slot = program_.slots[access.sources[i]];
      values.push_back(slot.kind == Slot::constant ? text(slot.value) : name(access.sources[i]));
    }
    line("{}st{} [{}], {};", guard, form, address, braced(join(values, ", "), elements));
  }

  // A kernel that overwrites its return site can move the frame, though never off its boundary.
  void frameAccess(const Instruction& access) {
    const Word room = program_.localBytes - std::min<Word>(program_.localBytes, access.offset + access.accessBytes());
    line("min.u64 %offset, {}, {}; mov.u64 %real, localMemory; add.u64 %real, %real, %offset;", name(kFrameSlot),
         room / 16 * 16);
    transfer(access, "", ".local", fmt::format("%real+{}", access.offset));
  }

  void checkWindow(const Instruction& access, Window window, bool certain) {
    if (certain) {
      line("mov.pred %here, %elsewhere;");
    } else {
      line("setp.eq.u64 %here, %window, {};", text(window));
    }
    line("sub.u64 %offset, %address, {};", text(startOf(window)));
    if (window == Window::shared) {
      fields_["fault"] = "%outsideShared";
      line("mov.u64 %base, %shared; mov.u64 %size, %sharedBytes;");
    } else if (window == Window::local) {
      fields_["fault"] = "%outsideLocal";
      line("mov.u64 %base, %local; add.u64 %size, {}, {}; min.u64 %size, %size, {};", name(kFrameSlot),
           access.frameBytes, access.op == Op::atomic ? 0 : program_.localBytes);
    } else {
      fields_["fault"] = "%outsideConstant";
      line("mov.u64 %base, %constants; mov.u64 %size, {};", access.op == Op::load ? program_.constantBytes : 0);
    }
    paste("checkBounds");
    paste("blameWindow");
  }

  // Leaves the real, generic address in %real, and in %ok whether it may be used.
  void locate(const Instruction& access) {
    const Space space = access.space;
    line("{} %address, {}; add.u64 %address, %address, {}; and.b64 %address, %address, {};",
         program_.slots[access.base].bits == 32 ? "cvt.u64.u32" : "mov.b64", name(access.base), text(access.offset),
         text(access.addressMask));
    if (space == Space::shared || space == Space::local) {
      line("add.u64 %address, %address, {};", text(startOf(space == Space::shared ? Window::shared : Window::local)));
    }
    fields_["bytes"] = text(access.accessBytes());
    paste("checkAlignment");
    if (space == Space::shared || space == Space::generic) checkWindow(access, Window::shared, space == Space::shared);
    if (space == Space::local || space == Space::generic) checkWindow(access, Window::local, space == Space::local);
    if (space == Space::shared || space == Space::local) return;
    const bool onlyConstant = space == Space::constant || buffers_ == 0;
    checkWindow(access, Window::constant, onlyConstant);
    if (onlyConstant) return;
    // The second word of an Access, without its buffer and whether it was performed. Its line is the instruction.
    fields_["description"] =
        text(Word{access.accessBytes()} << 16 | static_cast<Word>(access.accessKind()) << 24 | Word{site_} << 32);
    paste("findBuffer");
    paste("checkBounds");
    paste("record");
  }

  void checkedAccess(const Instruction& access) {
    locate(access);
    if (access.op == Op::atomic) {
      line("@%ok atom.{} {}, [%real], {};", access.mnemonic, results(access), sources(access));
    } else {
      transfer(access, "@%ok ", access.mode.option ? ".volatile" : "", "%real");
    }
    for (std::size_t i = 0; i < access.resultCount; ++i) zero("@!%ok ", access.results[i]);
  }

  void fault(FaultKind kind, SlotId message) {
    line("mov.b64 %wide, {}; cvt.u32.u64 %a, %wide;", name(message));
    line("call report, (%control, {}, %thread, {}, %a);\nbra finish;", text(kind), site_);
  }

  void branchByTable(const Instruction& branch) {
    std::vector<std::string> labels;
    for (const std::uint32_t target : program_.tables[branch.target]) {
      labels.push_back(target == kNowhere ? fmt::format("nowhere{}", site_) : fmt::format("L{}", target));
    }
    labels.push_back(fmt::format("nowhere{}", site_));
    line("min.u64 %wide, {}, {}; cvt.u32.u64 %a, %wide;", sources(branch), labels.size() - 1);
    line("table{0}: .branchtargets {1};\nbrx.idx %a, table{0};\nnowhere{0}:", site_, join(labels, ", "));
    fault(FaultKind::trap, kNoSlot);
  }

  void barrier(const Instruction& wait) {
    const auto op = wait.variant<BarrierOp>();
    const auto& [number, threads, predicate, unused] = wait.sources;
    line("and.b32 %a, {}, {}; mov.b32 %b, {}; mov.u32 %c, 0;", name(number), kBarriers - 1, name(threads));
    if (predicate != kNoSlot) line("selp.u32 %c, 1, 0, {};", name(predicate));
    line("call (%outcome), barrier, (%control, %a, %b, %c, {});", text(op != BarrierOp::arrive));
    paste("afterWait");
    // As after the real barrier, the warp goes on together.
    if (threads == kNoSlot && !program_.arrivesWithoutWaiting) line("bar.warp.sync %existing;");
    line("and.b32 %a, %outcome, 0xFFF; shr.u32 %b, %outcome, 12;");
    if (op == BarrierOp::count) line("mov.b32 {}, %b;", results(wait));
    if (op == BarrierOp::all) line("setp.eq.u32 {}, %b, %a;", results(wait));
    if (op == BarrierOp::any) line("setp.ne.u32 {}, %b, 0;", results(wait));
  }

  void collective(const Instruction& wait) {
    line("mov.b32 %mask, {};", name(wait.sources[3]));
    fields_["kind"] = text(kinds_.emplace(wait.mnemonic, kinds_.size()).first->second);
    paste("gather");
    paste("afterWait");
    if (wait.op == Op::warpBarrier) {
      line("bar.warp.sync %mask;");
    } else {
      line("{} {}, {}, %mask;", wait.mnemonic, list(wait.results, wait.resultCount, "|"), sources(wait));
    }
    paste("scatter");
  }

  const Program& program_;
  std::size_t buffers_;
  Fields fields_;
  std::map<std::string, std::size_t> kinds_;  // of warp operation
  std::string out_;
  std::size_t site_ = 0;
  std::uint32_t uncounted_ = 0;  // steps
};

}  // namespace

std::string instrument(const Program& program, std::size_t buffers, int capability) {
  return Instrumenter(program, buffers).module(capability);
}

}  // namespace gridlens::ptx
