// Keeps OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo true while code changes. Nothing here
// may influence which code is generated.
#pragma once

#include "ir/builder.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {

// DebugDeclare, which ties a source variable to memory, or DebugValue, which gives it a value.
class DebugBinding : public OpCursor<Op::DebugDeclare, Op::DebugValue> {
 public:
  using OpCursor::OpCursor;
  static constexpr uint32_t kSubject = 1;
  Inst variable() const { return operand(0); }
  Inst subject() const { return operand(kSubject); }
};

// What ties source variables to `variable`. Each inlined call that takes its address adds one, and
// each must hear of every store, so only the oldest few are given.
Vec<DebugBinding, 4> debug_declarations_of(Inst variable);

// Called when `value` is erased: what described it now says that nothing is known.
void release_debug_uses(Inst value);

// Records at `place` that the memory which `declaration` describes now holds `value`.
void add_debug_value(DebugBinding declaration, Inst value, const Builder& place);

// Declares `part` as element `index` of what `declaration` describes.
void declare_element(DebugBinding declaration, Inst part, uint32_t index);

// Declares `local`, which replaces the global `variable` in its function, as a local variable.
void declare_localized(Inst variable, Inst local);

struct SourceLine {
  std::string file;
  uint32_t line = 0;  // 0 if it is not known.
};

// From the OpLine or DebugLine that is in force.
SourceLine source_line_of(Inst inst);

// Gives the instructions of one inlined call their place in the chain of calls or, past the limit
// on copies, the place of the call itself.
class InlinedLocations {
 public:
  explicit InlinedLocations(Inst call);

  // The location in the caller of what had `location` in the callee.
  uint32_t translate(uint32_t location);

 private:
  Inst translate_scope(Inst scope);
  Inst extend_chain(Inst inlined_at);
  Inst call_site();

  Module& module_;
  Location call_;
  Inst call_site_;
  SideTable<Inst> translated_;
  uint32_t last_input_ = 0;
  uint32_t last_output_;
};

}  // namespace spur::ir
