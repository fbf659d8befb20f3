#include <arpa/inet.h>
#include <unistd.h>

#include <csignal>

#include "app/model/kernel/launch.h"
#include "app/program/linux/posix.h"
#include "app/program/run.h"
#include "tests/program/support.h"

namespace gridlens::test {
namespace {

std::string loopbackPortOf(const Descriptor& listener) {
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const general = reinterpret_cast<sockaddr*>(&address);
  EXPECT_EQ(bind(listener.number(), general, size), 0);
  EXPECT_EQ(listen(listener.number(), 1), 0);
  getsockname(listener.number(), general, &size);
  return std::to_string(ntohs(address.sin_port));
}

TEST_F(Programs, InASandboxAProgramReachesOnlyItsOwnFiles) {
  const Path own = file("sandbox");
  Executable built =
      buildProgram({utf8(own / "reach.cu"), "-DOUTSIDE=\"" + utf8(file("values.cu")) + "\""}, {}, {}, own);
  writeFile(folder / "secret.txt", "secret");
  const Descriptor listener(socket(AF_INET, SOCK_STREAM, 0));
  const RunOptions options{{utf8(folder.path()), loopbackPortOf(listener), std::to_string(getpid())}, {}, true, true};
  const ProgramRun ran = runProgram(built, options, {}).finish();
  EXPECT_EQ(ran.output, "own 1, scratch 1, read 0, write 0, connect 0, signal 0, variable 0\n");
  EXPECT_FALSE(exists(folder / "written.txt"));
  EXPECT_FALSE(exists(own / "scratch.txt"));
  EXPECT_EQ(ran.exitCode, 7);
  EXPECT_FALSE(runProgram(built, {.capturesOutput = true}, {}).finish().exitCode);  // a signal ends it
  // Its #line names a file outside, whose text would be shown with the launch.
  const Step& step = *ran.launches().at(0);
  EXPECT_EQ(step.place.file.filename(), "reach.cu");
  const Trace trace = launchAgain(step.input, step.scene, {}, {}).finish();
  EXPECT_EQ(trace.kernel->program->sources.at(0).path.filename(), "values.cu");
  EXPECT_EQ(trace.kernel->program->sources.at(0).text, "");

  built.sandbox.clear();
  EXPECT_HOLDS(runProgram(built, options, {}).finish().output, "read 1, write 1, connect 1, signal 1, variable 1");
}

}  // namespace
}  // namespace gridlens::test
