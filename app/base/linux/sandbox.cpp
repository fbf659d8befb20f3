// A sandbox is a set of namespaces with an empty root in memory. A process that has threads cannot enter them, and
// libuv runs nothing between fork and exec, so our own program is started again to do it:
//
//   the keeper, our child ── the first process of the namespace, whose end ends all in it ── the program

#include "app/base/sandbox.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/keyctl.h>
#include <linux/mount.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "app/base/error.h"
#include "app/base/process.h"
#include "app/base/system_details.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr const char* kKeeperName = "gridlens-sandbox";
constexpr int kCannotEnter = 125;
// Any but root, who would keep the right to mount.
constexpr int kUserInside = 1000;
constexpr const char* kRootOptions = "size=512m,nr_inodes=20000,mode=755";
constexpr const char* kScratch = "/scratch";
constexpr rlim_t kMostProcesses = 512;
constexpr rlim_t kLargestFile = rlim_t{1} << 30;

// The keeper's words are its name, our id, pairs of a letter and its value, "--", the program and its words.
struct Plan {
  explicit Plan(char** words) : parent(std::stoi(words[1])) {
    for (words += 2; std::string_view(words[0]) != "--"; words += 2) {
      if (*words[0] == 'r') sandbox.readable.emplace_back(words[1]);
      if (*words[0] == 'w') sandbox.writable = words[1];
      if (*words[0] == 'c') sandbox.copied = words[1];
      if (*words[0] == 'd') descriptors.push_back(std::stoi(words[1]));
    }
    command = words + 1;
  }

  int parent;
  Sandbox sandbox;
  std::vector<int> descriptors;
  char** command;
};

int must(long result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return static_cast<int>(result);
}

void tellSystem(const char* file, const std::string& text) {
  const int descriptor = must(open(file, O_WRONLY | O_CLOEXEC), file);
  must(write(descriptor, text.data(), text.size()), file);
  close(descriptor);
}

// Another thread of the parent may have had a file open as it started us.
void closeStrayDescriptors(const std::vector<int>& wanted) {
  for (const auto& entry : fs::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.path().filename());
    if (std::ranges::count(wanted, descriptor) == 0) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
}

void enterNamespaces() {
  const auto user = geteuid();
  const auto group = getegid();
  must(unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC), "unshare");
  tellSystem("/proc/self/setgroups", "deny");
  tellSystem("/proc/self/uid_map", fmt::format("{} {} 1", kUserInside, user));
  tellSystem("/proc/self/gid_map", fmt::format("{} {} 1", kUserInside, group));
}

// A file or folder of the machine's, held while the root changes.
class HeldTree {
 public:
  HeldTree(const Path& path, std::uint64_t attributes)
      : path_(path),
        isFolder_(is_directory(path)),
        tree_(must(syscall(SYS_open_tree, AT_FDCWD, path.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE),
                   "open_tree")) {
    mount_attr change{.attr_set = attributes | MOUNT_ATTR_NOSUID};
    must(syscall(SYS_mount_setattr, tree_, "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change), "mount_setattr");
  }

  void attach() const {
    create_directories(isFolder_ ? path_ : path_.parent_path());
    if (!exists(path_)) createFile(path_);
    must(syscall(SYS_move_mount, tree_, "", AT_FDCWD, path_.c_str(), MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS),
         "move_mount");
  }

 private:
  Path path_;
  bool isFolder_;
  int tree_;
};

void changeRoot(Sandbox sandbox) {
  const Path directory = sandbox.copied.empty() ? fs::current_path() : kScratch;
  must(syscall(SYS_mount, nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "mount /");
  sandbox.readable.insert(sandbox.readable.end(), {sandbox.copied, "/dev/null", "/dev/zero", "/dev/urandom"});
  std::vector<HeldTree> trees;
  for (const Path& path : sandbox.readable) {
    if (std::error_code error; exists(path, error)) trees.emplace_back(path, MOUNT_ATTR_RDONLY);
  }
  if (!sandbox.writable.empty()) trees.emplace_back(sandbox.writable, 0);
  must(syscall(SYS_mount, "tmpfs", "/dev", "tmpfs", MS_NOSUID | MS_NODEV, kRootOptions), "mount tmpfs");
  fs::current_path("/dev");
  for (const char* folder : {"proc", "tmp"}) fs::create_directory(folder);
  // The loader finds a program's libraries by /proc/self/exe.
  must(syscall(SYS_mount, "proc", "proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, "subset=pid"),
       "mount /proc");
  must(syscall(SYS_pivot_root, ".", "."), "pivot_root");
  must(syscall(SYS_umount2, ".", 2 /*MNT_DETACH*/), "umount");
  for (const HeldTree& tree : trees) tree.attach();
  create_directories(directory);
  if (!sandbox.copied.empty())
    copy(sandbox.copied, directory, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  fs::current_path(directory);
}

[[noreturn]] void becomeProgram(char** command) {
  for (const auto& [resource, most] :
       {std::pair(RLIMIT_NPROC, kMostProcesses), {RLIMIT_FSIZE, kLargestFile}, {RLIMIT_CORE, 0}}) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);  // fails only if the limit is lower already
  }
  syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, nullptr);
  must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  if (*command[0] != '\0') must(execv(command[0], command + 1), command[0]);
  _exit(0);
}

[[noreturn]] void keep(const Plan& plan) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != plan.parent) _exit(kCannotEnter);
  closeStrayDescriptors(plan.descriptors);
  enterNamespaces();
  // The first process cannot end by a signal of its own, so it leaves the program's status here.
  auto* status =
      static_cast<int*>(mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  must(status == MAP_FAILED ? -1 : 0, "mmap");
  *status = W_EXITCODE(0, SIGKILL);
  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGCHLD, SIGTERM}) sigaddset(&endings, signal);
  sigprocmask(SIG_BLOCK, &endings, nullptr);
  const int first = must(fork(), "fork");
  if (first == 0) {
    sigprocmask(SIG_UNBLOCK, &endings, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    changeRoot(plan.sandbox);
    setsid();  // or a signal to the process group would leave the sandbox
    const int program = must(fork(), "fork");
    if (program == 0) becomeProgram(plan.command);
    int ended = 0;
    while (must(wait(&ended), "wait") != program) continue;
    *status = ended;
    _exit(0);
  }
  while (waitpid(first, nullptr, WNOHANG) == 0) {
    if (sigwaitinfo(&endings, nullptr) == SIGTERM) kill(first, SIGKILL);
  }
  sigprocmask(SIG_UNBLOCK, &endings, nullptr);
  prctl(PR_SET_DUMPABLE, 0);  // the core would be ours, and not the program's
  if (WIFSIGNALED(*status)) endBySignal(WTERMSIG(*status));
  _exit(WEXITSTATUS(*status));
}

// Before main and any thread, so that each program that links this can be the keeper.
__attribute__((constructor)) void keepIfAsked(int count, char** words) {
  if (count < 4 || std::string_view(words[0]) != kKeeperName) return;
  try {
    keep(Plan(words));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    _exit(kCannotEnter);
  }
}

}  // namespace

void requireSandbox() {
  static const ProcessResult tried = runProcess({}, {}, WorkFolder(), std::chrono::minutes(1), {}, {}, {}, Sandbox());
  if (tried.succeeded) return;
  throw Error(
      "Other people's code runs only in a sandbox, and this system allows none ({0}). It needs Linux 5.14 and user namespaces; docs/marking.md shows how to allow them."_t(
          excerpt(trim(tried.output), 200)));
}

std::vector<std::string> wordsToEnter(const Sandbox& sandbox, const std::vector<int>& descriptors, const Path& program,
                                      const std::vector<std::string>& words) {
  std::vector<std::string> all{kKeeperName, std::to_string(getpid()), "w", sandbox.writable, "c", sandbox.copied};
  for (const Path& path : sandbox.readable) all.insert(all.end(), {"r", path});
  for (const int descriptor : descriptors) all.insert(all.end(), {"d", std::to_string(descriptor)});
  all.insert(all.end(), {"--", program});
  all.insert(all.end(), words.begin(), words.end());
  return all;
}

Path sandboxedProcess(int child) { return fmt::format("/proc/{}/root/proc/2", child); }

}  // namespace gridlens
