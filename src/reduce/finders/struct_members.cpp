// Removes struct members that nothing selects. Unlike the optimizer's pass it need not keep the
// module's meaning, so it also takes them out of interfaces and of structs that are copied whole.
#include "edit/declarations.hpp"
#include "ir/chain.hpp"
#include "ir/more_ops.hpp"
#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

using namespace ir;

// Calls `visit(structure, operand, member)` for each operand of `inst` that selects a member.
template <typename Visit>
void for_each_selection(Inst inst, Visit&& visit) {
  const auto chain = inst.as<Chain>();
  Type type = chain ? chain.type_at(0) : Type();
  if (inst.is(Op::ArrayLength)) type = PointerUser(inst).pointer().type().pointee();
  if (inst.is(Op::CompositeExtract)) type = Extract(inst).composite().type();
  if (inst.is(Op::CompositeInsert)) type = inst.type();
  const uint32_t first = chain ? chain.first_index() : inst.is(Op::CompositeInsert) ? 2 : 1;
  for (uint32_t i = first; type && i < inst.operand_count(); ++i) {
    const uint32_t index = inst.is_id(i) ? index_value(inst.operand(i)).value_or(0) : inst.word(i);
    const Type element = type.element(index);
    if (type.is_struct() && element) visit(type, i, index);
    type = element;
  }
}

bool lists_members(Inst inst) {
  return inst.is(Op::CompositeConstruct, Op::ConstantComposite, Op::SpecConstantComposite);
}

// Others, such as OpIAddCarry and OpCopyLogical, dictate the members of their result.
bool suits_any_struct(Inst inst) {
  return lists_members(inst) ||
         inst.is(Op::Load, Op::Phi, Op::Select, Op::CopyObject, Op::CompositeExtract,
                 Op::CompositeInsert, Op::Function, Op::FunctionParameter, Op::FunctionCall,
                 Op::Undef, Op::ConstantNull);
}

class Members {
 public:
  explicit Members(Module& module) : module_(module), first_member_(module), is_fixed_(module) {
    for (const auto type : module.section<Type>(Section::Globals)) {
      if (!type.is_struct()) continue;
      first_member_.set(type, members_.size());
      members_.resize(members_.size() + type.operand_count());
    }
    for_each_record(module, [&](Inst inst) { note_use(inst); });
  }

  bool is_unused(Type type, uint32_t index) {
    return !is_fixed_.contains(type) && !member(type, index).is_selected;
  }
  bool is_last_left(Type type, uint32_t index) {
    for (uint32_t other = 0; other < type.operand_count(); ++other) {
      if (other != index && !member(type, other).is_dropped) return false;
    }
    return true;
  }
  void drop(Type type, uint32_t index) { member(type, index).is_dropped = true; }

  // The structs change last, because the selections are read through them.
  void commit() {
    Vec<Type> shrinking;
    for (const auto type : module_.section<Type>(Section::Globals)) {
      if (type.is_struct() && number_members(type) != type.operand_count())
        shrinking.push_back(type);
    }
    for_each_record(module_, [&](Inst inst) { renumber(inst); });
    for (const Type type : shrinking) {
      renumber_annotations(type);
      keep_member_operands(type, type);
    }
  }

 private:
  struct Member {
    bool is_selected = false;
    bool is_dropped = false;
    uint32_t new_index = 0;
  };

  Member& member(Type type, uint32_t index) { return members_[first_member_[type] + index]; }

  void note_use(Inst inst) {
    for_each_selection(
        inst, [&](Type type, uint32_t, uint32_t index) { member(type, index).is_selected = true; });
    if (inst.type() && !inst.type().is_pointer() && !suits_any_struct(inst)) fix(inst.type());
    if (inst.is(Op::CopyLogical, Op::SpecConstantOp))
      inst.for_each_id([&](Inst operand) { fix(operand.type()); });
  }

  void fix(Type root) {
    Vec<Inst> types = {root};
    while (!types.empty()) {
      const Inst type = types.pop();
      if (is_type(type.op()) && is_fixed_.insert(type))
        type.for_each_id([&](Inst part) { types.push_back(part); });
    }
  }

  uint32_t number_members(Type type) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < type.operand_count(); ++index) {
      if (!member(type, index).is_dropped) member(type, index).new_index = count++;
    }
    return count;
  }

  void renumber(Inst inst) {
    if (lists_members(inst) && inst.type().is_struct()) keep_member_operands(inst, inst.type());
    for_each_selection(inst, [&](Type type, uint32_t operand, uint32_t index) {
      const uint32_t new_index = member(type, index).new_index;
      if (new_index == index) return;
      if (inst.is_id(operand)) {
        inst.set_operand(operand, module_.constant(inst.operand(operand).type(), new_index));
      } else {
        inst.set_word(operand, new_index);
      }
    });
  }

  void renumber_annotations(Type type) {
    const auto is_of_member = [&](Inst annotation) {
      return (annotation.is(Op::MemberName) || is_member_decoration(annotation)) &&
             Annotation(annotation).member() < type.operand_count();
    };
    remove_annotations(type, [&](Inst annotation) {
      return is_of_member(annotation) && member(type, Annotation(annotation).member()).is_dropped;
    });
    for (const Inst annotation : type.annotations()) {
      if (is_of_member(annotation))
        Annotation(annotation).set_member(member(type, Annotation(annotation).member()).new_index);
    }
  }

  void keep_member_operands(Inst inst, Type type) {
    if (inst.operand_count() != type.operand_count()) return;
    OperandList kept;
    for (uint32_t index = 0; index < inst.operand_count(); ++index) {
      if (!member(type, index).is_dropped) kept.push_back(inst.operand(index));
    }
    inst.set_operands(kept);
  }

  Module& module_;
  // Each struct has a run of members_.
  SideTable<uint32_t> first_member_;
  Vec<Member> members_;
  InstSet is_fixed_;
};

}  // namespace

void find_unused_members(Search& search) {
  Workbench& bench = search.bench;
  Module& module = bench.module();
  // These name or reach members in ways of their own.
  if (search.has_target() ||
      module.may_contain(Op::TypeUntypedPointerKHR, Op::GroupMemberDecorate,
                         Op::MemberDecorateIdEXT, Op::TypeNodePayloadArrayAMDX,
                         Op::TypeStructContinuedINTEL))
    return;
  const auto members = std::make_shared<Members>(module);
  for (const auto type : module.section<Type>(Section::Globals)) {
    for (uint32_t index = 0; type.is_struct() && index < type.operand_count(); ++index) {
      if (!members->is_unused(type, index)) continue;
      // Drivers dislike empty blocks.
      search.offer([=] { return !members->is_last_left(type, index); },
                   [=, &bench] {
                     members->drop(type, index);
                     bench.defer({}, [members] { members->commit(); });
                   });
    }
  }
}

}  // namespace spur::reduction
