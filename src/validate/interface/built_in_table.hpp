// What Vulkan says about each built-in variable.
#pragma once

#include "validate/inst.hpp"
#include "validate/stages.hpp"

namespace spur::val {

// The numbers that end a built-in's VUIDs; 0 where Vulkan has none.
struct BuiltInVuids {
  uint16_t stage;
  uint16_t storage;
  uint16_t type;
  uint16_t not_an_input = 0;   // For a stage that only has it as an output.
  uint16_t not_an_output = 0;  // For a stage that only has it as an input.
};

struct BuiltInRule {
  static constexpr uint8_t kNotAnArray = 0;
  static constexpr uint8_t kAnyLength = 0xFF;

  BuiltIn built_in;
  Stages inputs;
  Stages outputs;
  Pattern type;  // Of an element, if it is an array.
  BuiltInVuids vuids;
  uint8_t array_length = kNotAnArray;
};

// Null for a built-in that has no rules.
const BuiltInRule* find_built_in_rule(BuiltIn built_in);

// The rules for one that a MeshEXT shader writes for each primitive.
struct PerPrimitiveRule {
  BuiltIn built_in;
  uint16_t decoration_vuid;
  uint16_t type_vuid;
  uint16_t array_size_vuid;
  uint16_t block_size_vuid;
};

const PerPrimitiveRule* find_per_primitive_rule(BuiltIn built_in);

}  // namespace spur::val
