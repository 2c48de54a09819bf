#include "passes/module/dead_members.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "ir/more_ops.hpp"
#include "semantics/storage.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kDead = UINT32_MAX;
constexpr uint32_t kNoOffset = UINT32_MAX;
constexpr uint32_t kVectorSize = 16;
// Fewer take no more words than the array that would stand for them.
constexpr uint32_t kMinPaddedMembers = 3;

// Elsewhere the layout is implicit and shared with other stages.
bool allows_removal(Variable variable) {
  if (variable.has(Trait::Linkage)) return false;
  if (variable.storage() == StorageClass::Workgroup)
    return !variable.value_type().has(Trait::Block);
  return one_of(variable.storage(), StorageClass::Uniform, StorageClass::StorageBuffer,
                StorageClass::PushConstant, StorageClass::Private, StorageClass::Function);
}

// Calls `visit(structure, operand, member)` for each operand of `inst` that selects a member.
template <typename Visit>
void for_each_selection(Inst inst, Visit&& visit) {
  Type type = inst.is(Op::CompositeExtract) ? Extract(inst).composite().type()
                                            : PointerUser(inst).pointer().type().pointee();
  for (uint32_t i = 1; type && i < inst.operand_count(); ++i) {
    const uint32_t index = inst.is_id(i) ? index_value(inst.operand(i)).value_or(0) : inst.word(i);
    const Type element = type.element(index);
    if (type.is_struct() && element) visit(type, i, index);
    type = element;
  }
}

bool suits_padding(Annotation annotation) {
  return one_of(annotation.kind(), Decoration::Offset, Decoration::NonWritable,
                Decoration::NonReadable);
}

class MemberRemover {
 public:
  MemberRemover(Module& module, NestedStructs nested)
      : module_(module),
        nested_(nested),
        first_member_(module),
        is_whole_(module),
        has_no_gaps_(module),
        lacks_offsets_(module) {}

  bool run() {
    Vec<Type> structs;
    new_index_.push_back(kDead);
    for (const auto type : module_.section<Type>(Section::Globals)) {
      if (!type.is_struct() || type.operand_count() == 0) continue;
      structs.push_back(type);
      first_member_.set(type, new_index_.size());
      new_index_.resize(new_index_.size() + type.operand_count(), kDead);
    }
    if (structs.empty()) return false;
    for (const Inst global : module_.globals()) note_global(global);
    for (const Function function : module_.functions()) {
      use_whole(function.signature());
      for_each_inst(function, [&](Inst inst) { note_use(inst); });
    }

    Vec<Type> shrinking;
    for (const Type type : structs) {
      if (number_members(type) != type.operand_count()) shrinking.push_back(type);
    }
    if (shrinking.empty()) return false;
    for (const Inst inst : selectors_) renumber(inst);
    is_padding_.resize(new_index_.size());
    for (const Padding& padding : paddings_) make_padding(padding);
    for (const Type type : shrinking) shrink(type);
    return true;
  }

 private:
  struct Padding {
    Type type;
    uint32_t member;
    Type element;
    uint32_t length;
  };

  uint32_t& new_index(Type type, uint32_t member) {
    return new_index_[first_member_[type] + member];
  }

  void use_whole(Type root) {
    if (!root || is_whole_.contains(root)) return;
    Vec<Inst> types = {root};
    while (!types.empty()) {
      const Inst type = types.pop();
      if (is_type(type.op()) && is_whole_.insert(type))
        type.for_each_id([&](Inst part) { types.push_back(part); });
    }
  }

  // The block's next member has an offset, so a struct may end early. An array's element may not.
  void keep_layout(Type member) {
    if (!member.is_struct()) return use_whole(member);
    if (has_no_gaps_.insert(member)) member.for_each_id([&](Inst part) { use_whole(Type(part)); });
  }

  void use_all_types_of(Inst inst) {
    use_whole(inst.type());
    inst.for_each_id(
        [&](Inst operand) { use_whole(is_type(operand.op()) ? Type(operand) : operand.type()); });
  }

  // Only Vulkan's validation demands them of a buffer. Without them, a member's place follows from
  // the members before it.
  bool lacks_offsets(Type type) const {
    bool lacks = type.is_struct() && std::ranges::count(offsets_of(type), kNoOffset) != 0;
    if (!type.is_pointer())
      type.for_each_id([&](Inst part) { lacks |= lacks_offsets_.contains(part); });
    return lacks;
  }

  void note_global(Inst global) {
    if (const auto type = global.as<Type>()) {
      if (lacks_offsets(type)) lacks_offsets_.insert(type);
      if (type.is(Op::TypeNodePayloadArrayAMDX) ||
          (type.is_pointer() && type.storage() == StorageClass::PhysicalStorageBuffer))
        use_whole(type);
      if (nested_ == NestedStructs::KeepTheirLayout && type.has(Trait::Block, Trait::BufferBlock))
        type.for_each_id([&](Inst member) { keep_layout(Type(member)); });
    } else if (const auto variable = global.as<Variable>()) {
      const bool has_implicit_layout = is_explicitly_laid_out(variable.storage()) &&
                                       lacks_offsets_.contains(variable.value_type());
      if (!allows_removal(variable) || has_implicit_layout) use_whole(variable.type());
    } else if (!global.is(Op::Undef, Op::ConstantNull) && !global.has(Trait::DebugInfo)) {
      use_all_types_of(global);
    }
  }

  void note_use(Inst inst) {
    if (inst.as<AccessChain>() || inst.is(Op::CompositeExtract, Op::ArrayLength)) {
      bool selects = false;
      for_each_selection(inst, [&](Type type, uint32_t, uint32_t member) {
        new_index(type, member) = 0;
        selects = true;
      });
      if (selects) selectors_.push_back(inst);
    } else if (inst.is(Op::Load) ? inst.operand_count() > 1 || is_volatile(Load(inst).pointer())
                                 : !inst.is(Op::Variable) && !inst.has(Trait::DebugInfo)) {
      use_all_types_of(inst);
    }
  }

  // Puts an array of vectors in place of each long run of dead members that starts and ends on a
  // multiple of 16 bytes. Every layout rule then gives the later members the offsets that they had.
  void plan_paddings(Type type, uint32_t count, Vec<bool>& stays) {
    const Type vector = padding_element(type);
    if (!vector) return;
    const Vec<uint32_t> offsets = offsets_of(type);
    if (!std::is_sorted(offsets.begin(), offsets.begin() + count)) return;
    const auto is_aligned = [&](uint32_t member) { return offsets[member] % kVectorSize == 0; };
    for (uint32_t next = 0; next < count; ++next) {
      uint32_t first = next;
      while (new_index(type, next) == kDead) ++next;
      uint32_t end = next;
      while (first < end && !is_aligned(first)) ++first;
      while (first < end && !is_aligned(end)) --end;
      if (end - first < kMinPaddedMembers || offsets[end] == offsets[first]) continue;
      std::fill(stays.begin() + first + 1, stays.begin() + end, false);
      paddings_.push_back({type, first, vector, (offsets[end] - offsets[first]) / kVectorSize});
    }
  }

  // A vector that the struct holds already, so that its alignment stays.
  static Type padding_element(Type type) {
    for (uint32_t member = 0; member < type.operand_count(); ++member) {
      const Type part = type.element(member);
      const Type vector = part.is_matrix() && part.element_count() == 4 ? part.element(0) : part;
      if (vector.lanes() == 4 && vector.lane_type().width() == 32) return vector;
    }
    return {};
  }

  static Vec<uint32_t> offsets_of(Type type) {
    Vec<uint32_t> offsets(type.operand_count(), kNoOffset);
    for (const Annotation annotation : type.annotations()) {
      if (annotation.is_of_member() && annotation.member() < offsets.size() &&
          annotation.kind() == Decoration::Offset)
        offsets[annotation.member()] = annotation.value();
    }
    return offsets;
  }

  uint32_t number_members(Type type) {
    uint32_t kept =
        is_whole_.contains(type) || has_no_gaps_.contains(type) ? type.operand_count() : 0;
    while (!is_whole_.contains(type) && kept > 0 && new_index(type, kept - 1) == kDead) --kept;
    Vec<bool> stays(kept, true);
    if (kept != 0 && !is_whole_.contains(type)) plan_paddings(type, kept, stays);
    uint32_t count = 0;
    for (uint32_t member = 0; member < type.operand_count(); ++member) {
      if (member < kept ? stays[member] : new_index(type, member) != kDead)
        new_index(type, member) = count++;
    }
    // Drivers dislike empty blocks.
    if (count == 0) new_index(type, 0) = count++;
    return count;
  }

  void make_padding(const Padding& padding) {
    const Inst length = module_.uint_constant(padding.length);
    for (const Inst part : {length, Inst(length.type())}) {
      const Inst first = *module_.globals();
      if (part != first) part.move_before(first);
    }
    const Inst array = module_.add(Section::Globals, Op::TypeArray, {}, {padding.element, length});
    array.move_before(padding.type);
    module_.decorate(array, Decoration::ArrayStride, {literal(kVectorSize)});
    padding.type.set_operand(padding.member, array);
    is_padding_[first_member_[padding.type] + padding.member] = true;
  }

  void renumber(Inst inst) {
    for_each_selection(inst, [&](Type type, uint32_t operand, uint32_t member) {
      const uint32_t index = new_index(type, member);
      if (index == member) return;
      if (inst.is_id(operand)) {
        inst.set_operand(operand, module_.constant(inst.operand(operand).type(), index));
      } else {
        inst.set_word(operand, index);
      }
    });
  }

  void shrink(Type type) {
    // Unlinking one annotation walks the list, so the whole list is taken apart and rebuilt.
    Vec<Annotation> annotations;
    for (const Annotation annotation : type.annotations()) annotations.push_back(annotation);
    type.edit().annotation = 0;
    while (!annotations.empty()) {
      const Annotation annotation = annotations.pop();
      module_.attach_annotation(annotation, type);
      const bool is_of_member = annotation.is(Op::MemberName, Op::MemberDecorate,
                                              Op::MemberDecorateString, Op::MemberDecorateIdEXT);
      if (!is_of_member || annotation.member() >= type.operand_count()) continue;
      const bool is_stale =
          is_padding_[first_member_[type] + annotation.member()] && !suits_padding(annotation);
      annotation.set_member(new_index(type, annotation.member()));
      if (is_stale || annotation.member() == kDead) annotation.erase();
    }
    OperandList members;
    for (uint32_t member = 0; member < type.operand_count(); ++member) {
      if (new_index(type, member) != kDead) members.push_back(type.operand(member));
    }
    type.set_operands(members);
  }

  Module& module_;
  NestedStructs nested_;
  // Each struct's members have a run of new_index_. Until they are numbered, 0 means used.
  SideTable<uint32_t> first_member_;
  Vec<uint32_t, 64> new_index_;
  InstSet is_whole_;
  InstSet has_no_gaps_;
  InstSet lacks_offsets_;
  Vec<Inst, 32> selectors_;
  Vec<Padding> paddings_;
  Vec<bool> is_padding_;  // Runs like those of new_index_.
};

}  // namespace

bool remove_dead_members(Module& module, NestedStructs nested) {
  // A kernel's layout is implicit, and untyped pointers, as into a heap, may see any member.
  return module.features.is_structured() && module.may_contain(Op::TypeStruct) &&
         !module.may_contain(Op::TypeUntypedPointerKHR, Op::MemberDecorateIdEXT,
                             Op::TypeStructContinuedINTEL) &&
         MemberRemover(module, nested).run();
}

}  // namespace spur::passes
