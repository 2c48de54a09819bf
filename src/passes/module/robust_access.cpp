#include "passes/module/robust_access.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "ir/chain.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

[[noreturn]] void refuse(std::string_view reason) {
  fail(ErrorKind::InvalidModule, "cannot clamp accesses: {}", reason);
}

Inst clamp(const Builder& builder, Inst value, Inst last) {
  const Inst clamped = builder.make(Op::GlslSClamp, value.type(),
                                    {value, builder.module().zero(value.type()), last});
  if (value.has(Trait::NonUniform)) builder.module().decorate(clamped, Decoration::NonUniform);
  return clamped;
}

Inst clamp_to_constant(const Builder& builder, Inst index, uint64_t count) {
  const Type type = index.type();
  const uint64_t last = std::min(count - 1, low_bits(type.width() - 1));
  const auto known = index.as<Constant>();
  if (!known) return clamp(builder, index, builder.module().constant(type, last));
  if (known.bits() <= last) return index;
  return builder.module().constant(type, sign_extend(known.bits(), type.width()) < 0 ? 0 : last);
}

// `count` is unsigned. If it is 0, so is the result.
Inst clamp_to_value(const Builder& builder, Inst index, Inst count) {
  Module& module = builder.module();
  const uint32_t width = std::max(index.type().width(), count.type().width());
  const Type type = module.int_type(width, false);
  const auto widen = [&](Inst value, Op extension) {
    if (value.type() == type) return value;
    const Inst wide =
        builder.make(value.type().width() == width ? Op::Bitcast : extension, type, {value});
    copy_value_decorations(value, wide);
    return wide;
  };
  const Inst one = module.constant(type, 1);
  const Inst reachable = builder.make(
      Op::GlslUClamp, type,
      {widen(count, Op::UConvert), one, module.constant(type, uint64_t{1} << (width - 1))});
  const Inst last = builder.make(Op::ISub, type, {reachable, one});
  return clamp(builder, widen(index, Op::SConvert), last);
}

Inst uncopied_base(Chain chain) {
  Inst base = chain.base();
  while (base.is(Op::CopyObject)) base = Copy(base).source();
  return base;
}

// What the first `levels` indexes of `chain` point to.
Inst pointer_at(const Builder& builder, Chain chain, uint32_t levels) {
  if (levels == 0) return uncopied_base(chain);
  OperandList operands = chain.raw_operands();
  operands.resize(chain.first_index() + levels);
  const Type type = chain.is_untyped() ? chain.type()
                                       : chain.module().pointer_type(chain.type().storage(),
                                                                     chain.type_at(levels));
  const Inst pointer = builder.make(chain.op(), type, operands);
  copy_value_decorations(chain, pointer);
  return pointer;
}

// Of the runtime array that the first `level` indexes of `chain` lead to.
Inst runtime_length(const Builder& builder, Chain chain, uint32_t level) {
  while (level == 0) {
    chain = uncopied_base(chain).as<Chain>();
    if (!chain) refuse("a runtime array is not reached through its block");
    level = chain.index_count();
  }
  const Type block = chain.type_at(level - 1);
  if (!block.is_struct() || index_value(chain.index(level - 1)) != block.element_count() - 1)
    refuse("a runtime array is not the last member of a block");
  const Inst pointer = pointer_at(builder, chain, level - 1);
  const Type count = builder.module().int_type(32, false);
  const Operand member = literal(block.element_count() - 1);
  return pointer.type().pointee()
             ? builder.make(Op::ArrayLength, count, {pointer, member})
             : builder.make(Op::UntypedArrayLengthKHR, count, {block, pointer, member});
}

// Null for an untyped pointer to the start of something that declares no type.
Type declared_pointee(Inst pointer) {
  if (const auto chain = pointer.as<Chain>()) return chain.type_at(chain.index_count());
  if (pointer.is(Op::UntypedVariableKHR)) return AnyVariable(pointer).value_type();
  if (pointer.type().pointee() || pointer.is(Op::BufferPointerEXT)) return pointer.type().pointee();
  refuse(fmt::format("the untyped pointer {} may lead anywhere", describe(pointer)));
}

// Bounds come from types, so an untyped chain must see the type that its base really has.
void require_true_type(Chain chain) {
  const Type declared = declared_pointee(uncopied_base(chain));
  if (declared && declared != chain.type_at(0))
    refuse(fmt::format("{} reads memory as another type than it has", describe(chain)));
}

// A shader cannot ask how large a descriptor heap is.
bool indexes_heap(Chain chain) {
  const std::optional<uint32_t> built_in =
      decoration_value(uncopied_base(chain), Decoration::BuiltIn);
  return one_of(built_in, raw(BuiltIn::ResourceHeapEXT), raw(BuiltIn::SamplerHeapEXT));
}

bool clamp_chain(Chain chain) {
  if (chain.has_element()) refuse(fmt::format("{} has no bounds", grammar::name(chain.op())));
  if (chain.is_untyped()) require_true_type(chain);
  const Builder builder = Builder::before(chain);
  Type type = chain.type_at(0);
  bool changed = false;
  for (uint32_t level = 0; level < chain.index_count(); ++level) {
    const Inst index = chain.index(level);
    if (!index.type().is_int() || index.type().width() > 64)
      refuse("an index is no integer of up to 64 bits");
    Inst clamped = index;
    if (type.is_vector() || type.is_matrix()) {
      clamped = clamp_to_constant(builder, index, type.element_count());
    } else if (type.is(Op::TypeRuntimeArray)) {
      if (!indexes_heap(chain))
        clamped = clamp_to_value(builder, index, runtime_length(builder, chain, level));
    } else if (type.is(Op::TypeArray, Op::TypeVectorIdEXT)) {
      const Inst length = type.operand(1);
      clamped = length.as<Constant>() ? clamp_to_constant(builder, index, Constant(length).bits())
                                      : clamp_to_value(builder, index, length);
    } else if (!type.is_struct()) {
      refuse(fmt::format("an access chain leads into {}", grammar::name(type.op())));
    }
    changed |= clamped != index;
    chain.set_operand(chain.first_index() + level, clamped);
    type = type.element(index_value(index).value_or(0));
  }
  return changed;
}

// The size in the units of a texel pointer's coordinate, whose third lane counts a cube's faces.
Inst coordinate_bounds(const Builder& builder, Inst image, Type type) {
  constexpr uint32_t kDim = 1, kArrayed = 3;
  Module& module = builder.module();
  if (image.type().word(kDim) != raw(Dim::Cube))
    return builder.make(Op::ImageQuerySize, type, {image});
  const Inst faces = module.constant(type.lane_type(), 6);
  if (image.type().word(kArrayed) == 0) {
    const Inst size =
        builder.make(Op::ImageQuerySize, module.vector_type(type.lane_type(), 2), {image});
    return builder.make(Op::CompositeConstruct, type, {size, faces});
  }
  const Inst one = module.constant(type.lane_type(), 1);
  return builder.make(Op::IMul, type,
                      {builder.make(Op::ImageQuerySize, type, {image}),
                       module.composite_constant(type, {one, one, faces})});
}

void clamp_texel_pointer(Inst pointer) {
  constexpr uint32_t kMultisampled = 4;
  Module& module = pointer.module();
  require(module, Capability::ImageQuery);
  const Builder builder = Builder::before(pointer);
  // The untyped form names the image's type first.
  const uint32_t first = pointer.is(Op::ImageTexelPointer) ? 0 : 1;
  const uint32_t coordinate = first + 1, sample = first + 2;
  const Inst source = pointer.operand(first);
  if (source.type().storage() == StorageClass::TileAttachmentQCOM)
    refuse("a shader cannot ask how large a tile attachment is");
  const Inst image = builder.make(
      Op::Load, first == 0 ? source.type().pointee() : Type(pointer.operand(0)), {source});
  copy_value_decorations(source, image);
  const auto clamp_operand = [&](uint32_t operand, Inst count) {
    const Type type = count.type();
    const Inst one = module.constant(type, 1);
    const Inst last =
        builder.make(Op::ISub, type, {builder.make(Op::GlslSMax, type, {count, one}), one});
    pointer.set_operand(operand, clamp(builder, pointer.operand(operand), last));
  };
  clamp_operand(coordinate, coordinate_bounds(builder, image, pointer.operand(coordinate).type()));
  if (image.type().word(kMultisampled) != 0)
    clamp_operand(sample,
                  builder.make(Op::ImageQuerySamples, pointer.operand(sample).type(), {image}));
}

}  // namespace

bool clamp_accesses(Module& module) {
  if (!module.features.has(Capability::Shader)) refuse("the module is not a shader");
  if (module.features.addressing != AddressingModel::Logical) refuse("addressing is not Logical");
  for (const Capability capability :
       {Capability::VariablePointersStorageBuffer, Capability::RuntimeDescriptorArray}) {
    if (module.features.has(capability))
      refuse(fmt::format("the module has the capability {}",
                         grammar::name(OperandKind::Capability, raw(capability))));
  }
  return for_each_live_function(module, [](Function function) {
    bool changed = false;
    for_each_inst(function, [&](Inst inst) {
      if (const auto chain = inst.as<Chain>()) changed |= clamp_chain(chain);
      if (!inst.is(Op::ImageTexelPointer, Op::UntypedImageTexelPointerEXT)) return;
      clamp_texel_pointer(inst);
      changed = true;
    });
    return changed;
  });
}

}  // namespace spur::passes
