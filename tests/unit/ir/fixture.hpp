#pragma once

#include <gtest/gtest.h>

#include <string>

#include "analysis/verifier.hpp"
#include "ir/loader.hpp"
#include "ir/ops.hpp"
#include "spur/text.hpp"
#include "support/failure.hpp"

namespace spur::test {

inline std::vector<uint32_t> words_of(const std::string& text) {
  const Result<std::vector<uint32_t>> words = assemble(text, {.preserve_numeric_ids = true});
  EXPECT_TRUE(words) << words.error().message;
  return words ? *words : std::vector<uint32_t>();
}

// A module of one function with the parameters %x and %c, whose blocks a test supplies.
inline std::string with_blocks(const std::string& blocks,
                               const std::string& capability = "Shader") {
  return "OpCapability " + capability + R"(
    OpMemoryModel Logical Simple
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %local = OpTypePointer Function %uint
    %signature = OpTypeFunction %void %uint %bool
    %function = OpFunction %void None %signature
    %x = OpFunctionParameter %uint
    %c = OpFunctionParameter %bool
  )" + blocks +
         "\nOpFunctionEnd";
}

// Tests name instructions by their numeric ids.
class Loaded {
 public:
  explicit Loaded(const std::string& text) { ir::load(binary::View(words_of(text)), module); }

  ir::Inst operator[](uint32_t id) {
    for (ir::Handle handle = 0; handle < module.loaded_end; handle += ir::kHandleStep) {
      if (module.at(handle).id() == id) return module.at(handle);
    }
    ADD_FAILURE() << "no id " << id;
    return {};
  }
  ir::Block block(uint32_t id) { return ir::Block((*this)[id]); }
  ir::Function function() { return *module.functions(); }

  // Empty if the IR's invariants hold.
  std::string fault() {
    const Result<bool> verified = catch_failures([&] {
      ir::verify(module, "the test");
      return true;
    });
    return verified ? "" : verified.error().message;
  }

  ir::Module module;
};

}  // namespace spur::test
