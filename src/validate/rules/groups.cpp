// Group and non-uniform instructions.
#include <bit>

#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

constexpr Pattern kBallot = kUintVector.bits(32).of(4);
constexpr Pattern kScope = kAnyType;  // Checked for the whole chapter at once.

void check_reduction(const Inst& inst, Pattern values) {
  using enum GroupOperation;
  const auto [scope, operation, value, extra] = inst.operands<4>();
  expect(inst.result(), values);
  expect(value, kSame);
  const auto kind = operation.as<GroupOperation>();
  if (kind >= PartitionedReduceEXT) {
    require(extra, inst, "a partitioned operation needs a ballot");
    return expect(extra, kIntVector.of(4));
  }
  require(kind != ClusteredReduce || extra, inst, "ClusteredReduce needs a ClusterSize");
  expect(extra, kUint.constant());
}

void check_exchange(const Module& module, const Inst& inst) {
  signature(inst, kScalars, {kScope, kSame, kUint});
  const Operand lane = inst.operand(2);
  const bool is_broadcast = inst.is(Op::GroupNonUniformBroadcast, Op::GroupNonUniformQuadBroadcast);
  if (inst.is(Op::GroupNonUniformQuadSwap)) expect(lane, kUint.constant());
  require(!is_broadcast || module.minor_version >= 5 || lane->is(Role::Constant), lane,
          "must be a constant before SPIR-V 1.5");
}

void check_rotate(const Inst& inst) {
  signature(inst, kScalars, {kScope, kSame, kUint, kUint.constant()});
  const Operand size = inst.operand(3);
  require(std::has_single_bit(size->integer().value_or(1)), size, "must be a power of two");
}

void check_bit_count(const Module& module, const Inst& inst) {
  const auto [scope, operation, value] = inst.operands<3>();
  expect(inst.result(), kUint);
  expect(value, kBallot);
  require(!module.is_vulkan || operation.as<GroupOperation>() <= GroupOperation::ExclusiveScan,
          inst,
          "[OpGroupNonUniformBallotBitCount-04685] the operation must be Reduce, InclusiveScan or "
          "ExclusiveScan");
}

void check_group_reduction(const Inst& inst, Pattern values) {
  expect(inst.result(), values);
  expect(inst.operand(2), kSame);
}

}  // namespace

void check_group(const Module& module, const Inst& inst) {
  using enum Op;
  if ((inst.op >= GroupNonUniformElect && inst.op <= GroupNonUniformQuadSwap) ||
      inst.is(GroupNonUniformRotateKHR))
    check_execution_scope(module, inst.operand(0));
  switch (inst.op) {
    case GroupNonUniformElect: return expect(inst.result(), kBool);
    case GroupAll:
    case GroupAny:
    case GroupNonUniformAll:
    case GroupNonUniformAny: return signature(inst, kBool, {kScope, kBool});
    case GroupNonUniformAllEqual: return signature(inst, kBool, {kScope, kScalars});
    case GroupBroadcast:
    case GroupNonUniformBroadcastFirst: return signature(inst, kScalars, {kScope, kSame});
    case GroupNonUniformBroadcast:
    case GroupNonUniformShuffle:
    case GroupNonUniformShuffleXor:
    case GroupNonUniformShuffleUp:
    case GroupNonUniformShuffleDown:
    case GroupNonUniformQuadBroadcast:
    case GroupNonUniformQuadSwap: return check_exchange(module, inst);
    case GroupNonUniformBallot: return signature(inst, kBallot, {kScope, kBool});
    case GroupNonUniformInverseBallot: return signature(inst, kBool, {kScope, kBallot});
    case GroupNonUniformBallotBitExtract: return signature(inst, kBool, {kScope, kBallot, kUint});
    case GroupNonUniformBallotBitCount: return check_bit_count(module, inst);
    case GroupNonUniformBallotFindLSB:
    case GroupNonUniformBallotFindMSB: return signature(inst, kUint, {kScope, kBallot});
    case GroupNonUniformIAdd:
    case GroupNonUniformIMul:
    case GroupNonUniformSMin:
    case GroupNonUniformSMax:
    case GroupNonUniformBitwiseAnd:
    case GroupNonUniformBitwiseOr:
    case GroupNonUniformBitwiseXor: return check_reduction(inst, kInts);
    case GroupNonUniformUMin:
    case GroupNonUniformUMax: return check_reduction(inst, kUints);
    case GroupNonUniformFAdd:
    case GroupNonUniformFMul:
    case GroupNonUniformFMin:
    case GroupNonUniformFMax: return check_reduction(inst, kFloats);
    case GroupNonUniformLogicalAnd:
    case GroupNonUniformLogicalOr:
    case GroupNonUniformLogicalXor: return check_reduction(inst, kBools);
    case GroupNonUniformRotateKHR: return check_rotate(inst);
    case GroupNonUniformQuadAllKHR:
    case GroupNonUniformQuadAnyKHR:
      return module.check_extra([&] { signature(inst, kBool, {kBool}); });
    case GroupFAdd:
    case GroupFMin:
    case GroupFMax: return check_group_reduction(inst, kFloats);
    case GroupIAdd:
    case GroupUMin:
    case GroupSMin:
    case GroupUMax:
    case GroupSMax: return check_group_reduction(inst, kInts);
    default: return;
  }
}

}  // namespace spur::val
