// An initializer may name an imported variable, whose definition may stand in a later module.
#include <unordered_map>

#include "link/steps.hpp"
#include "support/failure.hpp"

namespace spur::linking {

void order_globals(Program& program) {
  enum class State : uint8_t { Unseen, Waiting, Placed };
  std::vector<State> states(program.size(), State::Unseen);
  const auto awaited_by = [&](Id inst) {
    Id awaited = 0;
    program.for_each_operand(inst, [&](Id operand) {
      if (program.section_of(operand) != Section::Globals) return;
      // Any other reference ahead was the input's own.
      if (is_variable(program.op(operand)) ? states[operand] != State::Placed
                                           : states[operand] == State::Waiting && operand < inst)
        awaited = std::max(awaited, operand);
    });
    return awaited;
  };

  std::unordered_map<Id, std::vector<Id>> waiting_for;
  std::vector<Id> ordered;
  std::vector<Id> ready;
  for (const Id global : program.section(Section::Globals)) {
    if (!program.is_live(global)) continue;
    ready = {global};
    for (size_t next = 0; next < ready.size(); ++next) {
      const Id inst = ready[next];
      if (const Id awaited = awaited_by(inst)) {
        states[inst] = State::Waiting;
        waiting_for[awaited].push_back(inst);
        continue;
      }
      states[inst] = State::Placed;
      ordered.push_back(inst);
      if (const auto freed = waiting_for.extract(inst))
        ready.insert(ready.end(), freed.mapped().begin(), freed.mapped().end());
    }
  }
  for (const Id global : program.section(Section::Globals)) {
    if (states[global] != State::Waiting) continue;
    fail(ErrorKind::InvalidModule,
         "{}: the initializers of global variables name each other in a circle",
         program.unit_name(global));
  }
  program.section(Section::Globals) = std::move(ordered);
}

}  // namespace spur::linking
