#include "passes/instrument/guard.hpp"

#include "edit/blocks.hpp"
#include "edit/features.hpp"
#include "edit/values.hpp"
#include "passes/instrument/kit.hpp"

namespace spur::instrument {
namespace {

// No constant may be or hold an address.
Inst substitute_for(Type type, const Emitter& code, const Layouts& layouts) {
  Module& module = code.module();
  if (layouts.holds_address(type)) return module.undef(type);
  if (!type.is_pointer() || type.has(Trait::LogicalPointer)) return module.zero(type);
  if (module.features.is_at_least(5) ||
      module.features.has(Extension::SPV_KHR_physical_storage_buffer))
    return code.make(Op::Bitcast, type, {module.zero(module.vector_type(word_type(module), 2))});
  require(module, Capability::Int64);
  return code.make(Op::ConvertUToPtr, type, {module.zero(module.int_type(64, false))});
}

// A number that is only for storage crosses the phi in 32 bits.
void merge_narrow_result(Inst access, Block skipped, Block rest) {
  Module& module = access.module();
  const Type lane = access.type().lane_type();
  if (!lane.is_scalar())
    refuse(access, "no phi can carry its matrix or aggregate of narrow numbers");
  const Op convert = lane.is_float()    ? Op::FConvert
                     : lane.is_signed() ? Op::SConvert
                                        : Op::UConvert;
  const Type wide_lane =
      lane.is_float() ? module.float_type(32) : module.int_type(32, lane.is_signed());
  const Type wide = module.vector_type(wide_lane, access.type().lanes());
  const Phi phi = add_phi(rest, wide, {module.zero(wide), skipped});
  access.replace_uses_with(Builder::after(phi).make(convert, access.type(), {phi}));
  phi.add_input(Builder::after(access).make(convert, wide, {access}), access.block());
}

void merge_result(Inst access, Block skipped, Block rest, const Layouts& layouts) {
  if (access.type().has(Trait::Opaque)) refuse(access, "no value can stand in for its handle");
  if (access.type().has(Trait::StorageOnly)) return merge_narrow_result(access, skipped, rest);
  const Inst substitute =
      substitute_for(access.type(), Builder::before(skipped.terminator()), layouts);
  const Phi phi = add_phi(rest, access.type(), {substitute, skipped});
  copy_value_decorations(access, phi);
  access.replace_uses_with(phi);
  phi.add_input(access, access.block());
}

// A loop header cannot also head a selection. And every split walks the edges into its block, so
// one with many of them is split only once.
bool needs_own_block(Block block) {
  return block.is_loop_header() || (block != block.function().entry() && !sole_predecessor(block));
}

// DebugFunctionDefinition must stay in the first block.
void keep_definition_before(Inst access) {
  if (access.block() != access.block().function().entry()) return;
  for (const Inst later : Children<Inst>(&access.graph(), access.next().handle())) {
    if (later.is(Op::DebugFunctionDefinition)) later.move_before(access);
  }
}

}  // namespace

Emitter guard(Inst access, Inst is_valid, const Layouts& layouts) {
  if (needs_own_block(access.block())) split_block_before(access.block().first_ordinary());
  keep_definition_before(access);
  const Block header = access.block();
  const Block rest = split_block_before(access.next());
  const Block allowed = split_block_before(access);
  const Block skipped = header.function().add_block_after(allowed);
  header.terminator().erase();
  branch_if(header, is_valid, allowed, skipped, rest);
  const Inst jump = Builder::at_end(skipped, access.location()).jump(rest);
  if (access.type() && !access.type().is_void()) merge_result(access, skipped, rest, layouts);
  return Builder::before(jump);
}

}  // namespace spur::instrument
