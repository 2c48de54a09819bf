// What an instrumented shader and its host agree on. The numbers are those of SPIRV-Tools 2023.1.
#pragma once

#include <string_view>

#include "ir/ops.hpp"

namespace spur::instrument {

enum class Binding : uint32_t { Errors, Descriptors, Addresses, Printf };

// The names of the buffers' variables, by binding. They also tell added code from the shader's own.
inline constexpr std::string_view kBufferNames[] = {"spur_inst_errors", "spur_inst_descriptors",
                                                    "spur_inst_addresses", "spur_inst_printf"};

// The words of an output buffer.
enum OutputWord : uint32_t { kFlags, kWrittenCount, kFirstRecord };

// The words of a record. The payload begins with an error code, or with the id of a format.
enum RecordWord : uint32_t { kSize, kShaderId, kPosition, kStage, kInvocation, kPayload = 7 };

enum class ErrorCode : uint32_t {
  DescriptorIndex = 0,     // Index, length.
  Uninitialized = 1,       // Index.
  Address = 2,             // Low word, high word.
  UniformBuffer = 4,       // Index, offset of the last byte, size.
  StorageBuffer = 5,       // The same.
  UniformTexelBuffer = 6,  // Index, texel, size.
  StorageTexelBuffer = 7,  // The same.
};

// The one instruction of NonSemantic.DebugPrintf.
class Printf : public ir::Narrowed {
 public:
  using Narrowed::Narrowed;
  // Null if `inst` is anything else.
  static Printf of(ir::Inst inst) {
    const auto extended = inst.as<ir::ExtInst>();
    const bool is_printf = extended && extended.set() == ExtSet::DebugPrintf;
    return is_printf && inst.operand_count() > kFormat ? Printf(inst) : Printf();
  }
  ir::Inst format() const { return operand(kFormat); }
  uint32_t argument_count() const { return operand_count() - kFormat - 1; }
  ir::Inst argument(uint32_t index) const { return operand(kFormat + 1 + index); }

 private:
  static constexpr uint32_t kFormat = 2;
};

}  // namespace spur::instrument
