#include "connection.h"

#include <atomic>

#include "capture.h"

namespace gridlens::runtime {

Message messageOf(const char* function, const Command& command, const Stack& stack) {
  static std::atomic<std::uint32_t> threads = 0;
  thread_local const std::uint32_t thread = threads++;
  Message message{static_cast<std::uint32_t>(command.index()), {}, thread, defaultsToPerThread(), {}, stack};
  std::strncpy(message.function, function, sizeof message.function - 1);
  std::visit([&](const auto& each) { std::memcpy(message.command, &each, sizeof each); }, command);
  return message;
}

Reply send(const char* function, const Command& command, const Stack& stack) {
  if (const auto error = tryToCapture(function, command, stack)) return {static_cast<CudaError>(*error)};
  const Reply reply = exchange(messageOf(function, command, stack));
  if (reply.error != kSuccess && reply.error != kNotReady) lastError() = errorOf(reply);
  return reply;
}

cudaError_t& lastError() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

bool& defaultsToPerThread() {
  thread_local bool isSet = false;
  return isSet;
}

}  // namespace gridlens::runtime
