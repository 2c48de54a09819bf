// Explicit layouts under Vulkan. Types are measured in order of declaration, parts first. The rules
// that each must follow are then handed down in the opposite order, so every type is visited twice
// in all.
#include <algorithm>
#include <bit>

#include "semantics/layout.hpp"
#include "semantics/storage.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum Decoration;

using Rules = LayoutRules;
constexpr const char* kRuleNames[] = {"scalar", "standard (std430)", "extended (std140)"};

struct Measure {
  TypeLayout layout;
  // Under each set of rules, a bit for each offset modulo 16 at which the type is placed.
  uint16_t placements[kLayoutRulesCount] = {};
};

uint16_t shifted(uint16_t placements, uint64_t offset) {
  return std::rotl(placements, static_cast<int>(offset % kVec4Size));
}

class LayoutCheck {
 public:
  explicit LayoutCheck(Module& module)
      : module_(module),
        options_(module.options),
        is_relaxed_(options_.relax_block_layout || module.env.api_version >= 11) {}

  // `type` is an object in `storage`.
  void demand(const Type& type, StorageClass storage) {
    if (!type.is(Op::TypeStruct) && !type.is_array()) return;
    if (measures_.empty()) measure_types();
    measures_[type.slot].placements[rules_for(type, storage)] |= 1;
  }

  void run() {
    if (measures_.empty()) return;
    for (uint32_t number = module_.aggregates.size(); number-- > 0;) {
      const Type& type = *module_.aggregates[number];
      const Measure& measure = measures_[type.slot];
      for (uint32_t each = 0; each < kLayoutRulesCount; ++each) {
        const auto rules = static_cast<Rules>(each);
        if (measure.placements[rules] == 0) continue;
        module_.attempt(
            [&] { type.is_array() ? check_array(type, rules) : check_struct(type, rules); });
      }
    }
  }

 private:
  Rules rules_for(const Type& type, StorageClass storage) const {
    if (storage == StorageClass::Workgroup ? options_.workgroup_scalar_block_layout
                                           : options_.scalar_block_layout)
      return kScalarRules;
    const bool is_uniform = storage == StorageClass::Uniform && !type.has(BufferBlock);
    return is_uniform && !options_.uniform_buffer_standard_layout ? kExtendedRules : kStandardRules;
  }

  DescriptorLayout descriptor_layout(const Type& type) const {
    switch (type.op) {
      case Op::TypeSampler: return options_.sampler_descriptor;
      case Op::TypeTensorARM: return options_.tensor_descriptor;
      case Op::TypeImage:
      case Op::TypeSampledImage: return options_.image_descriptor;
      default: return options_.buffer_descriptor;
    }
  }

  [[gnu::noinline]] std::optional<uint64_t> value_of_id(const Annotation* annotation) const {
    if (!annotation) return std::nullopt;
    const Inst& value = annotation->id();
    const uint32_t size =
        value.is(Op::ConstantSizeOfEXT) ? descriptor_layout(value.link(3)).size : 0;
    return size != 0 ? size : value.integer();
  }
  std::optional<uint64_t> stride_of(const Type& array) const {
    if (const Annotation* stride = array.decorations.find(ArrayStride)) return stride->value();
    return value_of_id(array.decorations.find(ArrayStrideIdEXT));
  }
  bool has_known_offset(Decorations member) const {
    return member.has(Offset) || value_of_id(member.find(OffsetIdEXT));
  }

  MemberLayout layout_of(Decorations member) const {
    const Annotation* offset = member.find(Offset);
    return {offset ? offset->value() : value_of_id(member.find(OffsetIdEXT)).value_or(0),
            member.value(MatrixStride).value_or(0), member.has(RowMajor)};
  }

  TypeLayout layout_of(const Type& type) const {
    if (type.is(Op::TypeStruct) || type.is_array()) return measures_[type.slot].layout;
    if (type.is(kPointer))
      return TypeLayout::of_handle(module_.pointer_width() / 8U, module_.pointer_width() / 8U);
    if (type.is(kMatrix)) return TypeLayout::of_matrix(layout_of(type.element()), type.lanes);
    if (!type.holds(Content::Descriptor)) return TypeLayout::of_numbers(type.width / 8, type.lanes);
    const DescriptorLayout descriptor = descriptor_layout(type);
    return TypeLayout::of_handle(descriptor.size, descriptor.alignment);
  }

  TypeLayout measure(const Type& aggregate) const {
    if (aggregate.is_array()) {
      return TypeLayout::of_array(layout_of(aggregate.element()), aggregate.length(),
                                  stride_of(aggregate));
    }
    TypeLayout layout = TypeLayout::of_struct();
    if (!aggregate.holds(Content::ExplicitLayout)) return layout;
    uint32_t number = 0;
    for (const Decorations& member : module_.members_of(aggregate))
      layout.add_member(layout_of(aggregate.member(number++)), layout_of(member));
    return layout;
  }

  void measure_types() {
    measures_.extend(module_.types.size());
    for (const Type* type : module_.aggregates) measures_[type->slot] = {measure(*type)};
  }

  void place(const Type& type, Rules rules, uint16_t placements) {
    if (type.is(Op::TypeStruct) || type.is_array())
      measures_[type.slot].placements[rules] |= placements;
  }

  void check_strides(const Inst& culprit, const Type& array, MemberLayout member,
                     Rules rules) const {
    const TypeLayout& layout = measures_[array.slot].layout;
    const uint64_t alignment = layout.footprint(member, rules).alignment;
    const uint64_t size = layout.element_footprint(member, rules).size;
    require(layout.has_strides_aligned_to(alignment), culprit,
            "the stride of {} must be a multiple of {}, by the {} rules", array, alignment,
            kRuleNames[rules]);
    require(layout.room() >= std::max<int64_t>(size, 1), culprit,
            "the stride of {} is less than the size of its elements", array);
  }

  void check_array(const Type& array, Rules rules) {
    const uint16_t placements = measures_[array.slot].placements[rules];
    if (array.element().is_block()) return place(array.element(), rules, 1);
    require(array.has(ArrayStride, ArrayStrideIdEXT), array,
            "needs an ArrayStride, as it is explicitly laid out");
    const uint64_t stride = stride_of(array).value_or(0);
    for (uint64_t element = 0; element < std::min(array.length().value_or(1), kVec4Size); ++element)
      place(array.element(), rules, shifted(placements, element * stride));
    if (!module_.innermost(array).is(kMatrix)) check_strides(array, array, {}, rules);
  }

  struct Member : MemberLayout {
    uint32_t number;
  };

  void check_struct(const Type& type, Rules rules) {
    const std::span<const Decorations> decorations = module_.members_of(type);
    const uint16_t placements = measures_[type.slot].placements[rules];
    Vec<Member, 32> members;
    for (uint32_t number = 0; number < decorations.size(); ++number) {
      const Decorations member = decorations[number];
      require(member.has(Offset, OffsetIdEXT), type,
              "member {} needs an Offset, as the struct is explicitly laid out", number);
      if (module_.innermost(type.member(number)).is(kMatrix)) {
        require(member.has(MatrixStride) && member.has(RowMajor, ColMajor), type,
                "member {} holds a matrix, so it needs a MatrixStride, and RowMajor or ColMajor",
                number);
      }
      const MemberLayout placed = layout_of(member);
      place(type.member(number), rules, shifted(placements, placed.offset));
      if (has_known_offset(member)) members.push_back({placed, number});
    }
    const auto order = [](const Member& member) { return std::pair(member.offset, member.number); };
    if (!std::ranges::is_sorted(members, {}, order)) std::ranges::sort(members, {}, order);
    uint64_t free_from = 0;
    for (const Member& member : members) {
      require(member.offset >= free_from, type,
              "member {} is at offset {}, but the one before it takes up to {}, by the {} rules",
              member.number, member.offset, free_from, kRuleNames[rules]);
      require(!type.member(member.number).is(Op::TypeRuntimeArray) || &member == &members.back(),
              type, "[OpTypeRuntimeArray-04680] the runtime array must have the largest offset");
      free_from = check_member(type, member, rules, placements);
    }
  }

  static void check_descriptor_offset(const Type& structure, Member member, uint64_t alignment) {
    const Type& type = structure.member(member.number);
    const char* vuid = type.is(Op::TypeSampler)     ? "samplerDescriptorAlignment-11476"
                       : type.is(Op::TypeImage)     ? "imageDescriptorAlignment-11477"
                       : type.is(Op::TypeBufferEXT) ? "bufferDescriptorAlignment-11478"
                       : type.is(Op::TypeAccelerationStructureKHR)
                           ? "bufferDescriptorAlignment-11479"
                       : type.is(Op::TypeTensorARM) ? "tensorDescriptorAlignment-11480"
                                                    : nullptr;
    require(!vuid || member.offset % alignment == 0, structure,
            "[RuntimeSpirv-{}] member {}, a descriptor, must be at a multiple of {}", vuid,
            member.number, alignment);
  }

  // Returns the first offset after the member.
  uint64_t check_member(const Type& structure, const Member& member, Rules rules,
                        uint16_t placements) const {
    const Type& type = structure.member(member.number);
    const TypeLayout layout = layout_of(type);
    const auto [size, alignment] = layout.footprint(member, rules);
    const bool is_relaxed = is_relaxed_ && rules != kScalarRules && type.is(kVector);
    const uint64_t needed =
        is_relaxed ? layout.footprint(member, kScalarRules).alignment : alignment;
    if (type.holds(Content::Descriptor)) check_descriptor_offset(structure, member, needed);
    require(member.offset % needed == 0, structure,
            "member {} is at offset {}, which must be a multiple of {}, by the {} rules",
            member.number, member.offset, needed, kRuleNames[rules]);
    for (uint32_t starts = is_relaxed ? shifted(placements, member.offset) : 0; starts != 0;
         starts &= starts - 1) {
      const uint64_t start = std::countr_zero(starts);
      require(start == 0 || start + size <= kVec4Size, structure,
              "member {}, a vector at offset {}, straddles a 16-byte boundary", member.number,
              member.offset);
    }
    if (module_.innermost(type).is(kMatrix)) {
      const uint64_t stride = member.matrix_stride;
      require(stride != 0 && stride % alignment == 0, structure,
              "the MatrixStride of member {} must be a positive multiple of {}, by the {} rules",
              member.number, alignment, kRuleNames[rules]);
      if (type.is_array()) check_strides(structure, type, member, rules);
    }
    return layout.end_of(member, rules);
  }

  Module& module_;
  const ValidateOptions& options_;
  const bool is_relaxed_;
  Vec<Measure, 64> measures_;  // By slot. Only those of aggregates are filled in.
};

bool is_laid_out(const Module& module, const Type& type, StorageClass storage) {
  using enum StorageClass;
  if (storage == Workgroup)
    return module.has(Capability::WorkgroupMemoryExplicitLayoutKHR) && type.is_block();
  return is_explicitly_laid_out(storage);
}

bool forbids_layout(const Module& module, const Type& type, StorageClass storage) {
  using enum StorageClass;
  if (one_of(storage, Function, Private)) return module.minor_version >= 5;
  return one_of(storage, Workgroup, UniformConstant) &&
         !is_laid_out(module, type.without_array(), storage);
}

void check_no_layout(const Module& module, const Inst& variable) {
  const Type& type = data_type(variable);
  const StorageClass storage = variable.type().storage();
  require(!type.holds(Content::ExplicitLayout, Content::Block) ||
              !forbids_layout(module, type, storage),
          variable, "[None-10684] {} has an explicit layout, which {} memory cannot", type,
          storage);
}

void check_local_variables(Module& module, const Function& function) {
  if (!function.has_body()) return;
  for (const Inst* inst = module.blocks[function.blocks.begin + 1].label + 1;
       inst->is_variable() ||
       inst->is(Op::Line, Op::NoLine, Op::ExtInst, Op::ExtInstWithForwardRefsKHR);
       ++inst) {
    if (inst->is_variable()) module.attempt([&] { check_no_layout(module, *inst); });
  }
}

// Memory that no variable declares takes its layout from the instructions that access it.
void demand_accessed_type(LayoutCheck& layouts, const Inst& inst) {
  const auto demand = [&layouts](const Inst& pointer, const Type& type) {
    const StorageClass storage = pointer.type().storage();
    if (storage == StorageClass::PhysicalStorageBuffer || pointer.is(Op::BufferPointerEXT) ||
        pointer.type().is(Op::TypeUntypedPointerKHR))
      layouts.demand(type, storage);
  };
  if (inst.is(Op::Load)) return demand(inst.link(3), inst.type());
  if (inst.is(Op::Store)) return demand(inst.link(1), inst.link(2).type());
  if (inst.is(Op::BufferPointerEXT, Op::ConvertUToPtr, Op::Bitcast))
    return demand(inst, inst.type().pointee());
  if (!inst.is(Role::Derived) && !inst.is(Op::UntypedArrayLengthKHR)) return;
  const Inst& first = inst.link(3);
  if (first.is(Role::TypeName)) return layouts.demand(first, inst.link(4).type().storage());
  demand(first, first.type().pointee());
}

}  // namespace

void check_explicit_layouts(Module& module) {
  if (!module.is_vulkan) return;
  LayoutCheck layouts(module);
  for (const GlobalVariable& global : module.globals) {
    const Type& type = data_type(*global.inst).without_array();
    const StorageClass storage = global.inst->type().storage();
    if (is_laid_out(module, type, storage) && type.is_block()) layouts.demand(type, storage);
    module.attempt([&] { check_no_layout(module, *global.inst); });
  }
  if (module.minor_version >= 5) {
    for (const Function& function : module.functions) check_local_variables(module, function);
  }
  if (has_any(module.all_contents, Content::PhysicalPointer) ||
      module.contains(Op::TypeUntypedPointerKHR)) {
    for (const Inst& inst : module.insts) demand_accessed_type(layouts, inst);
  }
  if (!module.options.skip_block_layout) layouts.run();
}

}  // namespace spur::val
