#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "spur/text.hpp"

namespace spur::test {

using Words = std::vector<uint32_t>;

inline Words assembled(std::string_view text, const AssembleOptions& options = {}) {
  const Result<Words> words = assemble(text, options);
  EXPECT_TRUE(words) << text << ": " << words.error().message;
  return words ? *words : Words(5);
}

// Without the header.
inline Words instructions(std::string_view text, const AssembleOptions& options = {}) {
  const Words words = assembled(text, options);
  return {words.begin() + 5, words.end()};
}

inline std::string plain_text(const Words& words) {
  const Result<std::string> text = disassemble(words, {.header = false, .indent = false});
  return text ? *text : "error: " + text.error().message;
}

}  // namespace spur::test
