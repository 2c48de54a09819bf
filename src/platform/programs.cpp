#include "platform/programs.hpp"

#include <algorithm>
#include <memory>
#include <system_error>
#include <thread>
#include <vector>

#include "platform/interrupts.hpp"
#include "platform/system.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"

namespace spur::platform {

using namespace std::chrono_literals;
using Cause = ProgramEnd::Cause;

#ifdef _WIN32

namespace {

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
  const std::filesystem::path program = to_path(command[0]).make_preferred();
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

std::string describe_crash(int code) {
  return fmt::format("exception 0x{:X}", static_cast<DWORD>(code));
}

#else

namespace {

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

std::string describe_crash(int code) { return fmt::format("signal {}", code); }

#endif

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
