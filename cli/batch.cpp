#include "batch.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#include "progress.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"
#include "support/platform.hpp"
#include "text/file_kind.hpp"

namespace spur::cli {
namespace {

namespace fs = std::filesystem;

// One path a line.
std::vector<std::string> read_response_file(const std::string& path) {
  const std::string contents = platform::read_file(path);
  if (text::is_utf16(contents))
    fail(ErrorKind::InvalidArgument, "'{}' is UTF-16 text; save it as UTF-8", path);
  const std::string_view text = text::without_byte_order_mark(contents);
  std::vector<std::string> paths;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    const std::string_view line = text.substr(at, text.find_first_of("\r\n", at) - at);
    paths.emplace_back(line.substr(0, line.find_last_not_of(" \t") + 1));
    at += line.size();
  }
  if (paths.empty()) fail(ErrorKind::InvalidArgument, "'{}' lists no file", path);
  return paths;
}

// A path that leads out of the current folder would lead out of the output folder too.
std::string place_of(const fs::path& file) {
  const fs::path normal = file.lexically_normal();
  const bool stays_inside = !normal.empty() && !normal.has_root_path() && *normal.begin() != "..";
  return (stays_inside ? normal : normal.filename()).string();
}

// Reading the file gives the error, if there is one.
uint64_t size_or_zero(const std::string& path) {
  std::error_code error;
  const uint64_t size = fs::file_size(to_path(path), error);
  return error ? 0 : size;
}

std::vector<BatchFile> files_under(const fs::path& folder, const fs::path& skipped) {
  std::vector<BatchFile> files;
  const size_t prefix = (folder / "").string().size();
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (std::error_code absent; entry->is_directory()) {
      if (fs::equivalent(*entry, skipped, absent)) entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && entry->path().extension() == ".spv") {
      const std::string path = entry->path().string();
      files.push_back({path, path.substr(prefix)});
    }
  }
  if (files.empty()) fail(ErrorKind::InvalidArgument, "'{}' holds no .spv file", folder.string());
  std::ranges::sort(files, {}, &BatchFile::path);
  return files;
}

}  // namespace

Batch::Batch(Options& options) {
  options.operands(operands_);
  options.describe_operand("FILE...",
                           "Modules, folders of .spv files, or @FILE for a list of those; - or "
                           "none for standard input");
  options.number("-j", "Work on this many files at once; the default, 0, uses every core",
                 threads_);
}

void Batch::find_files(const std::string& skipped_folder) {
  if (operands_.empty()) operands_.emplace_back("-");
  is_single_ = operands_.size() == 1;
  for (const std::string& operand : operands_) {
    if (!operand.starts_with('@') || fs::exists(to_path(operand))) {
      add(operand, skipped_folder);
      continue;
    }
    is_single_ = false;
    for (const std::string& path : read_response_file(operand.substr(1))) add(path, skipped_folder);
  }
  share_out([&](size_t index) { files_[index].bytes = size_or_zero(files_[index].path); });
}

void Batch::add(const std::string& path, const std::string& skipped_folder) {
  const fs::path place = to_path(path);
  if (std::error_code unreadable; !fs::is_directory(place, unreadable))
    return files_.push_back({path, place_of(place)});
  is_single_ = false;
  std::ranges::move(files_under(place, to_path(skipped_folder)), std::back_inserter(files_));
}

void Batch::run(const std::function<void(size_t)>& work) const {
  if (files_.size() == 1) return work(0);
  // A large file that began last would leave the other threads idle.
  std::vector<size_t> order(files_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t index) { return files_[index].bytes; });

  Progress progress;
  std::atomic<size_t> done = 0;
  share_out([&](size_t place) {
    progress.show(done, order.size(), files_[order[place]].path);
    work(order[place]);
    ++done;
  });
}

void Batch::share_out(const std::function<void(size_t)>& work) const {
  if (files_.size() == 1) return work(0);
  std::atomic<size_t> begun = 0;
  const auto take_turns = [&] {
    for (size_t next = 0; (next = begun++) < files_.size();) work(next);
  };
  const size_t wanted = threads_ != 0 ? threads_ : std::thread::hardware_concurrency();
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min(wanted, files_.size())) helpers.emplace_back(take_turns);
  take_turns();
}

void Batch::print_summary(size_t failures, std::string_view sizes) const {
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
  fmt::print(stderr, "{} file{}, {} failed, {}, {:.2f} s\n", files_.size(),
             files_.size() == 1 ? "" : "s", failures, sizes, time.count());
}

}  // namespace spur::cli
