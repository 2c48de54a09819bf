// Whole modules from a few lines of assembly.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "spur/validate.hpp"

namespace spur::test {

// Each line, or each part between semicolons, goes to its section of a shader that has common
// types and constants; instructions go into main. Lines after "---" follow main as they are. The
// entry point is a compute shader unless the sketch has one.
std::vector<uint32_t> complete(const std::string& sketch, TargetEnv env);

// The first error's message, or "valid".
std::string verdict(const std::string& sketch, TargetEnv env = TargetEnv::Vulkan1_2,
                    const ValidateOptions& options = {});

// A sketch in which "<a|b>" is `a` in the valid module and `b` in the invalid one.
struct Contrast {
  const char* name;
  const char* sketch;
  const char* complaint;
  TargetEnv env = TargetEnv::Vulkan1_2;
};

void expect_contrast(const Contrast& contrast);

}  // namespace spur::test
