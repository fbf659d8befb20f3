#pragma once

// PTX as it was written, with its names looked up.

#include <set>
#include <utility>

#include "app/base/error.h"
#include "app/ptx/launch.h"
#include "app/ptx/type.h"

namespace gridlens::ptx {

struct Term {
  enum Kind : std::uint8_t { unknown, reg, integer, float32, float64, variable, function, label, table, sink };

  Kind kind = unknown;
  bool negated = false;
  Word value = 0;  // the bits of a number, or a position in the list that holds things of this kind
  std::string name;
};

struct Operand {
  enum Shape : std::uint8_t { single, pair, vector, address, list };  // a, a|b, {a, b}, [a], (a, b)

  Shape shape = single;
  std::vector<Term> terms;
  Word offset = 0;
};

struct SourceLine {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

struct Statement {
  std::string mnemonic;
  std::vector<Operand> operands;
  std::optional<Term> guard;
  std::uint32_t ptxLine = 0;
  std::uint32_t place = 0;  // in Syntax::places
};

// What a .loc names, and the place of the call that it was inlined into. Place 0 is nowhere.
struct Place {
  SourceLine source;
  std::uint32_t caller = 0;
};

// Bytes of an initial value that hold an address.
struct Relocation {
  Word offset = 0;
  std::uint32_t bytes = 0;
  bool isNarrow = false;
  int shift = 0;
  Term target;
  Word addend = 0;
};

struct Declaration {
  std::string name;
  std::string type;
  Space space = Space::global;
  Word bytes = 0;
  Word alignment = 1;
  bool external = false;
  std::optional<std::size_t> recordedAs;  // in Module::variables; the compiler's own tables are not
  Bytes initial;                          // the rest is 0
  std::vector<Relocation> relocations;
};

struct Function {
  std::string name;
  bool isEntry = false;
  bool defined = false;
  bool callsPointers = false;
  std::uint32_t ptxLine = 0;
  std::uint32_t place = 0;
  // These three are positions in Syntax::declarations.
  std::vector<std::size_t> results;
  std::vector<std::size_t> parameters;
  std::vector<std::size_t> locals;  // .local and .param variables of the body
  std::vector<std::uint8_t> registerBits;
  std::vector<Statement> statements;
  std::vector<std::vector<Term>> tables;  // .branchtargets
  std::set<std::size_t> variablesUsed;
  std::set<std::size_t> functionsCalled;
  std::set<std::size_t> functionsPointedTo;
};

struct Syntax {
  std::vector<Declaration> declarations;
  std::vector<Function> functions;
  std::vector<std::size_t> entries;  // in functions
  std::vector<Place> places{1};
  std::map<std::uint32_t, std::string> files;  // by SourceLine::file
  Lines lines = Lines::source;
};

// All that an entry can reach.
struct Reach {
  std::vector<std::size_t> functions;  // the entry first, and each after one that refers to it
  std::set<std::size_t> variables;
  std::set<std::size_t> pointedTo;  // functions
};
Reach reachOf(const Syntax& syntax, std::size_t function);

// Gives each static shared variable its offset, and returns their size.
Word layOutShared(const Syntax& syntax, const Reach& reach, std::vector<Word>& addresses);

// The line of `file` that a place was inlined into, or 0.
std::uint32_t lineIn(const Syntax& syntax, std::uint32_t place, std::uint32_t file);

BadInput errorAt(std::uint32_t ptxLine, const Phrase& why);

}  // namespace gridlens::ptx
