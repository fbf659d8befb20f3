#include "app/device/stream_claims.h"

namespace gridlens {

using ptx::Word;

void StreamClaims::splitAt(Pieces& pieces, Word address) {
  const auto after = pieces.lower_bound(address);
  if (after == pieces.begin() || std::prev(after)->second.end <= address) return;
  Piece& piece = std::prev(after)->second;
  pieces.emplace_hint(after, address, piece);
  piece.end = address;
}

void StreamClaims::add(Word begin, Word end, const Claim& claim) {
  Pieces& pieces = byTouch_[claim.touch];
  splitAt(pieces, begin);
  splitAt(pieces, end);
  for (auto next = pieces.lower_bound(begin); begin < end; begin = next++->second.end) {
    if (next == pieces.end() || next->first > begin) {
      next = pieces.emplace_hint(next, begin, Piece{next == pieces.end() ? end : std::min(end, next->first), claim});
    } else if (!next->second.second && next->second.first.stream != claim.stream) {
      next->second.second = claim;
    }
  }
}

std::vector<StreamClaims::Rival> StreamClaims::rivalsOf(Word begin, Word end, const Claim& claim,
                                                        std::size_t most) const {
  std::vector<Rival> rivals;
  for (const Footprint::Touch other : Footprint::kWritesFirst) {
    if (!Footprint::conflict(claim.touch, other)) continue;
    const Pieces& pieces = byTouch_[other];
    auto next = pieces.upper_bound(begin);
    if (next != pieces.begin() && std::prev(next)->second.end > begin) --next;
    for (; next != pieces.end() && next->first < end && rivals.size() < most; ++next) {
      const auto& [pieceEnd, first, second] = next->second;
      if (const std::optional<Claim> rival = first.stream != claim.stream ? first : second)
        rivals.push_back({std::max(begin, next->first), std::min(end, pieceEnd), *rival});
    }
  }
  return rivals;
}

}  // namespace gridlens
