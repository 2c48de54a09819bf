// What a command writes for a build system: a C header and a depfile.
#pragma once

#include <mutex>
#include <set>

#include "options.hpp"
#include "spur/embed.hpp"

namespace spur::cli {

class BuildOutputs {
 public:
  // Declares the flags.
  explicit BuildOutputs(Options& options);

  bool has_header() const { return !header_.empty(); }

  // After parsing, with every file that the run reads. Fails at once if an output cannot be
  // written.
  void begin(std::vector<std::string> sources, std::span<const std::string> modules_to_write);
  // Throws a Failure if the run reads that file, or writes it already. Threads may share it.
  void claim(const std::string& path);
  // After a run without a failure. `written` are the targets besides the header.
  void finish(std::vector<EmbeddedShader> shaders, std::vector<std::string> written) const;

 private:
  std::string header_;
  std::string prefix_;
  std::string depfile_;
  std::vector<std::string> sources_;
  std::mutex mutex_;
  std::set<std::string> taken_;
};

}  // namespace spur::cli
