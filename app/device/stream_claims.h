#pragma once

#include <map>
#include <optional>

#include "app/device/footprint.h"
#include "app/model/finding.h"

namespace gridlens {

// Which streams have touched each byte, and how.
class StreamClaims {
 public:
  struct Claim {
    std::array<ptx::Word, 3> stream;
    Footprint::Touch touch;
    const std::string* kernel = nullptr;
    const FileLine* place = nullptr;
  };
  struct Rival {
    ptx::Word begin;
    ptx::Word end;
    Claim claim;
  };

  void add(ptx::Word begin, ptx::Word end, const Claim& claim);
  // The claims of other streams that conflict with this one, writes first. It stops at `most`.
  std::vector<Rival> rivalsOf(ptx::Word begin, ptx::Word end, const Claim& claim, std::size_t most = SIZE_MAX) const;

 private:
  // Of any two streams, one is another stream.
  struct Piece {
    ptx::Word end;
    Claim first;
    std::optional<Claim> second;
  };
  using Pieces = std::map<ptx::Word, Piece>;

  static void splitAt(Pieces& pieces, ptx::Word address);

  std::array<Pieces, Footprint::kTouches> byTouch_;
};

}  // namespace gridlens
