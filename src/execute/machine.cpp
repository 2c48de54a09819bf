#include "execute/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "execute/collectives.hpp"
#include "execute/stepper.hpp"

namespace spur::execute {

class Machine::Run {
 public:
  Run(Machine& machine, const Launch& launch, HostObjects& host)
      : machine_(machine),
        program_(machine.program_),
        launch_(launch),
        seed_(host.inputs().generator().seed()),
        floats_(launch.is_exacting, launch.noise),
        memory_(program_, host, launch.contention),
        stage_(program_, launch, memory_),
        effects_(program_, launch, memory_, stage_, floats_),
        stepper_(program_, launch, memory_, effects_, floats_) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    for (std::unique_ptr<Invocation>& each : waiting_) machine_.spare_.push_back(std::move(each));
    for (const std::unique_ptr<Invocation>& each : machine_.spare_) each->objects.clear();
  }

  uint64_t steps() const { return stepper_.steps(); }
  uint64_t waits() const { return waits_; }
  bool might_have_halted() const { return floats_.has_converted_undefined(); }

  void dispatch() {
    launch_.workgroups ? run_all_workgroups() : run_some_workgroup();
    is_whole_ = true;
    while (std::optional<Child> child = effects_.queue().next()) {
      stage_.begin_child(std::move(*child));
      run_all_workgroups();
    }
  }

 private:
  void run_some_workgroup() {
    const auto pick = [&](uint32_t axis) {
      const uint32_t count = stage_.workgroups()[axis];
      return mix(seed_, 30) % 2 == 0 ? 0 : static_cast<uint32_t>(mix(seed_, 31 + axis) % count);
    };
    run_workgroup({pick(0), pick(1), pick(2)});
  }

  void run_all_workgroups() {
    const Extent count = stage_.workgroups();
    if (volume_of(count) == 0) return;
    for (uint32_t z = 0; z < count[2]; ++z) {
      for (uint32_t y = 0; y < count[1]; ++y) {
        for (uint32_t x = 0; x < count[0]; ++x) run_workgroup({x, y, z});
      }
    }
  }

  void run_workgroup(Extent id) {
    stage_.begin_workgroup(id);
    stepper_.begin_workgroup();
    const bool has_workgroups = program_.entry_point.has_workgroups();
    const bool is_whole = has_workgroups && is_whole_;
    count_ = is_whole         ? stage_.size()
             : has_workgroups ? std::min(launch_.lanes, stage_.size())
                              : launch_.lanes;
    const bool starts_anywhere = has_workgroups && mix(seed_, 34) % 2 == 0;
    const auto first =
        static_cast<uint32_t>(starts_anywhere ? mix(seed_, 35) % (stage_.size() - count_ + 1) : 0);
    for (uint32_t index = first; index - first < count_; ++index) start(index);
    while (!waiting_.empty()) {
      for (size_t begin = 0; begin < waiting_.size();) begin = run_subgroup(begin);
      retire();
      if (!waiting_.empty() && !pass_named_barrier()) pass_barrier();
    }
    stage_.publish_shared_outputs();
  }

  void start(uint32_t local_index) {
    constexpr uint64_t kMostCells = 1 << 25;
    const std::vector<Cell>& constants = program_.declarations.registers();
    if ((waiting_.size() + 1) * constants.size() > kMostCells)
      unsupported(
          fmt::format("a workgroup whose values take over {} MB", kMostCells * sizeof(Cell) >> 20));
    if (machine_.spare_.empty()) {
      machine_.spare_.push_back(std::make_unique<Invocation>());
      machine_.spare_.back()->registers = constants;
    }
    Invocation& invocation = *waiting_.emplace_back(std::move(machine_.spare_.back()));
    machine_.spare_.pop_back();
    invocation.local_index = local_index;
    invocation.number = started_++;
    invocation.events = 0;
    invocation.calls.clear();
    invocation.next = program_.steps.data();
    stepper_.spend(stage_.cost_of_beginning());
    stage_.begin(invocation);
    resume(invocation);
    if (invocation.next) return;
    machine_.spare_.push_back(std::move(waiting_.back()));
    waiting_.pop_back();
  }

  void resume(Invocation& invocation) {
    stepper_.advance(invocation);
    if (!invocation.next) effects_.finish(invocation);
  }

  void retire() {
    for (std::unique_ptr<Invocation>& each : waiting_) {
      if (!each->next) machine_.spare_.push_back(std::move(each));
    }
    std::erase(waiting_, nullptr);
  }

  uint32_t subgroup_of(const Invocation& invocation) const {
    return invocation.local_index / launch_.subgroup_size;
  }

  static bool is_at_barrier(Invocation& invocation) {
    return spans_workgroup(invocation.at_work(*invocation.next->inst));
  }

  // Until each of its invocations has ended or waits for the workgroup. Returns where the next
  // subgroup begins.
  size_t run_subgroup(size_t begin) {
    size_t end = begin;
    while (end < waiting_.size() && subgroup_of(*waiting_[end]) == subgroup_of(*waiting_[begin]))
      ++end;
    for (std::vector<Invocation*> group;; group.clear()) {
      for (size_t at = begin; at < end; ++at) {
        Invocation& each = *waiting_[at];
        if (!each.next || is_at_barrier(each)) continue;
        if (!group.empty() && each.position < group.front()->position) group.clear();
        if (group.empty() || each.position == group.front()->position) group.push_back(&each);
      }
      if (group.empty()) return end;
      run_together(group, launch_.subgroup_size);
    }
  }

  // False if none has all the subgroups that it waits for.
  bool pass_named_barrier() {
    struct Arrivals {
      std::vector<Invocation*> invocations;
      uint32_t subgroups = 0;
    };
    std::map<uint64_t, Arrivals> barriers;
    for (const std::unique_ptr<Invocation>& each : waiting_) {
      if (each->next->inst->op != Op::MemoryNamedBarrier) continue;
      const uint64_t handle = each->at_work(*each->next->inst).cells(0)->bits;
      Arrivals& arrived = barriers[handle];
      const bool is_new = arrived.invocations.empty() ||
                          subgroup_of(*arrived.invocations.back()) != subgroup_of(*each);
      if (is_new && arrived.subgroups == (handle & UINT32_MAX)) continue;
      arrived.subgroups += is_new ? 1 : 0;
      arrived.invocations.push_back(each.get());
    }
    for (const auto& [handle, arrived] : barriers) {
      if (arrived.subgroups == 0 || arrived.subgroups != (handle & UINT32_MAX)) continue;
      run_together(arrived.invocations, UINT32_MAX);
      retire();
      return true;
    }
    return false;
  }

  void pass_barrier() {
    std::vector<Invocation*> group;
    for (const std::unique_ptr<Invocation>& each : waiting_) {
      if (each->position == waiting_.front()->position) group.push_back(each.get());
    }
    if (group.front()->next->inst->op == Op::MemoryNamedBarrier) {
      throw Halt{Halt::Reason::UndefinedBehaviour, "too few subgroups reach this barrier",
                 group.front()->next->inst->index, group.front()->number};
    }
    if (group.size() != count_) {
      throw Halt{Halt::Reason::UndefinedBehaviour,
                 fmt::format("only {} of the workgroup's {} invocations reach this barrier",
                             group.size(), count_),
                 group.front()->next->inst->index, group.front()->number};
    }
    run_together(group, UINT32_MAX);
    retire();
  }

  void run_together(std::span<Invocation* const> group, uint32_t lanes) {
    const Instruction& inst = *group.front()->next->inst;
    try {
      if (is_run_by_one(inst.op)) effects_.run(*group.front(), inst);
      run_collective(inst, group, lanes, stage_.local_size(), floats_);
    } catch (Halt& halt) {
      halt.instruction = inst.index;
      halt.invocation = group.front()->number;
      throw;
    }
    stepper_.spend(4 * group.size());
    waits_ += group.size();
    if (launch_.contention && one_of(inst.op, Op::ControlBarrier, Op::MemoryNamedBarrier))
      launch_.contention->note_barrier();
    for (Invocation* each : group) {
      ++each->next;
      resume(*each);
    }
  }

  Machine& machine_;
  const Program& program_;
  const Launch& launch_;
  uint64_t seed_;
  FloatUnit floats_;
  Memory memory_;
  Stage stage_;
  SideEffects effects_;
  Stepper stepper_;
  bool is_whole_ = launch_.is_whole;
  uint32_t count_ = 0;  // Of the invocations that run in the workgroup.
  uint32_t started_ = 0;
  uint64_t waits_ = 0;
  std::vector<std::unique_ptr<Invocation>> waiting_;  // In order of their local indexes.
};

Execution Machine::run(Inputs& inputs, const Launch& launch) {
  Execution execution{HostObjects(inputs, program_.declarations.offset_bits())};
  std::optional<Run> run;
  try {
    run.emplace(*this, launch, execution.resources).dispatch();
  } catch (Halt& halt) {
    execution.halt = std::move(halt);
  }
  if (!run) return execution;
  execution.steps = run->steps() + std::exchange(inputs.unpaid_steps, 0);
  execution.waits = run->waits();
  execution.might_have_halted = run->might_have_halted();
  return execution;
}

}  // namespace spur::execute
