// Values and blocks influence each other as they do for the optimizer. This adds memory and calls.
//
// A cell is a local variable, what a parameter points to, or the function itself, which stands for
// whether the whole quad is still running. Each write makes a new version of a cell, and phis join
// the versions as if they were values. Callees come first, so each call has a summary to use.
#include "inspect/lint/tracer.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/call_graph.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"
#include "analysis/uniformity.hpp"
#include "edit/ssa_builder.hpp"
#include "inspect/lint/quads.hpp"
#include "ir/more_ops.hpp"
#include "passes/memory/phi_budget.hpp"

namespace spur::inspect {

using namespace ir;

namespace {

// A way into or out of a function.
struct Port {
  enum class Carries : uint8_t { Control, Value, Contents };
  Carries carries;
  Inst node;
  uint32_t parameter = 0;
};

struct Signature {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  // Which input influences which output.
  std::vector<std::pair<uint32_t, uint32_t>> summary;
};

using Signatures = std::unordered_map<Handle, Signature>;

bool is_cell(Inst root) {
  return root.is(Op::Variable, Op::FunctionParameter) && !root.is_global() &&
         root.type().is_pointer();
}

// In memory that is shared, the invocations of a quad find one value at one address.
bool is_global_per_invocation(Inst root) {
  return root.is(Op::Variable) &&
         one_of(Variable(root).storage(), StorageClass::Private, StorageClass::Output);
}

class FunctionTracer {
 public:
  FunctionTracer(Function function, const Signatures& signatures, InfluenceGraph& graph,
                 std::vector<Derivative>& derivatives)
      : function_(function),
        module_(function.module()),
        cfg_(Cfg::of(function)),
        signatures_(signatures),
        graph_(graph),
        derivatives_(derivatives),
        parameter_number_(module_),
        cell_of_phi_(module_),
        node_of_run_(module_) {}

  Signature run() && {
    declare_inputs();
    for (const Block block : cfg_.dominator_order()) {
      for (const Inst inst : block.insts()) {
        if (!inst.has(Trait::DebugInfo)) trace(inst);
      }
    }
    connect_cells();
    connect_values_and_blocks();
    summarize();
    return std::move(signature_);
  }

 private:
  using enum Port::Carries;

  struct Access {
    Inst cell;
    Block block;
    Inst node;  // What reads the cell, or its new version.
    bool is_write;
  };

  // For what has no instruction of its own.
  Inst make_node() {
    nodes_.push_back(module_.at(module_.create(Op::Nop, 0, {})));
    return nodes_.back();
  }

  void declare_inputs() {
    signature_.inputs.push_back({Control, entry_ = make_node()});
    accesses_.push_back({function_, function_.entry(), entry_, true});
    uint32_t index = 0;
    for (const Inst parameter : function_.parameters()) {
      signature_.inputs.push_back({Value, parameter, index});
      nodes_.push_back(parameter);
      if (is_cell(parameter)) {
        signature_.inputs.push_back({Contents, make_node(), index});
        accesses_.push_back({parameter, function_.entry(), nodes_.back(), true});
      }
      parameter_number_.set(parameter, index++);
    }
  }

  const Signature* signature_of(Inst inst) const {
    if (!inst.is(Op::FunctionCall)) return nullptr;
    const auto found = signatures_.find(Call(inst).callee().handle());
    return found == signatures_.end() ? nullptr : &found->second;
  }

  void trace(Inst inst) {
    if (varies_by_itself(inst)) graph_.add_origin(inst);
    if (takes_derivative(inst)) derivatives_.push_back({inst, control_at(inst)});
    if (const auto terminator = inst.as<Terminator>()) {
      if (terminator.is_return()) returns_.push_back(terminator);
      if (effects(inst.op()).has(Effect::Kills)) discards_.push_back(terminator);
    } else if (const Signature* callee = signature_of(inst)) {
      trace_call(Call(inst), *callee);
    } else if (inst.is(Op::Store, Op::CopyMemory)) {
      if (inst.is(Op::CopyMemory)) read(CopyMemory(inst).source(), inst, inst);
      write(PointerUser(inst).pointer(), inst, inst);
    } else if (const Effects kind = effects_of(inst); kind.has(Effect::Reads, Effect::Writes)) {
      inst.for_each_id([&](Inst operand) {
        if (!operand.type().is_pointer()) return;
        read(operand, inst, inst);
        if (kind.has(Effect::Writes) && !inst.is(Op::Load)) write(operand, inst, inst);
      });
    }
  }

  Inst control_at(Inst place) {
    const Inst node = make_node();
    graph_.add({place.block(), node});
    accesses_.push_back({function_, place.block(), node, false});
    return node;
  }

  // A global needs nothing here: it stands for its contents, and influences its users.
  void read(Inst pointer, Inst reader, Inst place) {
    if (const Inst root = root_of(pointer); is_cell(root))
      accesses_.push_back({root, place.block(), reader, false});
  }

  void write(Inst pointer, Inst version, Inst place) {
    const Inst root = root_of(pointer);
    if (is_cell(root)) {
      if (pointer != root) {
        // The rest of the cell keeps what it held.
        const Inst rest = make_node();
        read(pointer, rest, place);
        graph_.add({rest, version});
      }
      accesses_.push_back({root, place.block(), version, true});
    } else if (is_global_per_invocation(root)) {
      for (const Inst cause : {version, Inst(place.block()), entry_})
        graph_.add({cause, root, Link::GlobalWrite, place, root});
    }
  }

  void trace_call(Call call, const Signature& callee) {
    Vec<Inst> inputs;
    Vec<Inst> outputs;
    for (const Port& port : callee.inputs) inputs.push_back(pass_in(call, port));
    for (const Port& port : callee.outputs) outputs.push_back(pass_out(call, port));
    for (const auto& [input, output] : callee.summary)
      graph_.add({inputs[input], outputs[output], Link::Summary, call});
  }

  Inst pass_in(Call call, const Port& port) {
    const Inst node = port.carries == Control ? control_at(call) : make_node();
    if (port.carries == Value) graph_.add({call.argument(port.parameter), node});
    if (port.carries == Contents) read(call.argument(port.parameter), node, call);
    graph_.add({node, port.node, port.carries == Control ? Link::Entry : Link::Argument, call});
    return node;
  }

  Inst pass_out(Call call, const Port& port) {
    const Inst node = port.carries == Value ? call : make_node();
    if (port.carries == Control) accesses_.push_back({function_, call.block(), node, true});
    if (port.carries == Contents) write(call.argument(port.parameter), node, call);
    graph_.add({port.node, node, port.carries == Control ? Link::Discard : Link::Result, call});
    return node;
  }

  void connect_cells() {
    const auto cell_of = [](const Access& access) { return access.cell.handle(); };
    std::ranges::stable_sort(accesses_, {}, cell_of);
    SsaBuilder ssa(cfg_);
    for (auto first = accesses_.begin(); first != accesses_.end();) {
      const auto end = std::ranges::upper_bound(accesses_, cell_of(*first), {}, cell_of);
      if (first->cell.is(Op::Variable) && !affords_phis({first, end}, ssa)) {
        connect_all_accesses({first, end});
      } else {
        connect_cell({first, end}, ssa);
        for (const Phi phi : ssa.phis()) cell_of_phi_.set(phi, first->cell);
      }
      first = end;
    }
    if (!function_.return_type().is_void()) {
      const Inst result = add_output(Value);
      for (const Terminator exit : returns_) graph_.add({exit, result});
    }
  }

  void define_versions(std::span<const Access> accesses, SsaBuilder& ssa) const {
    ssa.begin(module_.bool_type());
    for (const Access& access : accesses) {
      if (access.is_write) ssa.define(access.block, access.node);
    }
  }

  // N cells across a join of N paths would take N * N inputs.
  bool affords_phis(std::span<const Access> accesses, SsaBuilder& ssa) {
    Vec<Block> readers;
    Block written;
    for (const Access& access : accesses) {
      if (access.is_write) written = access.block;
      if (access.block != written) readers.push_back(access.block);
    }
    if (readers.empty()) return true;
    define_versions(accesses, ssa);
    const uint32_t own = passes::kPhisForSpeed.per_access * accesses.size();
    const uint32_t excess = std::max(ssa.measure(readers, own + spare_phi_inputs_), own) - own;
    const bool affords = excess <= spare_phi_inputs_;
    spare_phi_inputs_ -= std::min(excess, spare_phi_inputs_);
    return affords;
  }

  // Any write may reach any read, which errs towards a warning.
  void connect_all_accesses(std::span<const Access> accesses) {
    const Inst contents = make_node();
    for (const Access& access : accesses) {
      if (access.is_write) {
        graph_.add({access.node, contents});
        graph_.add({access.block, contents});
      } else {
        graph_.add({contents, access.node, Link::Read, access.node, access.cell});
      }
    }
  }

  void connect_cell(std::span<const Access> accesses, SsaBuilder& ssa) {
    const Inst cell = accesses[0].cell;
    define_versions(accesses, ssa);
    const Access* latest = nullptr;
    for (const Access& access : accesses) {
      if (access.is_write) {
        latest = &access;
        continue;
      }
      const bool is_near = latest && latest->block == access.block;
      const Inst version = is_near ? latest->node : ssa.value_on_entry(access.block);
      graph_.add({version, access.node, Link::Read, access.node, cell});
    }

    // The first write of a parameter or of the function is what came in.
    const bool is_written = latest != &accesses.front();
    if (cell == function_ && (is_written || !discards_.empty())) {
      const Inst output = add_output(Control);
      for (const Terminator exit : returns_) graph_.add({ssa.value_on_exit(exit.block()), output});
      for (const Terminator exit : discards_) graph_.add({exit, output});
    } else if (cell.is(Op::FunctionParameter) && is_written) {
      const Inst output = add_output(Contents, parameter_number_[cell]);
      for (const Terminator exit : returns_) {
        graph_.add({ssa.value_on_exit(exit.block()), output});
        if (returns_.size() > 1) graph_.add({exit.block(), output});
      }
    }
  }

  Inst add_output(Port::Carries carries, uint32_t parameter = 0) {
    return signature_.outputs.emplace_back(Port{carries, make_node(), parameter}).node;
  }

  Inst node_of_run(Block first, const ControlDependence& control) {
    if (const Inst known = node_of_run_[first]) return known;
    const Inst node = make_node();
    node_of_run_.set(first, node);
    control.for_each_in_run(
        first,
        [&](Block block) {
          graph_.add({node, block});
        },
        [&](Block inner) {
          graph_.add({node, node_of_run(inner, control)});
        });
    return node;
  }

  void connect_values_and_blocks() {
    const ControlDependence control(cfg_);
    const auto connect = [&](Inst from) {
      const auto connect_one = [&](Inst to) {
        if (!unifies(to) && !signature_of(to))
          graph_.add({from, to, Link::Direct, to, cell_of_phi_[to]});
      };
      for_each_influenced(from, cfg_, control, connect_one, [&](Block first) {
        graph_.add({from, node_of_run(first, control)});
      });
    };
    for (const Inst node : nodes_) connect(node);
    for (const Block block : cfg_.dominator_order()) {
      connect(block);
      for (const Inst inst : block.insts()) connect(inst);
      // Paths that meet early, as when a case falls through, only reconverge at the merge block.
      if (const Block header = cfg_.construct(block)) graph_.add({header.terminator(), block});
    }
  }

  void summarize() {
    if (signature_.outputs.empty()) return;
    InstSet reached(module_);
    for (uint32_t input = 0; input < signature_.inputs.size(); ++input) {
      reached.clear();
      graph_.search_function(signature_.inputs[input].node, reached);
      for (uint32_t output = 0; output < signature_.outputs.size(); ++output) {
        if (reached.contains(signature_.outputs[output].node))
          signature_.summary.emplace_back(input, output);
      }
    }
  }

  Function function_;
  Module& module_;
  const Cfg& cfg_;
  const Signatures& signatures_;
  InfluenceGraph& graph_;
  std::vector<Derivative>& derivatives_;

  Signature signature_;
  // Divergent if only a part of a quad may enter the function.
  Inst entry_;
  // Those that are in no block.
  Vec<Inst> nodes_;
  std::vector<Access> accesses_;
  Vec<Terminator> returns_;
  Vec<Terminator> discards_;
  SideTable<uint32_t> parameter_number_;
  SideTable<Inst> cell_of_phi_;
  SideTable<Inst> node_of_run_;
  uint32_t spare_phi_inputs_ = passes::kPhisForSpeed.shared;
};

void trace_global(Inst variable, const FlatMembers& flat_members, InfluenceGraph& graph) {
  const bool is_origin = is_varying_input(variable);
  if (is_origin) graph.add_origin(variable);
  if (!is_origin && !is_global_per_invocation(variable)) return;
  for (const Use use : variable.uses()) {
    const Inst user = use.user();
    // A call has edges of its own for its arguments.
    if (user.is_global() || user.is(Op::FunctionCall, Op::Store)) continue;
    if (!is_origin || !flat_members.are_selected_by(user))
      graph.add({variable, user, Link::Direct, user});
  }
}

}  // namespace

std::vector<Derivative> trace_influences(Module& module, InfluenceGraph& graph) {
  const FlatMembers flat_members(module);
  for (const Inst global : module.globals()) trace_global(global, flat_members, graph);
  std::vector<Derivative> derivatives;
  Signatures signatures;
  const CallGraph calls(module);
  for (const Function function : calls.bottom_up())
    signatures.emplace(function.handle(),
                       FunctionTracer(function, signatures, graph, derivatives).run());
  return derivatives;
}

}  // namespace spur::inspect
