// Runs the compute part of AmberScript or VkScript. The whole script is read before its first
// command runs.
#pragma once

#include <filesystem>

#include "amber/commands.hpp"
#include "spur/execute.hpp"

namespace spur::cli::amber {

bool is_script(std::string_view contents);

// `env` is for the shaders that name none. Throws a ScriptError for a mistake in the script, for a
// command that is not supported, and for a shader that goes wrong.
Outcome run_script(std::string_view contents, const std::filesystem::path& folder,
                   std::optional<TargetEnv> env, const RunOptions& device);

}  // namespace spur::cli::amber
