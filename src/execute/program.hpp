// One entry point and all that it calls, lowered to a list of steps on registers.
#pragma once

#include <set>

#include "execute/entry_point.hpp"
#include "execute/feed.hpp"
#include "execute/unbound_variables.hpp"

namespace spur::execute {

struct Step {
  enum class Kind : uint8_t {
    Enter,   // Block number `a` begins, which costs `count`.
    Jump,    // To step `a`.
    Branch,  // On register `result`, to step `a` or `b`.
    Switch,  // On register `result`, among `count` cases from `b` on; or else to step `a`.
    Call,    // Step `a`.
    Return,
    Move,    // `count` cells from register `a`.
    Forget,  // Makes `count` cells undefined.
    Strip,   // Leaves of a pointer only its address.
    Renew,   // Makes object `a` of the invocation undefined.
    Count,   // Adds one to a loop's trips.
    Compute,
    // Shortcuts for Compute on `count` lanes of 32 bits, in registers `a` and `b`.
    IAdd,
    ISub,
    IMul,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    IEqual,
    INotEqual,
    ULess,
    SLess,
    FAdd,
    FSub,
    FMul,
    Scale,
    FLess,
    Chain,
    Load,
    Store,
    Effect,          // Any other instruction that one invocation runs alone.
    Collective,      // Waits for the others that run it together.
    RequireUniform,  // Of the pointer or handle that is operand `a`.
    Trace,
  };

  Kind kind;
  Register result = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t count = 0;
  const Instruction* inst = nullptr;
};

struct Program {
  struct Case {
    uint64_t value;
    uint32_t target;
  };
  struct Loop {
    uint32_t first_step;
    Register trips;
    uint32_t outer;
  };
  // A variable that is bytes and belongs to one invocation. Its place is its object's number.
  struct Local {
    Variable variable;
    bool is_zeroed;
  };

  // A function that a kernel enqueues.
  struct Enqueued {
    uint32_t step;
    std::vector<Operand> parameters;
  };

  // Throws a Halt if the module needs what the interpreter lacks. With `traces`, a Trace step
  // follows each instruction.
  Program(const binary::View& view, const Annotations& annotations, EntryPoint entry,
          const Specialization& specialization, bool traces = false);

  Declarations declarations;
  EntryPoint entry_point;
  Modes modes;
  UnboundVariables unbound;
  // For a stage among others: where its inputs come from, and the only locations whose outputs
  // count, since the rest go to the next stage.
  FeedMaker make_feed;
  std::optional<std::set<uint32_t>> seen_locations;

  // Blocks are in structured order, so of two steps in a function the earlier one runs first,
  // unless a loop comes between. A run begins at step 0.
  std::vector<Step> steps;
  std::deque<Instruction> instructions;
  std::vector<Case> cases;
  std::vector<Loop> loops;
  uint32_t block_count = 0;

  std::vector<Operand> parameters;
  std::optional<Operand> result;
  std::map<uint32_t, Enqueued> enqueued;  // By id.
  // The global variables that it uses, other than those in registers.
  std::vector<Variable> globals;
  std::vector<Local> locals;
  // In steps: what an invocation spends on the other global variables before its first block.
  uint64_t cost_of_globals = 0;

  // Its invocations wait for each other or share memory, so none can be left out.
  bool cooperates = false;
  bool requires_uniformity = false;
  // Some of its float instructions may round otherwise on another device.
  bool has_floats = false;
};

// The function of an OpEnqueueKernel.
inline uint32_t enqueued_by(const binary::InstView& inst) { return inst.word(9); }

// What the low bits of an object's number say: who has that object.
enum Owner : uint8_t { kNobody, kInvocation, kWorkgroup, kHost, kOwnerCount };

}  // namespace spur::execute
