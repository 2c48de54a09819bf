// Merges the globals that mean the same, in whichever modules they stand.
#include <numeric>

#include "link/signatures.hpp"
#include "link/steps.hpp"
#include "semantics/effects.hpp"

namespace spur::linking {
namespace {

// Each round tells types apart behind one more pointer.
constexpr uint32_t kMaxRounds = 64;

bool is_continuation(Op op) {
  return one_of(op, Op::TypeStructContinuedINTEL, Op::ConstantCompositeContinuedINTEL,
                Op::SpecConstantCompositeContinuedINTEL);
}

bool is_pointer(Op op) { return one_of(op, Op::TypePointer, Op::TypeUntypedPointerKHR); }

// Finds for each global the first one that equals it.
class Classifier {
 public:
  explicit Classifier(const Program& program)
      : program_(program), decorations_(program), leaders_(program.size()) {
    for (const Section section : {Section::Imports, Section::Globals}) {
      for (const Id inst : program.section(section)) {
        if (can_merge(inst)) candidates_.push_back(inst);
        has_cycles_ |= program.op(inst) == Op::TypeForwardPointer;
      }
    }
  }

  // Types can contain themselves, but only through pointers. So all pointers are first assumed
  // equal, and the assumption is refined until it holds.
  std::vector<Id> run() && {
    std::vector<Id> assumed(program_.size(), 0);
    for (uint32_t round = 0; has_cycles_ && round < kMaxRounds; ++round) {
      classify([&](Id id) { return is_pointer(program_.op(id)) ? assumed[id] : leaders_[id]; });
      if (leaders_ == assumed) return std::move(leaders_);
      assumed = leaders_;
    }
    classify([&](Id id) { return leaders_[id]; });
    return std::move(leaders_);
  }

 private:
  bool can_merge(Id inst) const {
    const Op op = program_.op(inst);
    if (!grammar::find(op)->has_result) return false;
    if (inst + 1 < program_.size() && is_continuation(program_.op(inst + 1))) return false;
    // An entry point may have only one variable for each built-in.
    if (is_variable(op)) return decorations_.has(inst, Decoration::BuiltIn);
    return op == Op::ExtInstImport ||
           effects(op).has(Effect::IsType, Effect::IsConstant, Effect::IsSpecConstant);
  }

  template <typename NameOf>
  void classify(NameOf&& name_of) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    std::unordered_map<Signature, Id> first_with(candidates_.size());
    for (const Id inst : candidates_) {
      Signature signature;
      append_signature(signature, program_, inst, 1, name_of);
      signature += decorations_.signature(inst, name_of);
      leaders_[inst] = first_with.try_emplace(std::move(signature), inst).first->second;
    }
  }

  const Program& program_;
  const Decorations decorations_;
  std::vector<Id> candidates_;
  std::vector<Id> leaders_;
  bool has_cycles_ = false;
};

void remove_needless_forward_pointers(Program& program) {
  std::vector<bool> is_announced(program.size());
  for (const Id inst : program.section(Section::Globals)) {
    if (program.op(inst) != Op::TypeForwardPointer) continue;
    const Id pointer = program.operand(inst, 1);
    if (pointer < inst || is_announced[pointer]) program.remove(inst);
    is_announced[pointer] = true;
  }
}

// OpCopyLogical needs two distinct types.
void simplify_logical_copies(Program& program) {
  for (const Id inst : program.section(Section::Functions)) {
    if (program.op(inst) != Op::CopyLogical) continue;
    const Id source = program.operand(inst, 3);
    if (program.kinds(source)[kTypeWord] == OperandKind::IdResultType &&
        program.operand(source, kTypeWord) == program.operand(inst, kTypeWord))
      program.set_word(inst, 0, raw(Op::CopyObject));
  }
}

}  // namespace

void merge_globals(Program& program) {
  const std::vector<Id> leaders = Classifier(program).run();
  for (Id inst = 1; inst < leaders.size(); ++inst) {
    if (leaders[inst] != inst) program.replace(inst, leaders[inst]);
  }
  remove_needless_forward_pointers(program);
  simplify_logical_copies(program);
}

}  // namespace spur::linking
