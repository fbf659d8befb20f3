#include "app/program/messages.h"

#include <algorithm>
#include <cstring>

#include "app/base/error.h"

namespace gridlens {
namespace {

// A bool whose byte is neither 0 nor 1 may count as both, or as an index.
template <class... Flags>
void settle(Flags&... flags) {
  ((flags = *reinterpret_cast<const unsigned char*>(&flags) != 0), ...);
}

template <class Sent>
void settleFlags(Sent& /*sent*/) {}
void settleFlags(runtime::Connect& sent) { settle(sent.launchesBlock); }
void settleFlags(runtime::HostAccess& sent) { settle(sent.writes); }
void settleFlags(runtime::AddVariable& sent) { settle(sent.isManaged); }
void settleFlags(runtime::FindSymbol& sent) { settle(sent.givesAddress); }
void settleFlags(runtime::Allocate& sent) { settle(sent.isPitched); }
void settleFlags(runtime::Release& sent) { settle(sent.waits); }
void settleFlags(runtime::CreateTexture& sent) {
  settle(sent.linear, sent.normalizedCoordinates, sent.normalizedValues);
}
void settleFlags(runtime::Copy& sent) { settle(sent.isAsync); }
void settleFlags(runtime::Fill& sent) { settle(sent.isAsync); }
void settleFlags(runtime::Launch& sent) { settle(sent.isCooperative); }
void settleFlags(runtime::EnterHostFunction& sent) { settle(sent.hostIsIdle); }
void settleFlags(runtime::CreateEvent& sent) { settle(sent.isTimed); }
void settleFlags(runtime::WaitForEvent& sent) { settle(sent.onlyAsks); }
void settleFlags(runtime::WaitForStream& sent) { settle(sent.onlyAsks); }
void settleFlags(runtime::Blas& sent) {
  settle(sent.alpha.isOnDevice, sent.beta.isOnDevice, sent.answersHost);
  for (runtime::BlasOperand* each : {&sent.a, &sent.b, &sent.c})
    settle(each->isTransposed, each->isSymmetric, each->hasUnitDiagonal, each->isList);
}

template <std::size_t kKind = 0>
runtime::Command decoded(const runtime::Message& message) {
  if constexpr (kKind == std::variant_size_v<runtime::Command>) {
    throw BadInput("A part of the program was compiled by nvcc itself. Build all of it again with gridlens nvcc."_t);
  } else {
    if (message.kind != kKind) return decoded<kKind + 1>(message);
    std::variant_alternative_t<kKind, runtime::Command> command{};
    std::memcpy(&command, message.command, sizeof command);
    settleFlags(command);
    return command;
  }
}

}  // namespace

runtime::Command commandIn(const runtime::Message& message) { return decoded(message); }

std::string functionIn(const runtime::Message& message) {
  const auto ends = [](char letter) { return letter < ' ' || letter > '~'; };
  return {std::begin(message.function), std::ranges::find_if(message.function, ends)};
}

}  // namespace gridlens
