#pragma once

#include "ir/ops.hpp"

namespace spur::passes {

// Looking through a callee is much cheaper than copying it, but not free.
inline constexpr uint64_t kReadingsPerCopy = 64;

// The part of a callee that one call can run, and the work of finding it.
struct CalleePart {
  ir::Function function;
  uint64_t instructions_read = 0;
};

// Decides what is inlined, and is told when a function has no more calls to inline.
class InlinePolicy {
 public:
  virtual ~InlinePolicy() = default;

  // Asked only about calls that can legally be inlined.
  virtual bool wants(ir::Call /*call*/) { return true; }
  // Whether a callee may return an image or a pointer from several places. The phi that this
  // takes is invalid unless later passes remove it.
  virtual bool allows_illegal_phis() const { return false; }
  // Called once for each function that is about to be copied, so that it is cleaned once.
  virtual void prepare_for_copying(ir::Function /*callee*/) {}
  // Asked after that, where the callee has other uses.
  virtual bool wants_copy(ir::Call /*call*/) { return true; }
  // May make a function with the part of the callee that this call can run, to be inlined instead.
  virtual CalleePart specialize(ir::Call /*call*/) { return {}; }
  // Called for a prepared function when it has changed, and when inlining is over.
  virtual void forget(ir::Function /*callee*/) {}
};

// Respects may_inline(), imports and recursion, and keeps OpKill and its like out of continue
// constructs. A function whose last call is inlined is erased. A call stays, with a warning, where
// inlining would nest control flow too deep or copy too much.
bool inline_calls(ir::Module& module, InlinePolicy& policy);

}  // namespace spur::passes
