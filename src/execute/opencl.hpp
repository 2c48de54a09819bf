// The functions of OpenCL.std.
#pragma once

#include "execute/floats.hpp"

namespace spur::execute {

struct OpenClFunction {
  enum class Form : uint8_t { Lanes, Shuffle, Load, Store, Print, Prefetch };

  // One lane of the operands. Integers and floats are both there, for functions that mix them.
  struct Arguments {
    uint64_t a = 0, b = 0, c = 0;
    double x = 0, y = 0;
    uint32_t width = 0;  // Of the first.
    bool is_vector = false;
  };
  // One lane of a result: a number that is yet to be rounded, or bits.
  struct Lane {
    explicit operator bool() const { return real || bits; }

    double (*real)(const Arguments&) = nullptr;
    uint64_t (*bits)(const Arguments&) = nullptr;
  };

  bool is_pure() const { return form <= Form::Shuffle && !stored; }

  Op op = Op::ExtInst;  // Another if that opcode does the same.
  Form form = Form::Lanes;
  Lane result;
  Lane stored;  // Through the last operand.
  // Of a load or a store.
  bool has_halves = false;
  bool is_aligned = false;
};

// Null if the set has no such function. This looks up a name, so it is for lowering.
const OpenClFunction* opencl_function(uint32_t number);

// Computes each lane of a value of `type`.
void compute_opencl_lanes(Operation operation, OpenClFunction::Lane lane, const Type& type,
                          Cell* out, FloatUnit& floats);
// For a pure function.
void compute_opencl(Operation operation, FloatUnit& floats);

}  // namespace spur::execute
