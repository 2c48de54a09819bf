// Links modules as variants of the first, for SPV_INTEL_function_variants: the device's driver
// evaluates a condition for each module, and drops what the others brought.
#pragma once

#include <map>

#include "link/steps.hpp"

namespace spur::linking {

// What a device must be for a module to be chosen. An empty part holds everywhere.
struct Requirements {
  using Operands = std::vector<uint32_t>;

  // Any one must hold.
  std::vector<Operands> targets;
  // All comparisons of any one category and family must hold.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Operands>> architectures;
  Operands capabilities;
};

// One for each unit, or none if the options ask for no variants.
std::vector<Requirements> read_requirements(const Program& program, const VariantOptions& options);

// A set of units, by their bits. It stands for the condition that one of them is chosen.
using UnitSet = uint64_t;
inline constexpr size_t kMaxVariants = 64;

// Makes the specialization constants that tell which unit is chosen.
class Conditions {
 public:
  Conditions(Program& program, std::span<const Requirements> requirements);

  // The type that they have, which may be one that a unit declared.
  Id type() const { return type_; }
  // `units` is not empty.
  Id any_of(UnitSet units);

 private:
  Id test(Op op, std::span<const uint32_t> operands);
  // Either operand may be 0, for none.
  Id combine(Op op, Id left, Id right);
  Id meets(const Requirements& requirements);

  Program& program_;
  Id type_ = 0;
  std::map<UnitSet, Id> made_;
};

// Puts on everything that not all units have the condition under which it exists, and makes each
// call of a function with alternatives choose one.
void make_conditional(Program& program, std::span<const Requirements> requirements,
                      const Alternatives& alternatives);

}  // namespace spur::linking
