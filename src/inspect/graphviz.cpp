// Draws control flow: a cluster for each function and for each construct, a node for each block.
#include <algorithm>

#include "analysis/cfg.hpp"
#include "inspect/loaded_module.hpp"
#include "inspect/printable.hpp"
#include "spur/inspect.hpp"
#include "support/failure.hpp"

namespace spur {
namespace inspect {
namespace {

using namespace ir;

constexpr uint32_t kMaxIndentation = 32;
// Graphviz cannot lay out a very wide node.
constexpr size_t kMaxLineSize = 200;
// It refuses a string of 16 KiB, but joins those that have a + between them.
constexpr size_t kPieceSize = 2048;

constexpr std::string_view kPreamble = R"(digraph {
  graph [fontname=monospace, fontsize=10, labeljust=l, newrank=true];
  node [fontname=monospace, fontsize=10, shape=box, style=filled, fillcolor=white];
  edge [fontname=monospace, fontsize=9];
  label="dashed: merge    dotted: continue";
)";

std::string shortened(std::string line) {
  if (line.size() <= kMaxLineSize) return line;
  size_t end = kMaxLineSize;
  while ((line[end] & 0xC0) == 0x80) --end;
  return line.erase(end) += "...";
}

// A DOT string that shows these lines as text, flush left.
std::string quote(std::span<const std::string> lines) {
  std::string quoted = "\"";
  size_t piece_start = 0;
  for (const std::string& line : lines) {
    if (quoted.size() - piece_start > kPieceSize) piece_start = (quoted += "\" + \"").size();
    for (const char c : shortened(printable(line))) {
      if (c == '"' || c == '\\') quoted += '\\';
      quoted += c;
      if (c == '&') quoted += "amp;";
    }
    if (lines.size() > 1) quoted += "\\l";
  }
  return quoted + '"';
}

std::string quote(const std::string& line) { return quote({&line, 1}); }

// The case literals that stand before operand `end`, back to the previous target.
std::string case_label(Terminator branch, uint32_t end) {
  if (end == 1) return "default";
  uint64_t bits = 0;
  for (uint32_t at = end - 1; !branch.is_id(at); --at) bits = bits << 32 | branch.word(at);
  const Type type = branch.selector().type();
  if (type.is_signed() && type.width() <= 64)
    return std::to_string(sign_extend(bits, type.width()));
  return std::to_string(bits);
}

std::string debug_name(Function function) {
  for (const Inst annotation : function.annotations()) {
    if (annotation.is(Op::Name)) return Annotation(annotation).text();
  }
  return "";
}

Vec<EntryPoint> entry_points_of(Function function) {
  Vec<EntryPoint> entry_points;
  for (const Use use : function.uses()) {
    if (const auto entry_point = use.user().as<EntryPoint>()) entry_points.push_back(entry_point);
  }
  std::ranges::reverse(entry_points);
  return entry_points;
}

class GraphWriter {
 public:
  GraphWriter(LoadedModule& input, const GraphOptions& options)
      : input_(input), options_(options) {}

  std::string run() && {
    bool has_drawn = false;
    for (const Function function : input_.module().functions()) {
      if (!function.entry() || !is_wanted(function)) continue;
      draw_function(function);
      has_drawn = true;
    }
    if (!has_drawn && !options_.function.empty())
      fail(ErrorKind::InvalidArgument, "no function with a body is called '{}'", options_.function);
    return std::move(out_) + "}\n";
  }

 private:
  bool is_wanted(Function function) const {
    const std::string& wanted = options_.function;
    const std::string name = debug_name(function);
    // glslang puts the types of the parameters after a parenthesis.
    return wanted.empty() || wanted == name || name.starts_with(wanted + "(") ||
           wanted == input_.name_of(function) || wanted == fmt::format("%{}", function.id()) ||
           std::ranges::any_of(entry_points_of(function), [&](EntryPoint entry_point) {
             return entry_point.name() == wanted;
           });
  }

  void put(std::string_view statement) {
    out_.append(std::min(2 * (open_.size() + 1), kMaxIndentation), ' ');
    (out_ += statement) += '\n';
  }

  void open_cluster(Inst owner, const std::string& label, std::string_view fill) {
    put(fmt::format("subgraph cluster_{} {{", ++cluster_count_));
    open_.push_back(owner);
    put(fmt::format(R"(label={}; style="rounded,filled"; color=gray50; fillcolor="{}";)",
                    quote(label), fill));
  }

  void close_cluster() {
    open_.pop();
    put("}");
  }

  void close_clusters_inside(Inst owner) {
    while (open_.size() > 1 && open_.back() != owner) close_cluster();
  }

  void draw_function(Function function) {
    std::string title = debug_name(function);
    if (title.empty()) title = fmt::format("%{}", function.id());
    for (const EntryPoint entry_point : entry_points_of(function)) {
      title += fmt::format(" [{} {}]",
                           grammar::name(OperandKind::ExecutionModel, raw(entry_point.model())),
                           entry_point.name());
    }
    open_cluster(function, title, "#fafafa");
    const Cfg& cfg = Cfg::of(function);
    for (const Block block : cfg.order()) {
      close_clusters_inside(cfg.construct(block));
      if (function.module().features.is_structured()) open_constructs(block, cfg);
      draw_block(block, cfg);
    }
    close_clusters_inside(function);
    for (const Block block : function.blocks()) {
      if (Cfg::index(block) == Cfg::kNone) draw_block(block, cfg);
    }
    // Last, because a node belongs to the cluster that mentions it first.
    for (const Block block : function.blocks()) draw_edges(block);
    close_cluster();
  }

  void open_constructs(Block block, const Cfg& cfg) {
    // A continue construct ends with its loop.
    if (const Block loop = cfg.header_continuing_at(block); loop && loop != block)
      open_cluster(loop, "continue", "#dff2df");
    if (block.is_loop_header()) {
      open_cluster(block, "loop", "#dfeafa");
    } else if (block.merge()) {
      open_cluster(block, block.terminator().is_switch() ? "switch" : "selection", "#fdf3d8");
    }
  }

  void draw_block(Block block, const Cfg& cfg) {
    std::vector<std::string> lines = {input_.name_of(block)};
    for (const Inst inst : block.insts()) {
      const SourceLine place = source_line_of(inst);
      if (place.line == 0) continue;
      lines[0] += fmt::format("  {}:{}", place.file, place.line);
      break;
    }
    for (const Inst inst : block.insts()) {
      if (options_.instructions && inst == block.last() && block.merge())
        lines.push_back(input_.assembly_of(block.merge()));
      const bool ends_function =
          inst == block.last() && !inst.is(Op::Branch, Op::BranchConditional, Op::Switch);
      if ((options_.instructions && !inst.has(Trait::DebugInfo)) || ends_function)
        lines.push_back(input_.assembly_of(inst));
    }
    put(fmt::format("{} [label={}{}];", block.id(), quote(lines),
                    cfg.is_reachable(block) ? "" : ", color=gray60, fontcolor=gray50"));
  }

  void draw_edges(Block block) {
    const auto edge = [&](Inst target, std::string_view attributes) {
      put(fmt::format("{} -> {}{};", block.id(), target.id(), attributes));
    };
    const Terminator branch = block.terminator();
    if (branch.is_jump()) edge(branch.jump_target(), "");
    if (branch.is_conditional()) {
      edge(branch.if_true(), " [label=true]");
      edge(branch.if_false(), " [label=false]");
    }
    for (uint32_t at = 1; branch.is_switch() && at < branch.operand_count(); ++at) {
      if (branch.is_id(at))
        edge(branch.operand(at), " [label=" + quote(case_label(branch, at)) + "]");
    }
    if (block.merge()) edge(block.merge_block(), " [style=dashed, color=royalblue]");
    if (block.is_loop_header()) edge(block.continue_target(), " [style=dotted, color=darkgreen]");
  }

  LoadedModule& input_;
  const GraphOptions& options_;
  std::string out_{kPreamble};
  // The function, and the headers of the constructs.
  Vec<Inst> open_;
  uint32_t cluster_count_ = 0;
};

}  // namespace
}  // namespace inspect

Result<std::string> control_flow_graph(std::span<const uint32_t> module,
                                       const GraphOptions& options) {
  return inspect::with_loaded_module(module, [&](inspect::LoadedModule& input) {
    return inspect::GraphWriter(input, options).run();
  });
}

}  // namespace spur
