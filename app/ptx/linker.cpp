#include "app/ptx/linker.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/ptx/origins.h"
#include "app/ptx/shared_tags.h"
#include "app/ptx/symbols.h"

namespace gridlens::ptx {
namespace {

constexpr Word kMostConstantBytes = Word{1} << 24;
constexpr Word kMostLocalBytes = Word{512} * 1024;
constexpr Word kRecursionBytes = Word{16} * 1024;

Phrase featureOf(std::string_view name) {
  const auto among = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
  };
  if (among({"tex.", "tld4", "txq", "suld", "sust", "sured", "suq"})) return "textures and surfaces"_t;
  if (among({"mma", "wgmma", "ldmatrix", "stmatrix", "movmatrix", "tcgen05"})) return "tensor cores"_t;
  if (among({"cudaLaunch", "cudaGetParameterBuffer", "__cudaCDP"})) return "this call in a kernel"_t;
  if (among({"malloc", "free", "alloca"})) return "allocating memory in a kernel"_t;
  if (among({"%envreg", "cudaCG"})) return "cooperative launches"_t;
  return {};
}

// Gives the variable's address, and moves `end` past it.
Word appendToConstants(const Declaration& declared, Word& end) {
  const Word start = roundUp(end, declared.alignment);
  end = start + declared.bytes;
  return startOf(Window::constant) + start;
}

}  // namespace

Linker::Linker(const Module& module, std::size_t entry, const Resident* resident)
    : module_(module),
      resident_(resident),
      entry_(module.entries.at(entry)),
      syntax_(*module.syntax),
      entryFunction_(syntax_.entries[entry]),
      reach_(reachOf(syntax_, entryFunction_)) {}

Program Linker::link(std::size_t launchBuffers) {
  program_.slots = {{.kind = Slot::constant}, {}, {}, {.bits = 32}};
  program_.tables.resize(2);
  placeVariables(launchBuffers);
  placeSharedArrays();
  placeFrames();
  for (const std::size_t function : reach_.functions) {
    if (placed_.contains(function)) lowerFunction(function);
  }
  connectCalls();
  boundArrayAccesses(program_);
  classifyWork(program_);
  tagSharedArrays(program_);
  return std::move(program_);
}

void Linker::placeVariables(std::size_t launchBuffers) {
  std::vector<Word>& addresses = program_.addresses;
  addresses.resize(syntax_.declarations.size());
  const Function& kernel = syntax_.functions[entryFunction_];
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    addresses[kernel.parameters[i]] = startOf(Window::constant) + entry_.parameters[i].offset;
  }
  Word end = resident_ ? layOutResident(module_, *resident_, addresses) : entry_.parameterBytes;
  if (resident_) {
    program_.texturesStart = static_cast<std::uint32_t>(roundUp(end, sizeof(Word)));
    end = roundUp(end, sizeof(Word)) + resident_->textures.size() * sizeof(Texture);
  }
  for (std::size_t i = 0; i < addresses.size() && !resident_; ++i) {
    const Declaration& declared = syntax_.declarations[i];
    if (declared.recordedAs) {
      addresses[i] = addressOf(launchBuffers + *declared.recordedAs);
    } else if ((declared.space == Space::global || declared.space == Space::constant) && reach_.variables.contains(i)) {
      addresses[i] = appendToConstants(declared, end);
    }
  }
  if (end > kMostConstantBytes) throw errorAt(kernel.ptxLine, "The kernel is too large to run."_t);
  program_.constantBytes = static_cast<std::uint32_t>(end);
}

void Linker::placeSharedArrays() {
  std::vector<Word>& addresses = program_.addresses;
  if (layOutShared(syntax_, reach_, addresses) > kMostSharedBytes) {
    throw BadInput("A block may have at most {0} bytes of shared memory."_t(kMostSharedBytes));
  }
  program_.staticSharedBytes = entry_.sharedBytes;
  program_.dynamicSharedStart = static_cast<std::uint32_t>(roundUp(entry_.sharedBytes, 16));
  for (const std::size_t variable : reach_.variables) {
    const Declaration& declared = syntax_.declarations[variable];
    if (declared.space == Space::shared && declared.external) addresses[variable] = program_.dynamicSharedStart;
  }
  for (const bool external : {false, true}) {
    for (const std::size_t variable : reach_.variables) {
      const Declaration& declared = syntax_.declarations[variable];
      if (declared.space != Space::shared || declared.external != external) continue;
      if (declared.name.starts_with('%')) continue;  // the toolkit's reserved memory, which is not checked
      if (external) program_.externNames.push_back(declared.name);
      const auto first = static_cast<std::uint32_t>(addresses[variable]);
      const std::uint32_t last = external ? UINT32_MAX : first + static_cast<std::uint32_t>(declared.bytes);
      if (program_.sharedArrayAt(first) < 0)
        program_.sharedArrays.push_back({unqualifiedName(declared.name), {first, last}, declared.name});
    }
  }
}

int Program::sharedArrayAt(std::int64_t offset) const {
  const auto found = std::ranges::find_if(sharedArrays, [&](const SharedArray& array) {
    return offset >= array.bounds.first && offset < array.bounds.end;
  });
  return found == sharedArrays.end() ? -1 : static_cast<int>(found - sharedArrays.begin());
}

bool Linker::reachesItself(std::size_t function) const {
  std::vector<bool> seen(syntax_.functions.size());
  std::vector<std::size_t> open{function};
  const auto follow = [&](const std::set<std::size_t>& callees) {
    for (const std::size_t callee : callees) {
      if (!seen[callee]) open.push_back(callee);
      seen[callee] = true;
    }
  };
  for (bool followedPointers = false; !open.empty() && !seen[function];) {
    const Function& caller = syntax_.functions[open.back()];
    open.pop_back();
    follow(caller.functionsCalled);
    if (caller.callsPointers && !std::exchange(followedPointers, true)) follow(reach_.pointedTo);
  }
  return seen[function];
}

void Linker::placeFrames() {
  Word total = 0;
  for (const std::size_t index : reach_.functions) {
    const Function& function = syntax_.functions[index];
    if (!function.defined || (function.isEntry && index != entryFunction_)) continue;
    Placed& frame = placed_[index] = {.recursive = reachesItself(index), .returnTable = kPointerReturnTable};
    Word end = function.isEntry ? 0 : kFrameUnit;
    const auto place = [&](std::size_t variable) {
      const Declaration& declared = syntax_.declarations[variable];
      program_.addresses[variable] = roundUp(end, kFrameUnit);
      end = program_.addresses[variable] + declared.bytes;
    };
    std::ranges::for_each(function.results, place);
    if (!function.isEntry) std::ranges::for_each(function.parameters, place);
    if (frame.recursive) {
      frame.saveArea = static_cast<std::uint32_t>(roundUp(end, kFrameUnit));
      end = frame.saveArea + sizeof(Word) * function.registerBits.size();
    }
    frame.launchArea = static_cast<std::uint32_t>(roundUp(end, kFrameUnit));
    if (const Word bytes = launchAreaBytes(function); bytes > 0) end = frame.launchArea + bytes;
    // The user's arrays come last, so that running off their end leaves local memory.
    for (const Space space : {Space::parameter, Space::local}) {
      for (const std::size_t local : function.locals) {
        if (syntax_.declarations[local].space == space) place(local);
      }
    }
    total += roundUp(end, kFrameUnit);
    if (total > kMostLocalBytes)
      throw BadInput("A thread may have at most {0} bytes of local memory."_t(kMostLocalBytes));
    frame.frameBytes = static_cast<std::uint32_t>(end);
    if (!function.isEntry) largestFrame_ = std::max<std::uint32_t>(largestFrame_, roundUp(end, kFrameUnit));
    recursive_ |= frame.recursive;
    if (reach_.pointedTo.contains(index)) continue;
    frame.returnTable = static_cast<std::uint32_t>(program_.tables.size());
    program_.tables.emplace_back();
  }
  // Our frames are larger than ptxas's.
  const Word forRecursion =
      std::clamp(resident_ ? roundUp(8 * resident_->stackBytes, kFrameUnit) : 0, kRecursionBytes, kMostLocalBytes);
  program_.localBytes = static_cast<std::uint32_t>(total + largestFrame_ + (recursive_ ? forRecursion : 0));
}

void Linker::lowerFunction(std::size_t function) {
  function_ = &syntax_.functions[function];
  Placed& frame = placed_[function];
  frame_ = &frame;
  frame.start = static_cast<std::uint32_t>(program_.code.size());
  firstRegister_ = static_cast<SlotId>(program_.slots.size());
  for (const std::uint8_t bits : function_->registerBits) temporary(bits);
  firstTable_ = static_cast<std::uint32_t>(program_.tables.size());
  findLifetimes();
  findLocalArrays();
  branches_.clear();
  nextLaunchBuffer_ = frame.launchArea;

  const std::vector<std::uint32_t> ranks = ranksOf(*function_);
  const std::uint32_t file = syntax_.places[syntax_.functions[entryFunction_].place].source.file;
  std::uint32_t line = frame.callLine != 0 ? frame.callLine : entry_.line;
  std::vector<std::uint32_t> starts;
  for (const Statement& statement : function_->statements) {
    const std::uint32_t found = entry_.file.empty() ? statement.ptxLine : lineIn(syntax_, statement.place, file);
    if (found != 0) line = found;
    statement_ = &statement;
    blank_ = {.frameBytes = frame.frameBytes, .rank = ranks[starts.size()], .line = line, .place = statement.place};
    starts.push_back(static_cast<std::uint32_t>(program_.code.size()));
    try {
      lowerStatement();
    } catch (const Unsupported& unsupported) {
      throw refusal(unsupported.name.empty() ? statement.mnemonic : unsupported.name);
    }
  }
  blank_ = {.rank = ranks.back(), .line = line};
  starts.push_back(static_cast<std::uint32_t>(program_.code.size()));
  lowerReturn();
  program_.functions.push_back(
      {function, frame.start, static_cast<std::uint32_t>(program_.code.size()), firstRegister_});

  for (const std::uint32_t branch : branches_) program_.code[branch].target = starts[program_.code[branch].target];
  for (const std::vector<Term>& labels : function_->tables) {
    std::vector<std::uint32_t>& table = program_.tables.emplace_back();
    for (const Term& label : labels) {
      if (label.kind != Term::label)
        throw errorAt(function_->ptxLine, "\"{0}\" is not defined."_t(excerpt(label.name)));
      table.push_back(starts[label.value]);
    }
  }
}

void Linker::findLifetimes() {
  lifetimes_.assign(function_->registerBits.size(), {});
  loops_ = false;
  for (std::size_t i = 0; i < function_->statements.size(); ++i) {
    const Statement& statement = function_->statements[i];
    const auto note = [&](const Term& term) {
      loops_ |= term.kind == Term::table || (term.kind == Term::label && term.value <= i);
      if (term.kind == Term::reg) lifetimes_[term.value] = {std::min(lifetimes_[term.value].first, i), i};
    };
    if (statement.guard) note(*statement.guard);
    for (const Operand& used : statement.operands) std::ranges::for_each(used.terms, note);
  }
}

void Linker::lowerStatement() {
  Mnemonic mnemonic(statement_->mnemonic);
  if (statement_->guard) {
    Term guard = *statement_->guard;
    blank_.guardNegated = std::exchange(guard.negated, false);
    require(guard.kind == Term::reg && function_->registerBits[guard.value] == 1);
    blank_.guard = result(guard, 1);
  }
  // A statement that becomes several instructions may overwrite its own guard.
  if (blank_.guard != kNoSlot && mnemonic.is({"setp", "call"})) {
    const SlotId guard = std::exchange(blank_.guard, kNoSlot);
    blank_.guard = calculated("mov.pred", 1, {guard});
  }
  if (mnemonic.is({"ld", "ldu", "st"})) {
    lowerLoadOrStore(mnemonic);
  } else if (mnemonic.is({"atom", "red"})) {
    lowerAtomic(mnemonic);
  } else if (mnemonic.is({"cp"})) {
    lowerAsyncCopy(mnemonic);
  } else if (mnemonic.is({"tex"})) {
    lowerTexture(mnemonic);
  } else if (mnemonic.is({"suld", "sust"})) {
    lowerSurface(mnemonic);
  } else if (mnemonic.is({"wmma"})) {
    lowerTensor(mnemonic);
  } else if (mnemonic.is({"mov"})) {
    lowerMove(mnemonic);
  } else if (mnemonic.is({"set", "setp"})) {
    lowerComparison(mnemonic);
  } else if (mnemonic.is({"cvta", "isspacep"})) {
    lowerAddressConversion(mnemonic);
  } else if (mnemonic.is({"bra", "brx", "call", "ret", "exit", "trap", "brkpt"})) {
    lowerBranch(mnemonic);
  } else if (mnemonic.is({"bar", "barrier"})) {
    lowerBarrier(mnemonic);
  } else if (mnemonic.is({"shfl", "vote", "match", "redux", "activemask"})) {
    lowerCollective(mnemonic);
  } else if (mnemonic.is({"membar", "fence"})) {
    const Scope scope = mnemonic.take("cta") ? Scope::block : Scope::device;
    mnemonic.ignore({"gl", "gpu", "sys", "sc", "acq_rel", "acquire", "release"});
    Instruction& fence = emit(Op::fence);
    fence.mode.scope = scope;
    fence.polls = true;
  } else if (mnemonic.is({"nanosleep"})) {
    emit(Op::sleep).polls = true;
  } else if (mnemonic.is({"prefetch", "prefetchu", "pmevent"})) {
    return;  // hints, with no effect on values
  } else {
    lowerCalculation(mnemonic);
  }
  mnemonic.finish();
}

void Linker::connectCalls() {
  for (const auto& [branch, callee] : calls_) program_.code[branch].target = placed_[callee].start;
  if (!reach_.pointedTo.empty()) {
    program_.tables[kPointerTable].assign(addressOfFunction(*reach_.pointedTo.rbegin()) + 1, kNowhere);
  }
  for (const std::size_t function : reach_.pointedTo) {
    if (placed_.contains(function))
      program_.tables[kPointerTable][addressOfFunction(function)] = placed_[function].start;
  }
  for (const Instruction& instruction : program_.code) {
    if (instruction.op == Op::branch) program_.code[instruction.target].isTarget = true;
  }
  for (const std::vector<std::uint32_t>& table : program_.tables) {
    for (const std::uint32_t target : table) {
      if (target != kNowhere) program_.code[target].isTarget = true;
    }
  }
}

BadInput Linker::refusal(const std::string& name) const {
  // A whole program has the everyday kinds of textures and surfaces, so only the instruction can be named.
  const Phrase feature = resident_ && (name.starts_with("tex") || name.starts_with("su")) ? Phrase() : featureOf(name);
  const bool isUnlinked =
      name.starts_with("_Z") || std::ranges::any_of(syntax_.declarations, [&](const Declaration& each) {
        return each.external && each.name == name;
      });
  const Phrase what = isUnlinked        ? "{0} is declared, but no linked file defines it."_t(excerpt(plainName(name)))
                      : feature.empty() ? "gridlens cannot run \"{0}\"."_t(excerpt(name))
                                        : "gridlens does not support {0} (\"{1}\")."_t(feature, excerpt(name));
  if (entry_.file.empty()) return errorAt(statement_->ptxLine, what);
  return BadInput("Line {0}: {1}"_t(blank_.line, what));
}

Program link(const Module& module, std::size_t entry, std::size_t launchBuffers, const Resident* resident) {
  return Linker(module, entry, resident).link(launchBuffers);
}

Word layOutResident(const Module& module, const Resident& resident, std::vector<Word>& addresses) {
  Word end = 0;
  for (const Entry& entry : module.entries) end = std::max<Word>(end, entry.parameterBytes);
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const Declaration& declared = module.syntax->declarations[i];
    if (declared.recordedAs) {
      addresses[i] = resident.variables[*declared.recordedAs];
    } else if (declared.space == Space::global || declared.space == Space::constant) {
      addresses[i] = appendToConstants(declared, end);
    }
  }
  return end;
}

}  // namespace gridlens::ptx
