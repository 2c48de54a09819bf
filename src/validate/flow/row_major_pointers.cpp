// A pointer's type does not say that it points into a row-major matrix. Only the access chains
// that made it do, so a physical one must not be parted from them.
#include <algorithm>

#include "validate/phases.hpp"

namespace spur::val {
namespace {

bool enters_row_major_member(const Module& module, const Inst& chain) {
  if (chain.is(Op::CopyObject)) return false;
  const bool is_untyped = chain.link(3).is(Role::TypeName);
  const bool has_element =
      chain.is(Op::PtrAccessChain, Op::InBoundsPtrAccessChain, Op::UntypedPtrAccessChainKHR,
               Op::UntypedInBoundsPtrAccessChainKHR);
  const Type* type = is_untyped ? &chain.link(3) : &chain.link(3).type().pointee();
  for (const Inst* index : chain.links_from(4 + is_untyped + has_element)) {
    if (!type->is(Op::TypeStruct)) {
      type = &type->element();
      continue;
    }
    const uint32_t number = index->word(3);
    const Type& member = type->member(number);
    if (module.innermost(member).is(kMatrix))
      return module.members_of(*type)[number].has(Decoration::RowMajor);
    type = &member;
  }
  return false;
}

}  // namespace

void check_row_major_pointers(const Module& module) {
  const auto is_row_major = [](Decorations member) { return member.has(Decoration::RowMajor); };
  if (module.addressing != AddressingModel::PhysicalStorageBuffer64 ||
      std::ranges::none_of(module.members, is_row_major))
    return;
  Vec<bool, 0> is_inside(module.insts.size() + 1);
  for (const Inst& inst : module.insts) {
    if (!inst.is(Role::Derived) || inst.type().storage() != StorageClass::PhysicalStorageBuffer)
      continue;
    const Inst& base = inst.link(inst.link(3).is(Role::TypeName) ? 4 : 3);
    is_inside[inst.index] = is_inside[base.index] || enters_row_major_member(module, inst);
  }
  for (const Inst& inst : module.insts) {
    if (inst.block == 0 || inst.is(Role::Derived, Role::NonSemantic)) continue;
    for (Operand use = inst.operand(inst.is(Op::Load, Op::Store) ? 1 : 0); use; use = use.next()) {
      require_extra(
          module, !is_inside[use->index], use,
          "[PhysicalStorageBuffer64-04709] points into a row-major matrix, so it can only "
          "be loaded from and stored to");
    }
  }
}

}  // namespace spur::val
