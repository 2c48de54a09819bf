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
  // The commonest instructions are called for directly.
  AccessChain,
  Decorate,
  Extract,
  Jump,
  Load,
  MemberDecorate,
  MemberName,
  Number,
  PointerType,
  Store,
  Variable,
};

inline constexpr uint32_t kRestrictingRoles = 2 * raw(Role::LogicalPointer) - 1;

// What the Placer does about an instruction.
enum class Placing : uint8_t {
  InSection,
  MemoryModel,
  Import,
  EntryPoint,
  Mode,
  // Among the globals or in a function.
  Anywhere,
  Line,
  Extended,
  Variable,
  // In a block.
  Code,
  Phi,
  Call,
  Terminator,
  // Between blocks.
  Function,
  Parameter,
  Label,
  FunctionEnd,
};

struct OpcodeFacts {
  Section section;
  Chapter chapter;
  Placing placing;
  // Where it needs no more checks of its place: its section, or for code a block.
  // GlobalsOrFunctions if it always does.
  Section plain_place;
  uint16_t roles;          // Of its result.
  uint16_t unusual_roles;  // An operand with one of these needs a note, or a closer look.

  constexpr bool admits(Role role) const { return !has_any(unusual_roles, role); }
  // Those of `id` that need a closer look.
  uint32_t restricting_roles(const Inst& id) const {
    return id.roles & unusual_roles & kRestrictingRoles;
  }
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

// The instructions that may make a logical pointer: in any module, and with variable pointers.
constexpr bool makes_fixed_pointer(Op op) {
  return one_of(op, Op::Variable, Op::AccessChain, Op::InBoundsAccessChain, Op::FunctionParameter,
                Op::ImageTexelPointer, Op::CopyObject, Op::UntypedVariableKHR,
                Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR,
                Op::UntypedImageTexelPointerEXT, Op::BufferPointerEXT, Op::RawAccessChainNV,
                Op::AllocateNodePayloadsAMDX);
}
constexpr bool makes_variable_pointer(Op op) {
  return one_of(op, Op::Select, Op::Phi, Op::FunctionCall, Op::PtrAccessChain,
                Op::UntypedPtrAccessChainKHR, Op::Load, Op::ConstantNull);
}

inline OpClass class_of(Op op) { return grammar::find(op)->op_class; }

}  // namespace spur::val
