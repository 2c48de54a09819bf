#include "passes/interface/untyped_pointers.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/features.hpp"
#include "edit/globals.hpp"
#include "edit/pointers.hpp"
#include "ir/debug_info.hpp"
#include "ir/more_ops.hpp"
#include "ir/preamble.hpp"

namespace spur::passes {
namespace {

using namespace ir;

Op untyped_form(Op op) {
  switch (op) {
    case Op::AccessChain: return Op::UntypedAccessChainKHR;
    case Op::InBoundsAccessChain: return Op::UntypedInBoundsAccessChainKHR;
    case Op::PtrAccessChain: return Op::UntypedPtrAccessChainKHR;
    case Op::InBoundsPtrAccessChain: return Op::UntypedInBoundsPtrAccessChainKHR;
    case Op::ArrayLength: return Op::UntypedArrayLengthKHR;
    default: return Op::Nop;
  }
}

// Of a cooperative matrix's load or store; 0 if it has none.
uint32_t stride_index(Inst inst) {
  if (!inst.is(Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR)) return 0;
  const uint32_t index = inst.is(Op::CooperativeMatrixLoadKHR) ? 2 : 3;
  return index < inst.operand_count() ? index : 0;
}

// A narrow stride could overflow, and nothing says whether three lanes take the room of four.
bool can_count_stride_in_bytes(Inst access) {
  return access.operand(stride_index(access)).type().width() >= 32 &&
         access.operand(0).type().pointee().lanes() != 3;
}

// A typed pointer's stride counts elements, and an untyped one's counts bytes.
void count_stride_in_bytes(Inst access) {
  const Inst stride = access.operand(stride_index(access));
  const Type element = access.operand(0).type().pointee();
  const Inst size =
      access.module().constant(stride.type(), element.lanes() * element.lane_type().width() / 8);
  access.set_operand(stride_index(access),
                     Builder::before(access).make(Op::IMul, stride.type(), {stride, size}));
}

bool accepts_untyped_pointers(Inst inst) {
  if (stride_index(inst) != 0) return can_count_stride_in_bytes(inst);
  if (inst.is(Op::Store)) return !Store(inst).value().decoration(Decoration::FPRoundingMode);
  const grammar::Entry* entry = grammar::find(inst.op());
  return untyped_form(inst.op()) != Op::Nop || is_plain_copy(inst) || inst.has(Trait::DebugInfo) ||
         inst.is(Op::Load, Op::Variable, Op::Select, Op::PtrEqual, Op::PtrNotEqual,
                 Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR) ||
         (entry && one_of(entry->op_class, OpClass::Atomic, OpClass::Composite,
                          OpClass::ControlFlow, OpClass::Conversion, OpClass::Function));
}

// Only a block has a layout that an untyped pointer could follow, and SPIRV-Tools takes no location
// on an untyped variable.
bool needs_its_type(Variable variable) {
  return variable.decoration(Decoration::Location) || variable.decoration(Decoration::Component) ||
         (variable.storage() == StorageClass::Workgroup && variable.value_type() &&
          !variable.value_type().has(Trait::Block));
}

// Such a type must follow the ids, and so cannot move to the front.
bool has_id_decoration(Inst type) {
  for (const Annotation annotation : type.annotations()) {
    if (annotation.is(Op::DecorateId)) return true;
  }
  return false;
}

class Untyper {
 public:
  explicit Untyper(Module& module) : module_(module) {}

  bool run() {
    for (const Inst global : module_.globals()) {
      has_buffer_block_ |= global.has(Trait::BufferBlock);
      const auto variable = global.as<Variable>();
      if (variable && needs_its_type(variable)) keep_typed(variable.storage());
      if (global.is(Op::TypePointer) && has_id_decoration(global))
        keep_typed(Type(global).storage());
    }
    for (const Function function : module_.functions())
      for_each_inst(function, [&](Inst inst) { note_typed_uses(inst); });
    Vec<Type> pointers;
    for (const Type type : module_.section<Type>(Section::Globals)) {
      if (becomes_untyped(type)) pointers.push_back(type);
    }
    if (pointers.empty()) return false;
    require(module_, Capability::UntypedPointersKHR);
    require(module_, Extension::SPV_KHR_untyped_pointers);
    for (const Function function : module_.functions())
      for_each_inst(function, [&](Inst inst) { prepare(inst); });
    for (const Inst global : module_.globals()) prepare(global);
    for (const Type pointer : pointers) {
      pointer.rewrite(Op::TypeUntypedPointerKHR, {literal(pointer.storage())});
      // At the front, it needs no forward declaration.
      if (pointer.previous()) pointer.move_before(*module_.globals());
    }
    merge(pointers);
    return true;
  }

 private:
  void keep_typed(StorageClass storage) {
    if (!stays_typed_.contains(storage)) stays_typed_.push_back(storage);
  }

  bool becomes_untyped(Type type) const {
    if (!type.is(Op::TypePointer) || stays_typed_.contains(type.storage())) return false;
    if (type.storage() == StorageClass::Workgroup)
      return module_.features.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
    return is_explicitly_laid_out(type.storage());
  }

  // Seen through an untyped Uniform pointer, an aggregate inside a BufferBlock would have to follow
  // the stricter layout of a uniform buffer.
  bool may_lose_layout(Inst pointer) const {
    const Type pointee = pointer.type().pointee();
    // Only a uniform buffer is read-only.
    return has_buffer_block_ && pointer.type().storage() == StorageClass::Uniform &&
           !pointee.lane_type().is_scalar() && !pointee.has(Trait::Block, Trait::BufferBlock) &&
           sharing_of(root_of(pointer)) != Sharing::ReadOnly;
  }

  void note_typed_uses(Inst inst) {
    inst.for_each_id([&](Inst operand) {
      if (becomes_untyped(operand.type()) &&
          (!accepts_untyped_pointers(inst) || may_lose_layout(operand)))
        keep_typed(operand.type().storage());
    });
  }

  // Makes the instruction independent of the type that its pointer is about to lose.
  void prepare(Inst inst) const {
    if (inst.is(Op::Variable) && becomes_untyped(inst.type())) {
      OperandList operands = {literal(Variable(inst).storage()), inst.type().pointee()};
      if (const Inst initializer = Variable(inst).initializer()) operands.push_back(initializer);
      inst.rewrite(Op::UntypedVariableKHR, operands);
      release_debug_uses(inst);  // The debug sets can only name a typed variable.
    } else if (untyped_form(inst.op()) != Op::Nop &&
               becomes_untyped(PointerUser(inst).pointer().type())) {
      OperandList operands = {PointerUser(inst).pointer().type().pointee()};
      operands.append(inst.raw_operands());
      inst.rewrite(untyped_form(inst.op()), operands);
    } else if (stride_index(inst) != 0) {
      if (becomes_untyped(inst.operand(0).type())) count_stride_in_bytes(inst);
    } else if (const auto copy = inst.as<CopyMemory>()) {
      if (becomes_untyped(copy.target().type()) || becomes_untyped(copy.source().type()))
        lower_copy(copy);
    } else if (inst.is(Op::TypeForwardPointer) &&
               becomes_untyped(ForwardPointer(inst).pointer_type())) {
      inst.erase();
    }
  }

  void merge(std::span<const Type> pointers) const {
    // Merging these could make two function types equal, which is not allowed.
    InstSet is_in_signature(module_);
    for (const Type type : module_.section<Type>(Section::Globals)) {
      if (type.is(Op::TypeFunction))
        type.for_each_id([&](Inst part) { is_in_signature.insert(part); });
    }
    SideTable<Inst> replacements(module_);
    Vec<Type> plain;  // One for each storage class.
    for (const Type pointer : pointers) {
      if (pointer.is_decorated() || is_in_signature.contains(pointer)) continue;
      const Type* equal = std::ranges::find(plain, pointer.storage(), &Type::storage);
      if (equal == plain.end()) {
        plain.push_back(pointer);
      } else {
        replacements.set(pointer, *equal);
      }
    }
    replace_globals(module_, replacements);
    for (const Type pointer : pointers) {
      if (replacements[pointer]) pointer.erase();
    }
  }

  Module& module_;
  bool has_buffer_block_ = false;
  Vec<StorageClass> stays_typed_;
};

}  // namespace

bool convert_to_untyped_pointers(Module& module) {
  return module.features.is_structured() && Untyper(module).run();
}

}  // namespace spur::passes
