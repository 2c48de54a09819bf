// The validator's verdicts for programs to read.
#pragma once

#include "spur/validate.hpp"

namespace spur::cli {

struct FileError {
  ValidationError error;
  size_t line = 0;  // In assembly text, from 1; 0 for a binary.
};

struct Verdict {
  std::string file;
  std::vector<FileError> errors;
};

std::string to_json(std::span<const Verdict> verdicts);
// SARIF 2.1.0.
std::string to_sarif(std::span<const Verdict> verdicts);

}  // namespace spur::cli
