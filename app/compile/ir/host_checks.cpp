#include "app/compile/ir/host_checks.h"

#include <fmt/ranges.h>

#include <algorithm>

#include <span>
#include <utility>
#include "app/base/text.h"
#include "app/compile/ir/host_formats.h"
#include "app/compile/ir/host_prelude.h"
#include "app/compile/ir/managed_variables.h"
#include "app/compile/ir/pointers.h"
#include "app/compile/ir/tokens.h"
#include "app/runtime/wasm/layout.h"

namespace gridlens::ir {
namespace {

// A function of the C library, whose own accesses are not checked. The numbers are positions of arguments, from 1.
struct BulkUse {
  std::string_view callee;
  std::size_t read, written, bytes, times;
};

constexpr std::array<BulkUse, 11> kBulkUses{
    {{"llvm.memcpy.p0.p0.i32", 2, 1, 3, 0},
     {"llvm.memmove.p0.p0.i32", 2, 1, 3, 0},
     {"llvm.memset.p0.i32", 0, 1, 3, 0},
     {"memcmp", 1, 0, 3, 0},
     {"memcmp", 2, 0, 3, 0},
     {"fwrite", 1, 0, 2, 3},
     {"fread", 0, 1, 2, 3},
     {"write", 2, 0, 3, 0},
     {"read", 0, 2, 3, 0},
     {"qsort", 0, 1, 2, 3},
     {"_ZNSt3__213basic_ostreamIcNS_11char_traitsIcEEE5writeEPKcl", 2, 0, 3, 0}}};

// More of them, with the arguments that are strings or files. Such a one is often null: a missing argv[1], or what
// fopen gave.
const std::map<std::string_view, std::vector<std::size_t>> kReadArguments{
    {"atoi", {1}},      {"atoll", {1}},     {"atof", {1}},   {"strtoll", {1}}, {"strtoull", {1}},  {"strtod", {1}},
    {"strtof", {1}},    {"strlen", {1}},    {"puts", {1}},   {"sscanf", {1}},  {"strcmp", {1, 2}}, {"strncmp", {1, 2}},
    {"strcpy", {1, 2}}, {"strcat", {1, 2}}, {"fscanf", {1}}, {"fprintf", {1}}, {"fclose", {1}},    {"fseek", {1}},
    {"ftell", {1}},     {"feof", {1}},      {"fgetc", {1}},  {"getc", {1}},    {"rewind", {1}},    {"fputs", {1, 2}},
    {"fputc", {2}},     {"fgets", {1, 3}},  {"fread", {4}},  {"fwrite", {4}}};

class HostChecker {
 public:
  HostChecker(const Module& module, const std::function<bool(const Path&)>& isOwn, HostFacts& facts)
      : module_(module), isOwn_(isOwn), facts_(facts), copied_(module.text.data()) {}

  std::string write() {
    for (const Function& function : module_.functions) {
      if (!function.blocks.empty()) check(function);
    }
    text_.append(copied_, module_.text.data() + module_.text.size());
    return text_ + formats_ + std::string(kHostPrelude);
  }

 private:
  template <class... Values>
  void emit(fmt::format_string<Values...> pattern, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), pattern, std::forward<Values>(values)...);
    text_ += '\n';
  }

  std::size_t siteAt(Node place) {
    facts_.sites.push_back(
        {pathFromUtf8(module_.fileOf(place)).lexically_normal(), static_cast<int>(module_.numberAt(place, "line"))});
    return facts_.sites.size() - 1;
  }

  bool isOwn(Node description) {
    const auto [known, isNew] = ownFiles_.try_emplace(module_.nodeAt(description, "file"));
    if (isNew) known->second = description != 0 && isOwn_(pathFromUtf8(module_.fileOf(description)));
    return known->second;
  }

  void check(const Function& function) {
    const Definitions definitions(function);
    definitions_ = &definitions;
    facts_.hasMain |= function.name == "@main" || function.name == "@__main_argc_argv";
    // A stub only passes a launch on, and has its kernel's line.
    hasLines_ = isOwn(function.description) && module_.numberAt(function.description, "line") > 0 &&
                function.name.find("__device_stub__") == std::string_view::npos;
    std::set<std::string_view> earlier;
    for (const Block& block : function.blocks) {
      earlier.insert(block.label);
      for (const Instruction& now : block.instructions) {
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is the end of a range
        text_.append(std::exchange(copied_, now.text.data()), now.text.data());
        if (hasLines_ && &now == function.blocks[0].instructions.data())
          emit("  %gridlens.site = call ptr @gridlensEnter(i32 {})", siteAt(function.description));
        const auto goesBack = [&](const Value& label) { return earlier.contains(label.name); };
        if (hasLines_ && now.opcode == "br" && std::ranges::any_of(now.operands, goesBack))
          emit("  call void @gridlens.turn()");
        if (hasLines_ && now.opcode == "ret") emit("  call void @gridlensLeave()");
        checkInstruction(now);
      }
    }
  }

  // 0 outside the user's code. Each call is a site of its own, since two on one line may allocate different buffers.
  std::size_t siteOf(const Instruction& now) {
    return hasLines_ && module_.numberAt(now.place, "line") > 0 ? siteAt(now.place) : 0;
  }

  void checkAccess(const Value& pointer, runtime::PageRights needed, std::size_t site) {
    emit("  call void @gridlens.access(ptr {}, i32 {}, i32 {})", textOf(pointer), static_cast<int>(needed), site);
  }

  // Of the variable that the pointer is known to point into, the bytes from there on.
  std::optional<std::int64_t> bytesAt(const Value& pointer) const {
    const auto [root, offset] = definitions_->rootOf(pointer);
    const Instruction* made = definitions_->of(*root);
    const auto global = root->kind == Value::global ? module_.globals.find(root->name) : module_.globals.end();
    const Type* type = made && made->opcode == "alloca" && made->operands.empty()      ? made->element
                       : global != module_.globals.end() && !global->second.isExternal ? global->second.type
                                                                                       : nullptr;
    return type ? std::optional(static_cast<std::int64_t>(type->bytes) - offset) : std::nullopt;
  }

  static std::string textOf(const Value& value) {
    if (value.kind == Value::local || (value.kind == Value::global && value.bits == 0)) return std::string(value.name);
    if (value.kind == Value::global)
      return fmt::format("getelementptr (i8, ptr {}, i32 {})", value.name, static_cast<std::int32_t>(value.bits));
    const std::string number = std::to_string(value.type->bits > 32 ? static_cast<std::int64_t>(value.bits)
                                                                    : static_cast<std::int32_t>(value.bits));
    return value.type->kind == Type::pointer ? "inttoptr (i32 " + number + " to ptr)" : number;
  }

  void checkInstruction(const Instruction& now) {
    const std::string_view opcode = now.opcode;
    if (opcode == "load" || opcode == "store" || opcode == "atomicrmw" || opcode == "cmpxchg") {
      const Value& pointer = now.operands.at(opcode == "store" ? 1 : 0);
      // Variables are left out, but for those that cudaHostRegister may have been given.
      const bool isSmall =
          bytesAt(pointer).value_or(runtime::kPageBytes) < static_cast<std::int64_t>(runtime::kPageBytes);
      if (isSmall || pointer.kind == Value::other) return;
      checkAccess(pointer, opcode == "load" ? runtime::kMayRead : runtime::kMayWrite, siteOf(now));
    } else if (opcode == "sdiv" || opcode == "udiv" || opcode == "srem" || opcode == "urem") {
      const Value& divisor = now.operands.at(1);
      const bool mayBeZero = divisor.kind == Value::local || (divisor.kind == Value::number && divisor.bits == 0);
      if (!mayBeZero || divisor.type->kind != Type::integer) return;
      emit("  %gridlens.zero{0} = icmp eq i{1} {2}, 0\n  call void @gridlens.divide(i1 %gridlens.zero{0}, i32 {3})",
           added_++, divisor.type->bits, textOf(divisor), siteOf(now));
    } else if (opcode == "call") {
      if (const std::size_t site = siteOf(now)) {
        emit("  store i32 {}, ptr %gridlens.site", site);
        facts_.firstCalls.emplace(unquoted(now.callee()), facts_.sites[site]);
      }
      checkCall(now);
    }
  }

  void checkCall(const Instruction& call) {
    const std::string_view callee = call.callee();
    const auto argument = [&](std::size_t position) {
      return position == 0 ? "1" : textOf(call.operands.at(position));
    };
    for (const BulkUse& use : kBulkUses) {
      for (const std::size_t pointer : {use.read, use.written}) {
        if (callee != use.callee || pointer == 0 || call.operands.size() <= std::max(use.bytes, use.times)) continue;
        emit("  call void @gridlensUses(ptr {}, i32 {}, i32 {}, i1 {})", argument(pointer), argument(use.bytes),
             argument(use.times), pointer == use.written);
      }
    }
    for (const std::size_t position :
         kReadArguments.contains(callee) ? kReadArguments.at(callee) : std::vector<std::size_t>()) {
      if (position < call.operands.size() && call.operands[position].type->kind == Type::pointer)
        checkAccess(call.operands[position], runtime::kMayRead, 0);
    }
    if (callee == "free" || callee.starts_with("_ZdlPv") || callee.starts_with("_ZdaPv"))
      emit("  call void @gridlensFrees(ptr {})", argument(1));
    for (const Value& each : hasLines_&& callee.find("cudaMemcpy") != std::string_view::npos
                                 ? std::span(call.operands).subspan(1)
                                 : std::span<const Value>()) {
      if (each.type->kind == Type::pointer && bytesAt(each) > 0)
        emit("  %gridlens.noted{} = call ptr @gridlensNoteObject(ptr {}, i32 {})", added_++, textOf(each),
             *bytesAt(each));
    }
    if (const std::optional<MendedFormat> mended = formatForItsArguments(module_, *definitions_, call)) mend(*mended);
  }

  void mend(const MendedFormat& mended) {
    const std::string name = fmt::format("gridlens.format{}", added_++);
    formats_ += fmt::format("@{} = private constant [{} x i8] c\"\\{:02X}\\00\"\n", name, mended.text.size() + 1,
                            fmt::join(std::vector<unsigned char>(mended.text.begin(), mended.text.end()), "\\"));
    for (std::size_t i = 0; i < mended.narrowed.size(); ++i)
      emit("  %{}.low{} = trunc {} to i32", name, i, mended.narrowed[i]);
    replace(mended.global, "@" + name);
    for (std::size_t i = 0; i < mended.narrowed.size(); ++i)
      replace(mended.narrowed[i], fmt::format("i32 %{}.low{}", name, i));
  }

  // A part of the module's text that has not been copied yet.
  void replace(std::string_view part, std::string_view other) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is the end of a range
    text_.append(std::exchange(copied_, part.data() + part.size()), part.data()).append(other);
  }

  const Module& module_;
  const std::function<bool(const Path&)>& isOwn_;
  HostFacts& facts_;
  std::string text_;
  const char* copied_;  // of the module's text, up to here
  std::string formats_;
  std::map<Node, bool> ownFiles_;
  int added_ = 0;

  // Of the function at hand.
  const Definitions* definitions_ = nullptr;
  bool hasLines_ = false;
};

}  // namespace

std::string withHostChecks(std::string_view ir, const std::function<bool(const Path&)>& isOwn, HostFacts& facts) {
  return refusingMissingParts([&] {
    const Module module(ir);
    const std::string moved = withManagedAddresses(module, facts.managedBytes);
    return moved.empty() ? HostChecker(module, isOwn, facts).write() : HostChecker(Module(moved), isOwn, facts).write();
  });
}

}  // namespace gridlens::ir
