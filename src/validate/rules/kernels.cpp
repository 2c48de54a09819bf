// Instructions that only kernels have: pipes, asynchronous copies and lifetimes.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

constexpr Pattern kPipe = declared_by(Op::TypePipe);
constexpr Pattern kReservation = declared_by(Op::TypeReserveId);
constexpr Pattern kEvent = declared_by(Op::TypeEvent);

bool reads(Op op) {
  return one_of(op, Op::ReadPipe, Op::ReservedReadPipe, Op::ReserveReadPipePackets,
                Op::CommitReadPipe, Op::GroupReserveReadPipePackets, Op::GroupCommitReadPipe);
}

// Every pipe instruction ends with the packet's size and alignment.
void check_pipe(const Inst& inst, Pattern result, uint32_t pipe_number,
                std::initializer_list<Pattern> between) {
  const Operand pipe = inst.operand(pipe_number);
  if (inst.type()) expect(inst.result(), result);
  expect(pipe, kPipe);
  expect_each(pipe.next(), between);
  expect_rest(inst.at(inst.word_count - 2), kInt32);

  const auto access = pipe.type().operand(0).as<AccessQualifier>();
  require(access != AccessQualifier::ReadWrite, pipe, "must be ReadOnly or WriteOnly");
  if (!inst.is(Op::GetNumPipePackets, Op::GetMaxPipePackets)) {
    require((access == AccessQualifier::ReadOnly) == reads(inst.op), pipe,
            reads(inst.op) ? "must be ReadOnly" : "must be WriteOnly");
  }
  const Operand packet = inst.at(inst.word_count - 3);
  require(!packet.type().is(kPointer) || packet.type().storage() == StorageClass::Generic, packet,
          "must be a Generic pointer");
}

void check_async_copy(const Module& module, const Inst& inst) {
  using enum StorageClass;
  const auto [scope, destination, source] = inst.operands<3>();
  const Pattern size = kInt.bits(module.pointer_width());
  signature(inst, kEvent, {kAnyType, kNumbers.behind_pointer(), kPointer, size, size, kEvent});
  expect(source, kSame.behind_pointer(), destination.type().pointee());
  const StorageClass to = destination.type().storage();
  require(one_of(to, Workgroup, CrossWorkgroup), destination,
          "must point into Workgroup or CrossWorkgroup memory");
  const StorageClass from = to == Workgroup ? CrossWorkgroup : Workgroup;
  require(source.type().storage() == from, source, "must point into {} memory", from);
}

void check_wait_events(const Inst& inst) {
  const auto [scope, count, events] = inst.operands<3>();
  expect(count, kInt32);
  if (!events.type().is(Op::TypeUntypedPointerKHR)) expect(events, kEvent.behind_pointer());
}

void check_lifetime(const Module& module, const Inst& inst) {
  const auto [pointer, size] = inst.operands<2>();
  expect(pointer, kPointer);
  require(pointer.type().storage() == StorageClass::Function, pointer,
          "must point into Function memory");
  if (size.literal() != 0)
    require_capability(module, inst, Capability::Addresses, "a Size other than 0");
}

}  // namespace

void check_kernel(const Module& module, const Inst& inst) {
  using enum Op;
  switch (inst.op) {
    case ReadPipe:
    case WritePipe: return check_pipe(inst, kInt32, 0, {kPointer});
    case ReservedReadPipe:
    case ReservedWritePipe: return check_pipe(inst, kInt32, 0, {kReservation, kInt32, kPointer});
    case ReserveReadPipePackets:
    case ReserveWritePipePackets: return check_pipe(inst, kReservation, 0, {kInt32});
    case GroupReserveReadPipePackets:
    case GroupReserveWritePipePackets: return check_pipe(inst, kReservation, 1, {kInt32});
    case CommitReadPipe:
    case CommitWritePipe: return check_pipe(inst, kVoid, 0, {kReservation});
    case GroupCommitReadPipe:
    case GroupCommitWritePipe: return check_pipe(inst, kVoid, 1, {kReservation});
    case GetNumPipePackets:
    case GetMaxPipePackets: return check_pipe(inst, kInt32, 0, {});
    case IsValidReserveId: return signature(inst, kBool, {kReservation});
    case CreatePipeFromPipeStorage: return signature(inst, kPipe, {declared_by(TypePipeStorage)});
    case GroupAsyncCopy: return check_async_copy(module, inst);
    case GroupWaitEvents: return check_wait_events(inst);
    case LifetimeStart:
    case LifetimeStop: return check_lifetime(module, inst);
    default: return;
  }
}

}  // namespace spur::val
