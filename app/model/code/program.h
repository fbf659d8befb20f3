#pragma once

// A user's file once compiled: its text and its kernels' signatures.

#include <map>
#include <memory>

#include "app/base/error.h"
#include "app/base/system.h"
#include "app/model/data_type.h"
#include "app/model/source.h"
#include "app/ptx/module.h"

namespace gridlens {

struct SourceFile {
  Path path;
  std::string text;  // UTF-8 with \n line ends

  std::string name() const;
  std::vector<std::string_view> lines() const;
  bool definesMain() const;
  friend bool operator==(const SourceFile&, const SourceFile&) = default;
};

// A line of a program's sources, from 1; 0 when unknown.
struct SourcePlace {
  int file = 0;
  int line = 0;

  friend auto operator<=>(const SourcePlace&, const SourcePlace&) = default;
};

// What a kernel's PTX is seen to do through a pointer; nothing, if it only hands it to a function.
// For a scalar, `loaded` and `stored` say that such an address is worked out from it.
struct PointerUse {
  bool loaded = false;
  bool stored = false;  // atomics too
  // What its addresses depend on.
  bool byThread = false;
  bool byBlock = false;
  bool byData = false;
  bool byScalar = false;
  bool indexed = false;
  bool storedIfData = false;  // a value from memory decides whether a store happens
  bool atomic = false;
  bool atomicMin = false;
  bool atomicMax = false;
};

// Values that a kernel works out from its indices alone.
struct IndexKinds {
  bool thread = false;  // from threadIdx only
  bool block = false;   // from blockIdx only
  bool global = false;  // from both
};

// The built-in variables that a kernel reads, with a bit for each axis.
struct IndexReads {
  unsigned threadIdx = 0;
  unsigned blockIdx = 0;
  unsigned blockDim = 0;
  bool mayBeMore = false;  // in a function that it calls
};

// A scalar or a pointer. A struct that is passed by value gives one for each member ("image.width").
struct Parameter {
  std::string name;
  std::string declaredType;
  DataType type;  // of the scalar, or of the elements that the pointer points to
  bool isPointer = false;
  bool isConst = false;
  PointerUse use;
  int slot = 0;          // which of the PTX's parameters holds it
  Count offset = 0;      // and where
  Count rowLength = 1;   // the N of a pointer that is declared as a[][N]
  IndexKinds bounds{};   // what is compared with this scalar
  IndexKinds strides{};  // what is multiplied by it
  bool scales = false;   // it is multiplied by something that varies, such as a loop's counter
};

struct Signature {
  std::string name;    // "scale<float>"
  std::string symbol;  // in the PTX
  std::vector<Parameter> parameters;
  std::vector<Count> slotBytes;
  int axes = 1;             // the last axis of threadIdx or blockIdx that it reads
  bool cooperates = false;  // through a barrier or a shuffle
  bool usesAtomics = false;
  bool dividesByData = false;  // an integer, by one from memory
  bool fromLibrary = false;    // such as one that the host code's Thrust calls bring along
  IndexReads reads;
  SourcePlace place;
  std::optional<Count> registers;  // of each thread, if ptxas has said
  Count sharedBytes = 0;           // static
};

struct CompiledPtx {
  std::string optimised;  // what runs
  std::string debug;      // for names and types, and to follow a warp through the source

  friend bool operator==(const CompiledPtx&, const CompiledPtx&) = default;
};

struct DebugInfo;

struct KernelProgram {
  std::vector<SourceFile> sources;  // the user's file, then its headers
  ptx::Module module;
  std::map<std::uint32_t, int> sourceOfFile;  // for those of the module's files that are among the sources
  std::vector<Signature> kernels;             // one for each of the module's entries
  std::map<std::string, DataType> variableTypes;
  std::shared_ptr<const DebugInfo> debug;
  bool hasTypes = true;  // false for a .ptx file, whose buffers are sized in bytes
  CompileOptions options;
  int capability = 90;        // as asked for
  std::vector<Phrase> notes;  // the compiler's warnings, and where it could not do as asked
  CompiledPtx ptx;            // kept for publishing

  // The kernels that `entry` can mean: all of the user's own if it is empty.
  std::vector<const Signature*> matching(std::string_view entry) const;
  // What names this kernel and no other.
  std::string entryOf(const Signature& kernel) const;
  std::size_t numberOf(const Signature& kernel) const { return &kernel - kernels.data(); }
  // nvcc writes the name 输出 as _u8f93_u51fa.
  std::string asInSource(const std::string& name) const;
  // "blur.cu:12"
  std::string placeText(SourcePlace place) const;
};

struct Diagnostic {
  SourcePlace place;
  std::string message;  // in the compiler's own words
};

// A file that cannot be run, with enough for the window to show why and where.
class KernelError : public BadInput {
 public:
  KernelError(const Phrase& message, std::shared_ptr<const KernelProgram> read, std::vector<Diagnostic> found = {})
      : BadInput(message), program(std::move(read)), diagnostics(std::move(found)) {}

  std::shared_ptr<const KernelProgram> program;  // it has no kernels if it did not compile
  std::vector<Diagnostic> diagnostics;
};

// Throws BadInput that lists the kernels, unless `entry` means exactly one.
const Signature& findKernel(const KernelProgram& program, std::string_view entry);

}  // namespace gridlens
