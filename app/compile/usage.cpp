#include "app/compile/usage.h"

#include <algorithm>
#include <bit>
#include <set>
#include <unordered_map>

#include "app/base/text.h"
#include "app/ptx/syntax.h"

namespace gridlens {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t kParametersFollowed = 64;  // each has a bit

// Where a register's value comes from.
struct Origin {
  std::uint64_t parameters = 0;  // a bit for each that it may be an address in
  bool thread = false;           // it depends on threadIdx
  bool block = false;            // on blockIdx
  bool data = false;             // on a value from memory
  bool indexed = false;          // something was added to it
  std::uint64_t scalars = 0;     // a bit for each parameter that it was worked out from
  bool divided = false;          // so that threads may share the value, as they do a warp's number

  void merge(const Origin& other) {
    parameters |= other.parameters;
    thread |= other.thread;
    block |= other.block;
    data |= other.data;
    indexed |= other.indexed;
    scalars |= other.scalars;
    divided |= other.divided;
  }
  bool isIndex() const { return (thread || block) && !data && !divided && scalars == 0; }
  bool isScalar() const { return std::has_single_bit(scalars) && !thread && !block && !data; }
};

// The opcode, and then the name of each term of the operands. A number has none.
Words wordsOf(const ptx::Statement& statement) {
  Words words{statement.mnemonic};
  for (const ptx::Operand& operand : statement.operands) {
    if (operand.shape == ptx::Operand::pair) {
      words.emplace_back();  // a shuffle's result comes from another lane, and is not followed
    } else {
      for (const ptx::Term& term : operand.terms) words.emplace_back(term.name);
    }
  }
  return words;
}

bool callsOwnFunction(const ptx::Syntax& syntax, const ptx::Function& kernel) {
  return kernel.callsPointers || std::ranges::any_of(kernel.functionsCalled, [&](std::size_t callee) {
           return syntax.functions[callee].name != "vprintf" && syntax.functions[callee].name != "__assertfail";
         });
}

class Scan {
 public:
  Scan(const ptx::Entry& entry, Count pointerBytes, bool hasTypes, Signature& signature)
      : entry_(entry), pointerBytes_(pointerBytes), hasTypes_(hasTypes), signature_(signature) {}

  void read(const ptx::Statement& statement, std::size_t position) {
    const Words words = wordsOf(statement);
    followBranches(statement, position);
    const std::string_view opcode = words.front();
    const std::string_view verb = opcode.substr(0, opcode.find('.'));
    const std::size_t lanes = contains(opcode, ".v4") ? 4 : contains(opcode, ".v2") ? 2 : 1;
    signature_.cooperates |= verb == "bar" || verb == "barrier" || verb == "shfl";
    signature_.usesAtomics |= verb == "atom" || verb == "red";
    if (verb == "call" || words.size() == 1) return;
    if (verb == "cp" && words.size() > 3) {
      access("cp.b32", words[2], 1, &PointerUse::loaded);
    } else if (verb == "st" || verb == "red") {
      access(opcode, words[1], lanes, &PointerUse::stored);
    } else if (verb != "ld" && verb != "ldu" && verb != "atom") {
      compute(verb, words);
    } else if (words.size() > lanes + 1 && contains(opcode, ".param")) {
      loadParameter(words[1], words[lanes + 1], static_cast<Count>(statement.operands.back().offset));
    } else if (words.size() > lanes + 1) {
      access(opcode, words[lanes + 1], lanes, verb == "atom" ? &PointerUse::stored : &PointerUse::loaded);
      for (std::size_t i = 1; i <= lanes; ++i) note(words[i], {.data = true});
    }
  }

 private:
  void note(std::string_view result, const Origin& origin) {
    if (!result.empty()) origins_[result].merge(origin);
  }

  void followBranches(const ptx::Statement& statement, std::size_t position) {
    furthest_ = std::max(furthest_, position);
    skippedTo_.erase(position);
    const bool testsData = statement.guard && origins_[statement.guard->name].data;
    if (testsData && statement.mnemonic.starts_with("bra")) {
      for (const ptx::Operand& operand : statement.operands) {
        for (const ptx::Term& target : operand.terms) {
          if (target.kind == ptx::Term::label && target.value > furthest_) skippedTo_.insert(target.value);
        }
      }
    }
    runsIfData_ = testsData || !skippedTo_.empty();
  }

  void loadParameter(std::string_view target, std::string_view name, Count offset) {
    for (std::size_t i = 0; i < std::min(kParametersFollowed, signature_.parameters.size()); ++i) {
      const Parameter& parameter = signature_.parameters[i];
      if (entry_.parameters[parameter.slot].name != name || offset != parameter.offset) continue;
      Origin origin;
      (parameter.isPointer || !hasTypes_ ? origin.parameters : origin.scalars) = std::uint64_t{1} << i;
      note(target, origin);
    }
  }

  void compute(std::string_view verb, const Words& words) {
    const bool adds = verb == "add" || verb == "sub" || verb == "mad";
    const bool copies = verb == "mov" || verb == "cvta" || verb == "selp";
    Origin origin{.indexed = adds, .divided = verb == "shr" || verb == "div" || verb == "rem" || verb == "and"};
    if (const bool multiplies = verb == "mul" || verb == "mad"; words.size() > 3 && (multiplies || verb == "setp")) {
      noteScalarUse(words[2], words[3], multiplies);
      noteScalarUse(words[3], words[2], multiplies);
    }
    for (std::size_t i = 2; i < words.size(); ++i) {
      Origin operand = origins_[words[i]];
      if ((!adds && !copies) || (verb == "mad" && i < 4)) operand.parameters = 0;
      operand.thread |= words[i].starts_with("%tid.");
      operand.block |= words[i].starts_with("%ctaid.");
      noteBuiltIn(words[i]);
      origin.merge(operand);
    }
    if ((verb == "div" || verb == "rem") && words.size() > 3 && !contains(words.front(), ".f")) {
      signature_.dividesByData |= origins_[words[3]].data;
    }
    if (verb == "cvta" && origin.parameters != 0) {
      hasSeenCvta_ = true;
      forEachParameter(origin, [&](Parameter& parameter) { parameter.isPointer |= !origin.indexed; });
    }
    note(words[1], origin);
  }

  void noteBuiltIn(std::string_view word) {
    if (word.empty()) return;
    IndexReads& reads = signature_.reads;
    const unsigned axis = 1U << std::clamp(word.back() - 'x', 0, 2);
    if (word.starts_with("%tid.")) reads.threadIdx |= axis;
    if (word.starts_with("%ctaid.")) reads.blockIdx |= axis;
    if (word.starts_with("%ntid.")) reads.blockDim |= axis;
    reads.mayBeMore |= word == "%laneid" || word == "%warpid";
  }

  // Notes a comparison or a product with the operand that is a scalar parameter.
  void noteScalarUse(std::string_view operand, std::string_view other, bool multiplies) {
    if (!origins_[operand].isScalar()) return;
    Parameter& scalar = signature_.parameters[std::countr_zero(origins_[operand].scalars)];
    const Origin& index = origins_[other];
    scalar.scales |= multiplies && other.starts_with('%');
    IndexKinds& kinds = multiplies ? scalar.strides : scalar.bounds;
    if (!index.isIndex()) return;
    kinds.thread |= !index.block;
    kinds.block |= !index.thread;
    kinds.global |= index.thread && index.block;
  }

  void access(std::string_view opcode, std::string_view address, std::size_t lanes, bool PointerUse::* direction) {
    if (contains(opcode, ".param") || contains(opcode, ".shared") || contains(opcode, ".local") ||
        contains(opcode, ".const"))
      return;
    const Origin origin = origins_[address];
    for (std::size_t i = 0; i < kParametersFollowed; ++i) {
      if ((origin.scalars >> i & 1) != 0) signature_.parameters[i].use.*direction = true;
    }
    forEachParameter(origin, [&](Parameter& parameter) {
      if (!parameter.isPointer && hasSeenCvta_) return;
      PointerUse& use = parameter.use;
      if (!hasTypes_ && !use.stored)
        parameter.type = ptxType(opcode.substr(opcode.rfind('.') + 1), static_cast<int>(lanes));
      parameter.isPointer = true;
      use.*direction = true;
      use.byThread |= origin.thread;
      use.byBlock |= origin.block;
      use.byData |= origin.data;
      use.byScalar |= origin.scalars != 0;
      use.indexed |= origin.indexed;
      use.storedIfData |= direction == &PointerUse::stored && runsIfData_;
      if (!opcode.starts_with("atom") && !opcode.starts_with("red")) return;
      use.atomic = true;
      use.atomicMin |= contains(opcode, ".min");
      use.atomicMax |= contains(opcode, ".max");
    });
  }

  template <class Visit>
  void forEachParameter(const Origin& origin, Visit visit) {
    for (std::size_t i = 0; i < kParametersFollowed; ++i) {
      if ((origin.parameters >> i & 1) != 0 && signature_.slotBytes[signature_.parameters[i].slot] >= pointerBytes_) {
        visit(signature_.parameters[i]);
      }
    }
  }

  const ptx::Entry& entry_;
  Count pointerBytes_;
  bool hasTypes_;
  bool hasSeenCvta_ = false;  // PTX from nvcc passes every pointer through cvta, which tells it from a 64-bit size
  Signature& signature_;
  std::unordered_map<std::string_view, Origin> origins_;
  std::size_t furthest_ = 0;       // of the statements that were read
  std::set<ptx::Word> skippedTo_;  // those ahead that a branch on data goes to
  bool runsIfData_ = false;
};

}  // namespace

void readUsage(const ptx::Module& module, std::size_t entry, bool hasTypes, Signature& signature) {
  const ptx::Syntax& syntax = *module.syntax;
  const ptx::Function& kernel = syntax.functions[syntax.entries[entry]];
  Scan scan(module.entries[entry], module.pointerBytes, hasTypes, signature);
  // The second round follows values around loops.
  for (int round = 0; round < 2; ++round) {
    for (std::size_t i = 0; i < kernel.statements.size(); ++i) scan.read(kernel.statements[i], i);
  }
  signature.reads.mayBeMore |= callsOwnFunction(syntax, kernel);
  signature.axes = std::bit_width(signature.reads.threadIdx | signature.reads.blockIdx | 1U);
}

}  // namespace gridlens
