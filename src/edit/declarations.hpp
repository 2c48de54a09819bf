// Reads and edits global variables, with their names, decorations and places in interfaces.
#pragma once

#include "ir/ops.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {

// Visits all that exists now, in no useful order; markers and annotations too.
template <typename Visit>
void for_each_record(Module& module, Visit&& visit) {
  const Handle end = module.end_handle();
  for (Handle handle = handle_of_ordinal(1); handle < end; handle += kHandleStep) {
    if (!module.has(handle, Trait::Erased)) visit(module.at(handle));
  }
}

// Linear in the target's annotations, which erasing them one by one is not.
template <typename Predicate>
bool remove_annotations(Inst target, Predicate&& should_remove) {
  Vec<Inst> annotations;
  bool changes = false;
  for (const Inst annotation : target.annotations()) {
    annotations.push_back(annotation);
    changes |= should_remove(annotation);
  }
  if (!changes) return false;
  target.edit().annotation = 0;
  while (!annotations.empty()) {
    const Inst annotation = annotations.pop();
    target.module().attach_annotation(annotation, target);
    if (should_remove(annotation)) annotation.erase();
  }
  return true;
}

template <typename Predicate>
bool remove_annotations(Module& module, Predicate&& should_remove) {
  bool changed = false;
  for_each_record(module, [&](Inst target) {
    if (target.record().annotation != 0 && !effects(target.op()).has(Effect::IsAnnotation))
      changed |= remove_annotations(target, should_remove);
  });
  return changed;
}

inline bool is_member_decoration(Inst annotation) {
  return Annotation(annotation).is_of_member() && !Annotation(annotation).is_name();
}

// The first argument of the target's decoration of that kind.
std::optional<uint32_t> decoration_value(Inst target, Decoration kind);
void set_decoration_value(Inst target, Decoration kind, uint32_t value);

// The set that `inst` imports or belongs to, if it is not GLSL.std.450.
ExtSet extended_set_of(Inst inst);

// Empty if it has none.
std::string name_of(Inst target);
// For messages: its name in quotes, or else its id.
std::string describe(Inst target);

// For messages: the function, and the line of `inst` or else the last one known in its block.
std::string describe_place(Inst inst);

inline bool is_global_variable(Inst inst) {
  return inst.is(Op::Variable, Op::UntypedVariableKHR) && inst.is_global();
}
inline StorageClass storage_of(Inst variable) { return AnyVariable(variable).storage(); }

// The typed ones, as a snapshot.
Vec<Variable> global_variables(Module& module);

Variable add_global_variable(Module& module, StorageClass storage, Type value_type);
// Gives a global variable another type, and moves it behind that type's declaration.
void retype_variable(Variable variable, Type value_type);
// Whether entry points must list the variables of this storage class that they use.
bool is_listed_in_interfaces(const Module& module, StorageClass storage);

// Replaces global variables by several each, in one sweep of the entry points.
class VariableReplacements {
 public:
  explicit VariableReplacements(Module& module) : module_(module), latest_(module) {}

  void add(Inst original, Inst part);
  // Erases `original` on commit, by when only entry points may use it. A part may be retired too.
  void retire(Inst original) { retired_.push_back(original); }
  // True if anything was retired.
  bool commit();

 private:
  struct Link {
    Inst part;
    uint32_t previous;  // One more than its index.
  };

  Module& module_;
  SideTable<uint32_t> latest_;
  Vec<Link> links_;
  Vec<Inst> retired_;
};

}  // namespace spur::ir
