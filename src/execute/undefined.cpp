#include "execute/undefined.hpp"

#include "execute/machine.hpp"

namespace spur::execute {
namespace {

constexpr uint32_t kSeeds = 32;
constexpr uint64_t kStepsPerRun = 200'000;

uint32_t failing_seeds(const Program& program) {
  // The module's own constants would make the inputs change with it.
  const Dictionary none;
  Machine machine(program);
  Resources resources;
  uint32_t seeds = 0;
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    Inputs inputs(resources, Generator(seed, none));
    const Launch launch{
        .lanes = 4, .is_whole = program.cooperates, .max_steps = kStepsPerRun, .is_exacting = true};
    const std::optional<Halt> halt = machine.run(inputs, launch).halt;
    if (halt && halt->reason == Halt::Reason::UndefinedBehaviour) seeds |= 1U << seed;
  }
  return seeds;
}

}  // namespace

uint32_t seeds_with_undefined_behaviour(const Subject& subject) {
  uint32_t seeds = 0;
  for (const EntryPoint& entry_point : subject.entry_points()) {
    try {
      seeds |= failing_seeds(Program(subject.view(), subject.annotations(), entry_point, {}));
    } catch (const Halt& halt) {
      if (halt.reason == Halt::Reason::UndefinedBehaviour) return UINT32_MAX;
    }
  }
  return seeds;
}

}  // namespace spur::execute
