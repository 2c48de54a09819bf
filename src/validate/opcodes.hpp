// Where each opcode may stand, which ids it may use, and which chapter holds its rules.
#pragma once

#include "validate/inst.hpp"

#include "semantics/sections.hpp"

namespace spur::val {

enum class Chapter : uint8_t {
  None,
  Annotation,
  Arithmetic,
  Atomic,
  Composite,
  Constant,
  ControlFlow,
  Conversion,
  Cooperative,
  Debug,
  Extended,
  Function,
  Group,
  Image,
  Kernel,
  Logic,
  Memory,
  Mode,
  RayTracing,
  Stage,
  Tensor,
  Types,
};

struct OpcodeFacts {
  Section section;
  Chapter chapter;
  uint8_t ordinary_roles;  // The roles of ids that it may use without a closer look.
  // Where it needs no more checks of its place: its section, or for code the middle of a block.
  // GlobalsOrFunctions if it always does.
  Section plain_place;
  bool is_terminator : 1;
  bool looks_ahead : 1;   // Any of its operands may be defined later.
  bool takes_any_id : 1;  // That too, and they may have any role.
  uint16_t roles;         // Of its result.
};

struct OpcodeTable {
  OpcodeFacts of[kFirstGlslOp];
};
extern const OpcodeTable kOpcodeTable;

// `op` must be a core opcode.
inline const OpcodeFacts& facts_of(Op op) { return kOpcodeTable.of[raw(op)]; }

// The grammar has no classes for these.
inline bool is_ray_query(Op op) { return grammar::name(op).starts_with("OpRayQuery"); }
inline bool is_about_hit_object(Op op) {
  return grammar::name(op).find("HitObject") != std::string_view::npos;
}

inline OpClass class_of(Op op) { return grammar::find(op)->op_class; }

}  // namespace spur::val
