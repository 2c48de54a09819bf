#include "ir/module.hpp"

#include <algorithm>

#include "ir/ops.hpp"

namespace spur::ir {
namespace {

bool is_internable(Op op) {
  return effects(op).has(Effect::IsType, Effect::IsConstant) || op == Op::Undef;
}

// Decorations set a declaration apart, unless it is of a type that cannot have a twin.
bool stands_for_its_operands(Inst global) {
  return !global.is_decorated() ||
         (effects(global.op()).has(Effect::IsType) && !may_be_declared_again(global.op()));
}

bool supports_arithmetic(Type scalar, const Features& features) {
  if (scalar.is_int() && scalar.width() == 8) return features.has(Capability::Int8);
  if (scalar.width() != 16) return true;
  if (scalar.is_int())
    return features.has(Capability::Int16) || features.has(Extension::SPV_AMD_gpu_shader_int16);
  return !scalar.is_ieee_float() || features.has(Capability::Float16) ||
         features.has(Extension::SPV_AMD_gpu_shader_half_float);
}

bool is_address(Type pointer, const Features& features) {
  return pointer.storage() == StorageClass::PhysicalStorageBuffer ||
         one_of(features.addressing, AddressingModel::Physical32, AddressingModel::Physical64);
}

}  // namespace

OperandList string_operands(std::string_view text) {
  OperandList words(text.size() / 4 + 1, literal(0));
  for (size_t i = 0; i < text.size(); ++i)
    words[i / 4].value |= uint32_t{static_cast<uint8_t>(text[i])} << (i % 4 * 8);
  return words;
}

void Module::assign(const Module& other) {
  *this = other;
  for (Refusal& refusal : refusals) refusal.subject = at(refusal.subject.handle());
}

Inst Module::add(Section section, Op op, Type type, Operands operands) {
  const Inst added = at(create(op, type.handle(), operands));
  insert(added.handle(), handle_of(section), 0);
  const grammar::Entry* entry = grammar::find(op);
  if (entry && entry->has_result) added.edit().traits |= raw(Trait::HasResult);
  if (is_internable(op)) added.edit().traits |= raw(Trait::Untracked);
  if (is_type(op)) derive_type_traits(Type(added));
  return added;
}

Function Module::add_function(Type signature, uint32_t control) {
  const Type return_type(signature.operand(0));
  const Function added(
      add(Section::Functions, Op::Function, return_type, {literal(control), signature}));
  const Handle holder = create(Op::Nop, 0, {});
  give_body(holder);
  record(holder).parent = added.handle();
  give_body(added.handle());
  added.body() = {.head = holder};
  return added;
}

Inst Module::import(ExtSet set) {
  for (const Inst existing : section(Section::Imports)) {
    if (existing.record().extra == raw(set)) return existing;
  }
  const Inst added =
      add(Section::Imports, Op::ExtInstImport, {}, string_operands(grammar::family(set)->name()));
  added.edit().extra = raw(set);
  return added;
}

void Module::derive_type_traits(Type type) {
  constexpr uint32_t kInherited = raw(Trait::Volatile) | raw(Trait::Coherent) | raw(Trait::Opaque) |
                                  raw(Trait::LogicalPointer) | raw(Trait::StorageOnly);
  uint32_t traits = 0;
  if (type.is_scalar() || type.is_void()) {
    if (!supports_arithmetic(type, features)) traits = raw(Trait::StorageOnly);
  } else if (type.is_pointer()) {
    storage_classes_.insert(type.storage());
    if (!is_address(type, features)) traits = raw(Trait::LogicalPointer);
  } else if (type.is_struct()) {
    type.for_each_id([&](Inst member) { traits |= member.record().traits & kInherited; });
  } else if (const Type element = type.element(0)) {
    traits = element.record().traits & kInherited;
  } else if (!type.is(Op::TypeTensorLayoutNV, Op::TypeTensorViewNV)) {
    traits = raw(Trait::Opaque);
  }
  type.edit().traits |= traits;
}

template <typename Words>
uint32_t& Module::interned_cell(Op op, Type type, const Words& operands) {
  uint32_t hash = raw(op) + type.handle() * 8191;
  for (const auto& operand : operands) hash = hash_combine(hash, operand.value);
  return interned_.find_or_add(hash, [&](Handle handle) {
    const Inst known = at(handle);
    return known.op() == op && known.type() == type && !known.is_erased() &&
           stands_for_its_operands(known) &&
           std::ranges::equal(known.slots(), operands,
                              [](const Slot& a, const auto& b) { return a.value == b.value; });
  });
}

void Module::index_globals() {
  globals_are_indexed_ = true;
  for (const Inst global : globals()) {
    if (!global.has(Trait::Untracked) || !stands_for_its_operands(global)) continue;
    uint32_t& cell = interned_cell(global.op(), global.type(), global.slots());
    if (cell == 0) cell = global.handle();
  }
}

Inst Module::intern(Op op, Type type, Operands operands) {
  SPUR_ASSERT(is_internable(op));
  if (!globals_are_indexed_) index_globals();
  uint32_t& cell = interned_cell(op, type, operands);
  if (cell == 0) cell = add(Section::Globals, op, type, operands).handle();
  return at(cell);
}

Type Module::void_type() { return Type(intern(Op::TypeVoid, {}, {})); }

Type Module::bool_type() { return Type(intern(Op::TypeBool, {}, {})); }

Type Module::int_type(uint32_t width, bool is_signed) {
  return Type(intern(Op::TypeInt, {}, {literal(width), literal(is_signed ? 1 : 0)}));
}

Type Module::float_type(uint32_t width) {
  return Type(intern(Op::TypeFloat, {}, {literal(width)}));
}

Type Module::vector_type(Type component, uint32_t lanes) {
  return lanes == 1 ? component : Type(intern(Op::TypeVector, {}, {component, literal(lanes)}));
}

Type Module::matrix_type(Type column, uint32_t columns) {
  return Type(intern(Op::TypeMatrix, {}, {column, literal(columns)}));
}

Type Module::pointer_type(StorageClass storage, Type pointee) {
  return Type(intern(Op::TypePointer, {}, {literal(storage), pointee}));
}

Constant Module::constant(Type type, uint64_t bits) {
  if (type.is_vector())
    return composite_constant(type, OperandList(type.lanes(), constant(type.lane_type(), bits)));
  if (type.is_bool())
    return Constant(intern((bits & 1) != 0 ? Op::ConstantTrue : Op::ConstantFalse, type, {}));
  const uint32_t width = type.width();
  // A narrow signed integer fills its word with its sign.
  bits = type.is_signed() ? sign_extend(bits, width) : bits & low_bits(width);
  const Operand low = literal(static_cast<uint32_t>(bits));
  const Operand high = literal(static_cast<uint32_t>(bits >> 32));
  return Constant(width > 32 ? intern(Op::Constant, type, {low, high})
                             : intern(Op::Constant, type, {low}));
}

Constant Module::bool_constant(bool value) { return constant(bool_type(), value ? 1 : 0); }

Constant Module::uint_constant(uint32_t value) { return constant(int_type(32, false), value); }

Constant Module::composite_constant(Type type, Operands elements) {
  return Constant(intern(Op::ConstantComposite, type, elements));
}

Constant Module::zero(Type type) {
  const Type lane = type.lane_type();
  return lane.is_scalar() ? constant(type, 0) : Constant(intern(Op::ConstantNull, type, {}));
}

Inst Module::undef(Type type) { return intern(Op::Undef, type, {}); }

}  // namespace spur::ir
