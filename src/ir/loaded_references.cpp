#include "ir/loaded_references.hpp"

#include "ir/loaded_records.hpp"
#include "ir/ops.hpp"
#include "support/failure.hpp"

namespace spur::ir {
namespace {

Function function_of(Inst inst) {
  if (inst.is_global()) return {};
  return inst.is(Op::Label) ? Block(inst).function() : inst.block().function();
}

bool takes_label(Op op, uint32_t index) {
  if (op == Op::Phi) return index % 2 == 1;
  if (one_of(op, Op::BranchConditional, Op::Switch)) return index != 0;
  return one_of(op, Op::Branch, Op::SelectionMerge, Op::LoopMerge);
}

class ReferenceCheck {
 public:
  ReferenceCheck(const binary::View& view, Inst user)
      : view_(view),
        source_(source_of(view, user.handle())),
        user_(user),
        function_(function_of(user)) {}

  void run() const {
    const bool is_lenient = is_non_semantic(source_.ext_set()) && user_.type();
    const std::span<const Slot> slots = user_.graph().slots_of(user_.record());
    for (uint32_t i = 0; i < slots.size(); ++i) {
      if (slots[i].user == 0) continue;
      const Inst value = user_.at(slots[i].value);
      if (function_ && !value.is_global() && function_of(value) != function_)
        reject("{} uses id {}, which belongs to another function", value.id());
      if (is_lenient) {
        // A non-semantic instruction may name any id, but no pass expects that of a block, or of a
        // function's value from outside. One that looks ahead must still do so.
        if (value.is(Op::Label) || (!function_ && !value.is_global()))
          user_.set_operand(i, source_.op() == Op::ExtInst ? user_.type() : user_);
      } else if (takes_label(source_.op(), i)) {
        check_block(value);
      } else if (function_ && value.is(Op::Label)) {
        reject("{} needs a value, and id {} is a label", value.id());
      }
    }
    if (const auto call = user_.as<Call>()) check_call(call);
    if (const auto entry_point = user_.as<EntryPoint>()) check_function(entry_point.function());
  }

 private:
  // The first field of the message is the user's opcode.
  template <typename... Args>
  [[noreturn, gnu::cold]] void reject(
      fmt::format_string<const std::string_view&, const Args&...> format,
      const Args&... args) const {
    fail_at(ErrorKind::InvalidModule, {.index = view_.word_offset_of(source_)}, format,
            grammar::name(source_.op()), args...);
  }

  void check_block(Inst target) const {
    if (!target.is(Op::Label)) reject("{} needs a label, and id {} is not one", target.id());
    if (source_.op() != Op::Phi && target == function_.entry())
      reject("{} targets a function's first block");
  }

  void check_function(Inst callee) const {
    if (!callee.is(Op::Function)) reject("{} needs a function, and id {} is not one", callee.id());
  }

  void check_call(Call call) const {
    check_function(call.callee());
    uint32_t count = 0;
    for ([[maybe_unused]] const Inst parameter : call.callee().parameters()) ++count;
    if (count != call.argument_count())
      reject("{} passes {} arguments to {} parameters", call.argument_count(), count);
  }

  const binary::View& view_;
  const binary::InstView& source_;
  Inst user_;
  Function function_;
};

}  // namespace

void check_references(const binary::View& view, Inst user) { ReferenceCheck(view, user).run(); }

}  // namespace spur::ir
