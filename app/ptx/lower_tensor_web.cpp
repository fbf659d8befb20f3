#include "app/ptx/linker.h"

namespace gridlens::ptx {

// The page's compiler has no mma.h.
void Linker::lowerTensor(Mnemonic& /*mnemonic*/) { throw Unsupported(); }

}  // namespace gridlens::ptx
