#include "execute/side_effects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "execute/compute.hpp"
#include "semantics/effects.hpp"
#include "semantics/storage.hpp"

namespace spur::execute {
namespace {

using ResourceKind = Resource::Kind;

constexpr Scalar kWord{Scalar::Kind::Unsigned, 32};

// Whether it points to plain data that a driver may read and write: not to an opaque object.
bool is_data_pointer(const Type& type) {
  return type.is_pointer() && type.element && type.element->cells <= 1 << 12 &&
         type.element->scalar.kind != Scalar::Kind::Handle &&
         (may_be_private(type.storage) || is_ray_payload(type.storage));
}

// The effects table cannot tell of an extended instruction, which may be any.
Effects effects_of(const Instruction& inst) {
  if (inst.op != Op::ExtInst) return effects(inst.op);
  const bool takes_pointer =
      std::ranges::any_of(inst.operands, [](const Operand& it) { return it.type->is_pointer(); });
  return takes_pointer || inst.set == ExtSet::DebugPrintf ? kAnyEffect : Effects();
}

}  // namespace

void SideEffects::run(Invocation& invocation, const Instruction& inst) {
  const Operation operation = invocation.at_work(inst);
  if (inst.op == Op::Unreachable) undefined_behaviour("it is reached");
  if (inst.op == Op::IsHelperInvocationEXT) {
    *operation.result() = {invocation.is_helper ? 1U : 0U};
    return;
  }
  if (one_of(inst.op, Op::DemoteToHelperInvocation, Op::Kill, Op::TerminateInvocation)) {
    stage_.demote(invocation);
    if (is_terminator(inst.op)) invocation.next = nullptr;
    return;
  }
  if (pipes_.run(invocation, operation) || queue_.run(invocation, operation) ||
      run_access(invocation, operation) || run_image(invocation, operation) ||
      compute(operation, floats_))
    return;
  const Effects kind = effects_of(inst);
  if (!kind.has(Effect::Reads, Effect::Writes)) return make_up(operation);
  if (inst.set != ExtSet::DebugPrintf)
    require(inst.op == Op::ExtInst ? StandIns::All : StandIns::ForDriver, inst);
  if (kind.has(Effect::Writes)) record_event(invocation, operation);
  draw_answer(invocation, operation);
  if (one_of(inst.op, Op::EmitVertex, Op::EmitStreamVertex))
    stage_.publish_outputs(invocation, invocation.events);
  if (inst.set == ExtSet::DebugPrintf && launch_.on_print) print(invocation, operation);
  if (is_terminator(inst.op) || one_of(inst.op, Op::IgnoreIntersectionNV, Op::TerminateRayNV))
    invocation.next = nullptr;
}

void SideEffects::require(StandIns needed, const Instruction& inst) const {
  if (launch_.stand_ins < needed)
    unsupported(fmt::format("this form of {}", grammar::name(inst.op)));
}

void SideEffects::make_up(Operation operation) {
  const bool asks_driver = std::ranges::any_of(operation.inst.operands, [](const Operand& it) {
    return it.type->scalar.kind == Scalar::Kind::Handle;
  });
  require(asks_driver ? StandIns::ForDriver : StandIns::All, operation.inst);
  compute_stand_in(operation, floats_);
}

// A fragment that is discarded counts as one more event.
void SideEffects::finish(Invocation& invocation) {
  const bool drops_outputs =
      invocation.is_helper || program_.entry_point.model == ExecutionModel::Geometry;
  if (!drops_outputs) stage_.publish_outputs(invocation);
  if (launch_.is_exacting) {
    memory_.host()[Resource{.kind = ResourceKind::Events, .index = invocation.number}].store(
        0, kWord, {invocation.events + (invocation.is_helper ? 1U : 0U)}, UINT32_MAX);
  }
}

// The NV instructions name their payload by its location, in their last operand.
std::vector<Operand> SideEffects::pointers_of(Operation operation) const {
  std::vector<Operand> pointers;
  std::ranges::copy_if(
      operation.inst.operands, std::back_inserter(pointers),
      [](const Operand& it) { return it.first != 0 && is_data_pointer(*it.type); });
  if (!one_of(operation.inst.op, Op::TraceNV, Op::TraceMotionNV, Op::ExecuteCallableNV))
    return pointers;
  const Declarations& declarations = program_.declarations;
  for (const Variable& variable : program_.globals) {
    const bool is_callable = one_of(variable.storage, StorageClass::CallableDataKHR,
                                    StorageClass::IncomingCallableDataKHR);
    if (is_ray_payload(variable.storage) &&
        is_callable == (operation.inst.op == Op::ExecuteCallableNV) &&
        declarations.annotations().find(variable.id, Decoration::Location) ==
            operation.cells(operation.inst.operands.size() - 1)->bits)
      pointers.push_back({declarations.type(declarations.view().definition(variable.id)->type_id()),
                          variable.pointer});
  }
  return pointers;
}

void SideEffects::record_event(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  Object& events =
      memory_.host()[Resource{.kind = ResourceKind::Events, .index = invocation.number}];
  uint64_t offset = ++invocation.events * kEventBytes;
  const uint64_t end = offset + kEventBytes;
  const auto record = [&](const Type& type, const Cell* cell) {
    type.for_each_scalar(0, 0, [&](uint64_t, Scalar scalar) {
      // Addresses of the module's own variables mean nothing to another module.
      if (scalar.kind != Scalar::Kind::Pointer && offset < end)
        events.store(offset, scalar, *cell, inst.index);
      ++cell;
      offset += kCellBytes;
    });
  };
  events.store(offset, kWord, {raw(inst.op)}, inst.index);
  offset += kCellBytes;
  for (const Operand& operand : inst.operands) {
    if (operand.first != 0) record(*operand.type, invocation.cells_from(operand.first));
  }
  for (const Operand& pointer : pointers_of(operation)) {
    std::vector<Cell> contents(pointer.type->element->cells);
    memory_.load(invocation, *pointer.type, invocation.registers[pointer.first],
                 *pointer.type->element, contents.data());
    record(*pointer.type->element, contents.data());
  }
}

// It depends on the events so far, and for a query also on what is asked.
void SideEffects::draw_answer(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  constexpr uint64_t kQuestions = 1 << 10;
  const bool is_event = effects_of(inst).has(Effect::Writes);
  uint64_t question = is_event ? 0 : raw(inst.op);
  for (size_t i = 0; i < inst.operands.size() && !is_event; ++i) {
    if (operation.type_of(i).scalar.is_integer())
      question = mix(question, operation.cells(i)->bits);
  }
  Object& answers =
      memory_.host()[Resource{.kind = ResourceKind::Answer, .index = invocation.number}];
  uint64_t offset =
      invocation.events * kEventBytes + question % kQuestions * (kEventBytes / kQuestions);
  const auto draw = [&](const Type& type, Cell* cell) {
    type.for_each_scalar(0, 0, [&](uint64_t, Scalar scalar) {
      *cell++ = answers.load(offset += kCellBytes, scalar);
    });
  };
  draw(*inst.type, operation.result());
  if (!is_event) return;
  for (const Operand& pointer : pointers_of(operation)) {
    std::vector<Cell> contents(pointer.type->element->cells);
    draw(*pointer.type->element, contents.data());
    memory_.store(invocation, *pointer.type, invocation.registers[pointer.first],
                  *pointer.type->element, contents.data(), inst.index);
  }
}

}  // namespace spur::execute
