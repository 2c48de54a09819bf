#include "batch.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>
#include <thread>

#include "folder_walk.hpp"
#include "input.hpp"
#include "platform/process.hpp"
#include "progress.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"

namespace spur::cli {
namespace {

namespace fs = std::filesystem;

// One path a line, with or without the quotes that Windows adds when it copies one.
std::vector<std::string> read_response_file(const std::string& path) {
  std::vector<std::string> paths = read_lines(path);
  if (paths.empty()) fail(ErrorKind::InvalidArgument, "'{}' lists no file", path);
  for (std::string& line : paths) {
    if (line.size() > 2 && line.starts_with('"') && line.ends_with('"'))
      line = line.substr(1, line.size() - 2);
  }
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

}  // namespace

Batch::Batch(Options& options) : dialect_(options.dialect()) {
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
    lists_.push_back(operand.substr(1));
    for (const std::string& path : read_response_file(operand.substr(1))) add(path, skipped_folder);
  }
  share_out([&](size_t index) { files_[index].bytes = size_or_zero(files_[index].path); });
}

void Batch::add(const std::string& path, const std::string& skipped_folder) {
  const fs::path place = to_path(path);
  if (std::error_code unreadable; !fs::is_directory(place, unreadable))
    return files_.push_back({path, place_of(place)});
  is_single_ = false;
  lists_.push_back(path);
  const std::vector<std::string> found = modules_under(path, skipped_folder, dialect_);
  if (found.empty()) fail(ErrorKind::InvalidArgument, "'{}' holds no .spv file", path);
  const size_t prefix = (place / "").string().size();
  for (const std::string& file : found)
    files_.push_back({file, file.substr(std::min(prefix, file.size()))});
}

std::vector<std::string> Batch::sources() const {
  std::vector<std::string> paths = lists_;
  for (const BatchFile& file : files_) {
    if (file.path != "-") paths.push_back(file.path);
  }
  return paths;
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
  const size_t threads = std::min({wanted, files_.size(), platform::thread_allowance()});
  std::vector<std::future<void>> helpers;
  try {
    while (helpers.size() + 1 < threads)
      helpers.push_back(std::async(std::launch::async, take_turns));
  } catch (const std::system_error&) {
    // The threads that could be had do all the work.
  }
  take_turns();
  for (std::future<void>& helper : helpers) helper.get();
}

void Batch::print_summary(size_t failures, std::string_view sizes) const {
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
  print_note(fmt::format("{} file{}, {} failed, {}, {:.2f} s\n", files_.size(),
                         files_.size() == 1 ? "" : "s", failures, sizes, time.count()));
}

}  // namespace spur::cli
