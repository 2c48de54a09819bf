#include "passes/scalar/struct_choices.hpp"

#include "analysis/call_graph.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Those of nested structs count too, since later rounds split them.
bool has_few_members(Type type) {
  constexpr uint32_t kMaxMembers = 16;
  Vec<Type> parts = {type};
  for (uint32_t done = 0; done < parts.size(); ++done) {
    const Type part = parts[done];
    if (!part.is_struct()) continue;
    if (part.element_count() == 0 || parts.size() + part.element_count() > 1 + kMaxMembers)
      return false;
    part.for_each_id([&](Inst member) { parts.push_back(Type(member)); });
  }
  return true;
}

bool is_choice(Inst inst) { return inst.is(Op::Phi, Op::Select); }

bool is_worth_splitting(Inst choice) {
  const Type type = choice.type();
  if (!type.is_struct() || !has_few_members(type) || choice.is_decorated() ||
      type.has(Trait::Opaque, Trait::LogicalPointer, Trait::StorageOnly))
    return false;
  bool is_spelled_out = true;
  choice.for_each_id([&](Inst input) {
    is_spelled_out &= input.type() != type || input.is_constant() || is_choice(input) ||
                      input.is(Op::Undef, Op::CompositeConstruct, Op::CompositeInsert);
  });
  for (const Use use : choice.uses()) {
    const Inst user = use.user();
    is_spelled_out &= is_choice(user) || user.is(Op::CompositeExtract, Op::CompositeInsert);
  }
  return is_spelled_out;
}

Inst choose_member(Phi phi, uint32_t member) {
  const Type type = phi.type().element(member);
  OperandList inputs;
  for (uint32_t input = 0; input < phi.input_count(); ++input) {
    const Block from = phi.predecessor(input);
    const Inst whole = phi.value(input);
    // A block that cannot be reached stays empty.
    inputs.push_back(whole.is_undef() ? phi.module().undef(type)
                                      : Builder::before(from.terminator()).extract(whole, member));
    inputs.push_back(from);
  }
  return add_phi(phi.block(), type, inputs);
}

Inst choose_member(Select select, uint32_t member) {
  const Builder here = Builder::before(select);
  return here.make(Op::Select, select.type().element(member),
                   {select.condition(), here.extract(select.if_true(), member),
                    here.extract(select.if_false(), member)});
}

}  // namespace

bool split_struct_choices(Function function) {
  Vec<Inst> choices;
  for_each_inst(function, [&](Inst inst) {
    if (is_choice(inst) && is_worth_splitting(inst)) choices.push_back(inst);
  });
  for (const Inst choice : choices) {
    OperandList members;
    for (uint32_t i = 0; i < choice.type().element_count(); ++i)
      members.push_back(choice.is(Op::Phi) ? choose_member(Phi(choice), i)
                                           : choose_member(Select(choice), i));
    choice.replace_with(
        Builder::after(choice).make(Op::CompositeConstruct, choice.type(), members));
  }
  return !choices.empty();
}

}  // namespace spur::passes
