// Access chains: typed and untyped, with and without an element index.
#include "validate/rules/chapters.hpp"
#include "validate/rules/image.hpp"

namespace spur::val {
namespace {

using enum StorageClass;

[[gnu::always_inline]] inline const Type& step_into(const Module& module, const Type& type,
                                                    Operand index) {
  expect(index, kInt);
  const bool is_known = index->is(Op::Constant, Op::ConstantNull);
  if (type.is(Op::TypeStruct)) {
    require(is_known, index, "selects a member of {}, so it must be an OpConstant", type);
    const int64_t number = index->signed_bits();
    require(type.member(number), index, "is {}, but {} has {} members", number, type,
            type.member_count());
    return type.member(number);
  }
  require(type.is(kVector | kMatrix | kCooperative) || type.is_array() ||
              type.is(Op::TypeNodePayloadArrayAMDX),
          index, "goes into {}, which is not a composite", type);
  require(!is_known || index.type().is(kUint) || index->signed_bits() >= 0 ||
              !module.has_logical_pointers() ||
              index.user->type().storage() == PhysicalStorageBuffer,
          index, "cannot be negative with logical addressing");
  return type.element();
}

bool has_explicit_layout(const Module& module, StorageClass storage) {
  return one_of(storage, Uniform, StorageBuffer, PhysicalStorageBuffer, PushConstant) ||
         (storage == Workgroup && module.has(Capability::WorkgroupMemoryExplicitLayoutKHR));
}

void check_element(const Module& module, Operand base, Operand element, const Type& base_type) {
  const Inst& chain = *base.user;
  const StorageClass storage = base.type().storage();
  module.check_extra_if(chain.is(Op::InBoundsPtrAccessChain), [&] { expect(element, kInt); });
  require(!base_type.is_block() || !known_to_differ(element->integer(), 0), element,
          "must be 0 for a pointer to a block");
  module.check_extra_if(chain.is(Op::InBoundsPtrAccessChain), [&] {
    require(!module.is_shader() || !has_explicit_layout(module, storage) ||
                base.type().has(Decoration::ArrayStride, Decoration::ArrayStrideIdEXT),
            base, "has type {}, which needs an ArrayStride", base.type());
  });
  const bool is_untyped =
      base.type().is(Op::TypeUntypedPointerKHR) && module.has(Capability::UntypedPointersKHR);
  if (module.is_vulkan) {
    require(
        one_of(storage, Workgroup, StorageBuffer, PhysicalStorageBuffer) || is_untyped, base,
        "[Base-07650] must point into Workgroup, StorageBuffer or PhysicalStorageBuffer memory");
    require(storage != Workgroup || module.has(Capability::VariablePointers), base,
            "[Base-07651] is a Workgroup pointer, which needs the VariablePointers capability");
    require(storage != StorageBuffer || module.has_variable_pointers(), base,
            "[Base-07652] is a StorageBuffer pointer, which needs the "
            "VariablePointersStorageBuffer capability");
  }
  check_variable_pointer(module, chain, chain.type());
}

// `descriptor` is the element of a global array that `index` chooses at run time. The capability
// for a runtime array says as much already.
void check_dynamic_index(const Module& module, Operand index, const Type& descriptor,
                         StorageClass storage) {
  using enum Capability;
  if (!module.is_vulkan || storage != UniformConstant) return;
  const auto needs = [&](Capability capability, Capability or_more, const char* number) {
    require_extra(module, module.has(capability, or_more), index,
                  "[{0}-{1}] chooses a descriptor at run time, which needs the {0} capability",
                  capability, number);
  };
  const val::Image image(descriptor);
  if (!image.type.is(Op::TypeImage)) return;
  if (image.dim == Dim::SubpassData)
    needs(InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing, "10131");
  if (image.dim != Dim::Buffer) return;
  if (image.sampled == 1)
    needs(UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing,
          "10132");
  if (image.sampled == 2)
    needs(StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing,
          "10133");
}

bool is_block_array(const Type& type) { return type.is_array() && type.element().is_block(); }

// An array of descriptors cannot be read as anything else, nor anything else as one.
void check_block_array(const Module& module, Operand base, const Type& base_type) {
  const Inst* source = base.def;
  if (source->is(Op::CopyObject) && module.root_of(*source) == source->link(3))
    source = &source->link(3);
  const Type& declared = source->is_variable() ? data_type(*source) : source->type().pointee();
  if (source->is_variable() && !declared) return;
  module.check_extra_if(!declared, [&] {
    require((!is_block_array(base_type) && !is_block_array(declared)) || base_type == declared,
            base, "and the Base Type must be the same array of blocks, if either is one");
  });
}

// `op` is the chain's. Where it is a constant, the rules for the others fall away.
[[gnu::always_inline]] inline void check_chain(const Module& module, const Inst& chain, Op op) {
  const bool is_untyped = op >= Op::UntypedAccessChainKHR;
  const Operand base = chain.at(is_untyped ? 4 : 3);
  const Type* type = is_untyped ? chain.operand(0).def : &base.type().pointee();
  if (is_untyped) {
    expect(chain.result(), declared_by(Op::TypeUntypedPointerKHR));
    require(type->is(Role::TypeName) && !type->is(kPointer), chain.operand(0),
            "must be a type other than a pointer");
    expect(base, kPointer);
    check_block_array(module, base, *type);
  } else {
    expect(chain.result(), declared_by(Op::TypePointer));
    expect(base, declared_by(Op::TypePointer));
  }
  require(chain.type().storage() == base.type().storage(), chain.result(),
          "must point into {} memory, like the base", base.type().storage());

  Operand index = base.next();
  if (one_of(op, Op::PtrAccessChain, Op::InBoundsPtrAccessChain, Op::UntypedPtrAccessChainKHR,
             Op::UntypedInBoundsPtrAccessChainKHR)) {
    check_element(module, base, index, *type);
    index = index.next();
  }
  if (base->is(Role::GlobalVariable) && type->is(Op::TypeArray) && index &&
      !index->is(Role::Constant))
    check_dynamic_index(module, chain.at(index.position), type->element(), base.type().storage());
  const uint32_t limit = module.options.limits.access_chain_indexes;
  require(index.remaining() <= limit, chain, "has {} indexes, over the limit of {}",
          index.remaining(), limit);
  for (; index; index = index.next()) type = &step_into(module, *type, index);
  require(is_untyped || chain.type().pointee() == *type, chain.result(),
          "must point to {}, which the indexes select", *type);
}

}  // namespace

void check_access_chain(const Module& module, const Inst& chain) {
  check_chain(module, chain, chain.op);
}

void check_plain_access_chain(const Module& module, const Inst& chain) {
  if (chain.is(Role::Derived)) check_chain(module, chain, Op::AccessChain);
}

void check_raw_access_chain(const Inst& chain) {
  using enum RawAccessChainOperandsMask;
  const auto [base, stride, index, offset, operands] = chain.operands<5>();
  signature(chain, declared_by(Op::TypePointer), {kPointer, kInt, kInt32, kInt32});
  const StorageClass storage = chain.type().storage();
  require(one_of(storage, StorageBuffer, PhysicalStorageBuffer, Uniform), chain.result(),
          "must point into StorageBuffer, PhysicalStorageBuffer or Uniform memory");
  require(!chain.type().pointee().is(Op::TypeArray, Op::TypeMatrix, Op::TypeStruct), chain.result(),
          "cannot point to an array, a matrix or a struct");
  require(stride->is(Op::Constant), stride, "must be an OpConstant");
  const bool per_element = has_any(operands.literal(), RobustnessPerElementNV);
  const bool per_component = has_any(operands.literal(), RobustnessPerComponentNV);
  require(!per_element || stride->integer() != 0, stride,
          "cannot be 0 with per-element robustness");
  require(!per_element || !per_component, chain,
          "robustness is per element or per component, not both");
  require(storage != PhysicalStorageBuffer || (!per_element && !per_component), chain,
          "PhysicalStorageBuffer memory has no robustness");
}

}  // namespace spur::val
