#pragma once

#include <gtest/gtest.h>

#include "spirv-tools/libspirv.hpp"

using Words = std::vector<uint32_t>;

inline bool contains(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

class CompatTest : public testing::Test {
 protected:
  struct Message {
    spv_message_level_t level;
    spv_position_t position;
    std::string text;
  };

  CompatTest() { tools.SetMessageConsumer(recorder()); }

  spvtools::MessageConsumer recorder() {
    return [this](spv_message_level_t level, const char* source, const spv_position_t& position,
                  const char* text) {
      EXPECT_NE(source, nullptr);  // Clients give it to printf.
      messages.push_back({level, position, text});
    };
  }

  Words assemble(const std::string& text) {
    Words words;
    EXPECT_TRUE(tools.Assemble(text, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
        << messages.back().text;
    return words;
  }

  std::string text_of(const Words& words) {
    std::string text;
    EXPECT_TRUE(tools.Disassemble(words, &text));
    return text;
  }

  spvtools::SpirvTools tools{SPV_ENV_VULKAN_1_1};
  std::vector<Message> messages;
};
