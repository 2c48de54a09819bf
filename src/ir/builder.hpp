// Creates instructions at one place in a block. They take the source location of that place.
#pragma once

#include "ir/module.hpp"
#include "ir/ops.hpp"

namespace spur::ir {

class Builder {
 public:
  static Builder before(Inst inst) { return {inst.block(), inst, inst.location()}; }
  // Not after a terminator. After a phi or a variable means after all of them.
  static Builder after(Inst inst);
  static Builder at_end(Block block, uint32_t location = 0) { return {block, {}, location}; }

  Module& module() const { return block_.module(); }

  // `type` is null for an instruction without a result.
  Inst make(Op op, Type type, Operands operands) const;

  Load load(Inst pointer) const {
    return Load(make(Op::Load, pointer.type().pointee(), {pointer}));
  }
  Store store(Inst pointer, Inst value) const {
    return Store(make(Op::Store, {}, {pointer, value}));
  }
  // `indexes` are ids, and `pointee` is the type that they lead to.
  Inst access_chain(Type pointee, Inst base, Operands indexes) const;
  // `indexes` are literals.
  Inst extract(Type type, Inst composite, Operands indexes) const;
  Inst extract(Inst composite, uint32_t index) const {
    return extract(composite.type().element(index), composite, {literal(index)});
  }
  Inst insert(Inst object, Inst composite, Operands indexes) const;
  // As many as `type` has.
  Inst leading_lanes(Type type, Inst vector) const;
  Terminator jump(Block target) const { return Terminator(make(Op::Branch, {}, {target})); }

 private:
  Builder(Block block, Inst before, uint32_t location)
      : block_(block), before_(before.handle()), location_(location) {}

  Block block_;
  Handle before_;
  uint32_t location_;
};

// A phi at the start of `block`.
Phi add_phi(Block block, Type type, Operands inputs = {});
// A Function variable at the start of the entry block.
Variable add_variable(Function function, Type value_type);

}  // namespace spur::ir
