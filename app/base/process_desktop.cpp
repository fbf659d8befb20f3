#include "app/base/process.h"

#include <uv.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/base/system_details.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostOutput = 1 << 20;
constexpr std::uint64_t kMillisecondsToClearUp = 2000;

// The others may hold secrets.
bool goesIntoSandbox(std::string_view name) {
  return name == "PATH" || name == "LD_LIBRARY_PATH" || name.starts_with("NVCC_");
}

std::vector<std::string> withOurEnvironment(const ChildProcess::Surroundings& surroundings) {
  std::vector<std::string> variables = surroundings.variables;
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  for (int i = 0; i < count; ++i) {
    if (surroundings.sandbox && !goesIntoSandbox(items[i].name)) continue;
    const std::string start = std::string(items[i].name) + "=";
    const auto overrides = [&](const std::string& variable) { return variable.starts_with(start); };
    if (std::ranges::none_of(variables, overrides)) variables.push_back(start + items[i].value);
  }
  uv_os_free_environ(items, count);
  return variables;
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

Error noTemporaryFiles(const Path& folder, int error) {
  return Error("No temporary file can be made in {0} ({1})."_t(utf8(folder), std::string(uv_strerror(error))));
}

}  // namespace

class ChildProcess::Running {
 public:
  Running() {
    if (const int error = uv_loop_init(&loop)) throw Error(std::string(uv_strerror(error)));
    loop.data = this;
    uv_timer_init(&loop, &deadline);
    uv_async_init(&loop, &stopped, [](uv_async_t* handle) { of(handle).end(); });
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    uv_walk(&loop, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  template <class Handle>
  static Running& of(Handle* handle) {
    return *static_cast<Running*>(handle->loop->data);
  }

  static void onExit(uv_process_t* process, std::int64_t code, int signal) {
    Running& self = of(process);
    if (self.takesFamily) self.signal(SIGKILL);
    self.status = signal != 0 ? -signal : static_cast<int>(code);
    self.hasEnded = true;
  }

  static void onDeadline(uv_timer_t* timer) {
    of(timer).isLate = true;
    of(timer).end();
  }

  // It is asked first, since it may have started a compiler in a process group of its own.
  void end() {
    takesFamily = true;
    signal(SIGTERM);
    const auto insist = [](uv_timer_t* timer) { of(timer).signal(SIGKILL); };
    uv_timer_start(&deadline, insist, kMillisecondsToClearUp, 0);
  }

  uv_loop_t loop{};
  uv_process_t process{};
  uv_timer_t deadline{};
  uv_async_t stopped{};
  std::function<void(int)> signal;
  std::atomic<bool> hasEnded = false;  // its id may then come to mean another process
  bool takesFamily = false;
  bool isLate = false;
  int status = 0;
};

ChildProcess::ChildProcess(const Path& program, std::vector<std::string> words, const Surroundings& surroundings)
    : running_(std::make_unique<Running>()) {
  std::map<int, int> descriptors = surroundings.descriptors;
  descriptors.insert({{0, 0}, {1, 1}, {2, 2}});
  std::vector<uv_stdio_container_t> streams(descriptors.rbegin()->first + 1, {UV_IGNORE});
  std::vector<int> numbers;
  for (const auto [theirs, ours] : descriptors) {
    numbers.push_back(theirs);
    if (ours >= 0) streams[theirs] = {UV_INHERIT_FD, {.fd = ours}};
  }
  if (surroundings.sandbox) words = wordsToEnter(*surroundings.sandbox, numbers, program, words);
  std::vector<std::string> variables = withOurEnvironment(surroundings);
  std::vector<char*> arguments = pointersTo(words);
  std::vector<char*> environment = pointersTo(variables);
  const std::string file = surroundings.sandbox ? "/proc/self/exe" : utf8(program);
  const std::string directory = utf8(surroundings.directory);
  const uv_process_options_t options{Running::onExit,
                                     file.c_str(),
                                     arguments.data(),
                                     environment.data(),
                                     directory.empty() ? nullptr : directory.c_str(),
                                     surroundings.isApart ? processHabits().spawnFlags : 0,
                                     static_cast<int>(streams.size()),
                                     streams.data()};
  if (const int error = uv_spawn(&running_->loop, &running_->process, &options)) {
    throw Error("{0} cannot be started ({1})."_t(excerpt(file, 300), std::string(uv_strerror(error))));
  }
  running_->takesFamily = surroundings.isApart;
  running_->signal = [child = id()](int signal) { uv_kill(child, signal); };
  if (surroundings.isApart) running_->signal = signallerOfFamily(id());
  // The sandbox's keeper then kills all in it, and ends only once they have gone.
  if (surroundings.sandbox) running_->signal = [send = running_->signal](int /*signal*/) { send(SIGTERM); };
}

ChildProcess::~ChildProcess() {
  kill();
  wait();
}

int ChildProcess::id() const { return running_->process.pid; }

bool ChildProcess::hasEnded() const {
  uv_run(&running_->loop, UV_RUN_NOWAIT);
  return running_->hasEnded;
}

int ChildProcess::wait() const {
  while (!running_->hasEnded) uv_run(&running_->loop, UV_RUN_ONCE);
  return running_->status;
}

bool ChildProcess::waitAtMost(std::chrono::milliseconds limit, const std::stop_token& stop) const {
  uv_timer_start(&running_->deadline, Running::onDeadline, limit.count(), 0);
  const auto wake = [this] { uv_async_send(&running_->stopped); };
  const std::stop_callback onStop(stop, wake);
  const std::stop_callback onInterrupt(interruption(), wake);
  wait();
  return running_->isLate;
}

void ChildProcess::kill() const {
  if (!running_->hasEnded) running_->signal(SIGKILL);
}

WorkFolder::WorkFolder() {
  uv_fs_t request;
  const int error = uv_fs_mkdtemp(nullptr, &request, utf8(temporaryFolder() / "gridlens-XXXXXX").c_str(), nullptr);
  if (error == 0) path_ = pathFromUtf8(request.path);
  uv_fs_req_cleanup(&request);
  if (error != 0) throw noTemporaryFiles(temporaryFolder(), error);
}

WorkFolder::~WorkFolder() {
  // A killed compiler's children may take an instant to go, and can add a file meanwhile.
  for (int tries = 0; tries < 3; ++tries) {
    std::error_code error;
    fs::remove_all(path_, error);
    if (!error) break;
  }
}

int usableCores() { return static_cast<int>(uv_available_parallelism()); }

Path ownProgram() {
  std::string path(4096, '\0');
  std::size_t length = path.size();
  if (const int error = uv_exepath(path.data(), &length)) throw Error(std::string(uv_strerror(error)));
  return pathFromUtf8(path.substr(0, length));
}

Path programIn(const Path& folder, const std::string& name) {
  std::error_code error;
  const Path program = folder / (name + processHabits().programSuffix);
  return folder.is_absolute() && fs::is_regular_file(program, error) ? program : Path();
}

std::vector<Path> programsOnPath(const std::string& name) {
  const std::string folders = environmentVariable("PATH");
  std::vector<Path> programs;
  for (const std::string_view folder : split(folders, processHabits().pathSeparator)) {
    if (Path program = programIn(pathFromUtf8(folder), name); !program.empty()) programs.push_back(program);
  }
  return programs;
}

Path programOnPath(const std::string& name) {
  const std::vector<Path> programs = programsOnPath(name);
  return programs.empty() ? Path() : programs.front();
}

ProcessResult runProcess(const Path& program, std::vector<std::string> arguments, const WorkFolder& folder,
                         std::chrono::milliseconds limit, const std::stop_token& stop,
                         const std::vector<std::string>& variables, const Path& directory,
                         std::optional<Sandbox> sandbox) {
  static std::atomic<int> runs = 0;
  const std::string number = std::to_string(++runs);
  const Path logPath = folder.path() / ("output-" + number);
  const File log = createFile(logPath);
  if (!log) throw noTemporaryFiles(folder.path(), uv_translate_sys_error(errno));
  arguments.insert(arguments.begin(), utf8(program));
  if (sandbox) sandbox->writable = folder.path();
  // The output goes to a file, not a pipe, so that a grandchild that lingers cannot keep us waiting.
  ChildProcess::Surroundings surroundings{{{0, -1}, {1, fileno(log.get())}, {2, fileno(log.get())}},
                                          variables,
                                          directory.empty() ? folder.path() : directory,
                                          true,
                                          std::move(sandbox)};
  // nvcc names its files after its process id, which is the same in every sandbox.
  const Path scratch = folder.path() / ("tmp-" + number);
  if (std::error_code error; !create_directory(scratch, error))
    throw noTemporaryFiles(folder.path(), uv_translate_sys_error(error.value()));
  surroundings.variables.insert(surroundings.variables.end(),
                                {"TMPDIR=" + utf8(scratch), "TMP=" + utf8(scratch), "LC_ALL=C"});
  const ChildProcess child(program, std::move(arguments), surroundings);
  const bool timedOut = child.waitAtMost(limit, stop);
  throwIfStopped(stop);
  throwIfStopped(interruption());
  return {child.wait() == 0, timedOut, startOfFile(logPath, kMostOutput)};
}

}  // namespace gridlens
