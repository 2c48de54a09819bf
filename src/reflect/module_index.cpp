#include "reflect/module_index.hpp"

#include <algorithm>

#include "semantics/operations/lanes.hpp"
#include "support/failure.hpp"

namespace spur::reflection {

ModuleIndex::ModuleIndex(const binary::View& view) : Annotations(view), view_(view) {
  for (const InstView& inst : view.instructions()) {
    if (inst.op() == Op::Function) break;
    if (inst.op() == Op::MemberName)
      member_names_[uint64_t{inst.word(1)} << 32 | inst.word(2)] = inst.string(3);
    if (const std::optional<uint64_t> value = evaluate(inst))
      values_[inst.result_id()] = *value & low_bits(width_of(inst));
  }
}

const InstView& ModuleIndex::operand(const InstView& user, uint32_t index) const {
  const InstView* named = view_.definition(user.word(index));
  if (!named || (named >= &user && named->op() != Op::TypePointer))
    fail_at(ErrorKind::InvalidModule,
            {.index = view_.word_offset_of(user), .instruction = view_.index_of(user)},
            "%{} is not defined before this {}", user.word(index), grammar::name(user.op()));
  return *named;
}

std::string ModuleIndex::label_of(uint32_t id) const {
  return name_of(id).empty() ? fmt::format("_{}", id) : std::string(name_of(id));
}

std::string ModuleIndex::label_of_member(uint32_t type, uint32_t member) const {
  const auto found = member_names_.find(uint64_t{type} << 32 | member);
  return found == member_names_.end() || found->second.empty() ? fmt::format("_m{}", member)
                                                               : std::string(found->second);
}

std::optional<uint64_t> ModuleIndex::value_of(uint32_t constant) const {
  const auto found = values_.find(constant);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

uint32_t ModuleIndex::width_of(const InstView& constant) const {
  const InstView& type = operand(constant, 1);
  if (type.op() == Op::TypeBool) return 1;
  return one_of(type.op(), Op::TypeInt, Op::TypeFloat) ? std::clamp(type.word(2), 1U, 64U) : 64;
}

std::optional<uint64_t> ModuleIndex::evaluate(const InstView& constant) const {
  switch (constant.op()) {
    case Op::ConstantTrue:
    case Op::SpecConstantTrue: return 1;
    case Op::ConstantNull:
    case Op::ConstantFalse:
    case Op::SpecConstantFalse: return 0;
    case Op::Constant:
    case Op::SpecConstant:
      return constant.word(3) | (constant.word_count() > 4 ? uint64_t{constant.word(4)} << 32 : 0);
    case Op::SpecConstantOp: return evaluate_operation(constant);
    default: return std::nullopt;
  }
}

// Only on scalars, and on the parts of composites that list them.
std::optional<uint64_t> ModuleIndex::evaluate_operation(const InstView& constant) const {
  const auto op = static_cast<Op>(constant.word(3));
  if (constant.word_count() < 5) return std::nullopt;
  if (op == Op::CompositeExtract) {
    const InstView* part = &operand(constant, 4);
    for (const uint32_t index : constant.words().subspan(5)) {
      if (!one_of(part->op(), Op::ConstantComposite, Op::SpecConstantComposite) ||
          index >= part->word_count() - 3)
        return std::nullopt;
      part = &operand(*part, 3 + index);
    }
    return value_of(part->result_id());
  }
  std::vector<Lane> lanes;
  for (uint32_t at = 4; at < constant.word_count(); ++at) {
    const std::optional<uint64_t> value = value_of(constant.word(at));
    if (!value) return std::nullopt;
    lanes.push_back({*value, width_of(operand(constant, at))});
  }
  if (op == Op::Select) return lanes[lanes[0].bits != 0 ? 1 : 2].bits;
  const Outcome<uint64_t> outcome = evaluate_integer_lane(op, width_of(constant), lanes);
  return outcome ? std::optional(*outcome) : std::nullopt;
}

}  // namespace spur::reflection
