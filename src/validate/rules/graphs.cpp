// Arm's data graphs.
#include <algorithm>
#include <tuple>

#include "validate/phases.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Op;

constexpr uint32_t kFirstInterfaceWord = 3;  // Of OpTypeGraphARM.
constexpr uint64_t kWholePort = UINT64_MAX;

void check_graph_type(const Type& type) {
  const auto [inputs, ports] = type.operands<2>();
  require(ports.remaining() > inputs.literal(), type,
          "must list its {} inputs and at least one output", inputs.literal());
  for (Operand port = ports; port; port = port.next())
    require(port->without_array().is(TypeTensorARM), port,
            "must be a tensor type, or an array of one");
}

void check_graph_entry(const Inst& entry) {
  const Operand graph = entry.operand(0);
  require(graph->is(GraphARM), graph, "must be an OpGraphARM");
  const Operand interface = entry.at(3 + entry.string(2).size() / 4);
  require(interface.remaining() + kFirstInterfaceWord == graph.type().word_count, entry,
          "must list a variable for each of the graph's inputs and outputs");
  for (Operand variable = interface; variable; variable = variable.next()) {
    require(variable->is(Variable) && variable.type().storage() == StorageClass::UniformConstant,
            variable, "must be a UniformConstant variable");
    expect(variable, kSame.behind_pointer(),
           graph.type().link(kFirstInterfaceWord + variable.position - interface.position));
  }
}

// Follows the body of one graph after another.
class GraphWalk {
 public:
  explicit GraphWalk(Module& module) : module_(module) {}

  void visit(const Inst& inst) {
    if (inst.is(GraphEntryPointARM, GraphARM)) {
      require(!graph_, inst, "cannot be inside a graph");
      if (inst.is(GraphARM)) graph_ = previous_ = &inst;
      return;
    }
    require(graph_, inst, "must be inside a graph");
    const Inst& previous = *std::exchange(previous_, &inst);
    if (inst.is(GraphEndARM)) {
      graph_ = nullptr;
      require(previous.is(GraphSetOutputARM), inst, "must follow the graph's outputs");
      return check_distinct_ports();
    }
    require(!previous.is(GraphSetOutputARM) || inst.is(GraphSetOutputARM), inst,
            "cannot follow a graph's outputs");
    if (inst.is(GraphSetOutputARM)) check_port(inst.operand(0), inst.operand(1), true);
    if (!inst.is(GraphInputARM)) return;
    require(previous.is(GraphARM, GraphInputARM), inst, "must be at the start of its graph");
    check_port(inst.result(), inst.operand(0), false);
  }

  bool is_in_graph() const { return graph_ != nullptr; }

 private:
  struct Port {
    uint64_t number;
    uint64_t element;
    const Inst* inst;
  };

  void check_port(Operand value, Operand index, bool is_output) {
    const Operand element = index.next();
    for (Operand operand = index; operand; operand = operand.next()) {
      expect(operand, kInt32);
      require(!module_.is_vulkan || operand->is(Role::Constant), operand,
              is_output ? "[OpGraphSetOutputARM-09932] must be a constant"
                        : "[OpGraphInputARM-09931] must be a constant");
    }
    if (!index->integer()) return;
    const Type& type = graph_->type();
    const uint64_t number = *index->integer() + (is_output ? type.word(2) : 0);
    require(number + kFirstInterfaceWord < type.word_count && (is_output || number < type.word(2)),
            index, "is more than the graph's type has");
    const Type& port = type.link(kFirstInterfaceWord + number);
    require(!element || port.is_array(), element, "needs an array of tensors");
    require(element->integer().value_or(0) < port.length().value_or(kWholePort), element,
            "is past the end of {}", port);
    expect(value, element ? port.element() : port);
    if (!element || element->integer())
      ports_.push_back({number, element->integer().value_or(kWholePort), index.user});
  }

  void check_distinct_ports() {
    Vec<Port> ports = std::move(ports_);
    std::ranges::sort(ports, {}, [](const Port& port) {
      return std::tuple(port.number, port.element, port.inst);
    });
    for (uint32_t at = 1; at < ports.size(); ++at) {
      require(ports[at - 1].number != ports[at].number ||
                  (ports[at - 1].element != ports[at].element && ports[at].element != kWholePort),
              *ports[at].inst, "overlaps another input or output of the graph");
    }
  }

  Module& module_;
  const Inst* graph_ = nullptr;
  const Inst* previous_ = &kNothing;
  Vec<Port> ports_;
};

void check_debug_tensor(Operand tensor, Operand index) {
  const Type& type = tensor.type();
  const auto is_tensor = [](const Type* part) { return part->is(TypeTensorARM); };
  const bool holds_tensors =
      type.is_array() ? is_tensor(&type.element())
                      : type.is(TypeStruct) && std::ranges::all_of(type.members(), is_tensor);
  require(index ? holds_tensors : is_tensor(&type), tensor,
          "must be a tensor or, with an Index, a composite of tensors");
  expect(index, kUint32.constant());
}

template <typename Key>
void require_distinct(Module& module, Op op, Key key, const char* message) {
  Vec<const Inst*> all;
  for (const Inst& inst : module.insts) {
    if (inst.is(op)) all.push_back(&inst);
  }
  std::ranges::sort(all, {}, [&](const Inst* inst) { return std::pair(key(inst), inst); });
  for (uint32_t at = 1; at < all.size(); ++at)
    module.attempt([&] { require(key(all[at - 1]) != key(all[at]), *all[at], message); });
}

}  // namespace

void check_graph_declaration(const Module&, const Inst& inst) {
  switch (inst.op) {
    case TypeGraphARM: return check_graph_type(inst);
    case GraphConstantARM: return expect(inst.result(), declared_by(TypeTensorARM));
    case GraphARM: return expect(inst.result(), declared_by(TypeGraphARM));
    case GraphEntryPointARM: return check_graph_entry(inst);
    default: return;
  }
}

void check_graph_debug_info(const Inst& inst) {
  const auto [subject, name, rest] = inst.operands<3>();
  const auto op = static_cast<GraphDebugOp>(inst.word(4));
  if (!grammar::family(ExtSet::GraphDebug)->find(raw(op))) return;
  expect(inst.result(), kVoid);
  require(name->is(String), name, "must be an OpString");
  if (op == GraphDebugOp::DebugTensor) return check_debug_tensor(subject, rest);
  if (op == GraphDebugOp::DebugGraph)
    return require(subject->is(GraphARM), subject, "must be an OpGraphARM");
  require(subject->ext_set == ExtSet::GraphDebug && !subject->is(ExtInstImport) &&
              subject->word(4) == raw(GraphDebugOp::DebugGraph),
          subject, "must be a DebugGraph");
}

void check_graphs(Module& module) {
  if (!module.has(spur::Capability::GraphARM)) return;
  require_distinct(
      module, GraphConstantARM, [](const Inst* inst) { return inst->word(3); },
      "another constant has this GraphConstantID");
  require_distinct(
      module, GraphEntryPointARM, [](const Inst* inst) { return inst->string(2); },
      "another graph entry point has this name");
  module.attempt(RuleCategory::Layout, [&] {
    require(module.contains(GraphEntryPointARM), kNothing,
            "the GraphARM capability needs an OpGraphEntryPointARM");
    GraphWalk walk(module);
    bool has_begun = false;
    for (const Inst& inst : module.insts) {
      has_begun = has_begun || inst.is(GraphEntryPointARM, GraphARM, GraphInputARM,
                                       GraphSetOutputARM, GraphEndARM);
      if (has_begun && !inst.is(Role::NonSemantic)) walk.visit(inst);
    }
    require(!walk.is_in_graph(), kNothing, "the last graph has no OpGraphEndARM");
  });
}

}  // namespace spur::val
