// The compute part of VkScript, Amber's older language, in which many of Vulkan's conformance tests
// are written.
#pragma once

#include "amber/commands.hpp"
#include "amber/dispatch.hpp"

namespace spur::cli::amber {

// Whether a section comes first, comments aside.
bool is_vk_script(std::string_view text);

Outcome run_vk_script(std::string_view text, std::optional<TargetEnv> env, const Device& device);

}  // namespace spur::cli::amber
