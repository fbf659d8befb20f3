// nvcc may put a branch's rare side after the place where both sides meet, so addresses cannot say who runs first.

#include <algorithm>
#include <queue>

#include "app/ptx/linker.h"

namespace gridlens::ptx {
namespace {

std::vector<std::size_t> successorsOf(const Function& function, std::size_t statement) {
  if (statement == function.statements.size()) return {};
  const Statement& from = function.statements[statement];
  const std::string_view name = std::string_view(from.mnemonic).substr(0, from.mnemonic.find('.'));
  std::vector<std::size_t> successors;
  if (from.guard || (name != "bra" && name != "brx" && name != "ret" && name != "exit"))
    successors.push_back(statement + 1);
  for (const Operand& operand : from.operands) {
    for (const Term& term : operand.terms) {
      if (term.kind == Term::label) successors.push_back(term.value);
      if (term.kind != Term::table) continue;
      for (const Term& target : function.tables[term.value]) successors.push_back(target.value);
    }
  }
  return successors;
}

}  // namespace

std::vector<std::uint32_t> ranksOf(const Function& function) {
  constexpr std::size_t kMostEdges = std::size_t{1} << 24;
  const std::size_t count = function.statements.size() + 1;
  enum Visit : std::uint8_t { unseen, open, closed };
  std::vector<Visit> visits(count, unseen);
  std::vector<std::vector<std::size_t>> forward(count);
  std::vector<std::uint32_t> waitingFor(count);
  std::vector<std::pair<std::size_t, std::vector<std::size_t>>> path{{0, successorsOf(function, 0)}};
  visits[0] = open;
  for (std::size_t edges = 0; !path.empty();) {
    auto& [from, left] = path.back();
    if (left.empty()) {
      visits[from] = closed;
      path.pop_back();
      continue;
    }
    const std::size_t to = left.back();
    left.pop_back();
    if (visits[to] == open) continue;  // a loop's way back
    forward[from].push_back(to);
    ++waitingFor[to];
    if (visits[to] == closed) continue;
    visits[to] = open;
    path.emplace_back(to, successorsOf(function, to));
    edges += path.back().second.size();
    if (edges > kMostEdges) throw errorAt(function.ptxLine, "The kernel is too large to run."_t);
  }

  std::vector<std::uint32_t> ranks(count);
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  ready.push(0);
  for (std::uint32_t rank = 0; !ready.empty(); ++rank) {
    const std::size_t next = ready.top();
    ready.pop();
    ranks[next] = rank;
    for (const std::size_t to : forward[next]) {
      if (--waitingFor[to] == 0) ready.push(to);
    }
  }
  return ranks;
}

std::vector<bool> repeatableOf(const Program& program) {
  std::vector<bool> repeatable(program.code.size());
  std::uint32_t loopStart = kNowhere;
  for (auto at = static_cast<std::uint32_t>(program.code.size()); at-- > 0;) {
    const Instruction& instruction = program.code[at];
    if (instruction.op == Op::branch) loopStart = std::min(loopStart, instruction.target);
    if (instruction.op == Op::branchByTable) loopStart = 0;
    repeatable[at] = loopStart <= at;
  }
  return repeatable;
}

}  // namespace gridlens::ptx
