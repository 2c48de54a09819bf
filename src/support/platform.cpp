#include "support/platform.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "support/failure.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.

namespace spur::platform {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kPermissionBits = 0777;

[[noreturn]] void cannot(std::string_view verb, const std::string& path, int reason = errno) {
  const std::string_view stream = verb == "read" ? "standard input" : "standard output";
  fail(ErrorKind::InvalidArgument, "cannot {} {}: {}", verb,
       path == "-" ? std::string(stream) : "'" + path + "'",
       std::generic_category().message(reason));
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) ::close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }

  // Some file systems report a failed write only on closing. Leaves the reason in errno.
  bool write_and_close(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const ssize_t written = ::write(number_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) bytes = bytes.subspan(written);
    }
    return ::close(std::exchange(number_, -1)) == 0;
  }

 private:
  int number_;
};

// Unlike fs::canonical(), also follows a link to a file that does not exist yet. Gives nothing for
// a name such as /dev/stdout, which leads to a file that is already open.
fs::path follow_links(fs::path path) {
  for (std::error_code error;;) {
    const fs::path next = fs::read_symlink(path, error);
    if (error) return path;
    const std::string folder = fs::canonical(path.parent_path(), error).string();
    if (folder.starts_with("/proc/") || folder == "/dev/fd") return {};
    path = path.parent_path() / next;
  }
}

// Sets `name` to that of a new file in the target's folder.
Descriptor create_beside(const fs::path& target, std::string& name) {
  for (int attempt = 0;; ++attempt) {
    name = (target.parent_path() / fmt::format(".spur-{}-{}.tmp", getpid(), attempt)).string();
    const int number = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
    if (number >= 0 || errno != EEXIST) return Descriptor(number);
  }
}

// A signal handler has nowhere else to put it.
std::atomic<int> caught_signal = 0;

[[noreturn]] void cannot_run(const std::string& program, int reason) {
  std::string_view hint;
  if (reason == ENOEXEC) hint = "; a script must begin with a line such as #!/bin/sh";
  if (reason == ENOENT && access(program.c_str(), F_OK) == 0) {
    hint = program.find('/') == std::string::npos ? "; put ./ before a name in this folder"
                                                  : "; its #! line names a missing program";
  }
  fail(ErrorKind::InvalidArgument, "cannot run '{}': {}{}", program,
       std::generic_category().message(reason), hint);
}

// The child leads a process group of its own, so that one signal reaches all that it starts.
pid_t spawn(std::span<const std::string> command, const std::string& log_path) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO,
                                   log_path.empty() ? "/dev/null" : log_path.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, kNewFileMode);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) cannot_run(command[0], error);
  return child;
}

ProgramEnd kill_group(pid_t leader, ProgramEnd::Cause cause) {
  kill(-leader, SIGKILL);
  waitpid(leader, nullptr, 0);
  return {cause};
}

}  // namespace

void expect_memory_use([[maybe_unused]] size_t bytes) {
#ifdef __GLIBC__
  // The block goes back to the heap, whose next users find it in large pages.
  constexpr size_t kLargePage = size_t{2} << 20;
  if (bytes < kLargePage / 2) return;
  bytes += kLargePage;
  if (void* block = std::aligned_alloc(kLargePage, bytes - bytes % kLargePage)) {
    madvise(block, bytes - bytes % kLargePage, MADV_HUGEPAGE);
    std::free(block);
  }
#endif
}

void prepare_process() {
#ifdef __GLIBC__
  // Fresh pages cost more than all else in a large run, so freed memory is kept for reuse.
  mallopt(M_MMAP_MAX, 0);         // NOLINT(concurrency-mt-unsafe)
  mallopt(M_TRIM_THRESHOLD, -1);  // NOLINT(concurrency-mt-unsafe)
#endif
  std::signal(SIGXFSZ, SIG_IGN);
  // If it were inherited as ignored, the exit status of a child would be lost.
  std::signal(SIGCHLD, SIG_DFL);
}

std::string read_file(const std::string& path) {
  const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status = {};
  if (!file.is_open() || fstat(file.number(), &status) != 0) cannot("read", path);
  constexpr size_t kSpare = 4096;
  std::string contents((S_ISREG(status.st_mode) ? status.st_size : 0) + kSpare, '\0');
  for (size_t size = 0;;) {
    if (size == contents.size()) contents.resize(size * 2);
    const ssize_t count = read(file.number(), &contents[size], contents.size() - size);
    if (count < 0 && errno != EINTR) cannot("read", path);
    if (count > 0) size += count;
    if (count != 0) continue;
    contents.resize(size);
    return contents;
  }
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_ == "-") return;
  struct stat status = {};
  const bool exists = stat(path_.c_str(), &status) == 0;
  if (!exists && (errno != ENOENT || path_.empty())) cannot("write", path_);
  if (exists && S_ISDIR(status.st_mode)) cannot("write", path_, EISDIR);
  if (exists && access(path_.c_str(), W_OK) != 0) cannot("write", path_);
  if (exists && !S_ISREG(status.st_mode)) return;

  const fs::path target = follow_links(path_);
  if (!target.empty() && access((target.parent_path() / ".").c_str(), W_OK | X_OK) != 0)
    cannot("write", path_);
  target_ = target.string();
}

bool OutputFile::is_terminal() const { return path_ == "-" && isatty(STDOUT_FILENO) != 0; }

void OutputFile::write(std::span<const std::byte> contents) const {
  if (target_.empty()) {
    Descriptor file(path_ == "-" ? dup(STDOUT_FILENO)
                                 : open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file.is_open() || !file.write_and_close(contents)) cannot("write", path_);
    return;
  }
  std::string temporary;
  Descriptor file = create_beside(target_, temporary);
  if (!file.is_open()) cannot("write", path_);
  // A file system without permissions refuses this, which is no reason to lose the output.
  if (struct stat old = {}; stat(target_.c_str(), &old) == 0)
    fchmod(file.number(), old.st_mode & kPermissionBits);
  if (file.write_and_close(contents) && rename(temporary.c_str(), target_.c_str()) == 0) return;
  const int reason = errno;
  unlink(temporary.c_str());
  cannot("write", path_, reason);
}

std::optional<uint32_t> error_terminal_width() {
  constexpr uint32_t kUsualWidth = 80;
  winsize size = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col != 0 ? size.ws_col : kUsualWidth;
}

TemporaryFolder::TemporaryFolder(const std::string& parent) {
  const fs::path place = parent.empty() ? fs::temp_directory_path() : fs::path(parent);
  path_ = (fs::absolute(place) / "spur-XXXXXX").string();
  if (mkdtemp(path_.data()) == nullptr) cannot("make a folder in", place.string());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, SIG_IGN) != SIG_IGN)
      std::signal(signal, [](int caught) { caught_signal = caught; });
  }
}

std::optional<int> interrupt_status() {
  constexpr int kEndedBySignal = 128;
  const int signal = caught_signal;
  return signal != 0 ? std::optional(kEndedBySignal + signal) : std::nullopt;
}

// POSIX cannot wait for one child with a time limit, so this polls. The pauses grow with the time
// taken, which keeps them a small part of it.
ProgramEnd run_program(std::span<const std::string> command, const RunOptions& options) {
  using namespace std::chrono_literals;
  using Cause = ProgramEnd::Cause;
  const pid_t child = spawn(command, options.log_path);
  for (const auto start = std::chrono::steady_clock::now();;) {
    int status = 0;
    const pid_t ended = waitpid(child, &status, WNOHANG);
    if (ended < 0) cannot_run(command[0], errno);
    if (ended == child && WIFEXITED(status)) return {Cause::Exited, WEXITSTATUS(status)};
    if (ended == child) return {Cause::Crashed, WTERMSIG(status)};

    const auto taken = std::chrono::steady_clock::now() - start;
    if (interrupt_status()) return kill_group(child, Cause::Interrupted);
    if (options.timeout && taken > *options.timeout) return kill_group(child, Cause::TimedOut);
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(taken / 32, 200us, 20ms));
  }
}

}  // namespace spur::platform
