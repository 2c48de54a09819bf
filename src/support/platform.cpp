// The first half has what differs between Windows and POSIX; the second builds on it.
#include "support/platform.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <direct.h>
#include <io.h>
#include <process.h>
#include <windows.h>
#else
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "support/failure.hpp"
#include "support/path.hpp"

namespace spur::platform {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Cause = ProgramEnd::Cause;

constexpr int kNewFileMode = 0666;
constexpr int kStandardInput = 0;
constexpr int kStandardOutput = 1;
constexpr int kStandardError = 2;

}  // namespace

#ifdef _WIN32

// Paths are UTF-8, since the program's manifest makes that its code page.
namespace {

constexpr int kOpenFlags = O_BINARY | O_NOINHERIT;
constexpr int kFileAccess = 2;  // For writing.
constexpr int kFolderAccess = kFileAccess;
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGBREAK};

int duplicate(int stream) {
  const int number = dup(stream);
  if (number >= 0) setmode(number, O_BINARY);
  return number;
}

void end_if_pipe_is_broken() {}

// NUL, CON or a named pipe, which stat() would miss or use up.
bool names_device(const std::string& path) {
  std::error_code error;
  return fs::absolute(to_path(path), error).native().starts_with(LR"(\\.\)");
}

// A console counts only if it can be made to obey escape sequences.
std::optional<uint32_t> terminal_width(int stream) {
  const HANDLE console =
      GetStdHandle(stream == kStandardOutput ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO screen;
  DWORD mode = 0;
  if (!GetConsoleScreenBufferInfo(console, &screen) || !GetConsoleMode(console, &mode) ||
      !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
    return std::nullopt;
  return screen.dwSize.X;
}

// Appends to `path` what makes it new. Leaves the reason for a failure in errno.
bool make_unique_folder(std::string& path) {
  for (int attempt = 0;; ++attempt) {
    const std::string name = fmt::format("{}{}-{}", path, getpid(), attempt);
    if (mkdir(name.c_str()) == 0) {
      path = name;
      return true;
    }
    if (errno != EEXIST) return false;
  }
}

// As a program's C library takes it apart again. cmd.exe leaves its operators alone in quotes.
std::string quoted_word(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\"&|<>^(),;=") == std::string::npos) return word;
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

std::string command_line(std::span<const std::string> command) {
  const fs::path program = to_path(command[0]).make_preferred();
  const std::string extension = program.extension().string();
  const bool is_batch =
      stricmp(extension.c_str(), ".bat") == 0 || stricmp(extension.c_str(), ".cmd") == 0;
  for (const std::string& word : command) {
    if (is_batch && word.find_first_of("\"%\r\n") != std::string::npos) {
      fail(ErrorKind::InvalidArgument,
           "cannot run '{}': cmd.exe would interpret the quote, % or line break in '{}'",
           command[0], word);
    }
  }
  std::string line = quoted_word(program.string());
  for (const std::string& word : command.subspan(1)) line += ' ' + quoted_word(word);
  return line;
}

using OwnedHandle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

OwnedHandle open_for_child(const std::string& path, DWORD access, DWORD creation) {
  SECURITY_ATTRIBUTES inherited = {sizeof(inherited), nullptr, TRUE};
  return OwnedHandle(CreateFileA(path.c_str(), access,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                                 creation, FILE_ATTRIBUTE_NORMAL, nullptr));
}

// It runs in a job of its own, so that one call ends all that it starts.
class Child {
 public:
  Child(std::span<const std::string> command, const std::string& log_path) {
    std::string line = command_line(command);
    const OwnedHandle input = open_for_child("NUL", GENERIC_READ, OPEN_EXISTING);
    const OwnedHandle log =
        open_for_child(log_path.empty() ? "NUL" : log_path, GENERIC_WRITE, CREATE_ALWAYS);
    STARTUPINFOA streams = {.cb = sizeof(streams),
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = input.get(),
                            .hStdOutput = log.get(),
                            .hStdError = log.get()};
    PROCESS_INFORMATION started;
    if (!CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE,
                        CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, nullptr, nullptr, &streams,
                        &started)) {
      const DWORD reason = GetLastError();
      fail(ErrorKind::InvalidArgument, "cannot run '{}': {}", command[0],
           reason == ERROR_BAD_EXE_FORMAT
               ? "it is not a program; name its interpreter first"
               : std::system_category().message(static_cast<int>(reason)));
    }
    process_.reset(started.hProcess);
    AssignProcessToJobObject(job_.get(), process_.get());
    ResumeThread(OwnedHandle(started.hThread).get());
  }

  std::optional<ProgramEnd> wait_for(std::chrono::nanoseconds time) const {
    constexpr DWORD kFirstException = 0xC0000000;
    if (WaitForSingleObject(process_.get(), time / 1ms + 1) != WAIT_OBJECT_0) return std::nullopt;
    DWORD code = 0;
    GetExitCodeProcess(process_.get(), &code);
    return ProgramEnd{code >= kFirstException ? Cause::Crashed : Cause::Exited,
                      static_cast<int>(code)};
  }

  void kill() const {
    TerminateJobObject(job_.get(), 1);
    WaitForSingleObject(process_.get(), INFINITE);
  }

 private:
  OwnedHandle job_{CreateJobObjectA(nullptr, nullptr)};
  OwnedHandle process_;
};

}  // namespace

// Children inherit this, so a test that crashes does not wait for a click.
void prepare_process() { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); }

void expect_memory_use(size_t /*bytes*/) {}

size_t thread_allowance() { return SIZE_MAX; }

std::string describe_crash(int code) {
  return fmt::format("exception 0x{:X}", static_cast<DWORD>(code));
}

#else

namespace {

constexpr int kOpenFlags = O_CLOEXEC;
constexpr int kFileAccess = W_OK;
constexpr int kFolderAccess = W_OK | X_OK;
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

int duplicate(int stream) { return dup(stream); }

// After a failed write. A program whose reader has had enough ends without a word.
void end_if_pipe_is_broken() {
  if (errno != EPIPE) return;
  std::signal(SIGPIPE, SIG_DFL);
  std::raise(SIGPIPE);
}

uint64_t soft_limit(int resource) {
  rlimit limit = {};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                             : UINT64_MAX;
}

// Here stat() tells.
bool names_device(const std::string& /*path*/) { return false; }

std::optional<uint32_t> terminal_width(int stream) {
  constexpr uint32_t kUsualWidth = 80;
  winsize size = {};
  if (ioctl(stream, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col != 0 ? size.ws_col : kUsualWidth;
}

bool make_unique_folder(std::string& path) {
  return mkdtemp(path.append("XXXXXX").data()) != nullptr;
}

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
  posix_spawn_file_actions_addopen(&files, kStandardInput, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, kStandardOutput,
                                   log_path.empty() ? "/dev/null" : log_path.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, kNewFileMode);
  posix_spawn_file_actions_adddup2(&files, kStandardOutput, kStandardError);

  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGXFSZ);
  sigaddset(&ignored_here, SIGPIPE);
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

class Child {
 public:
  Child(std::span<const std::string> command, const std::string& log_path)
      : program_(command[0]), leader_(spawn(command, log_path)) {}

  // POSIX cannot wait for one child with a time limit, so this sleeps and then looks.
  std::optional<ProgramEnd> wait_for(std::chrono::nanoseconds time) const {
    std::this_thread::sleep_for(time);
    int status = 0;
    const pid_t ended = waitpid(leader_, &status, WNOHANG);
    if (ended < 0) cannot_run(program_, errno);
    if (ended != leader_) return std::nullopt;
    if (WIFEXITED(status)) return ProgramEnd{Cause::Exited, WEXITSTATUS(status)};
    return ProgramEnd{Cause::Crashed, WTERMSIG(status)};
  }

  void kill() const {
    ::kill(-leader_, SIGKILL);
    waitpid(leader_, nullptr, 0);
  }

 private:
  std::string program_;
  pid_t leader_;
};

}  // namespace

void expect_memory_use([[maybe_unused]] size_t bytes) {
#ifdef __GLIBC__
  constexpr size_t kLargePage = size_t{2} << 20;
  static std::atomic_flag has_large_pages;
  static void* small_pages = nullptr;
  if (bytes < kLargePage || has_large_pages.test_and_set()) return;
  bytes += kLargePage - bytes % kLargePage;
  small_pages = std::malloc(kLargePage + bytes);
  if (!small_pages) return;
  // All of the block from its first large page on goes back to the heap, to be used next.
  const size_t lead = kLargePage - reinterpret_cast<uintptr_t>(small_pages) % kLargePage;
  madvise(static_cast<char*>(small_pages) + lead, bytes, MADV_HUGEPAGE);
  small_pages = std::realloc(small_pages, lead);
#endif
}

void prepare_process() {
#ifdef __GLIBC__
  // Fresh pages cost more than all else in a large run, so freed memory is kept for reuse.
  mallopt(M_MMAP_MAX, 0);         // NOLINT(concurrency-mt-unsafe)
  mallopt(M_TRIM_THRESHOLD, -1);  // NOLINT(concurrency-mt-unsafe)
#endif
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  // An output would otherwise get the number of a closed stream, and with it the messages. Opened
  // the wrong way round, the stream still fails.
  for (const int stream : {kStandardInput, kStandardOutput, kStandardError}) {
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == kStandardInput ? O_WRONLY : O_RDONLY);
  }
  // If it were inherited as ignored, the exit status of a child would be lost.
  std::signal(SIGCHLD, SIG_DFL);
}

size_t thread_allowance() {
  // A thread reserves its stack, and with glibc a heap. Half of the memory is left for the work.
  constexpr uint64_t kHeap = uint64_t{64} << 20;
  constexpr uint64_t kUsualStack = uint64_t{8} << 20;
  const uint64_t stack = soft_limit(RLIMIT_STACK);
  const uint64_t memory = std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
  const uint64_t helpers = memory / 2 / (kHeap + (stack == UINT64_MAX ? kUsualStack : stack));
  // Each may have two files open, and some are open from the start.
  constexpr uint64_t kOpenAlready = 8;
  const uint64_t files = std::max(soft_limit(RLIMIT_NOFILE), kOpenAlready + 2) - kOpenAlready;
  return std::min<uint64_t>({helpers + 1, files / 2, SIZE_MAX});
}

std::string describe_crash(int code) { return fmt::format("signal {}", code); }

#endif

namespace {

constexpr int kPermissionBits = 0777;
constexpr size_t kMostBytesAtOnce = size_t{1} << 30;

[[noreturn]] void cannot(std::string_view verb, const std::string& path, int reason = errno) {
  const std::string_view stream = verb == "read" ? "standard input" : "standard output";
  fail(ErrorKind::InvalidArgument, "cannot {} {}: {}", verb,
       path == "-" ? std::string(stream) : "'" + path + "'",
       std::generic_category().message(reason));
}

bool is_of_kind(const struct stat& status, int kind) {
  return static_cast<int>(status.st_mode & S_IFMT) == kind;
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
      const auto written = ::write(number_, bytes.data(), std::min(bytes.size(), kMostBytesAtOnce));
      if (written < 0 && errno != EINTR) break;
      if (written > 0) bytes = bytes.subspan(written);
    }
    return ::close(std::exchange(number_, -1)) == 0 && bytes.empty();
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
    const int number = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | kOpenFlags, kNewFileMode);
    if (number >= 0 || errno != EEXIST) return Descriptor(number);
  }
}

// A signal handler has nowhere else to put these.
std::atomic<int> caught_signal = 0;
std::atomic<bool> outlives_interrupts = false;
std::atomic<int> temporary_files = 0;

void end_if_interrupted() {
  const int signal = caught_signal;
  if (signal == 0 || outlives_interrupts || temporary_files != 0) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_interrupts() {
  static std::once_flag once;
  std::call_once(once, [] {
    for (const int signal : kInterrupts) {
      const auto before = std::signal(signal, [](int caught) {
        caught_signal = caught;
        end_if_interrupted();
      });
      // One that is ignored, as under nohup, stays so.
      if (before == SIG_IGN) std::signal(signal, SIG_IGN);
    }
  });
}

// While one exists, a request to end the program waits, so that no temporary file is left.
class Reprieve {
 public:
  Reprieve() {
    handle_interrupts();
    ++temporary_files;
    if (caught_signal == 0 || outlives_interrupts) return;
    // It is too late to begin. The last thread to finish its file ends the program.
    release();
    for (;;) std::this_thread::sleep_for(1s);
  }
  Reprieve(const Reprieve&) = delete;
  Reprieve& operator=(const Reprieve&) = delete;
  ~Reprieve() { release(); }

 private:
  static void release() {
    --temporary_files;
    end_if_interrupted();
  }
};

}  // namespace

std::string read_file(const std::string& path) {
  const Descriptor file(path == "-" ? duplicate(kStandardInput)
                                    : open(path.c_str(), O_RDONLY | kOpenFlags));
  struct stat status = {};
  if (!file.is_open() || fstat(file.number(), &status) != 0) cannot("read", path);
  constexpr size_t kSpare = 4096;
  std::string contents((is_of_kind(status, S_IFREG) ? status.st_size : 0) + kSpare, '\0');
  for (size_t size = 0;;) {
    if (size == contents.size()) contents.resize(size * 2);
    const auto count =
        read(file.number(), &contents[size], std::min(contents.size() - size, kMostBytesAtOnce));
    if (count < 0 && errno != EINTR) cannot("read", path);
    if (count > 0) size += count;
    if (count != 0) continue;
    contents.resize(size);
    return contents;
  }
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_ == "-" || names_device(path_)) return;
  struct stat status = {};
  const bool exists = stat(path_.c_str(), &status) == 0;
  if (!exists && (errno != ENOENT || path_.empty())) cannot("write", path_);
  if (exists && is_of_kind(status, S_IFDIR)) cannot("write", path_, EISDIR);
  if (exists && access(path_.c_str(), kFileAccess) != 0) cannot("write", path_);
  if (exists && !is_of_kind(status, S_IFREG)) return;

  const fs::path target = follow_links(to_path(path_));
  if (!target.empty() && access((target.parent_path() / ".").string().c_str(), kFolderAccess) != 0)
    cannot("write", path_);
  target_ = target.string();
}

bool OutputFile::is_terminal() const { return path_ == "-" && terminal_width(kStandardOutput); }

void OutputFile::write(std::span<const std::byte> contents) const {
  if (target_.empty()) {
    Descriptor file(path_ == "-" ? duplicate(kStandardOutput)
                                 : open(path_.c_str(), O_WRONLY | O_APPEND | kOpenFlags));
    if (file.is_open() && file.write_and_close(contents)) return;
    end_if_pipe_is_broken();
    cannot("write", path_);
  }
  const Reprieve reprieve;
  std::string temporary;
  Descriptor file = create_beside(to_path(target_), temporary);
  if (!file.is_open()) cannot("write", path_);
  // A file system without permissions refuses this, which is no reason to lose the output.
  if (struct stat old = {}; stat(target_.c_str(), &old) == 0)
    chmod(temporary.c_str(), old.st_mode & kPermissionBits);
  std::error_code error;
  if (file.write_and_close(contents)) {
    fs::rename(to_path(temporary), to_path(target_), error);
  } else {
    error.assign(errno, std::generic_category());
  }
  if (!error) return;
  unlink(temporary.c_str());
  cannot("write", path_, error.default_error_condition().value());
}

std::optional<uint32_t> error_terminal_width() { return terminal_width(kStandardError); }

TemporaryFolder::TemporaryFolder(const std::string& parent) {
  const fs::path place = parent.empty() ? fs::temp_directory_path() : to_path(parent);
  path_ = (fs::absolute(place) / "spur-").string();
  if (!make_unique_folder(path_)) cannot("make a folder in", place.string());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(to_path(path_), ignored);
}

void catch_interrupts() {
  outlives_interrupts = true;
  handle_interrupts();
}

std::optional<int> interrupt_status() {
  constexpr int kEndedBySignal = 128;
  const int signal = caught_signal;
  return signal != 0 ? std::optional(kEndedBySignal + signal) : std::nullopt;
}

// The pauses grow with the time taken, which keeps them a small part of it.
ProgramEnd run_program(std::span<const std::string> command, const RunOptions& options) {
  const Child child(command, options.log_path);
  for (const auto start = std::chrono::steady_clock::now();;) {
    const auto taken = std::chrono::steady_clock::now() - start;
    const auto pause = std::clamp<std::chrono::nanoseconds>(taken / 32, 200us, 20ms);
    if (const std::optional<ProgramEnd> end = child.wait_for(pause)) return *end;
    const bool is_interrupted = interrupt_status().has_value();
    if (is_interrupted || (options.timeout && taken > *options.timeout)) {
      child.kill();
      return {is_interrupted ? Cause::Interrupted : Cause::TimedOut};
    }
  }
}

}  // namespace spur::platform
