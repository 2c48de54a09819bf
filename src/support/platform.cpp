#include "support/platform.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <utility>

#include "support/failure.hpp"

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

}  // namespace

void prepare_process() { std::signal(SIGXFSZ, SIG_IGN); }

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

}  // namespace spur::platform
