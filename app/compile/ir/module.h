#pragma once

// LLVM IR as clang writes it for a machine with 4-byte pointers. Names and texts point into the text that was read.

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace gridlens::ir {

using Word = std::uint64_t;

inline constexpr Word kPointerBytes = 4;

struct Type {
  enum Kind : std::uint8_t { nothing, integer, floating, pointer, array, structure, other };

  Kind kind = nothing;
  int bits = 0;
  Word bytes = 0;
  Word alignment = 1;
  Word count = 0;                    // of an array
  std::vector<const Type*> members;  // an array has one
  std::vector<Word> offsets;

  bool isAggregate() const { return kind == array || kind == structure; }
  Word size() const { return kind == array ? count : members.size(); }
  const Type& member(Word index) const { return *members.at(kind == array ? 0 : index); }
  Word offsetOf(Word index) const { return kind == array ? index * members[0]->bytes : offsets.at(index); }
};

// Constant expressions are folded into a number, or a global with an offset. The distance between two
// globals is an `other` named "sub", with both as its parts and an offset too.
struct Value {
  enum Kind : std::uint8_t { local, global, number, aggregate, text, undefined, other };

  Kind kind = undefined;
  const Type* type = nullptr;
  std::string_view name;  // with its % or @; of a text, with its quotes
  Word bits = 0;          // of a number, which is 0 for an aggregate of zeros; or the offset from a global
  std::vector<Value> parts;
  const Type* byValue = nullptr;  // what the callee gets a copy of
  Word alignment = 1;             // of what an argument points to
};

// A node of metadata. 0 is none.
using Node = std::uint32_t;

struct Instruction {
  std::string_view text;
  std::string_view result;
  std::string_view opcode;
  std::vector<std::string_view> words;  // flags, predicates, and for inline assembly its text and constraints
  const Type* type = nullptr;           // of the result
  const Type* element = nullptr;        // of an alloca or a getelementptr
  std::vector<Value> operands;          // a call's start with the callee; labels are locals
  Word alignment = 1;
  Node place = 0;

  bool has(std::string_view word) const;
  // Without its @. Empty unless this is a direct call.
  std::string_view callee() const;
};

struct Block {
  std::string label;  // with its %
  std::vector<Instruction> instructions;
};

// As PTX writes it before a definition with these words of LLVM's: ".visible ", ".weak " or nothing.
std::string_view linkageOf(std::span<const std::string_view> words);

struct Function {
  std::string_view name;
  std::string_view linkage;
  bool isKernel = false;
  const Type* result = nullptr;
  std::vector<Value> parameters;
  std::vector<Block> blocks;  // none if it is only declared
  std::string_view attributes;
  Node description = 0;
  std::vector<std::pair<std::string_view, Node>> variables;  // the source's, by the address of each
};

struct Global {
  std::string_view text;
  std::string_view name;
  std::string_view linkage;
  const Type* type = nullptr;
  int space = 0;
  bool isExternal = false;
  bool isConstant = false;
  bool isSetByHost = false;
  std::string section;
  Value initial;
  Word alignment = 1;
  Node description = 0;
};

struct Module {
  // Throws Error.
  explicit Module(std::string_view ir);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  // A field of a node, such as "12" or "!7", or empty.
  std::string_view field(Node node, std::string_view name) const;
  Node nodeAt(Node node, std::string_view name) const;
  Word numberAt(Node node, std::string_view name) const;
  // "DILocation"
  std::string_view kindOf(Node node) const;
  std::vector<Node> elementsOf(Node list) const;
  // Of a location or a scope, as a whole path.
  std::string fileOf(Node node) const;

  std::string_view text;
  std::map<std::string_view, Global> globals;
  std::vector<Function> functions;
  std::unordered_map<Node, std::string_view> nodes;
  std::deque<Type> types;
};

Node nodeNamed(std::string_view token);

}  // namespace gridlens::ir
