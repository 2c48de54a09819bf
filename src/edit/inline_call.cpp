#include "edit/inline_call.hpp"

#include <optional>

#include "edit/blocks.hpp"
#include "edit/cloner.hpp"
#include "ir/debug_info.hpp"

namespace spur::ir {
namespace {

bool is_passed_by_value(Inst parameter) {
  for (const Annotation annotation : parameter.annotations()) {
    if (annotation.kind() == Decoration::FuncParamAttr &&
        annotation.value() == raw(FunctionParameterAttribute::ByVal))
      return static_cast<bool>(parameter.type().pointee());
  }
  return false;
}

// `value`, made fit to stand for `original`.
Inst with_uniformity_of(Inst original, Inst value, const Builder& place) {
  if (!original.has(Trait::NonUniform) || value.has(Trait::NonUniform) || value.is_global())
    return value;
  const Inst copy = place.make(Op::CopyObject, value.type(), {value});
  place.module().decorate(copy, Decoration::NonUniform);
  return copy;
}

// A parameter may be declared, but the argument that now stands in its place may be any value.
void redeclare_argument(DebugBinding declaration) {
  const Inst subject = declaration.subject();
  if (subject.is(Op::Variable, Op::UntypedVariableKHR, Op::FunctionParameter)) return;
  if (!subject.type().is_pointer())
    add_debug_value(declaration, subject, Builder::before(declaration));
  declaration.erase();
}

class CallInliner {
 public:
  explicit CallInliner(Call call)
      : call_(call), callee_(call.callee()), caller_(call.block().function()) {
    if (call.module().features.has_debug_info) locations_.emplace(call);
  }

  void run(CalleeFate fate) {
    const Block head = call_.block();
    const Block tail = callee_.entry().next() || !callee_.entry().terminator().is_return()
                           ? split_block_before(call_)
                           : Block();
    const Builder start = Builder::before(tail ? head.terminator() : Inst(call_));
    if (fate == CalleeFate::Consumed) {
      move_body(head, start);
    } else {
      copy_body(head, start);
    }
    adopt_instructions();
    const Inst result = tail ? connect(head, tail) : splice_single_block();
    if (result) call_.replace_uses_with(with_uniformity_of(call_, result, Builder::before(call_)));
    const Inst doomed[] = {call_};
    erase_all(doomed);
    if (fate == CalleeFate::Consumed) callee_.erase();
  }

 private:
  template <typename Bind>
  void bind_parameters(const Builder& start, Bind&& bind) {
    uint32_t index = 0;
    for (const Inst parameter : callee_.parameters()) {
      Inst argument = call_.argument(index++);
      if (parameter.is_decorated() && is_passed_by_value(parameter)) {
        const Variable copy = add_variable(caller_, parameter.type().pointee());
        if (const Annotation alignment = parameter.decoration(Decoration::Alignment))
          copy.module().decorate(copy, Decoration::Alignment, {literal(alignment.value())});
        start.store(copy, start.load(argument));
        argument = copy;
      }
      bind(parameter, with_uniformity_of(parameter, argument, start));
    }
  }

  void move_body(Block previous, const Builder& start) {
    bind_parameters(start, [](Inst parameter, Inst value) { parameter.replace_uses_with(value); });
    for (const Block block : callee_.blocks()) {
      block.move_after(previous);
      block.body().index = Cfg::kNone;
      body_.push_back(previous = block);
    }
  }

  void copy_body(Block previous, const Builder& start) {
    Cloner cloner(caller_.module());
    bind_parameters(start, [&](Inst parameter, Inst value) { cloner.map(parameter, value); });
    for (const Block block : callee_.blocks()) body_.push_back(block);
    cloner.clone_blocks(body_, previous);
    for (Block& block : body_) block = cloner[block];
  }

  void adopt_instructions() {
    if (locations_) {
      for (const Block block : body_) {
        for (const Inst inst : block.insts()) {
          inst.set_location(locations_->translate(inst.location()));
          if (inst.is(Op::DebugDeclare)) redeclare_argument(DebugBinding(inst));
        }
      }
    }
    const Builder start = Builder::before(body_[0].first_ordinary());
    Vec<Inst, 2> definitions;
    for (const Inst inst : body_[0].insts()) {
      if (inst.is(Op::DebugFunctionDefinition)) {
        definitions.push_back(inst);
      } else if (inst.is(Op::Variable, Op::UntypedVariableKHR)) {
        hoist(inst, start);
      } else if (!locations_) {
        break;
      }
    }
    for (const Inst definition : definitions) definition.erase();
  }

  // An initializer applies to every call, so it becomes a store.
  void hoist(Inst variable, const Builder& start) {
    const uint32_t initializer = variable.is(Op::Variable) ? 1 : 2;
    if (variable.operand_count() > initializer) {
      start.store(variable, variable.operand(initializer));
      variable.graph().truncate_operands(variable.handle(), initializer);
    }
    variable.move_before(caller_.entry().first());
  }

  Inst splice_single_block() {
    const Inst result = body_[0].terminator().returned_value();
    body_[0].terminator().erase();
    for (const Inst inst : body_[0].insts()) inst.move_before(call_);
    body_[0].erase();
    return result;
  }

  Inst connect(Block head, Block tail) {
    head.terminator().set_jump_target(body_[0]);
    Inst result;
    for (const Block block : body_) {
      const Terminator end = block.terminator();
      if (!end.is_return()) continue;
      result = end.returned_value();
      end.rewrite(Op::Branch, {tail});
    }
    return result;
  }

  Call call_;
  Function callee_;
  Function caller_;
  std::optional<InlinedLocations> locations_;
  Vec<Block> body_;
};

}  // namespace

void inline_call(Call call, CalleeFate fate) {
  limit_debug_copies(call.module());
  CallInliner(call).run(fate);
}

}  // namespace spur::ir
