#include "passes/memory/original_reader.hpp"

#include <algorithm>

#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "analysis/scalar_evolution.hpp"
#include "edit/layout_conversion.hpp"
#include "edit/values.hpp"
#include "passes/memory/copy_sources.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool has_more_lanes(Type from, Type to) {
  return from.is_vector() && to.is_vector() && from.lane_type() == to.lane_type() &&
         from.lanes() > to.lanes() && !from.has(Trait::StorageOnly);
}

std::span<const Inst> further_indexes(const OriginalRead& read, const Original& original) {
  return std::span(read.indexes).subspan(original.levels());
}

// The innermost of the pointers that led to `load` that holds all of the original.
Inst enclosing_pointer(Load load, const Original& original) {
  // An address may be indexed past its array.
  if (original.place().storage() == StorageClass::PhysicalStorageBuffer)
    return original.place().root;
  uint32_t length = 0;
  while (length < original.place().path.size() && !original.varies(length)) ++length;
  Inst pointer = load.pointer();
  while (place_of(pointer).path.size() > length) pointer = AccessChain(pointer).base();
  return pointer;
}

// Those of a load that gives the part of the original.
OperandList operands_of_load(const OriginalRead& read, const Original& original) {
  const Inst before = read.of_copy->load;
  const Inst root = original.root_for(before);
  OperandList indexes = original.indexes_for(read.indexes, before);
  Type type = original.place().type();
  for (const Inst index : further_indexes(read, original)) {
    indexes.push_back(index);
    type = indexed_type(type, index);
  }
  const Inst pointer =
      indexes.empty() ? root : Builder::before(before).access_chain(type, root, indexes);
  if (pointer != root) {
    if (original.place().is_non_uniform) root.module().decorate(pointer, Decoration::NonUniform);
    for (const AccessChain chain : read.of_copy->chains) copy_value_decorations(chain, pointer);
  }
  if (original.place().storage() != StorageClass::PhysicalStorageBuffer) return {pointer};
  return {pointer, literal(MemoryAccessMask::Aligned), literal(least_alignment(type).value_or(1))};
}

}  // namespace

bool OriginalReader::accept(Load load, CopyingLoads& loads) const {
  const auto root = root_of(load.pointer()).as<Variable>();
  const bool is_by_address = load.pointer().type().storage() == StorageClass::PhysicalStorageBuffer;
  if (!(root || is_by_address) || !is_plain_access(load)) return false;
  // Their places are alike, so one load speaks for all of its block.
  if (loads.one_per_block.empty() || loads.one_per_block.back().block() != load.block())
    loads.one_per_block.push_back(load);
  if (order_.precedes(load, loads.begin)) loads.begin = load;
  loads.has_scalar |= load.type().is_scalar();
  if (root && (sharing_of(root) == Sharing::ReadOnly || tables_.contains(root) ||
               (filled_at_[root] && order_.precedes(filled_at_[root], load))))
    return true;
  loads.may_change = true;
  return changes_only_by_writes(load);
}

bool OriginalReader::can_serve(std::span<const OriginalRead> reads, const Original& original,
                               const CopyingLoads& loads, const Version& version) {
  if (original.place().root == root_of(version.fills[0].store.pointer())) return false;
  Vec<Inst> ends;
  for (const OriginalRead& read : reads) {
    if (!can_choose_place(read, original, version) || !can_load(read, original, loads))
      return false;
    ends.push_back(read.of_copy->load);
  }
  if (!loads.may_change) return true;
  const Inst pointer = enclosing_pointer(loads.one_per_block[0], original);
  const auto overwrites = [&](Inst inst) { return may_overwrite(inst, pointer); };
  return !order_.any_between(loads.begin, std::move(ends), budget_, overwrites);
}

bool OriginalReader::is_uniform(Inst value) {
  if (!uniformity_) uniformity_.emplace(order_.cfg());
  return uniformity_->is_uniform(value);
}

bool OriginalReader::can_index(Type type, Inst index, StorageClass storage) {
  return takes_index(type, storage, index) &&
         (!type.is_any_array() || index.is_global() || !needs_uniform_indexes(storage) ||
          is_uniform(index));
}

// A driver may unroll a loop that steps through the copy, and then keeps that in registers.
bool OriginalReader::steps_in_later_loop(Inst index, const Version& version) const {
  return std::ranges::any_of(evolution_of(index).terms, [&](const Affine::Term& term) {
    return term.symbol.is(Op::Label) && !order_.precedes(term.symbol, version.begin);
  });
}

bool OriginalReader::can_choose_place(const OriginalRead& read, const Original& original,
                                      const Version& version) {
  if (read.indexes.size() < original.levels()) return false;
  const Place& place = original.place();
  const StorageClass storage = place.storage();
  for (const Inst index : std::span(read.indexes).first(original.levels())) {
    if (!index.type().is_int() || index.type().width() != 32 ||
        (storage != StorageClass::Input && steps_in_later_loop(index, version)))
      return false;
    Type type = place.root_type();
    for (uint32_t level = 0; level < place.path.size(); ++level) {
      if (original.varies(level) &&
          !(takes_computed_index(type, storage) && can_index(type, index, storage)))
        return false;
      type = type.element(place.path[level].is_id ? 0 : place.path[level].value);
    }
  }
  return true;
}

bool OriginalReader::can_load(const OriginalRead& read, const Original& original,
                              const CopyingLoads& loads) {
  constexpr uint32_t kMaxBlocks = 8;
  const Place& place = original.place();
  Type type = place.type();
  for (const Inst index : further_indexes(read, original)) {
    if (!can_index(type, index, place.storage())) return false;
    type = indexed_type(type, index);
  }
  const bool can_convert =
      has_more_lanes(type, read.type)
          ? !loads.has_scalar
          : type && (have_same_lane_bits(type, read.type) || is_cheap_to_convert(type, read.type));
  if (!can_convert ||
      (place.storage() == StorageClass::PhysicalStorageBuffer && !least_alignment(type)))
    return false;
  // An image is accessed where it is used, and that does not move.
  if (type.has(Trait::Opaque) || std::ranges::none_of(place.path, &Operand::is_id)) return true;
  return loads.one_per_block.size() <= kMaxBlocks &&
         std::ranges::all_of(loads.one_per_block, [&](Load load) {
           return may_move_to(load, read.of_copy->load.block(), order_.cfg());
         });
}

Inst OriginalReader::fetch(const OriginalRead& read, const Original& original) {
  const Load of_copy = read.of_copy->load;
  const Inst load =
      Builder::before(of_copy).make(Op::Load, read.type, operands_of_load(read, original));
  order_.add_beside(load, of_copy);
  return load;
}

void OriginalReader::redirect(const OriginalRead& read, const Original& original) {
  const Load of_copy = read.of_copy->load;
  OriginalRead unconverted = read;
  Type& type = unconverted.type = original.place().type();
  for (const Inst index : further_indexes(read, original)) type = indexed_type(type, index);
  if (type == read.type) return of_copy.set_operands(operands_of_load(read, original));
  const Inst load = fetch(unconverted, original);
  // In place, since another read or place may have it as an index.
  if (have_same_lane_bits(type, read.type)) return of_copy.rewrite(Op::Bitcast, {load});
  const Builder builder = Builder::before(of_copy);
  const Inst converted = has_more_lanes(type, read.type) ? builder.leading_lanes(read.type, load)
                                                         : convert_layout(load, read.type, builder);
  copy_value_decorations(of_copy, converted);
  of_copy.replace_with(converted);
}

}  // namespace spur::passes
