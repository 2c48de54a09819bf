#include "passes/memory/copy_sources.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "edit/layout_conversion.hpp"
#include "edit/values.hpp"

namespace spur::passes {

using namespace ir;

namespace {

bool is_array_of_buffers(Type type, StorageClass storage) {
  return holds_descriptors(storage) && type.is_any_array() &&
         type.without_arrays().has(Trait::Block, Trait::BufferBlock);
}

}  // namespace

bool is_cheap_to_convert(Type from, Type to) {
  constexpr uint32_t kMaxParts = 64;
  if (from == to) return true;
  Vec<Type> parts = {from};
  for (uint32_t done = 0; done < parts.size(); ++done) {
    const Type part = parts[done];
    if (!part.is_struct() && !part.is_array()) continue;
    if (part.element_count() > kMaxParts - parts.size()) return false;
    for (uint32_t i = 0; i < part.element_count(); ++i) parts.push_back(part.element(i));
  }
  return !from.has(Trait::StorageOnly, Trait::Opaque) && can_convert_layout(from, to);
}

std::optional<uint32_t> least_alignment(Type type) {
  constexpr uint32_t kMaxParts = 64;
  Vec<Type> parts = {type};
  uint32_t bits = 0;
  for (uint32_t done = 0; done < parts.size(); ++done) {
    const Type part = parts[done];
    if (part.is_pointer() || part.is(Op::TypeInt, Op::TypeFloat)) {
      bits = std::max(bits, part.is_pointer() ? 64 : part.width());
      continue;
    }
    const uint32_t count = part.is_struct() ? part.element_count() : 1;
    if (!part.element(0) || parts.size() + count > kMaxParts) return std::nullopt;
    for (uint32_t i = 0; i < count; ++i) parts.push_back(part.element(i));
  }
  return bits / 8;
}

bool changes_only_by_writes(Load load) {
  using enum StorageClass;
  const Type root = root_of(load.pointer()).type();
  return one_of(root.storage(), Uniform, StorageBuffer, PhysicalStorageBuffer, Workgroup, Private,
                Function) &&
         load.module().features.is_structured() && !is_coherent(load.pointer()) &&
         !root.pointee().has(Trait::Opaque, Trait::LogicalPointer);
}

bool takes_computed_index(Type type, StorageClass storage) {
  return !type.is_struct() && !type.has(Trait::Opaque) && !is_array_of_buffers(type, storage);
}

bool takes_index(Type type, StorageClass storage, Inst index) {
  if (type.is_struct()) return index.is(Op::Constant) && index.type().width() == 32;
  return index.is_global() || !is_array_of_buffers(type, storage);
}

Type indexed_type(Type type, Inst index) { return type.element(index_value(index).value_or(0)); }

void erase_with_stores(const Filling& filling) {
  Vec<Inst> values;
  for (const Fill& fill : filling.fills) {
    values.push_back(fill.store.value());
    fill.store.erase();
  }
  Vec<Inst> pointers = {filling.variable};
  for (uint32_t done = 0; done < pointers.size(); ++done) {
    for (const Use use : pointers[done].uses()) pointers.push_back(use.user());
  }
  while (!pointers.empty()) pointers.pop().erase();
  for (const Inst value : values) erase_if_unused(value);
}

}  // namespace spur::passes
