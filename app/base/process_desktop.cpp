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

std::vector<std::string> environmentFor(const Path& folder, std::vector<std::string> variables) {
  variables.insert(variables.end(), {"TMPDIR=" + utf8(folder), "TMP=" + utf8(folder), "LC_ALL=C"});
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  for (int i = 0; i < count; ++i) {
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

// Its output goes to a file, not a pipe, so that a grandchild that lingers cannot keep us waiting.
class Child {
 public:
  Child() {
    if (const int error = uv_loop_init(&loop_)) throw Error(std::string(uv_strerror(error)));
    loop_.data = this;
    uv_timer_init(&loop_, &deadline_);
    uv_async_init(&loop_, &stopped_, [](uv_async_t* stopped) { of(stopped).end(); });
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    uv_walk(&loop_, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }

  ProcessResult run(std::vector<std::string> words, std::vector<std::string> variables, const Path& folder, int output,
                    std::chrono::milliseconds limit, const std::stop_token& stop) {
    std::vector<char*> arguments = pointersTo(words);
    std::vector<char*> environment = pointersTo(variables);
    const std::string directory = utf8(folder);
    uv_stdio_container_t streams[] = {{UV_IGNORE}, {UV_INHERIT_FD, {.fd = output}}, {UV_INHERIT_FD, {.fd = output}}};
    const uv_process_options_t options{
        onExit, arguments[0], arguments.data(), environment.data(), directory.c_str(), processHabits().spawnFlags,
        3,      streams};
    if (const int error = uv_spawn(&loop_, &process_, &options)) return {.output = uv_strerror(error)};
    signalFamily_ = signallerOfFamily(process_.pid);
    uv_timer_start(&deadline_, onDeadline, limit.count(), 0);
    const auto wake = [this] { uv_async_send(&stopped_); };
    const std::stop_callback onStop(stop, wake);
    const std::stop_callback onInterrupt(interruption(), wake);
    uv_run(&loop_, UV_RUN_DEFAULT);
    return result_;
  }

 private:
  template <class Handle>
  static Child& of(Handle* handle) {
    return *static_cast<Child*>(handle->loop->data);
  }

  static void onExit(uv_process_t* process, std::int64_t status, int signal) {
    of(process).result_.succeeded = status == 0 && signal == 0;
    if (of(process).ending_) of(process).signalFamily_(SIGKILL);
    uv_stop(process->loop);
  }

  static void onDeadline(uv_timer_t* deadline) {
    of(deadline).result_.timedOut = true;
    of(deadline).end();
  }

  // It is asked first, since it may have started a compiler in a process group of its own.
  void end() {
    ending_ = true;
    signalFamily_(SIGTERM);
    const auto insist = [](uv_timer_t* timer) { of(timer).signalFamily_(SIGKILL); };
    uv_timer_start(&deadline_, insist, kMillisecondsToClearUp, 0);
  }

  uv_loop_t loop_{};
  uv_process_t process_{};
  uv_timer_t deadline_{};
  uv_async_t stopped_{};
  std::function<void(int)> signalFamily_;
  ProcessResult result_;
  bool ending_ = false;
};

Error noTemporaryFiles(const Path& folder, int error) {
  return Error("No temporary file can be made in {0} ({1})."_t(utf8(folder), std::string(uv_strerror(error))));
}

}  // namespace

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

Path programOnPath(const std::string& name) {
  const std::string folders = environmentVariable("PATH");
  for (const std::string_view folder : split(folders, processHabits().pathSeparator)) {
    if (Path program = programIn(pathFromUtf8(folder), name); !program.empty()) return program;
  }
  return {};
}

ProcessResult runProcess(const Path& program, std::vector<std::string> arguments, const WorkFolder& folder,
                         std::chrono::milliseconds limit, const std::stop_token& stop,
                         const std::vector<std::string>& variables, const Path& directory) {
  static std::atomic<int> runs = 0;
  const Path logPath = folder.path() / ("output-" + std::to_string(++runs));
  const File log = createFile(logPath);
  if (!log) throw noTemporaryFiles(folder.path(), uv_translate_sys_error(errno));
  arguments.insert(arguments.begin(), utf8(program));
  ProcessResult result = Child().run(std::move(arguments), environmentFor(folder.path(), variables),
                                     directory.empty() ? folder.path() : directory, fileno(log.get()), limit, stop);
  throwIfStopped(stop);
  throwIfStopped(interruption());
  if (result.output.empty()) result.output = startOfFile(logPath, kMostOutput);
  return result;
}

}  // namespace gridlens
