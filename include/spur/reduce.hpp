// The reducer: it shrinks a module for as long as a test still finds it interesting.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"
#include "spur/target_env.hpp"
#include "spur/validate.hpp"

namespace spur::reduction {

struct Instruction {
  // One word. A string or a wide number takes several.
  struct Operand {
    uint32_t word = 0;
    bool is_id = false;
  };

  uint32_t opcode = 0;
  uint32_t type_id = 0;           // 0 for none.
  uint32_t result_id = 0;         // 0 for none.
  std::vector<Operand> operands;  // What follows the result.
  uint32_t function = 0;          // The id of the function that it is part of, or 0.
  // Set this instead of erasing it, so that other opportunities can tell. Its names, its
  // decorations and its places in the interfaces of entry points go with it.
  bool is_removed = false;
};

// The copy of the module from which one candidate is made. Only the reducer makes drafts.
class SPUR_API Draft {
 public:
  // In order. An opportunity may change them and insert new ones.
  virtual std::list<Instruction>& instructions() = 0;
  // Null unless the module defined `id` before any change.
  virtual Instruction* definition(uint32_t id) = 0;
  virtual uint32_t new_id() = 0;

 protected:
  ~Draft() = default;
};

// One change to the draft in which it was found.
class SPUR_API Opportunity {
 public:
  virtual ~Opportunity() = default;

  // Asked just before apply(), since other opportunities may have been applied in the meantime.
  virtual bool is_applicable() const = 0;
  virtual void apply() = 0;
};

using Opportunities = std::vector<std::unique_ptr<Opportunity>>;

class SPUR_API Finder {
 public:
  virtual ~Finder() = default;

  virtual std::string_view name() const = 0;
  // Must give the same list for the same module. Runs of neighbours are applied together, last to
  // first. Unless `target_function` is 0, only that function may change and globals may be added.
  virtual Opportunities find(Draft& draft, uint32_t target_function) const = 0;
  // Whether it leaves it to the validator to say which of its changes are legal. Its invalid
  // candidates are then no error, even with fail_on_validation_error.
  virtual bool guesses() const { return false; }
};

using Finders = std::vector<std::shared_ptr<const Finder>>;

// Coarse ones first. Their opportunities cannot share a list with those of other finders.
SPUR_API Finders builtin_finders();

}  // namespace spur::reduction

namespace spur {

// With more than one job, it is called from several threads at once. What it throws is passed on.
using InterestingnessTest = std::function<bool(std::span<const uint32_t> candidate)>;

struct ReduceProgress {
  size_t words = 0;    // Of the best module so far.
  uint64_t tests = 0;  // Calls of the test, the one on the input included.
  std::string_view finder;
};

struct ReduceOptions {
  // They take turns in this order.
  reduction::Finders finders = reduction::builtin_finders();
  // The id of the only function that may change; 0 for the whole module.
  uint32_t target_function = 0;
  // Stops after this many candidates. Those that other jobs tested in vain do not count.
  std::optional<uint32_t> step_limit;
  // How many tests run at once. The result is the same for any number.
  uint32_t jobs = 1;
  // Whether the built-in finders may bring in OpUndef, or leave a local variable unwritten.
  bool allow_undef = true;
  // The interpreter runs each candidate on a fixed set of inputs. One is refused if it
  // has undefined behaviour on an input on which the module has none.
  bool keep_defined = false;
  // Tries numbering the ids from 1 as the last step, unless there is a target function.
  bool compact_ids = true;

  TargetEnv env = kDefaultTargetEnv;
  ValidateOptions validation;
  // Validates neither the input nor the candidates. They only have to decode.
  bool allow_invalid = false;
  // An invalid candidate is an error, instead of being passed over.
  bool fail_on_validation_error = false;

  // These are called on the thread that called reduce().
  // With the input once it has passed the test, then with each module that takes its place.
  std::function<void(std::span<const uint32_t> module)> on_best;
  // If the input breaks one of the validator's extra rules, which then bind no candidate.
  std::function<void(std::string_view message)> on_warning;
  // After each step.
  std::function<void(const ReduceProgress&)> on_progress;
  // Asked before each candidate is made.
  std::function<bool()> should_stop;
};

struct Reduction {
  enum class Ending : uint8_t { Complete, StepLimit, Stopped };

  std::vector<uint32_t> module;  // The smallest that passed the test.
  uint64_t tests = 0;
  Ending ending = Ending::Complete;
};

// Fails if `module` is invalid or not interesting. The test never sees the same words twice.
SPUR_API Result<Reduction> reduce(std::span<const uint32_t> module, const InterestingnessTest& test,
                                  const ReduceOptions& options = {});

}  // namespace spur
