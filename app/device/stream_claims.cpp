#include "app/device/stream_claims.h"

namespace gridlens {

using ptx::Word;

void StreamClaims::splitAt(Word address) {
  const auto after = pieces_.lower_bound(address);
  if (after == pieces_.begin() || std::prev(after)->second.end <= address) return;
  Piece& piece = std::prev(after)->second;
  pieces_.emplace_hint(after, address, piece);
  piece.end = address;
}

void StreamClaims::add(Word begin, Word end, const Claim& claim) {
  splitAt(begin);
  splitAt(end);
  for (auto next = pieces_.lower_bound(begin); begin < end; begin = next++->second.end) {
    if (next == pieces_.end() || next->first > begin) {
      next = pieces_.emplace_hint(next, begin, Piece{next == pieces_.end() ? end : std::min(end, next->first), claim});
    } else if (!next->second.second && next->second.first.stream != claim.stream) {
      next->second.second = claim;
    }
  }
}

std::optional<StreamClaims::Rival> StreamClaims::rivalOf(Word begin, Word end, const Claim& claim) const {
  auto next = pieces_.upper_bound(begin);
  if (next != pieces_.begin() && std::prev(next)->second.end > begin) --next;
  for (; next != pieces_.end() && next->first < end; ++next) {
    const auto& [pieceEnd, first, second] = next->second;
    if (first.stream != claim.stream) return Rival{std::max(begin, next->first), first};
    if (second) return Rival{std::max(begin, next->first), *second};
  }
  return std::nullopt;
}

}  // namespace gridlens
