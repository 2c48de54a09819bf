#include "ir/debug_info.hpp"

namespace spur::ir {
namespace {

// Operand positions that both sets share.
constexpr uint32_t kScopeOfScope = 0;
constexpr uint32_t kChainOfScope = 1;
constexpr uint32_t kChainOfInlinedAt = 2;
constexpr uint32_t kLineOfLineMarker = 1;

bool is_shader_set(Inst debug_inst) {
  return debug_inst.at(debug_inst.record().extra).record().extra == raw(ExtSet::ShaderDebug);
}

Inst join_set(Inst created, Inst model) {
  created.record().extra = model.record().extra;
  created.record().traits |= raw(Trait::DebugInfo);
  return created;
}

Inst add_global(Op op, Inst model, Operands operands) {
  return join_set(model.module().add(Section::Globals, op, model.type(), operands), model);
}

// A number as the set of `model` spells it.
Operand number(Inst model, uint32_t value) {
  return is_shader_set(model) ? model.module().uint_constant(value) : literal(value);
}

// It stands directly after the void type, where every other debug instruction can see it.
Inst info_none(Inst model) {
  const Inst place = model.type().next();
  if (place.is(Op::DebugInfoNone) && place.record().extra == model.record().extra) return place;
  const Inst none = add_global(Op::DebugInfoNone, model, {});
  none.move_before(place);
  return none;
}

}  // namespace

void release_debug_uses(Inst value) {
  for (const Use use : value.debug_uses()) {
    const Inst user = use.user();
    if (user.is(Op::DebugValue) && use.index() == DebugBinding::kSubject &&
        !value.type().has(Trait::LogicalPointer, Trait::StorageOnly)) {
      use.set(value.module().undef(value.type()));
    } else if (user.is_global()) {
      use.set(info_none(user));
    } else {
      user.erase();
    }
  }
}

void add_debug_value(DebugBinding declaration, Inst value, const Builder& place) {
  OperandList operands = declaration.raw_operands();
  operands[DebugBinding::kSubject] = value;
  const Inst added =
      join_set(place.make(Op::DebugValue, declaration.type(), operands), declaration);
  // The variable is only visible in the scope that declares it.
  Module& module = place.module();
  const Handle scope = module.locations[declaration.location()].scope;
  if (module.locations[added.location()].scope != scope) added.set_location(declaration.location());
}

void declare_element(DebugBinding declaration, Inst part, uint32_t index) {
  OperandList operands = declaration.raw_operands();
  operands[DebugBinding::kSubject] = part;
  operands.push_back(part.module().uint_constant(index));
  // Only the shader set lets a declaration have indexes.
  if (is_shader_set(declaration))
    join_set(Builder::before(declaration).make(declaration.op(), declaration.type(), operands),
             declaration);
}

void declare_localized(Inst variable, Inst local) {
  constexpr uint32_t kSharedOperands = 6;  // Name, type, source, line, column and parent.
  constexpr uint32_t kFlagsOfGlobal = 8;
  for (const Use use : variable.debug_uses()) {
    const Inst global = use.user();
    if (!global.is(Op::DebugGlobalVariable)) continue;
    OperandList operands = global.raw_operands();
    operands.resize(kSharedOperands);
    operands.push_back(global.raw_operand(kFlagsOfGlobal));
    const Inst described = add_global(Op::DebugLocalVariable, global, operands);
    const Inst expression = add_global(Op::DebugExpression, global, {});
    const Builder place = Builder::before(local.block().first_ordinary());
    join_set(place.make(Op::DebugDeclare, global.type(), {described, local, expression}), global);
  }
}

InlinedLocations::InlinedLocations(Inst call)
    : module_(call.module()),
      call_(module_.locations[call.location()]),
      translated_(module_),
      last_output_(call.location()) {}

uint32_t InlinedLocations::translate(uint32_t location) {
  if (location == last_input_) return last_output_;
  Location inner = module_.locations[location];
  inner.scope = inner.scope != 0 && call_.scope != 0
                    ? translate_scope(module_.at(inner.scope)).handle()
                    : call_.scope;
  last_input_ = location;
  last_output_ = module_.locations.size();
  module_.locations.push_back(inner);
  return last_output_;
}

Inst InlinedLocations::translate_scope(Inst scope) {
  if (const Inst known = translated_[scope]) return known;
  const Inst chain = scope.operand_count() > kChainOfScope ? scope.operand(kChainOfScope) : Inst();
  const Operand lexical = scope.raw_operand(kScopeOfScope);
  const Inst extended = extend_chain(chain);
  const Handle created = module_.create(Op::DebugScope, scope.type().handle(), {lexical, extended});
  translated_.set(scope, join_set(module_.at(created), scope));
  return module_.at(created);
}

// Copies the chain of calls inside the callee, and ends the copy with this call.
Inst InlinedLocations::extend_chain(Inst inlined_at) {
  Vec<Inst> links;
  Inst link = inlined_at;
  while (link.is(Op::DebugInlinedAt) && !translated_[link] &&
         links.size() < module_.records.size()) {
    links.push_back(link);
    link = link.operand_count() > kChainOfInlinedAt ? link.operand(kChainOfInlinedAt) : Inst();
  }
  Inst outer = link && translated_[link] ? translated_[link] : call_site();
  while (!links.empty()) {
    link = links.pop();
    outer = add_global(Op::DebugInlinedAt, link, {link.raw_operand(0), link.raw_operand(1), outer});
    translated_.set(link, outer);
  }
  return outer;
}

Inst InlinedLocations::call_site() {
  if (call_site_) return call_site_;
  const Inst scope = module_.at(call_.scope);
  const Inst line = module_.at(call_.line);
  OperandList operands;
  if (line.is(Op::DebugLine) && is_shader_set(scope)) {
    operands.push_back(line.raw_operand(kLineOfLineMarker));
  } else {
    operands.push_back(number(scope, line.is(Op::Line) ? line.word(kLineOfLineMarker) : 0));
  }
  operands.append(scope.raw_operands());
  return call_site_ = add_global(Op::DebugInlinedAt, scope, operands);
}

}  // namespace spur::ir
