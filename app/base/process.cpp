#include "app/base/process.h"

#include <cerrno>
#include <random>
#include <thread>

#include "app/base/files.h"
#include "app/base/parallel.h"
#include "app/base/text.h"

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <fcntl.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostOutput = 1 << 20;

std::string randomName() { return "gridlens-" + std::to_string(std::random_device()()); }

#ifdef _WIN32

constexpr char kPathSeparator = ';';
constexpr const char* kProgramSuffix = ".exe";

Path temporaryFolder() { return fs::temp_directory_path(); }

class Child {
 public:
  Child(const Path& program, const std::vector<std::string>& arguments, const Path& folder, const Path& log) {
    std::wstring line = L'"' + program.wstring() + L'"';
    for (const std::string& argument : arguments) line += L" \"" + pathFromUtf8(argument).wstring() + L'"';
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    STARTUPINFOW startup{sizeof startup};
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdOutput = startup.hStdError =
        CreateFileW(log.c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_NEW, 0, nullptr);
    if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW | CREATE_SUSPENDED,
                       nullptr, folder.c_str(), &startup, &process_)) {
      AssignProcessToJobObject(job_, process_.hProcess);
      ResumeThread(process_.hThread);
    } else {
      failure = std::system_category().message(static_cast<int>(GetLastError()));
    }
    CloseHandle(startup.hStdOutput);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    TerminateJobObject(job_, 1);
    for (HANDLE handle : {process_.hThread, process_.hProcess, job_}) CloseHandle(handle);
  }

  // Whether it succeeded; nothing while it runs.
  std::optional<bool> poll() {
    DWORD status = 1;
    GetExitCodeProcess(process_.hProcess, &status);
    return status == STILL_ACTIVE ? std::nullopt : std::optional(status == 0);
  }

  std::string failure;

 private:
  HANDLE job_ = CreateJobObjectW(nullptr, nullptr);
  PROCESS_INFORMATION process_{};
};

#else

constexpr char kPathSeparator = ':';
constexpr const char* kProgramSuffix = "";

Path temporaryFolder() {
  std::error_code error;
  const Path chosen = fs::canonical(fs::temp_directory_path(error), error);
  return error || shellQuoted(chosen.string()) != chosen.string() ? "/tmp" : chosen;
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

class Child {
 public:
  Child(const Path& program, std::vector<std::string> arguments, const Path& folder, const Path& log) {
    arguments.insert(arguments.begin(), program.string());
    std::vector<std::string> variables{"TMPDIR=" + folder.string(), "LC_ALL=C"};
    for (char** entry = environ; *entry; ++entry) {
      const std::string_view variable = *entry;
      if (!variable.starts_with("TMPDIR=") && !variable.starts_with("LC_ALL=")) variables.emplace_back(variable);
    }
    const std::vector<char*> words = pointersTo(arguments);
    const std::vector<char*> environment = pointersTo(variables);
    id_ = fork();
    if (id_ == 0) {
      const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600);
      if (setpgid(0, 0) == 0 && chdir(folder.c_str()) == 0 && dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
          dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0) {
        execve(program.c_str(), words.data(), environment.data());
      }
      _exit(127);
    }
    running_ = id_ > 0;
    if (running_) setpgid(id_, id_);  // here too, so that a kill cannot come before the group exists
    if (!running_) failure = std::generic_category().message(errno);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (!running_) return;
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  // Whether it succeeded; nothing while it runs.
  std::optional<bool> poll() {
    int status = 1;
    running_ = waitpid(id_, &status, WNOHANG) == 0;
    return running_ ? std::nullopt : std::optional(status == 0);
  }

  std::string failure;

 private:
  pid_t id_ = 0;
  bool running_ = false;
};

#endif

std::string startOf(const Path& log) {
  const File file = openFile(log);
  std::string text(kMostOutput, '\0');
  text.resize(file ? std::fread(text.data(), 1, text.size(), file.get()) : 0);
  return text;
}

}  // namespace

WorkFolder::WorkFolder() : path_(temporaryFolder() / randomName()) {
  std::error_code error;
  if (!fs::create_directory(path_, error)) throw fileError(path_, "cannot be written: {0}"_t(error.message()));
  fs::permissions(path_, fs::perms::owner_all, error);
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

int usableCores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return static_cast<int>(std::thread::hardware_concurrency());
}

Path programIn(const Path& folder, const std::string& name) {
  std::error_code error;
  const Path program = folder / (name + kProgramSuffix);
  return folder.is_absolute() && fs::is_regular_file(program, error) ? program : Path();
}

Path programOnPath(const std::string& name) {
  const std::string folders = environmentVariable("PATH");
  for (const std::string_view folder : split(folders, kPathSeparator)) {
    if (Path program = programIn(pathFromUtf8(folder), name); !program.empty()) return program;
  }
  return {};
}

ProcessResult runProcess(const Path& program, const std::vector<std::string>& arguments, const Path& folder,
                         std::chrono::milliseconds limit, const std::stop_token& stop) {
  const Path log = folder / randomName();
  const auto deadline = std::chrono::steady_clock::now() + limit;
  Child child(program, arguments, folder, log);
  if (!child.failure.empty()) return {false, false, child.failure};
  while (std::chrono::steady_clock::now() < deadline) {
    if (const std::optional<bool> succeeded = child.poll()) return {*succeeded, false, startOf(log)};
    throwIfStopped(stop);
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  }
  return {false, true, {}};
}

}  // namespace gridlens
