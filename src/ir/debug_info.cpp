#include "ir/debug_info.hpp"

#include <algorithm>

namespace spur::ir {
namespace {

// Operand positions that both sets share.
constexpr uint32_t kExpressionOfBinding = 2;
constexpr uint32_t kScopeOfScope = 0;
constexpr uint32_t kChainOfScope = 1;
constexpr uint32_t kChainOfInlinedAt = 2;
constexpr uint32_t kLineOfLineMarker = 1;

std::string text_of(Inst string) { return string.is(Op::String) ? string.string(0) : ""; }

bool is_shader_set(Inst debug_inst) {
  return debug_inst.at(debug_inst.record().extra).record().extra == raw(ExtSet::ShaderDebug);
}

Inst join_set(Inst created, Inst model) {
  created.edit().extra = model.record().extra;
  return created;
}

Inst add_global(Op op, Inst model, Operands operands) {
  return join_set(model.module().add(Section::Globals, op, model.type(), operands), model);
}

// A number as the set of `model` spells it.
Operand number(Inst model, uint32_t value) {
  return is_shader_set(model) ? model.module().uint_constant(value) : literal(value);
}

// Finds or adds one of a few building blocks. They stand directly after the void type, where every
// other debug instruction can see them.
Inst shared_global(Op op, Inst model, Operands operands) {
  Inst place = model.type().next();
  for (; place.is(Op::DebugInfoNone, Op::DebugOperation, Op::DebugExpression);
       place = place.next()) {
    if (place.is(op) && place.record().extra == model.record().extra &&
        std::ranges::equal(place.raw_operands(), operands))
      return place;
  }
  const Inst added = add_global(op, model, operands);
  if (place) added.move_before(place);
  return added;
}

Inst dereference_expression(Inst model) {
  const Inst operation =
      shared_global(Op::DebugOperation, model, {literal(OpenClDebugOperation::Deref)});
  return shared_global(Op::DebugExpression, model, {operation});
}

// DebugDeclare, or a DebugValue that dereferences its subject and so means the same.
bool is_declaration(Inst inst) {
  if (!inst.is(Op::DebugValue)) return inst.is(Op::DebugDeclare);
  const Inst expression = inst.operand(kExpressionOfBinding);
  if (!expression.is(Op::DebugExpression) || expression.operand_count() != 1) return false;
  const Inst operation = expression.operand(0);
  if (!operation.is(Op::DebugOperation)) return false;
  const uint32_t dereference = raw(OpenClDebugOperation::Deref);
  return operation.is_id(0) ? index_value(operation.operand(0)) == dereference
                            : operation.word(0) == dereference;
}

}  // namespace

Vec<DebugBinding, 4> debug_declarations_of(Inst variable) {
  constexpr uint32_t kMaxDeclarations = 16;
  Vec<DebugBinding, 4> declarations;
  for (const Use use : variable.debug_uses()) {
    if (is_declaration(use.user())) declarations.push_back(DebugBinding(use.user()));
  }
  std::ranges::sort(declarations, {}, &Inst::handle);
  declarations.resize(std::min(declarations.size(), kMaxDeclarations));
  return declarations;
}

void release_debug_uses(Inst value) {
  for (const Use use : value.debug_uses()) {
    const Inst user = use.user();
    if (user.is(Op::DebugValue) && use.index() == DebugBinding::kSubject &&
        !value.type().has(Trait::LogicalPointer, Trait::StorageOnly)) {
      use.set(value.module().undef(value.type()));
    } else if (user.is_global()) {
      use.set(shared_global(Op::DebugInfoNone, user, {}));
    } else {
      user.erase();
    }
  }
}

void add_debug_value(DebugBinding declaration, Inst value, const Builder& place) {
  // An index that is computed need not be available there.
  for (uint32_t i = kExpressionOfBinding + 1; i < declaration.operand_count(); ++i) {
    if (!declaration.operand(i).is_global()) return;
  }
  OperandList operands = declaration.raw_operands();
  operands[DebugBinding::kSubject] = value;
  if (declaration.is(Op::DebugValue))
    operands[kExpressionOfBinding] = shared_global(Op::DebugExpression, declaration, {});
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
  // Only the shader set lets DebugDeclare have indexes. The other says the same with a dereference.
  const Op op = is_shader_set(declaration) ? declaration.op() : Op::DebugValue;
  if (op != declaration.op()) operands[kExpressionOfBinding] = dereference_expression(declaration);
  join_set(Builder::before(declaration).make(op, declaration.type(), operands), declaration);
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
    const Inst expression = shared_global(Op::DebugExpression, global, {});
    const Builder place = Builder::before(local.block().first_ordinary());
    join_set(place.make(Op::DebugDeclare, global.type(), {described, local, expression}), global);
  }
}

SourceLine source_line_of(Inst inst) {
  const Inst marker = inst.at(inst.module().locations[inst.location()].line);
  if (marker.is(Op::Line)) return {text_of(marker.operand(0)), marker.word(1)};
  if (!marker || marker.operand_count() < 2 || !marker.operand(0).is(Op::DebugSource)) return {};
  return {text_of(marker.operand(0).operand(0)), index_value(marker.operand(1)).value_or(0)};
}

InlinedLocations::InlinedLocations(Inst call)
    : module_(call.module()),
      call_(module_.locations[call.location()]),
      translated_(module_),
      last_output_(call.location()) {}

uint32_t InlinedLocations::translate(uint32_t location) {
  if (location == last_input_ || module_.has_too_many_debug_copies) return last_output_;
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
         links.size() < module_.record_count()) {
    links.push_back(link);
    link = link.operand_count() > kChainOfInlinedAt ? link.operand(kChainOfInlinedAt) : Inst();
  }
  Inst outer = link && translated_[link] ? translated_[link] : call_site();
  module_.debug_copies += links.size();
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
