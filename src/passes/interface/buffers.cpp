#include "passes/interface/buffers.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "edit/globals.hpp"
#include "edit/pointers.hpp"
#include "ir/debug_info.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kRegisterSize = 16;

uint64_t round_up(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

struct MemberLayout {
  Inst offset;  // The decoration.
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
};

Vec<MemberLayout> member_layouts(Type type) {
  Vec<MemberLayout> members(type.operand_count());
  for (const Inst annotation : type.annotations()) {
    if (!annotation.is(Op::MemberDecorate) || annotation.word(0) >= members.size()) continue;
    MemberLayout& member = members[annotation.word(0)];
    const std::optional<Decoration> kind = decoration_kind(annotation);
    if (kind == Decoration::Offset) member.offset = annotation;
    if (kind == Decoration::MatrixStride) member.matrix_stride = annotation.word(2);
    if (kind == Decoration::RowMajor) member.is_row_major = true;
  }
  return members;
}

class Packer {
 public:
  Packer(Module& module, PackingRule rule) : rule_(rule), size_(module), alignment_(module) {}

  // Inner structs must come first.
  bool lay_out(Type type, bool repacks) {
    const Vec<MemberLayout> members = member_layouts(type);
    bool changed = false;
    Extent whole = {0, 1};
    for (uint32_t i = 0; i < members.size(); ++i) {
      const Inst decoration = members[i].offset;
      const Extent member = extent_of(type.element(i), members[i]);
      uint64_t offset = decoration ? decoration.word(2) : 0;
      if (repacks) {
        offset = place(member, whole.size);
        if (!decoration || offset + member.size > UINT32_MAX)
          fail(ErrorKind::InvalidModule, "member {} of {} has no Offset, or none that fits", i,
               describe(type));
        changed |= decoration.word(2) != offset;
        decoration.set_word(2, static_cast<uint32_t>(offset));
      }
      whole = {std::max(whole.size, offset + member.size),
               std::max(whole.alignment, member.alignment)};
    }
    size_.set(type, static_cast<uint32_t>(whole.size));
    alignment_.set(type, whole.alignment);
    return changed;
  }

 private:
  struct Extent {
    uint64_t size;
    uint32_t alignment;
  };

  uint64_t place(Extent member, uint64_t first_free) const {
    const uint64_t offset = round_up(first_free, member.alignment);
    const bool straddles = offset % kRegisterSize + member.size > kRegisterSize;
    return rule_ == PackingRule::HlslCbuffer && straddles ? round_up(offset, kRegisterSize)
                                                          : offset;
  }

  Extent vector_extent(Type lane, uint32_t lanes) const {
    const uint32_t bytes = lane.is_pointer() ? 8 : std::max(lane.width() / 8, 1U);
    const bool aligns_whole = one_of(rule_, PackingRule::Std140, PackingRule::Std430);
    return {uint64_t{bytes} * lanes, aligns_whole ? bytes * (lanes == 3 ? 4 : lanes) : bytes};
  }

  Extent extent_of(Type outermost, const MemberLayout& layout) const {
    // Up to the start of the last element.
    uint64_t leading = 0;
    Type type = outermost;
    for (; type.is_any_array(); type = type.element(0)) {
      // A specialization constant counts with its default.
      const bool has_length = type.is_array() && type.operand(1).is(Op::Constant, Op::SpecConstant);
      leading += uint64_t{has_length ? type.operand(1).word(0) - 1 : 0} *
                 decoration_value(type, Decoration::ArrayStride).value_or(0);
    }
    Extent extent = {size_[type], std::max(alignment_[type], 1U)};
    if (type.is_matrix()) {
      const uint32_t rows = type.element(0).lanes();
      const uint32_t columns = type.element_count();
      extent = vector_extent(type.element(0).lane_type(), layout.is_row_major ? columns : rows);
      leading += uint64_t{(layout.is_row_major ? rows : columns) - 1} * layout.matrix_stride;
    } else if (!type.is_struct()) {
      extent = vector_extent(type.lane_type(), type.lanes());
      if (type == outermost) return extent;
    }
    if (one_of(rule_, PackingRule::Std140, PackingRule::HlslCbuffer))
      extent.alignment = std::max(extent.alignment, kRegisterSize);
    extent.size += leading;
    // Only HLSL lets the next member use an aggregate's padding.
    if (rule_ != PackingRule::HlslCbuffer) extent.size = round_up(extent.size, extent.alignment);
    return extent;
  }

  PackingRule rule_;
  SideTable<uint32_t> size_;
  SideTable<uint32_t> alignment_;
};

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

bool accepts_untyped_pointers(Inst inst) {
  if (inst.is(Op::Store)) return !Store(inst).value().decoration(Decoration::FPRoundingMode);
  const grammar::Entry* entry = grammar::find(inst.op());
  return untyped_form(inst.op()) != Op::Nop || is_plain_copy(inst) || inst.has(Trait::DebugInfo) ||
         inst.is(Op::Load, Op::Variable, Op::Select, Op::PtrEqual, Op::PtrNotEqual,
                 Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR) ||
         (entry && one_of(entry->op_class, OpClass::Atomic, OpClass::Composite,
                          OpClass::ControlFlow, OpClass::Conversion, OpClass::Function));
}

class Untyper {
 public:
  explicit Untyper(Module& module) : module_(module) {}

  bool run() {
    for (const Inst global : module_.globals()) {
      has_buffer_block_ |= global.has(Trait::BufferBlock);
      // Only a block has a layout that an untyped pointer could follow.
      const auto variable = global.as<Variable>();
      if (variable && variable.storage() == StorageClass::Workgroup && variable.value_type() &&
          !variable.value_type().has(Trait::Block))
        stays_typed_.push_back(StorageClass::Workgroup);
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
  bool becomes_untyped(Type type) const {
    if (!type.is(Op::TypePointer) || stays_typed_.contains(type.storage())) return false;
    if (type.storage() == StorageClass::Workgroup)
      return module_.features.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
    return one_of(type.storage(), StorageClass::StorageBuffer, StorageClass::Uniform,
                  StorageClass::PushConstant, StorageClass::PhysicalStorageBuffer);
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
        stays_typed_.push_back(operand.type().storage());
    });
  }

  // Makes the instruction independent of the type that its pointer is about to lose.
  void prepare(Inst inst) const {
    if (inst.is(Op::Variable) && becomes_untyped(inst.type())) {
      OperandList operands = {inst.raw_operand(0), inst.type().pointee()};
      operands.append(inst.raw_operands(1));
      inst.rewrite(Op::UntypedVariableKHR, operands);
      release_debug_uses(inst);  // The debug sets can only name a typed variable.
    } else if (untyped_form(inst.op()) != Op::Nop && becomes_untyped(inst.operand(0).type())) {
      OperandList operands = {inst.operand(0).type().pointee()};
      operands.append(inst.raw_operands());
      inst.rewrite(untyped_form(inst.op()), operands);
    } else if (const auto copy = inst.as<CopyMemory>()) {
      if (becomes_untyped(copy.target().type()) || becomes_untyped(copy.source().type()))
        lower_copy(copy);
    } else if (inst.is(Op::TypeForwardPointer) && becomes_untyped(Type(inst.operand(0)))) {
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

bool pack_struct(Module& module, std::string_view name, PackingRule rule) {
  Packer packer(module, rule);
  bool is_found = false;
  bool changed = false;
  for (const Type type : module.section<Type>(Section::Globals)) {
    if (!type.is_struct()) continue;
    // A front end may give the name to a copy without a layout, too.
    const bool repacks =
        name_of(type) == name && type.operand_count() > 0 && member_layouts(type)[0].offset;
    is_found |= repacks;
    changed |= packer.lay_out(type, repacks);
  }
  if (!is_found) fail(ErrorKind::InvalidArgument, "no struct with offsets is called '{}'", name);
  return changed;
}

bool convert_to_untyped_pointers(Module& module) {
  return module.features.is_structured() && Untyper(module).run();
}

}  // namespace spur::passes
