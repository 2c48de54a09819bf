#include "execute/pipes.hpp"

namespace spur::execute {
namespace {

using enum Op;

bool writes(Op op) {
  return one_of(op, WritePipe, ReservedWritePipe, ReserveWritePipePackets, CommitWritePipe,
                GroupReserveWritePipePackets, GroupCommitWritePipe);
}

// As a handle, it is its first packet above its count. 0 is the invalid one.
struct Reservation {
  explicit Reservation(Cell handle) : first(handle.bits >> 32), count(handle.bits & UINT32_MAX) {}

  uint64_t first;
  uint64_t count;
};

Cell status_of(bool succeeds, const Type& type) {
  return {succeeds ? 0 : low_bits(type.scalar.width)};
}

}  // namespace

Pipes::Pipe& Pipes::pipe_of(Cell handle) {
  if (!handle.is_defined()) undefined_behaviour("the pipe is undefined");
  if (const auto known = pipes_.find(handle.bits); known != pipes_.end()) return known->second;
  const auto number = static_cast<uint32_t>(handle.bits);
  const bool is_storage = handle.bits != number;
  const auto instructions = program_.declarations.view().instructions();
  if (is_storage &&
      (number >= instructions.size() || instructions[number].op() != ConstantPipeStorage))
    undefined_behaviour("the handle is not that of a pipe");
  // Only the order of their first uses is the same in another module.
  Pipe pipe{{Resource::Kind::Pipe, is_storage ? storages_++ : number, is_storage ? 1U : 0U}};
  const uint64_t random =
      mix(mix(memory_.host().inputs().generator().seed(), 50), pipe.resource.first);
  pipe.capacity = is_storage ? instructions[number].word(5) : uint64_t{2} << random % 8;
  // A comparison also tries what another kernel may have left in a storage.
  if (!is_storage || launch_.is_exacting)
    pipe.writing.next = random / 8 % (std::min<uint64_t>(pipe.capacity, 256) + 1);
  return pipes_[handle.bits] = pipe;
}

// The first of the packets, if the pipe has that many, or room for them.
std::optional<uint64_t> Pipes::claim(Pipe& pipe, bool writes, uint64_t count,
                                     uint32_t instruction) {
  End& end = writes ? pipe.writing : pipe.reading;
  const uint64_t limit = writes ? pipe.reading.settled() + pipe.capacity : pipe.writing.settled();
  if (count == 0 || count > limit - end.next) return std::nullopt;
  end.next += count;
  if (launch_.is_exacting) {
    Resource counts = pipe.resource;
    counts.kind = Resource::Kind::PipeCounts;
    memory_.host()[counts].store(writes ? kCellBytes : 0, {Scalar::Kind::Unsigned, 64}, {end.next},
                                 instruction);
  }
  return end.next - count;
}

void Pipes::move_packet(Invocation& invocation, Operation operation, const Pipe& pipe,
                        uint64_t packet) {
  const size_t pointer = operation.inst.operands.size() - 3;
  const uint64_t size = operation.cells(pointer + 1)->bits;
  if (size != 0 && packet + 1 > low_bits(program_.declarations.offset_bits()) / size)
    unsupported("so many bytes through one pipe");
  Cell source = memory_.address(kHost, memory_.resources().id_of(pipe.resource), packet * size);
  Cell target = *operation.cells(pointer);
  if (writes(operation.inst.op)) std::swap(source, target);
  const Type* type = operation.type_of(pointer).element;
  if (!type || type->size != size || type->cells > kMaxCells)
    return memory_.copy(invocation, target, source, size, operation.inst.index);
  // With its type, a packet is drawn and compared as what it is.
  std::vector<Cell> value(type->cells);
  memory_.load(invocation, source, *type, value.data());
  memory_.store(invocation, target, *type, value.data(), operation.inst.index);
}

bool Pipes::run(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  if (inst.op < ReadPipe || inst.op > GroupCommitWritePipe) return false;
  Cell* const out = operation.result();
  if (inst.op == IsValidReserveId) {
    *out = {Reservation(*operation.cells(0)).count != 0, operation.cells(0)->flaws};
    return true;
  }
  const size_t first = inst.op >= GroupReserveReadPipePackets ? 1 : 0;
  Pipe& pipe = pipe_of(*operation.cells(first));
  End& end = writes(inst.op) ? pipe.writing : pipe.reading;
  const Cell argument = *operation.cells(first + 1);
  switch (inst.op) {
    case GetNumPipePackets: *out = {pipe.writing.settled() - pipe.reading.next}; break;
    case GetMaxPipePackets: *out = {pipe.capacity}; break;
    case ReadPipe:
    case WritePipe: {
      const std::optional<uint64_t> packet = claim(pipe, writes(inst.op), 1, inst.index);
      if (packet) move_packet(invocation, operation, pipe, *packet);
      *out = status_of(packet.has_value(), *inst.type);
      break;
    }
    case ReservedReadPipe:
    case ReservedWritePipe: {
      const Reservation reserved(argument);
      const uint64_t index = operation.cells(2)->bits;
      const bool is_held = index < reserved.count && end.reservations.contains(reserved.first);
      if (is_held) move_packet(invocation, operation, pipe, reserved.first + index);
      *out = status_of(is_held, *inst.type);
      break;
    }
    case CommitReadPipe:
    case CommitWritePipe:
    case GroupCommitReadPipe:
    case GroupCommitWritePipe:
      if (Reservation(argument).count != 0) end.reservations.erase(Reservation(argument).first);
      break;
    default: {
      const std::optional<uint64_t> packet =
          claim(pipe, writes(inst.op), argument.bits, inst.index);
      if (packet) end.reservations.insert(*packet);
      *out = {packet ? *packet << 32 | argument.bits : 0, argument.flaws};
    }
  }
  return true;
}

}  // namespace spur::execute
