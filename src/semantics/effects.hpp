// The one table of what each opcode is and does. An opcode that it does not know may do anything.
#pragma once

#include "grammar/grammar.hpp"

namespace spur {

enum class Effect : uint32_t {
  // The result depends on memory, or on when the instruction runs.
  Reads = 1 << 0,
  // It changes memory or has another consequence, so it stays even if its result is unused.
  Writes = 1 << 1,
  // The result depends on which invocations run it together.
  Convergent = 1 << 2,
  // It is harmless with any operands, so it may run where it did not before.
  Speculatable = 1 << 3,
  // It ends the invocation.
  Kills = 1 << 4,
  // Each lane of the result depends only on the same lane of the vector operands.
  Lanewise = 1 << 5,
  // Its first two operands may swap.
  Commutative = 1 << 6,
  // It takes several cycles on a typical GPU.
  Costly = 1 << 7,

  IsTerminator = 1 << 8,
  IsType = 1 << 9,
  IsConstant = 1 << 10,  // Known now; not a specialization constant.
  IsSpecConstant = 1 << 11,
  IsAnnotation = 1 << 12,  // A name or a decoration of one target.
  IsDebugInfo = 1 << 13,
  IsMarker = 1 << 14,  // Sets the source line or scope of what follows.
  IsAccessChain = 1 << 15,
};

class Effects {
 public:
  constexpr Effects() = default;
  template <typename... More>
  constexpr Effects(Effect first, More... more) : bits_((raw(first) | ... | raw(more))) {}

  // Whether any of them applies.
  template <typename... Some>
  constexpr bool has(Some... effects) const {
    return has_any(bits_, effects...);
  }
  // Equal operands give an equal result, wherever it runs.
  constexpr bool is_pure() const { return !has(Effect::Reads, Effect::Writes, Effect::Convergent); }

  constexpr Effects& operator|=(Effects other) {
    bits_ |= other.bits_;
    return *this;
  }

 private:
  uint16_t bits_ = 0;
};

inline constexpr Effects kAnyEffect{Effect::Reads, Effect::Writes, Effect::Convergent};

struct EffectsTable {
  Effects of[kOpLimit];
};
extern const EffectsTable kEffectsTable;

// Operands and decorations can add to this; ir::effects_of() takes them into account.
inline Effects effects(Op op) {
  return raw(op) < kOpLimit ? kEffectsTable.of[raw(op)] : kAnyEffect;
}

inline bool is_terminator(Op op) { return effects(op).has(Effect::IsTerminator); }
inline bool is_type(Op op) { return effects(op).has(Effect::IsType); }

}  // namespace spur
