// Work on many files at once: which they are, the threads, the progress bar and the summary.
#pragma once

#include <chrono>

#include "options.hpp"

namespace spur::cli {

struct BatchFile {
  std::string path;
  // Where it belongs under an output folder.
  std::string relative_path;
  uint64_t bytes = 0;
};

class Batch {
 public:
  // Declares the inputs and -j.
  explicit Batch(Options& options);

  // After parsing. Leaves out what lies in `skipped_folder`, unless that is itself an input.
  void find_files(const std::string& skipped_folder = {});
  std::span<const BatchFile> files() const { return files_; }
  // Whether the command line names one file, or none, and so standard input.
  bool is_single() const { return is_single_; }
  // The files, and the lists and folders that named them.
  std::vector<std::string> sources() const;
  // As -j gave it.
  uint32_t threads() const { return threads_; }

  // Calls `work` with the index of each file, from several threads, largest first. It may only
  // throw if there is one file.
  void run(const std::function<void(size_t)>& work) const;
  void print_summary(size_t failures, std::string_view sizes) const;

 private:
  void add(const std::string& path, const std::string& skipped_folder);
  // Calls `work` with each number below the count of files, in order, on whichever thread is free.
  void share_out(const std::function<void(size_t)>& work) const;

  const Dialect dialect_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<std::string> operands_;
  uint32_t threads_ = 0;
  std::vector<BatchFile> files_;
  std::vector<std::string> lists_;
  bool is_single_ = true;
};

}  // namespace spur::cli
