// Reads the files of tests/rules, whose README.md describes them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "spur/validate.hpp"

namespace spur::test {

// A base module, or one with a line's edits made.
struct RuleCase {
  int line = 0;
  std::string sketch;
  TargetEnv env = TargetEnv::Vulkan1_2;
  ValidateOptions options = {.max_errors = 1};
  // "valid", or a part of the last error's message, after "extra: " if the rule is an extra one.
  std::string expected;
};

std::vector<RuleCase> read_rule_file(const std::filesystem::path& path);

}  // namespace spur::test
