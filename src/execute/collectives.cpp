#include "execute/collectives.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <map>

#include "execute/compute.hpp"

namespace spur::execute {
namespace {

using enum Op;
using Ballot = std::bitset<128>;

bool is_derivative(Op op) { return op >= DPdx && op <= FwidthCoarse; }

bool has_scope(Op op) {
  return op == ControlBarrier || is_run_by_one(op) || op == GroupNonUniformRotateKHR ||
         (op >= GroupAll && op <= GroupSMax) ||
         (op >= GroupNonUniformElect && op <= GroupNonUniformQuadSwap);
}

// The operation that a reduction or a scan repeats; Op::Nop for any other instruction.
Op combiner_of(Op op) {
  constexpr Op kOfSubgroups[] = {IAdd,       FAdd,       IMul,       FMul,
                                 GlslSMin,   GlslUMin,   GlslNMin,   GlslSMax,
                                 GlslUMax,   GlslNMax,   BitwiseAnd, BitwiseOr,
                                 BitwiseXor, LogicalAnd, LogicalOr,  LogicalNotEqual};
  constexpr Op kOfGroups[] = {IAdd,     FAdd,     GlslNMin, GlslUMin,
                              GlslSMin, GlslNMax, GlslUMax, GlslSMax};
  if (op >= GroupNonUniformIAdd && op <= GroupNonUniformLogicalXor)
    return kOfSubgroups[raw(op) - raw(GroupNonUniformIAdd)];
  return op >= GroupIAdd && op <= GroupSMax ? kOfGroups[raw(op) - raw(GroupIAdd)] : Nop;
}

Cell identity_of(Op combiner, uint32_t width) {
  switch (combiner) {
    case IMul: return {1};
    case FMul: return {from_real(1, width)};
    case GlslSMin: return {low_bits(width - 1)};
    case GlslSMax: return {low_bits(width - 1) + 1};
    case GlslNMin: return {from_real(INFINITY, width)};
    case GlslNMax: return {from_real(-INFINITY, width)};
    case GlslUMin:
    case BitwiseAnd:
    case LogicalAnd: return {low_bits(width)};
    default: return {};
  }
}

class Collective {
 public:
  Collective(const Instruction& inst, std::span<Invocation* const> group, uint32_t lanes,
             std::array<uint32_t, 3> local_size, FloatUnit& floats)
      : inst_(inst),
        group_(group),
        lanes_(lanes),
        local_size_(local_size),
        floats_(floats),
        first_(has_scope(inst.op) ? 1 : 0) {}

  void run() {
    if (one_of(inst_.op, ControlBarrier, MemoryNamedBarrier)) return;
    if (is_run_by_one(inst_.op)) {
      for (Invocation* self : group_.subspan(1))
        std::copy_n(result(*group_.front()), inst_.type->cells, result(*self));
      return;
    }
    if (const Op combiner = combiner_of(inst_.op); combiner != Nop) return reduce(combiner);
    for (Invocation* self : group_) run_in(*self);
  }

 private:
  uint32_t lane_of(const Invocation& invocation) const { return invocation.local_index % lanes_; }
  // The operands are counted after the scope.
  const Cell* argument(const Invocation& invocation, size_t operand = 0) const {
    return invocation.cells_from(inst_.operands[first_ + operand].first);
  }
  Cell* result(Invocation& invocation) const { return invocation.cells_from(inst_.result); }

  // Null if that lane takes no part.
  const Invocation* in_lane(uint64_t lane) const {
    const auto found = std::ranges::lower_bound(group_, lane, {},
                                                [&](const Invocation* it) { return lane_of(*it); });
    return found != group_.end() && lane_of(**found) == lane ? *found : nullptr;
  }

  void copy_from(Invocation& self, uint64_t lane, uint32_t flaws = 0) const {
    const Invocation* source = in_lane(lane);
    for (uint32_t i = 0; i < inst_.type->cells; ++i)
      result(self)[i] = source && flaws == 0 ? argument(*source)[i] : kUndefinedCell;
  }

  void run_in(Invocation& self) const {
    const uint64_t lane = lane_of(self);
    const Cell other = inst_.operands.size() > first_ + 1 ? *argument(self, 1) : Cell();
    switch (inst_.op) {
      case GroupNonUniformElect: *result(self) = {&self == group_.front()}; return;
      case GroupNonUniformBroadcastFirst:
      case SubgroupFirstInvocationKHR: return copy_from(self, lane_of(*group_.front()));
      case GroupBroadcast: return copy_from(self, lane_named_by(self), other.flaws);
      case GroupNonUniformBroadcast:
      case SubgroupReadInvocationKHR:
      case GroupNonUniformShuffle: return copy_from(self, other.bits, other.flaws);
      case GroupNonUniformShuffleXor: return copy_from(self, lane ^ other.bits, other.flaws);
      case GroupNonUniformShuffleUp: return copy_from(self, lane - other.bits, other.flaws);
      case GroupNonUniformShuffleDown: return copy_from(self, lane + other.bits, other.flaws);
      case GroupNonUniformQuadBroadcast:
        return copy_from(self, other.bits < 4 ? lane / 4 * 4 + other.bits : lanes_, other.flaws);
      case GroupNonUniformQuadSwap: return copy_from(self, lane ^ (other.bits + 1), other.flaws);
      case GroupNonUniformRotateKHR: {
        const uint64_t size =
            inst_.operands.size() > 3 ? std::max<uint64_t>(argument(self, 2)->bits, 1) : lanes_;
        return copy_from(self, lane / size * size + (lane + other.bits) % size, other.flaws);
      }
      case GroupNonUniformBallot:
      case SubgroupBallotKHR:
      case GroupNonUniformPartitionEXT: return ballot(self);
      default: break;
    }
    if (is_derivative(inst_.op)) return differentiate(self);
    const bool reads_ballot =
        inst_.op >= GroupNonUniformInverseBallot && inst_.op <= GroupNonUniformBallotFindMSB;
    *result(self) = reads_ballot ? read_ballot(self, other) : vote(self);
  }

  // A local id may have three dimensions.
  uint64_t lane_named_by(const Invocation& self) const {
    uint64_t lane = 0;
    for (uint32_t axis = std::min(inst_.operands[first_ + 1].type->cells, 3U); axis-- > 0;)
      lane = lane * local_size_[axis] + argument(self, 1)[axis].bits;
    return lane;
  }

  Cell has_same_value(const Invocation& one, const Invocation& other) const {
    const Type& type = *inst_.operands[first_].type;
    const uint32_t width = type.scalar.width;
    Cell answer{1};
    for (uint32_t i = 0; i < type.cells; ++i) {
      const Cell left = argument(one)[i];
      const Cell right = argument(other)[i];
      if (type.scalar.is_float() ? to_real(left.bits, width) != to_real(right.bits, width)
                                 : left.bits != right.bits)
        answer.bits = 0;
      answer.flaws |= left.flaws | right.flaws;
    }
    return answer;
  }

  void ballot(Invocation& self) const {
    std::fill_n(result(self), 4, Cell());
    for (const Invocation* voter : group_) {
      const Cell choice = inst_.op != GroupNonUniformPartitionEXT ? *argument(*voter)
                          : voter == &self                        ? Cell{1}
                                                                  : has_same_value(self, *voter);
      Cell& word = result(self)[lane_of(*voter) / 32 % 4];
      word.bits |= choice.bits << lane_of(*voter) % 32;
      word.flaws |= choice.flaws;
    }
  }

  Cell read_ballot(const Invocation& self, Cell index) const {
    Ballot set;
    Cell answer{.flaws = index.flaws};
    for (uint32_t lane = 0; lane < std::min<size_t>(lanes_, set.size()); ++lane) {
      set[lane] = (argument(self)[lane / 32].bits >> lane % 32 & 1) != 0;
      answer.flaws |= argument(self)[lane / 32].flaws;
    }
    const uint32_t own = lane_of(self);
    if (inst_.op == GroupNonUniformBallotBitCount) {
      const auto kind = static_cast<GroupOperation>(inst_.literals[0]);
      const uint32_t end = kind == GroupOperation::Reduce
                               ? lanes_
                               : own + (kind == GroupOperation::InclusiveScan ? 1 : 0);
      answer.bits = end == 0 ? 0 : (set << (set.size() - end)).count();
    } else if (one_of(inst_.op, GroupNonUniformInverseBallot, GroupNonUniformBallotBitExtract)) {
      const uint64_t lane = inst_.op == GroupNonUniformInverseBallot ? own : index.bits;
      if (lane >= lanes_) return kUndefinedCell;
      answer.bits = set[lane] ? 1 : 0;
    } else {
      if (set.none()) return kUndefinedCell;
      const bool wants_lowest = inst_.op == GroupNonUniformBallotFindLSB;
      for (answer.bits = wants_lowest ? 0 : lanes_ - 1; !set[answer.bits];)
        answer.bits += wants_lowest ? 1 : -1;
    }
    return answer;
  }

  Cell vote(const Invocation& self) const {
    const bool wants_any =
        one_of(inst_.op, GroupNonUniformAny, GroupAny, SubgroupAnyKHR, GroupNonUniformQuadAnyKHR);
    const bool compares = one_of(inst_.op, GroupNonUniformAllEqual, SubgroupAllEqualKHR);
    const bool in_quad = one_of(inst_.op, GroupNonUniformQuadAllKHR, GroupNonUniformQuadAnyKHR);
    Cell answer{wants_any ? 0U : 1U};
    for (const Invocation* voter : group_) {
      if (in_quad && lane_of(*voter) / 4 != lane_of(self) / 4) continue;
      const Cell choice = compares ? has_same_value(self, *voter) : *argument(*voter);
      if ((choice.bits != 0) == wants_any) answer.bits = wants_any ? 1 : 0;
      answer.flaws |= choice.flaws;
    }
    return answer;
  }

  // A coarse derivative, and one that may be either, is that of the quad's first row or column.
  void differentiate(Invocation& self) const {
    const bool is_fine = one_of(inst_.op, DPdxFine, DPdyFine, FwidthFine);
    const uint32_t lane = is_fine ? lane_of(self) : lane_of(self) / 4 * 4;
    const uint32_t width = inst_.type->scalar.width;
    for (uint32_t i = 0; i < inst_.type->cells; ++i) {
      uint32_t flaws = 0;
      const auto sample = [&](uint32_t at) {
        const Invocation* source = in_lane(at);
        const Cell cell = source ? argument(*source)[i] : kUndefinedCell;
        flaws |= cell.flaws;
        return to_real(cell.bits, width);
      };
      const auto along = [&](uint32_t bit) { return sample(lane | bit) - sample(lane & ~bit); };
      const double slope = one_of(inst_.op, DPdx, DPdxFine, DPdxCoarse) ? along(1)
                           : one_of(inst_.op, DPdy, DPdyFine, DPdyCoarse)
                               ? along(2)
                               : std::abs(along(1)) + std::abs(along(2));
      result(self)[i] = floats_.write(slope, width, inst_.floats);
      result(self)[i].flaws |= flaws;
    }
  }

  void reduce(Op combiner) const {
    const auto kind = static_cast<GroupOperation>(inst_.literals[0]);
    if (kind > GroupOperation::ClusteredReduce) return reduce_partitions(combiner, kind);
    const uint64_t cluster =
        kind == GroupOperation::ClusteredReduce ? argument(*group_.front(), 1)->bits : lanes_;
    if (cluster == 0 || cluster > lanes_)
      undefined_behaviour("the cluster is larger than the subgroup");
    for (std::span<Invocation* const> rest = group_; !rest.empty();) {
      size_t count = 1;
      while (count < rest.size() && lane_of(*rest[count]) / cluster == lane_of(*rest[0]) / cluster)
        ++count;
      for (uint32_t i = 0; i < inst_.type->cells; ++i)
        reduce_cell(combiner, kind, rest.first(count), i);
      rest = rest.subspan(count);
    }
  }

  // Each invocation's ballot names those that share its part.
  void reduce_partitions(Op combiner, GroupOperation partitioned) const {
    using enum GroupOperation;
    const GroupOperation kind = partitioned == PartitionedReduceEXT          ? Reduce
                                : partitioned == PartitionedInclusiveScanEXT ? InclusiveScan
                                                                             : ExclusiveScan;
    std::map<std::vector<Invocation*>, std::vector<Invocation*>> claims;
    for (Invocation* self : group_) {
      std::vector<Invocation*> part;
      std::ranges::copy_if(group_, std::back_inserter(part), [&](const Invocation* it) {
        return (argument(*self, 1)[lane_of(*it) / 32 % 4].bits >> lane_of(*it) % 32 & 1) != 0;
      });
      claims[part].push_back(self);
    }
    for (const auto& [part, claimants] : claims) {
      if (part != claimants) undefined_behaviour("the ballots are not a partition");
      for (uint32_t i = 0; i < inst_.type->cells; ++i) reduce_cell(combiner, kind, part, i);
    }
  }

  void reduce_cell(Op combiner, GroupOperation kind, std::span<Invocation* const> cluster,
                   uint32_t at) const {
    const Scalar scalar = inst_.type->scalar;
    Cell total = identity_of(combiner, scalar.width);
    for (Invocation* each : cluster) {
      const Cell before = total;
      const Cell own = argument(*each)[at];
      total = each == cluster.front()
                  ? own
                  : combine(combiner, scalar, total, own, inst_.floats, floats_);
      result(*each)[at] = kind == GroupOperation::ExclusiveScan ? before : total;
    }
    if (one_of(kind, GroupOperation::InclusiveScan, GroupOperation::ExclusiveScan)) return;
    for (Invocation* each : cluster) result(*each)[at] = total;
  }

  const Instruction& inst_;
  std::span<Invocation* const> group_;
  uint32_t lanes_;
  std::array<uint32_t, 3> local_size_;
  FloatUnit& floats_;
  size_t first_;
};

}  // namespace

bool is_collective(Op op) {
  return has_scope(op) || is_derivative(op) ||
         one_of(op, SubgroupBallotKHR, SubgroupFirstInvocationKHR, SubgroupAllKHR, SubgroupAnyKHR,
                SubgroupAllEqualKHR, SubgroupReadInvocationKHR, GroupNonUniformQuadAllKHR,
                GroupNonUniformQuadAnyKHR, GroupNonUniformPartitionEXT, MemoryNamedBarrier);
}

bool is_run_by_one(Op op) {
  return op >= GroupReserveReadPipePackets && op <= GroupCommitWritePipe;
}

bool spans_workgroup(Operation operation) {
  if (operation.inst.op == MemoryNamedBarrier) return true;
  return has_scope(operation.inst.op) && operation.cells(0)->bits <= raw(Scope::Workgroup);
}

void run_collective(const Instruction& inst, std::span<Invocation* const> group, uint32_t lanes,
                    std::array<uint32_t, 3> local_size, FloatUnit& floats) {
  Collective(inst, group, lanes, local_size, floats).run();
}

}  // namespace spur::execute
