#include "tests/fuzz/readers.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "app/checks/analysis.h"
#include "app/compile/ir/host_checks.h"
#include "app/compile/ir/kept_stores.h"
#include "app/compile/ir/to_ptx.h"
#include "app/compile/loading.h"
#include "app/course/lesson_file.h"
#include "app/engine/engine.h"
#include "app/io/image_decoders.h"
#include "app/io/link.h"
#include "app/io/toml_file.h"
#include "app/model/code/exercise_code.h"
#include "app/model/kernel/launch.h"
#include "app/model/limits.h"
#include "app/ptx/checks/undefined.h"
#include "app/ptx/cpu/run.h"
#include "app/ptx/launch.h"
#include "app/ptx/linker.h"
#include "app/view/focus.h"
#include "tests/fuzz/wire.h"
#include "tests/support/launch_flags.h"

namespace gridlens::test {
namespace {

constexpr Count kMostLaunched = 4096;
// In a folder that does not exist, so that a relative path names no file.
const Path kFile = "no such folder/fuzz.toml";

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void launchIfSmall(const Scene& scene) {
  validate(scene);
  if (!scene.isLesson() || refusalOf(scene) || scene.elements() > kMostLaunched) return;
  if (volume(scene.grid()) * volume(scene.block) > kMostLaunched) return;
  static const std::unique_ptr<Engine> engine = makeCpuEngine();
  const CoverageCounts pixels = analyse(engine->launch(scene)).coverage;
  require(pixels.covered + pixels.missed.count + pixels.duplicate.count == pixels.total, "pixels do not add up");
}

void runPtx(std::string_view text) {
  const ptx::Module module = ptx::parse(text);
  if (module.entries.empty()) return;
  const ptx::Entry& entry = module.entries.front();
  ptx::Launch launch{module, 0, {2, 1, 1}, {40, 1, 1}, 256, ptx::Bytes(entry.parameterBytes), {.steps = 2000}};
  for (const ptx::Parameter& parameter : entry.parameters) {
    const std::uint64_t value = parameter.bytes == 8 ? ptx::addressOf(0) : 9;
    if (parameter.bytes == 4 || parameter.bytes == 8) {
      std::memcpy(&launch.parameters[parameter.offset], &value, parameter.bytes);
    }
  }
  ptx::Device device;
  std::ranges::fill(device.allocate(512).bytes(), 1);
  const auto setup = std::make_shared<const ptx::Setup>(launch, device);
  Observations observed(*setup, {{.shape = {512, 1, 1, 512}}}, {{0, false}, {0, true}});
  observed.runOnCpu(setup, false, ptx::FollowOptions(), {}).finish().accesses->ofBlock(1);
}

void followLink(std::string_view text) {
  const Link link = parseLink(text);
  require(parseLink("#" + fragmentOf(link)) == link, "a link changes when it is written again");
  const Scene scene = sceneOf(link);
  require(scene.input.file.empty() && scene.kernel().compile == CompileOptions(), "a link names a file or a compiler");
  require(scene.isLesson() || scene.kernel().isExample(), "a link names a kernel's file");
  launchIfSmall(scene);
}

void openPublished(std::string_view text) {
  const Package package = parsePackage(text, kFile);
  parseToml(package.document, kFile);
  for (const auto& [name, kernel] : package.kernels) {
    const std::shared_ptr<const KernelProgram> program = unpack(kernel, 90);
    for (const Signature& signature : program->kernels) bindKernel({}, *program, signature, {});
  }
}

void readOptions(std::string_view text) { launchIfSmall(applyOptions({}, optionsFrom(text), kFile.parent_path())); }

void readScene(std::string_view text) {
  const toml::table table = parseToml(text, kFile);
  requireFormat(table, 1, kFile);
  launchIfSmall(sceneFromToml(table, {}, kFile, {"format"}));
}

void readLesson(std::string_view text) { require(!parseLesson(text, kFile).steps.empty(), "a lesson without steps"); }

void readPnm(std::string_view bytes) {
  if (bytes.size() < 2 || bytes[0] != 'P' || std::string_view("2356").find(bytes[1]) == std::string_view::npos) {
    throw BadInput("not for this decoder");
  }
  const Image image = decodePnm(bytes);
  require(std::ssize(image.pixels) == image.width * image.height, "a partial image");
}

void findPlace(std::string_view text) {
  static const LaunchResult result(makeCpuEngine()->launch(sceneFrom("guard=none pitch=12")), {});
  resolve(result, parseTarget(text, result));
}

// IR comes from clang and not from the user, so its refusal is a plain Error.
void translateIr(std::string_view text) {
  try {
    ir::HostFacts facts;
    ir::withHostChecks(text, [](const Path&) { return true; }, facts);
    ptx::parse(ir::toPtx(text, 75, false));
    ptx::parse(ir::toPtx(ir::withStoresKept(text), 75, true));
  } catch (const Error& refusal) {
    throw BadInput(refusal.message());
  }
}

void readExercise(std::string_view text) {
  const ExerciseCode code = splitExercise({"exercise.cu", std::string(text)});
  require(std::ranges::count(code.solution, '\n') == std::ranges::count(text, '\n') + 1, "a line has moved");
}

}  // namespace

const std::map<std::string, Reader>& readers() {
  static const std::map<std::string, Reader> all{
      {"exercise", readExercise},   {"ir", translateIr},  {"lesson", readLesson}, {"link", followLink},
      {"options", readOptions},     {"place", findPlace}, {"pnm", readPnm},       {"ptx", runPtx},
      {"published", openPublished}, {"scene", readScene}, {"wire", sendMessages}};
  return all;
}

bool accepts(Reader reader, std::string_view bytes) {
  try {
    reader(bytes);
    return true;
  } catch (const BadInput& refusal) {
    require(!refusal.message().empty(), "a refusal without a cause");
    return false;
  }
}

}  // namespace gridlens::test

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace gridlens::test;
  static const char* const name = std::getenv("GRIDLENS_READER");
  static const Reader reader = readers().at(name ? name : "");
  accepts(reader, {bytes, size});
  return 0;
}
