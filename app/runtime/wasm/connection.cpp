// The program's side in the page. Its device is on the same thread, so a call is a plain call.

#include "../connection.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "checks.h"

#define GRIDLENS_IMPORT(name) __attribute__((import_module("gridlens"), import_name(#name)))
extern "C" GRIDLENS_IMPORT(call) void callDevice(const gridlens::runtime::Message*, gridlens::runtime::Reply*);
// Gives whether the program has made no call for a while.
extern "C" GRIDLENS_IMPORT(idle) bool letDeviceWork();

namespace gridlens::runtime {
namespace {

void (*whenStill)() = nullptr;

// Before the constructors that register the program's kernels.
__attribute__((constructor(101))) void connect() {
  openOwnPages();
  // Nothing is lost in a crash, and what kernels print comes in its place.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  if (const char* folder = std::getenv("PWD")) chdir(folder);
  ask(kProtocol, Connect{CUDART_VERSION, false, wordOf(gridlensPageRights), 0});
}

}  // namespace

Reply exchange(const Message& message) {
  Reply reply;
  callDevice(&message, &reply);
  return reply;
}

void callWhenStill(void (*function)(), const std::atomic<Word>& /*changes*/) { whenStill = function; }

void letOthersWork() {
  if (letDeviceWork() && whenStill) whenStill();
}

}  // namespace gridlens::runtime

// With -rdc, each file calls this. The build has linked their device code already.
extern "C" void __cudaRegisterLinkedBinary(void (*registerParts)(void**), void* binary, void* /*name*/,
                                           void* /*unused*/) {
  using namespace gridlens::runtime;
  static void* module = nullptr;
  if (!module) ask(__func__, LoadModule{wordOf(module = binary)});
  registerParts(static_cast<void**>(module));
}
