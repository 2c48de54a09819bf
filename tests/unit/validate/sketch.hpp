// Whole modules from a few lines of assembly. tests/rules/README.md describes the shorthand.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "spur/validate.hpp"

namespace spur::test {

// The lines of `text`, and the parts between semicolons, without surrounding spaces.
std::vector<std::string> statements_of(const std::string& text);
std::vector<std::string> words_of(const std::string& statement);

std::string to_assembly(const std::string& sketch, TargetEnv env);
std::vector<uint32_t> complete(const std::string& sketch, TargetEnv env);

// The first error's message, or "valid".
std::string verdict(const std::string& sketch, TargetEnv env = TargetEnv::Vulkan1_2,
                    const ValidateOptions& options = {});

}  // namespace spur::test
