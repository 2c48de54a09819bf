// The flags that name passes, on the command line and in -Oconfig files.
#pragma once

#include "input.hpp"
#include "options.hpp"
#include "spur/optimize.hpp"

namespace spur::cli {

class PassFlags {
 public:
  // Declares them.
  explicit PassFlags(Options& options);
  PassFlags(const PassFlags&) = delete;
  PassFlags& operator=(const PassFlags&) = delete;

  // After parsing. Leaves out a --next-stage that cannot follow `module`, and says why.
  Pipeline pipeline_for(const Input& input, std::span<const uint32_t> module,
                        const std::function<void(std::string_view)>& warn) const;
  // For a command that has all the stages at hand. Throws a Failure if there is a --next-stage.
  const Pipeline& pipeline_without_next_stage() const;
  // The files that the flags name.
  const std::vector<std::string>& sources() const { return sources_; }

 private:
  struct Step {
    std::string flag;
    // Only for --next-stage.
    std::string next_path = {};
    std::vector<uint32_t> next_module = {};
  };

  void add(Step step);
  void add_next_stage(const std::string& path);

  std::vector<Step> steps_;
  Pipeline whole_;
  std::vector<std::string> sources_;
};

}  // namespace spur::cli
