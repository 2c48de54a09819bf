// An instruction with its ids resolved to types and registers.
#pragma once

#include <span>

#include "execute/type.hpp"

namespace spur::execute {

// The first cell of a value in an invocation's registers.
using Register = uint32_t;

struct Operand {
  const Type* type;
  Register first;
};

// What the module allows a floating-point instruction.
struct FloatLicence {
  // It may be fused or regrouped with its neighbours, so its last bits are not fixed.
  bool is_loose = false;
  // An infinite or NaN result is as good as undefined.
  bool ignores_specials = false;
  bool flushes_denormals = false;
  Rounding rounding = Rounding::NearestEven;
};

struct OpenClFunction;

struct Instruction {
  static constexpr uint32_t kNoLoop = UINT32_MAX;

  // GLSL.std.450, and what OpenCL.std shares with it, have opcodes of their own. For other sets it
  // is Op::ExtInst, and the instruction's number is the first literal.
  Op op = Op::Nop;
  ExtSet set = ExtSet::Unknown;
  const OpenClFunction* opencl = nullptr;  // For one of OpenCL.std that has no opcode.
  uint32_t index = 0;                      // In the module.
  const Type* type = nullptr;
  Register result = 0;
  std::vector<Operand> operands;  // The ids that are values or types. A type has no register.
  std::vector<uint32_t> literals;
  uint32_t loop = kNoLoop;  // The innermost one around it.
  FloatLicence floats;
  bool promises_no_signed_wrap = false;
  bool promises_no_unsigned_wrap = false;
  // A broken promise, a division by zero and the like give poison, not undefined behaviour.
  bool poisons_on_fault = false;
};

// An instruction at work in some registers.
struct Operation {
  const Cell* cells(size_t operand) const { return registers + inst.operands[operand].first; }
  const Type& type_of(size_t operand) const { return *inst.operands[operand].type; }
  Cell* result() const { return registers + inst.result; }
  // The value of an integer that selects something, with its sign. An undefined one selects
  // nothing.
  int64_t index(size_t operand) const {
    const Cell cell = *cells(operand);
    return cell.is_defined() ? sign_extend(cell.bits, type_of(operand).scalar.width) : INT64_MIN;
  }

  const Instruction& inst;
  Cell* registers;
};

}  // namespace spur::execute
