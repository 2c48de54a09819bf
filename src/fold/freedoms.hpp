// Which rewrites of floating-point arithmetic a module permits.
#pragma once

#include "ir/module.hpp"
#include "semantics/operations/float_mode.hpp"

namespace spur::fold {

enum class Freedom : uint32_t {
  None = 0,
  NoNaN = 1 << 0,
  NoInf = 1 << 1,
  NoSignedZero = 1 << 2,
  Reciprocal = 1 << 3,
  Contract = 1 << 4,
  Reassociate = 1 << 5,
  // An operation may be dropped although it would flush a denormal.
  NoFlush = 1 << 6,
  // An operation whose last bits vary between devices may give any of the permitted results.
  Approximate = 1 << 7,
};

constexpr Freedom operator|(Freedom left, Freedom right) {
  return static_cast<Freedom>(raw(left) | raw(right));
}

// A Shader module gets what Vulkan grants by default, less whatever NoContraction, float controls
// and fast-math flags take away. A Kernel gets only what its flags grant. Any function may be
// shared, so the controls of all entry points apply to it.
//
// A module with an Invariant output gets nothing. Another shader must compute the same bits from
// the same expression, and which rewrites apply depends on an expression's surroundings.
class FloatPolicy {
 public:
  // With `strict`, nothing is granted.
  FloatPolicy(ir::Module& module, bool strict);

  // A mask of Freedom; 0 unless `inst` takes or gives IEEE floats.
  uint32_t freedoms_of(ir::Inst inst) const;
  bool grants(ir::Inst inst, Freedom needed) const {
    return (raw(needed) & ~freedoms_of(inst)) == 0;
  }
  // How `inst` rounds and treats denormals.
  FloatMode mode_of(ir::Inst inst) const;

 private:
  struct Controls {
    uint32_t by_default = 0;  // Freedoms of an instruction without FPFastMathMode.
    uint32_t at_most = ~0U;
    std::optional<Rounding> rounding;
    bool preserves_denormals = false;
    bool flushes_denormals = false;

    void require(Rounding wanted);
  };

  void read_float_control(ir::Inst declaration);
  void read_fast_math_defaults(ir::Module& module);
  template <typename Visit>
  void for_each_width_of(ir::Inst inst, Visit&& visit) const;

  Controls controls_[3];  // For 16, 32 and 64 bits.
  bool is_shader_;
};

}  // namespace spur::fold
