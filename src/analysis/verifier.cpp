#include "analysis/verifier.hpp"

#include "analysis/ssa_form.hpp"
#include "ir/ops.hpp"
#include "support/failure.hpp"

namespace spur::ir {
namespace {

class Verifier {
 public:
  Verifier(Module& module, std::string_view context) : module_(module), context_(context) {}

  void check_sections() const {
    for (uint32_t section = 1; section <= number_of(kLastSection); ++section) {
      check_list(module_.at(handle_at(section)));
      for (const Inst inst : module_.section(static_cast<Section>(section))) {
        check_operands(inst);
        if (effects(inst.op()).has(Effect::IsAnnotation))
          require(!module_.target_of(inst).is_erased(), inst, "outlived its target");
      }
    }
  }

  void check_function(Function function) const {
    if (!function.entry()) return;
    check_list(function);
    for (const Block block : function.blocks()) check_block(block);
    if (const std::optional<SsaFault> fault = find_ssa_fault(function))
      require(false, fault->inst, fault->description);
  }

 private:
  void require(bool holds, Inst inst, std::string_view fault) const {
    if (holds) return;
    fail(ErrorKind::Internal, "internal error after {}: {} (id {}, handle {}) {}", context_,
         grammar::name(inst.op()), inst.id(), inst.handle(), fault);
  }

  void check_list(Inst holder) const {
    const Body& body = module_.body(holder.handle());
    Inst previous;
    for (Inst child = module_.at(body.first); child; child = child.next()) {
      require(!child.is_erased(), child, "is erased but still listed");
      require(child.record().parent == holder.handle(), child, "has the wrong parent");
      require(child.previous() == previous, child, "has a broken link");
      previous = child;
    }
    require(previous.handle() == body.last, holder, "has the wrong last child");
  }

  void check_operands(Inst inst) const {
    require(!inst.type() || !inst.type().is_erased(), inst, "has an erased type");
    for (uint32_t i = 0; i < inst.operand_count(); ++i) {
      if (!inst.is_id(i)) continue;
      const Inst value = inst.operand(i);
      require(value && !value.is_erased(), inst, "uses an erased value");
      if (value.has(Trait::Untracked)) continue;
      const uint32_t slot = inst.record().first_slot + i;
      const uint32_t previous = module_.slots[slot].previous_use;
      const uint32_t first = inst.has(Trait::DebugInfo) ? module_.first_debug_use(value.handle())
                                                        : value.record().first_use;
      const uint32_t link = previous ? module_.slots[previous].next_use : first;
      require(link == slot, inst, "is missing from a use list");
    }
  }

  void check_block(Block block) const {
    check_list(block);
    require(is_terminator(block.last().op()), block, "has no terminator");
    if (block.merge()) check_operands(block.merge());
    for (const Inst inst : block.insts()) {
      check_operands(inst);
      require(inst == block.last() || !is_terminator(inst.op()), inst, "is inside its block");
      require(!inst.is(Op::Phi) || !inst.previous() || inst.previous().is(Op::Phi), inst,
              "follows another instruction");
    }
  }

  Module& module_;
  std::string_view context_;
};

}  // namespace

void verify(Module& module, std::string_view context) {
  Verifier verifier(module, context);
  verifier.check_sections();
  for (const Function function : module.functions()) verifier.check_function(function);
}

void verify(Function function, std::string_view context) {
  Verifier(function.module(), context).check_function(function);
}

}  // namespace spur::ir
