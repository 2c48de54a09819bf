// A phi has a second register, which each predecessor fills before it branches, so that edges need
// no code of their own.
#include "execute/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "execute/block_order.hpp"
#include "execute/specialized_sizes.hpp"
#include "execute/step_kinds.hpp"
#include "semantics/sections.hpp"
#include "semantics/storage.hpp"

namespace spur::execute {
namespace {

using binary::InstView;
using StepKind = Step::Kind;

// A driver learns the layout from the chain that made an address, which it cannot see past these.
bool loses_matrix_layout(const Instruction& inst) {
  return one_of(inst.op, Op::Phi, Op::Select) && inst.type->is_pointer() &&
         inst.type->storage == StorageClass::PhysicalStorageBuffer;
}

class Lowering {
 public:
  Lowering(Program& program, bool traces)
      : program_(program),
        declarations_(program.declarations),
        view_(declarations_.view()),
        annotations_(declarations_.annotations()),
        traces_(traces),
        zero_(declarations_.add_constant(0)),
        facts_(view_.instructions().size() + 1) {}

  void run() {
    const InstView& root = *view_.definition(program_.entry_point.function);
    find_uses(root);
    for (const Variable& variable : declarations_.global_variables()) declare_global(variable);
    for (const Step& step : program_.steps)
      program_.cost_of_globals += 1 + step.count / kCellsPerStep;
    emit({.kind = StepKind::Jump, .a = root.result_id()});
    for (const InstView* function : functions_) lower_function(*function);
    link();
    program_.parameters = parameters_of(root);
    for (auto& [id, function] : program_.enqueued)
      function = {facts(id).step, parameters_of(*view_.definition(id))};
    if (declarations_.type(root.type_id())->cells != 0) program_.result = value(root.result_id());
  }

 private:
  // Large values count for more, so that the budget bounds the time.
  static constexpr uint32_t kCellsPerStep = 8;

  // What is known of an id.
  struct Facts {
    bool is_used = false;
    bool is_reached = false;  // A function that may run.
    bool is_open = false;     // A function whose callees are being searched.
    bool is_fixed = false;    // A pointer or a handle whose descriptor is the same in every run.
    bool has_array_index = false;  // A pointer that a run-time index has chosen from an array.
    uint32_t step = 0;             // Where a block or a function begins.
    Register extra = 0;  // A phi's second register, a header's trips, or what a pointer names.
  };
  struct Move {
    uint32_t phi;
    uint32_t value;
  };

  Facts& facts(uint32_t id) { return facts_[view_.ordinal_of(id)]; }
  Operand value(uint32_t id) { return declarations_.value(id); }
  uint32_t next_step() const { return static_cast<uint32_t>(program_.steps.size()); }
  void emit(Step step) { program_.steps.push_back(step); }
  void move(Register to, Register from, uint32_t cells) {
    emit({.kind = StepKind::Move, .result = to, .a = from, .count = cells});
  }

  std::vector<Operand> parameters_of(const InstView& function) {
    std::vector<Operand> parameters;
    for (const InstView* inst = &function + 1; inst->op() != Op::Label; ++inst) {
      if (inst->op() == Op::FunctionParameter) parameters.push_back(value(inst->result_id()));
    }
    return parameters;
  }

  void use_operands(const InstView& inst) {
    for (uint32_t at = inst.first_operand(); at < inst.word_count() && !is_ignored(inst); ++at) {
      if (is_id(view_.kinds(inst)[at])) facts(inst.word(at)).is_used = true;
    }
  }

  void find_uses(const InstView& root) {
    for (const uint32_t listed : program_.entry_point.interface)
      facts(listed).is_used |=
          declarations_.variable(*view_.definition(listed)).initializer != nullptr;
    for (const Instruction& constant : declarations_.address_constants())
      use_operands(view_.instructions()[constant.index]);
    for (std::vector<uint32_t> roots = {root.result_id()}; !roots.empty();) {
      const uint32_t next = roots.back();
      roots.pop_back();
      if (!facts(next).is_reached) follow_calls(*view_.definition(next), roots);
    }
    // An initializer may be the address of an earlier variable.
    const std::span<const Variable> globals = declarations_.global_variables();
    for (size_t i = globals.size(); i-- > 0;) {
      if (facts(globals[i].id).is_used) use_operands(*view_.definition(globals[i].id));
    }
  }

  // What is enqueued becomes another root: it runs later, so it is no recursion.
  void follow_calls(const InstView& root, std::vector<uint32_t>& roots) {
    struct Search {
      const InstView* function;
      const InstView* next;
    };
    std::vector<Search> stack;
    const auto open = [&](const InstView& function) {
      facts(function.result_id()).is_open = facts(function.result_id()).is_reached = true;
      functions_.push_back(&function);
      stack.push_back({&function, &function + 1});
    };
    for (open(root); !stack.empty();) {
      const InstView& inst = *stack.back().next++;
      if (inst.op() == Op::FunctionEnd) {
        facts(stack.back().function->result_id()).is_open = false;
        stack.pop_back();
      } else if (inst.op() == Op::FunctionCall) {
        if (facts(inst.word(3)).is_open) unsupported("recursion");
        if (!facts(inst.word(3)).is_reached) open(*view_.definition(inst.word(3)));
      } else if (inst.op() == Op::EnqueueKernel) {
        if (view_.definition(enqueued_by(inst))->op() != Op::Function)
          unsupported("enqueueing what is not a function");
        roots.push_back(enqueued_by(inst));
        program_.enqueued[roots.back()];
      }
      use_operands(inst);
    }
  }

  void declare_global(const Variable& variable) {
    facts(variable.id).is_fixed = true;
    if (!facts(variable.id).is_used && !is_ray_payload(variable.storage)) return;
    if (declarations_.is_in_registers(variable.storage)) return declare_local(variable);
    program_.globals.push_back(variable);
    program_.cooperates |=
        one_of(variable.storage, StorageClass::Workgroup, StorageClass::TaskPayloadWorkgroupEXT) ||
        program_.entry_point.shares_outputs();
    has_descriptor_arrays_ |=
        holds_descriptors(variable.storage) && variable.type && variable.type->is_array();
  }

  void declare_local(const Variable& variable) {
    const bool is_zeroed = variable.initializer && variable.initializer->op() == Op::ConstantNull;
    if (!declarations_.is_in_registers(variable.storage)) {
      const auto number = static_cast<uint32_t>(program_.locals.size());
      program_.locals.push_back({variable, is_zeroed});
      emit({.kind = StepKind::Renew, .result = variable.pointer, .a = number});
      if (!variable.initializer || is_zeroed) return;
      Instruction& store =
          program_.instructions.emplace_back(declarations_.resolve(*view_.definition(variable.id)));
      store.op = Op::Store;
      store.operands = {value(variable.id), value(variable.initializer->result_id())};
      return emit(step_for(store));
    }
    const uint32_t cells = variable.type->cells;
    const Register first = facts(variable.id).extra = declarations_.allocate(cells);
    move(variable.pointer, declarations_.add_constant(first), 1);
    if (variable.initializer)
      return move(first, value(variable.initializer->result_id()).first, cells);
    emit({.kind = StepKind::Forget, .result = first, .count = cells});
  }

  void lower_function(const InstView& function) {
    facts(function.result_id()).step = next_step();
    const std::vector<Block> blocks = ordered_blocks(view_, function);
    if (blocks.empty()) {
      const std::string_view name = annotations_.name_of(function.result_id());
      unsupported(
          fmt::format("a call of the imported function {}",
                      name.empty() ? std::to_string(function.result_id()) : std::string(name)));
    }
    function_ = &function;
    std::unordered_map<uint32_t, std::vector<Move>> moves;
    for (const Block& block : blocks) {
      const InstView* merge = block.merge();
      if (merge && merge->op() == Op::LoopMerge)
        facts(block.label()).extra = declarations_.allocate(1);
      for (const InstView& inst : block.insts) {
        if (inst.op() != Op::Phi) continue;
        facts(inst.result_id()).extra = declarations_.allocate(value(inst.result_id()).type->cells);
        for (uint32_t at = 3; at < inst.word_count(); at += 2)
          moves[inst.word(at + 1)].push_back({inst.result_id(), inst.word(at)});
      }
    }
    loop_ends_.clear();
    loop_ = Instruction::kNoLoop;
    for (const Block& block : blocks) lower_block(block, moves[block.label()]);
  }

  void begin_block(const Block& block) {
    while (!loop_ends_.empty() && loop_ends_.back() == block.label()) {
      loop_ends_.pop_back();
      loop_ = program_.loops[loop_].outer;
    }
    Facts& own = facts(block.label());
    own.step = next_step();
    emit({.kind = StepKind::Enter, .a = program_.block_count++});
    if (own.extra == 0) return;
    program_.loops.push_back({own.step, own.extra, loop_});
    loop_ = static_cast<uint32_t>(program_.loops.size() - 1);
    loop_ends_.push_back(block.merge()->word(1));
    emit({.kind = StepKind::Count, .result = own.extra});
  }

  void lower_block(const Block& block, std::span<const Move> moves) {
    begin_block(block);
    uint64_t cost = 0;
    for (const InstView& source : block.insts) {
      if (is_ignored(source)) continue;
      const bool is_last = &source == &block.terminator();
      const Instruction& inst = resolve(source);
      cost += 1 + inst.type->cells / kCellsPerStep;
      if (!inst.operands.empty()) cost += inst.operands.back().type->cells / kCellsPerStep;
      if (one_of(inst.op, Op::Variable, Op::UntypedVariableKHR) && inst.type->element)
        cost += std::min(inst.type->element->cells, 1U << 14) / kCellsPerStep;
      if (is_last && traces_) emit({.kind = StepKind::Trace, .inst = &inst});
      if (is_last) {
        for (const Move& edge : moves)
          move(facts(edge.phi).extra, value(edge.value).first, value(edge.phi).type->cells);
        lower_terminator(source, inst);
      } else {
        lower(source, inst);
        if (loses_matrix_layout(inst)) emit({.kind = StepKind::Strip, .result = inst.result});
      }
      if (!is_last && traces_) emit({.kind = StepKind::Trace, .inst = &inst});
    }
    Step& entry = program_.steps[facts(block.label()).step];
    entry.count = saturate(cost);
    entry.inst = &program_.instructions.back();
  }

  const Instruction& resolve(const InstView& source) {
    Instruction& inst = program_.instructions.emplace_back(declarations_.resolve(source));
    require_matching_sizes(inst);
    require_values(view_, inst);
    inst.loop = loop_;
    inst.floats = program_.modes.licence_of(inst, source.result_id());
    program_.has_floats |= inst.type->scalar.is_float();
    if (inst.type->scalar.is_integer()) {
      // Every entry point must then have the mode ArithmeticPoisonKHR.
      inst.poisons_on_fault = declarations_.has(Capability::PoisonFreezeKHR);
      inst.promises_no_signed_wrap = annotations_.has(source.result_id(), Decoration::NoSignedWrap);
      inst.promises_no_unsigned_wrap =
          annotations_.has(source.result_id(), Decoration::NoUnsignedWrap);
    }
    return inst;
  }

  void lower_terminator(const InstView& source, const Instruction& inst) {
    const std::vector<uint32_t> targets = targets_of(view_, source);
    for (const uint32_t target : targets) {
      if (facts(target).extra != 0 && facts(target).step == 0) move(facts(target).extra, zero_, 1);
    }
    switch (inst.op) {
      case Op::Branch: return emit({.kind = StepKind::Jump, .a = targets[0]});
      case Op::BranchConditional:
        return emit({StepKind::Branch, inst.operands[0].first, targets[0], targets[1], 0, &inst});
      case Op::Switch: return lower_switch(inst, targets);
      case Op::ReturnValue:
        move(value(function_->result_id()).first, inst.operands[0].first,
             inst.operands[0].type->cells);
        [[fallthrough]];
      case Op::Return: return emit({.kind = StepKind::Return, .inst = &inst});
      default: return emit({.kind = StepKind::Effect, .inst = &inst});
    }
  }

  void lower_switch(const Instruction& inst, std::span<const uint32_t> targets) {
    const auto first = static_cast<uint32_t>(program_.cases.size());
    const uint32_t width = inst.operands[0].type->scalar.width;
    const uint32_t* literal = inst.literals.data();
    for (const uint32_t target : targets.subspan(1)) {
      uint64_t bits = *literal++;
      if (width > 32) bits |= uint64_t{*literal++} << 32;
      program_.cases.push_back({bits & low_bits(width), target});
    }
    std::sort(program_.cases.begin() + first, program_.cases.end(),
              [](Program::Case a, Program::Case b) { return a.value < b.value; });
    emit({StepKind::Switch, inst.operands[0].first, targets[0], first,
          static_cast<uint32_t>(targets.size() - 1), &inst});
  }

  void lower(const InstView& source, const Instruction& inst) {
    const uint32_t cells = inst.type->cells;
    switch (inst.op) {
      case Op::Phi: return move(inst.result, facts(source.result_id()).extra, cells);
      case Op::Variable:
      case Op::UntypedVariableKHR: return declare_local(declarations_.variable(source));
      case Op::FunctionCall: return lower_call(source, inst);
      case Op::Load:
        if (const Register cell = named_register(source.word(3)))
          return move(inst.result, cell, cells);
        break;
      case Op::Store:
        if (const Register cell = named_register(source.word(1)))
          return move(cell, inst.operands[1].first, inst.operands[1].type->cells);
        break;
      case Op::CompositeExtract:
        if (inst.literals.size() == 1 && inst.literals[0] < inst.operands[0].type->count) {
          const Operand whole = inst.operands[0];
          return move(
              inst.result,
              whole.first + static_cast<uint32_t>(whole.type->first_cell_of(inst.literals[0])),
              cells);
        }
        break;
      default: break;
    }
    note_uniformity(source, inst);
    emit(step_for(inst));
    program_.cooperates |= program_.steps.back().kind == StepKind::Collective;
  }

  // The cells of a variable in registers, if `pointer` is that variable.
  Register named_register(uint32_t pointer) {
    return view_.definition(pointer)->op() == Op::Variable ? facts(pointer).extra : 0;
  }

  void lower_call(const InstView& source, const Instruction& inst) {
    const InstView* parameter = view_.definition(source.word(3));
    for (const Operand& argument : inst.operands) {
      while ((++parameter)->op() != Op::FunctionParameter) {
      }
      const uint32_t id = parameter->result_id();
      if (annotations_.is_passed_by_value(id) && argument.type->storage == StorageClass::Function &&
          argument.type->element) {
        pass_copy(inst, id, argument);
      } else {
        move(value(id).first, argument.first, argument.type->cells);
      }
    }
    emit({.kind = StepKind::Call, .a = source.word(3), .inst = &inst});
    move(inst.result, value(source.word(3)).first, inst.type->cells);
  }

  // The callee gets a variable of its own, with what `argument` points to.
  void pass_copy(const Instruction& call, uint32_t parameter, Operand argument) {
    declare_local(
        {parameter, StorageClass::Function, argument.type->element, value(parameter).first});
    Instruction& copy = program_.instructions.emplace_back(call);
    copy.op = Op::CopyMemory;
    copy.operands = {value(parameter), argument};
    emit(step_for(copy));
  }

  // An instruction either derives a pointer or a handle from another, or accesses what they name.
  void note_uniformity(const InstView& source, const Instruction& inst) {
    const bool derives = inst.type->is_pointer() ? inst.op != Op::Load
                                                 : inst.type->scalar.kind == Scalar::Kind::Handle;
    bool is_fixed = true;
    bool has_array_index = false;
    uint32_t position = 0;
    for (uint32_t at = source.first_operand(); at < source.word_count(); ++at) {
      const InstView* named =
          is_id(view_.kinds(source)[at]) ? view_.definition(source.word(at)) : nullptr;
      if (!named || position == inst.operands.size() ||
          named->type_id() != inst.operands[position].type->id) {
        position += named && declarations_.type(source.word(at)) ? 1 : 0;
        continue;
      }
      const Type& type = *inst.operands[position].type;
      const Facts& known = facts(source.word(at));
      const bool is_resource =
          type.is_pointer() ? holds_descriptors(type.storage) || type.storage == StorageClass::Image
                            : one_of(type.op, Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage);
      is_fixed &= !is_resource || known.is_fixed;
      has_array_index |= known.has_array_index;
      const bool may_differ = is_resource && has_descriptor_arrays_ && !known.is_fixed &&
                              !annotations_.has(source.word(at), Decoration::NonUniform);
      if (!derives && (may_differ || known.has_array_index)) {
        emit({.kind = StepKind::RequireUniform, .a = position, .inst = &inst});
        program_.requires_uniformity = true;
      }
      ++position;
    }
    if (!derives) return;
    Facts& own = facts(source.result_id());
    own.is_fixed = is_fixed;
    own.has_array_index = has_array_index;
    if (one_of(inst.op, Op::AccessChain, Op::InBoundsAccessChain)) note_indexes(source, inst, own);
  }

  void note_indexes(const InstView& source, const Instruction& inst, Facts& own) {
    const StorageClass storage = inst.type->storage;
    const Type* type = inst.operands[0].type->element;
    for (const uint32_t index : source.words().subspan(4)) {
      const bool is_constant = section_of(view_.definition(index)->op()) == Section::Globals;
      if (!is_constant && type->is_array()) {
        const Type& inner = type->without_arrays();
        own.is_fixed &= !inner.is_block && inner.scalar.kind != Scalar::Kind::Handle;
        own.has_array_index |= needs_uniform_indexes(storage);
      }
      type = &type->part(type->is_struct() ? declarations_.constant(index) : 0);
    }
  }

  // Until here, targets were ids.
  void link() {
    for (Step& step : program_.steps) {
      if (one_of(step.kind, StepKind::Jump, StepKind::Branch, StepKind::Switch, StepKind::Call))
        step.a = facts(step.a).step;
      if (step.kind == StepKind::Branch) step.b = facts(step.b).step;
    }
    for (Program::Case& each : program_.cases) each.target = facts(each.target).step;
  }

  Program& program_;
  Declarations& declarations_;
  const binary::View& view_;
  const Annotations& annotations_;
  bool traces_;
  Register zero_;
  std::vector<Facts> facts_;  // By ordinal.
  std::vector<const InstView*> functions_;
  bool has_descriptor_arrays_ = false;

  const InstView* function_ = nullptr;
  uint32_t loop_ = Instruction::kNoLoop;
  std::vector<uint32_t> loop_ends_;  // The merge blocks of the loops around the current block.
};

}  // namespace

Program::Program(const binary::View& view, const Annotations& annotations, EntryPoint entry,
                 const Specialization& specialization, bool traces)
    : declarations(view, annotations, specialization),
      entry_point(std::move(entry)),
      modes(declarations, entry_point),
      unbound(view, annotations) {
  Lowering(*this, traces).run();
}

}  // namespace spur::execute
