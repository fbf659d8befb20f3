#pragma once

#include <map>
#include <optional>

#include "app/model/finding.h"
#include "app/ptx/type.h"

namespace gridlens {

// Which streams have touched each byte in one way.
class StreamClaims {
 public:
  struct Claim {
    std::array<ptx::Word, 3> stream;
    const std::string* kernel = nullptr;
    const FileLine* place = nullptr;
  };

  void add(ptx::Word begin, ptx::Word end, const Claim& claim);
  struct Rival {
    ptx::Word address;
    Claim claim;
  };
  // The first by another stream.
  std::optional<Rival> rivalOf(ptx::Word begin, ptx::Word end, const Claim& claim) const;

 private:
  // Of any two streams, one is another stream.
  struct Piece {
    ptx::Word end;
    Claim first;
    std::optional<Claim> second;
  };

  void splitAt(ptx::Word address);

  std::map<ptx::Word, Piece> pieces_;
};

}  // namespace gridlens
