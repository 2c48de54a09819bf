#include "passes/instrument/invocation.hpp"

#include "edit/declarations.hpp"
#include "passes/instrument/kit.hpp"

namespace spur::instrument {
namespace {

struct Source {
  BuiltIn built_in;
  uint32_t lanes = 1;
  uint32_t recorded_lanes = 1;
  bool is_float = false;
};

Vec<Source> sources_of(ExecutionModel model) {
  using enum ExecutionModel;
  switch (model) {
    case Vertex: return {{BuiltIn::VertexIndex}, {BuiltIn::InstanceIndex}};
    case TessellationControl: return {{BuiltIn::InvocationId}, {BuiltIn::PrimitiveId}};
    case TessellationEvaluation: return {{BuiltIn::PrimitiveId}, {BuiltIn::TessCoord, 3, 2, true}};
    case Geometry: return {{BuiltIn::PrimitiveId}, {BuiltIn::InvocationId}};
    case Fragment: return {{BuiltIn::FragCoord, 4, 2, true}};
    case GLCompute:
    case TaskNV:
    case MeshNV:
    case TaskEXT:
    case MeshEXT: return {{BuiltIn::GlobalInvocationId, 3, 3}};
    case RayGenerationKHR:
    case IntersectionKHR:
    case AnyHitKHR:
    case ClosestHitKHR:
    case MissKHR:
    case CallableKHR: return {{BuiltIn::LaunchIdKHR, 3, 3}};
    default:
      refuse(fmt::format("records have no form for the stage {}",
                         grammar::name(OperandKind::ExecutionModel, raw(model))));
  }
}

// Null unless `input` is that built-in, or a block with it as a member.
Inst pointer_to(BuiltIn built_in, Variable input, const Emitter& code) {
  if (decoration_value(input, Decoration::BuiltIn) == raw(built_in)) return input;
  const Type block = input.value_type();
  if (!block.is_struct() || !block.has(Trait::BuiltIn)) return {};
  for (const Annotation annotation : block.annotations()) {
    if (!annotation.is(Op::MemberDecorate) || annotation.kind() != Decoration::BuiltIn) continue;
    const uint32_t member = annotation.member();
    if (annotation.value() == raw(built_in))
      return code.access_chain(block.element(member), input, {code.word(member)});
  }
  return {};
}

Inst find_or_add_input(EntryPoint entry_point, Source source, const Emitter& code) {
  for (uint32_t i = entry_point.first_interface(); i < entry_point.operand_count(); ++i) {
    const auto listed = entry_point.operand(i).as<Variable>();
    if (!listed || listed.storage() != StorageClass::Input) continue;
    if (const Inst pointer = pointer_to(source.built_in, listed, code)) return pointer;
  }
  Module& module = code.module();
  const Type lane = source.is_float ? module.float_type(32) : word_type(module);
  const Variable input =
      add_global_variable(module, StorageClass::Input, module.vector_type(lane, source.lanes));
  module.decorate(input, Decoration::BuiltIn, {literal(source.built_in)});
  entry_point.append_operand(input);
  return input;
}

// Debug information may stand between the variables.
Builder after_variables(Function function) {
  Inst place = function.entry().first();
  for (const Inst inst : function.entry().insts()) {
    if (inst.is(Op::Variable, Op::UntypedVariableKHR)) place = inst.next();
  }
  return Builder::before(place);
}

// Returns the inputs that it reads.
Vec<Inst> identify_invocation(EntryPoint entry_point, Variable invocation) {
  const Emitter code = after_variables(entry_point.function());
  OperandList words = {code.word(raw(entry_point.model()))};
  Vec<Inst> inputs;
  for (const Source source : sources_of(entry_point.model())) {
    const Inst pointer = find_or_add_input(entry_point, source, code);
    inputs.push_back(pointer.is_global() ? pointer : AccessChain(pointer).base());
    const Inst value = code.load(pointer);
    for (uint32_t lane = 0; lane < source.recorded_lanes; ++lane)
      words.push_back(code.bits_of(source.lanes == 1 ? value : code.extract(value, lane)));
  }
  words.resize(4, code.word(0));
  code.store(invocation, code.make(Op::CompositeConstruct, invocation.value_type(), words));
  return inputs;
}

}  // namespace

Variable add_invocation_variable(Module& module) {
  const Variable invocation =
      add_global_variable(module, StorageClass::Private, module.vector_type(word_type(module), 4));
  set_name(invocation, "spur_inst_invocation");
  list_in_interfaces(invocation);

  // Entry points may share a function, and with it the inputs that the first one chose.
  struct Identified {
    ExecutionModel model;
    Inst inputs[2];
  };
  Vec<Identified> identified;
  SideTable<uint32_t> number_of(module);
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    const Function function = entry_point.function();
    if (!function.entry()) refuse(fmt::format("{} has no body", describe(function)));
    if (number_of[function] == 0) {
      const Vec<Inst> inputs = identify_invocation(entry_point, invocation);
      identified.push_back({entry_point.model(), {inputs[0], inputs.back()}});
      number_of.set(function, identified.size());
      continue;
    }
    const Identified& first = identified[number_of[function] - 1];
    if (first.model != entry_point.model())
      refuse(fmt::format("{} is the entry point of two stages", describe(function)));
    for (const Inst input : first.inputs) {
      if (!entry_point.raw_operands().contains(input)) entry_point.append_operand(input);
    }
  }
  if (identified.empty()) refuse("it has no entry point");
  return invocation;
}

void list_in_interfaces(Variable variable) {
  Module& module = variable.module();
  if (!is_listed_in_interfaces(module, variable.storage())) return;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints))
    entry_point.append_operand(variable);
}

}  // namespace spur::instrument
