#include "execute/stepper.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "execute/compute.hpp"

namespace spur::execute {
namespace {

using StepKind = Step::Kind;

float as_float(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

// False at the first lane that needs the general path, which then does them all again.
template <typename Work>
bool on_integers(const Step& step, Cell* registers, Work&& work, uint32_t right_below = 0) {
  for (uint32_t i = 0; i < step.count; ++i) {
    const Cell left = registers[step.a + i];
    const Cell right = registers[step.b + i];
    if ((left.flaws | right.flaws) != 0 || (right_below != 0 && right.bits >= right_below))
      return false;
    registers[step.result + i] = {static_cast<uint32_t>(
        work(static_cast<uint32_t>(left.bits), static_cast<uint32_t>(right.bits)))};
  }
  return true;
}

template <typename Work>
bool on_floats(const Step& step, Cell* registers, Work&& work, uint32_t right_step = 1) {
  for (uint32_t i = 0; i < step.count; ++i) {
    const Cell left = registers[step.a + i];
    const Cell right = registers[step.b + i * right_step];
    const float result = work(as_float(left.bits), as_float(right.bits));
    if (!std::isfinite(result)) return false;
    registers[step.result + i] = {std::bit_cast<uint32_t>(result), left.flaws | right.flaws};
  }
  return true;
}

bool take_shortcut(const Step& step, Cell* cells, bool is_noisy) {
  using Bits = uint32_t;
  switch (step.kind) {
    case StepKind::IAdd: return on_integers(step, cells, std::plus());
    case StepKind::ISub: return on_integers(step, cells, std::minus());
    case StepKind::IMul: return on_integers(step, cells, std::multiplies());
    case StepKind::And: return on_integers(step, cells, std::bit_and());
    case StepKind::Or: return on_integers(step, cells, std::bit_or());
    case StepKind::Xor: return on_integers(step, cells, std::bit_xor());
    case StepKind::ShiftLeft:
      return on_integers(
          step, cells, [](Bits x, Bits y) { return x << y; }, 32);
    case StepKind::ShiftRight:
      return on_integers(
          step, cells, [](Bits x, Bits y) { return x >> y; }, 32);
    case StepKind::IEqual: return on_integers(step, cells, std::equal_to());
    case StepKind::INotEqual: return on_integers(step, cells, std::not_equal_to());
    case StepKind::ULess: return on_integers(step, cells, std::less());
    case StepKind::SLess:
      return on_integers(step, cells, [](Bits x, Bits y) {
        return static_cast<int32_t>(x) < static_cast<int32_t>(y);
      });
    case StepKind::FLess:
      return on_integers(step, cells, [](Bits x, Bits y) { return as_float(x) < as_float(y); });
    case StepKind::FAdd: return !is_noisy && on_floats(step, cells, std::plus());
    case StepKind::FSub: return !is_noisy && on_floats(step, cells, std::minus());
    case StepKind::FMul: return !is_noisy && on_floats(step, cells, std::multiplies());
    case StepKind::Scale: return !is_noisy && on_floats(step, cells, std::multiplies(), 0);
    default: return false;
  }
}

}  // namespace

void Stepper::advance(Invocation& invocation) {
  const Step* step = invocation.next;
  try {
    invocation.next = run_until_waiting(invocation, step);
  } catch (Halt& halt) {
    if (step->inst) halt.instruction = step->inst->index;
    halt.invocation = invocation.number;
    throw;
  }
  if (invocation.next) find_position(invocation, *invocation.next);
}

const Step* Stepper::run_until_waiting(Invocation& invocation, const Step*& current) {
  const Step* const steps = program_.steps.data();
  Cell* const cells = invocation.registers.data();
  const bool is_noisy = floats_.is_noisy();
  uint64_t& unpaid_steps = memory_.host().inputs().unpaid_steps;
  for (const Step* next = current;;) {
    const Step& step = *(current = next++);
    switch (step.kind) {
      case StepKind::Enter:
        spend(step.count + std::exchange(unpaid_steps, 0));
        if (!launch_.coverage.empty()) launch_.coverage[step.a] = 1;
        break;
      case StepKind::Jump: next = steps + step.a; break;
      case StepKind::Branch:
        next = steps + (selector_of(cells[step.result]) != 0 ? step.a : step.b);
        break;
      case StepKind::Switch: next = steps + case_of(step, selector_of(cells[step.result])); break;
      case StepKind::Call:
        invocation.calls.push_back(&step);
        next = steps + step.a;
        break;
      case StepKind::Return:
        if (invocation.calls.empty()) return nullptr;
        next = invocation.calls.back() + 1;
        invocation.calls.pop_back();
        break;
      case StepKind::Move:
        for (uint32_t i = 0; i < step.count; ++i) cells[step.result + i] = cells[step.a + i];
        break;
      case StepKind::Forget: std::fill_n(cells + step.result, step.count, kUndefinedCell); break;
      case StepKind::Strip: cells[step.result].matrix_layout = 0; break;
      case StepKind::Renew: {
        const Program::Local& local = program_.locals[step.a];
        invocation.objects[step.a].reset(
            local.variable.type ? local.variable.type->size : UINT64_MAX, local.is_zeroed);
        cells[step.result] = memory_.address(kInvocation, step.a);
        break;
      }
      case StepKind::Count: ++cells[step.result].bits; break;
      case StepKind::Chain: memory_.chain({*step.inst, cells}); break;
      case StepKind::Load:
        memory_.load(invocation, *step.inst, 0, *step.inst->type, cells + step.inst->result);
        break;
      case StepKind::Store: {
        const Operand value = step.inst->operands[1];
        memory_.store(invocation, *step.inst, 0, *value.type, cells + value.first);
        break;
      }
      case StepKind::Effect:
        effects_.run(invocation, *step.inst);
        if (!invocation.next) return nullptr;
        break;
      case StepKind::Collective: return &step;
      case StepKind::RequireUniform: require_uniform(invocation, step); break;
      case StepKind::Trace: launch_.on_trace(invocation.number, {*step.inst, cells}); break;
      default:
        if (!take_shortcut(step, cells, is_noisy) && !compute({*step.inst, cells}, floats_))
          effects_.make_up({*step.inst, cells});
    }
  }
}

uint64_t Stepper::selector_of(Cell cell) const {
  if (!cell.is_defined() && launch_.is_exacting)
    undefined_behaviour("it branches on an undefined value");
  return cell.bits;
}

uint32_t Stepper::case_of(const Step& step, uint64_t selector) const {
  const auto cases = std::span(program_.cases).subspan(step.b, step.count);
  const auto found = std::ranges::lower_bound(cases, selector, {}, &Program::Case::value);
  return found != cases.end() && found->value == selector ? found->target : step.a;
}

// For each call and then for the step itself: the loops around it with their trips, and the step.
void Stepper::find_position(Invocation& invocation, const Step& step) const {
  std::vector<uint64_t>& position = invocation.position;
  position.clear();
  const auto add = [&](const Step* at) {
    const size_t start = position.size();
    position.push_back(static_cast<uint64_t>(at - program_.steps.data()));
    for (uint32_t loop = at->inst->loop; loop != Instruction::kNoLoop;
         loop = program_.loops[loop].outer) {
      position.push_back(invocation.registers[program_.loops[loop].trips].bits);
      position.push_back(program_.loops[loop].first_step);
    }
    std::reverse(position.begin() + static_cast<ptrdiff_t>(start), position.end());
  };
  std::ranges::for_each(invocation.calls, add);
  add(&step);
}

void Stepper::require_uniform(Invocation& invocation, const Step& step) {
  const Operand operand = step.inst->operands[step.a];
  const Cell cell = invocation.registers[operand.first];
  if (!cell.is_defined()) return;
  find_position(invocation, step);
  uint64_t key = invocation.local_index / launch_.subgroup_size;
  for (const uint64_t part : invocation.position) key = mix(key, part);
  const bool is_pointer = operand.type->is_pointer();
  const bool is_push_constant = is_pointer && operand.type->storage == StorageClass::PushConstant;
  const uint64_t own =
      is_pointer && !is_push_constant ? memory_.resource_of(cell).value_or(UINT32_MAX) : cell.bits;
  const uint64_t first = uniform_values_.try_emplace(key, own).first->second;
  if (first == own) return;
  if (is_push_constant)
    undefined_behaviour("an index into a push constant differs between invocations");
  // Choosing among different variables needs no decoration.
  const Resources& resources = memory_.resources();
  for (const uint32_t shift : {0, 32}) {
    const auto a = static_cast<uint32_t>(first >> shift);
    const auto b = static_cast<uint32_t>(own >> shift);
    if (a != b && std::max(a, b) < resources.size() && resources[a].first == resources[b].first &&
        resources[a].second == resources[b].second)
      undefined_behaviour(
          "the index of a descriptor differs between invocations, and lacks NonUniform");
  }
}

}  // namespace spur::execute
