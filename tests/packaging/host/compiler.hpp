#pragma once

#include <spirv-tools/libspirv.h>

#include <string>

// Assembles, links, optimizes and disassembles. Gives an empty string if any of those fails.
std::string compile(const std::string& assembly, spv_target_env env);
