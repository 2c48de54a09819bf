#include "platform/files.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "platform/interrupts.hpp"
#include "platform/system.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"

namespace spur::platform {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32

// Paths are UTF-8, since the program's manifest makes that its code page.
constexpr int kOpenFlags = O_BINARY | O_NOINHERIT;
constexpr int kFileAccess = 2;  // For writing.
constexpr int kFolderAccess = kFileAccess;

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

#else

constexpr int kOpenFlags = O_CLOEXEC;
constexpr int kFileAccess = W_OK;
constexpr int kFolderAccess = W_OK | X_OK;

int duplicate(int stream) { return dup(stream); }

// After a failed write. A program whose reader has had enough ends without a word.
void end_if_pipe_is_broken() {
  if (errno != EPIPE) return;
  std::signal(SIGPIPE, SIG_DFL);
  std::raise(SIGPIPE);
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

#endif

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

}  // namespace spur::platform
