#pragma once

// How a program talks to its device. It sends a Message. On Linux, where the device is a process of gridlens, it then
// carries out Orders, answering each, until one says that the call is done.

#include <cstddef>

#include "commands.h"

namespace gridlens::runtime {

// Every program that is linked with the runtime holds this text. Change its number along with anything here or in
// commands.h.
constexpr const char* kProtocol = "gridlens runtime protocol 7";
// Set for a program that gridlens has started: to "lines" if its output is to come line by line.
constexpr const char* kDeviceVariable = "GRIDLENS_DEVICE";
constexpr int kSocketDescriptor = 200;
constexpr int kMemoryDescriptor = 201;
constexpr std::size_t kStagingBytes = 1 << 20;  // at the start of the shared memory

constexpr std::size_t kMostFrames = 48;
// Return addresses in the program's file, innermost first, and then zeros.
struct Stack {
  Word frames[kMostFrames];
};

// The two ends may have different standard libraries, so a Command travels as its number and its bytes.
struct Message {
  std::uint32_t kind;
  char function[60];  // of the runtime
  std::uint32_t thread;
  std::uint32_t defaultsToPerThread;
  alignas(Word) unsigned char command[sizeof(Command)];
  Stack stack;
};

struct Order {
  enum Kind : std::uint32_t {
    done,        // the staging bytes have the Reply
    read,        // rows of the program's memory, into the staging bytes
    readText,    // a C string
    gather,      // what `rows` pointers point to. The staging bytes have the sizes, and get the values after them.
    write,       // and back
    print,       // the staging bytes
    printError,  //
    map,         // the shared memory from `pitch` on
    protect,     // pages, so that they allow what `pitch` says
    unmap,
  };

  Kind kind;
  Word address;
  Word bytes;
  Word rows;
  Word pitch;
};

}  // namespace gridlens::runtime
