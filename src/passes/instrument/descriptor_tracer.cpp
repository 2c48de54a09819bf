#include "passes/instrument/descriptor_tracer.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"
#include "ir/images.hpp"

namespace spur::instrument {
namespace {

// The lanes of an added parameter.
enum Description : uint32_t { kIndex, kArrayLength, kFirstSize, kOffset, kDescriptionLanes };

// The table begins with the place of the size directory; then comes the length directory.
constexpr uint32_t kFirstSet = 1;

bool is_parameter(const Reference& reference) { return reference.origin.is(Op::FunctionParameter); }

// The value that `value` is a part or a form of; null if there is none.
Inst source_of(Inst value) {
  if (const auto chain = as_inward_chain(value)) return chain.base();
  const bool is_derived =
      value.is(Op::CopyObject, Op::Image, Op::SampledImage, Op::ImageTexelPointer) ||
      (value.is(Op::Load) && is_handle(value.type()));
  return is_derived ? Unary(value).input() : Inst();
}

uint32_t set_of(Inst variable) {
  return decoration_value(variable, Decoration::DescriptorSet).value_or(0);
}

uint32_t binding_of(Inst variable) {
  const std::optional<uint32_t> binding = decoration_value(variable, Decoration::Binding);
  if (!binding) refuse(fmt::format("{} has no binding", describe(variable)));
  return *binding;
}

Type description_type(Module& module) {
  return module.vector_type(word_type(module), kDescriptionLanes);
}

// Makes `word (offset, count, stride)`, which is offset + count * stride, or else the largest word.
Function add_advance(Module& module) {
  const Type word = word_type(module);
  const Helper helper("spur_inst_advance", word, Vec<Type>(3, word));
  const Inst offset = helper.parameters[0];
  const Inst count = helper.parameters[1];
  const Inst stride = helper.parameters[2];
  const Emitter code = Builder::at_end(helper.function.entry());
  const Inst largest = code.word(UINT32_MAX);
  const Inst most = code.compute(Op::UDiv, code.compute(Op::ISub, largest, offset), stride);
  const Inst sum = code.compute(Op::IAdd, offset, code.compute(Op::IMul, count, stride));
  code.make(Op::ReturnValue, {},
            {code.select(code.test(Op::ULessThanEqual, count, most), sum, largest)});
  return helper.function;
}

}  // namespace

Type data_type(Inst variable) {
  if (variable.is(Op::UntypedVariableKHR) && variable.operand_count() > 1)
    return AnyVariable(variable).value_type();
  return variable.type().pointee();
}

DescriptorTracer::DescriptorTracer(Kit& kit, const Layouts& layouts,
                                   passes::DescriptorChecks checks)
    : kit_(kit),
      layouts_(layouts),
      checks_(checks),
      number_of_(kit.module()),
      described_(kit.module()) {}

Reference DescriptorTracer::trace(Inst value, Inst user) {
  const auto remember = [&](Inst traced, const Reference& reference) {
    references_.push_back(reference);
    number_of_.set(traced, references_.size());
  };
  Vec<Inst> trail;
  for (; number_of_[value] == 0 && source_of(value); value = source_of(value)) {
    if (trail.size() == kit_.module().record_count()) refuse(user, "an operand depends on itself");
    trail.push_back(value);
  }
  if (number_of_[value] == 0) remember(value, start_at(value, user));
  Reference reference = references_[number_of_[value] - 1];
  while (!trail.empty()) {
    const Inst step = trail.pop();
    if (const auto chain = as_inward_chain(step)) reference = extend(reference, chain);
    if (step.is(Op::SampledImage)) reference.sampler = SampledImage(step).sampler();
    if (step.is(Op::Image)) reference.sampler = {};
    remember(step, reference);
  }
  return reference;
}

Reference DescriptorTracer::start_at(Inst source, Inst user) {
  if (source.is(Op::BufferPointerEXT) || (is_global_variable(source) && !data_type(source)))
    refuse(user, "its descriptor is in a heap, which the table of descriptors cannot describe");
  if (is_global_variable(source) && storage_of(source) != StorageClass::Private) {
    const Type type = data_type(source);
    const Type descriptor = type.is_any_array() ? type.element(0) : type;
    if (descriptor.is_any_array())
      refuse(user, fmt::format("{} is an array of arrays; run --legalize-multidim-array first",
                               describe(source)));
    if (descriptor.is_struct() && descriptor.has(Trait::Opaque))
      refuse(user, fmt::format("{} is a struct of resources; run --legalize-hlsl first",
                               describe(source)));
    return {.origin = source, .is_whole_array = type.is_any_array()};
  }
  if (!source.is(Op::FunctionParameter) || is_externally_visible(source.block().function()))
    refuse(user, fmt::format("its descriptor is hidden behind {} ({}); optimizing first may help",
                             grammar::name(source.op()), describe(source)));
  const Type pointee = source.type().pointee();
  const Type element = pointee.element(0);
  const bool holds_descriptors =
      pointee.is_any_array() && element.has(Trait::Opaque, Trait::Block, Trait::BufferBlock);
  Reference reference{.origin = add_description_parameter(source),
                      .is_whole_array = holds_descriptors};
  if (checks_.buffer) {
    const Block entry = source.block().function().entry();
    reference.varying_offset =
        Builder::before(entry.first_ordinary()).extract(reference.origin, kOffset);
  }
  return reference;
}

Reference DescriptorTracer::extend(Reference reference, Chain chain) {
  const Emitter code = Builder::before(chain);
  Type type = chain.type_at(0);
  MemberLayout layout = layouts_.around(chain.base());
  for (uint32_t i = chain.first_index(); i < chain.operand_count(); ++i) {
    const Inst index = chain.operand(i);
    const std::optional<uint32_t> known = index_value(index);
    if (reference.is_whole_array) {
      reference.is_whole_array = false;
      reference.index = index;
    } else if (!checks_.buffer) {
      break;
    } else if (type.is_struct()) {
      layout = layouts_.member(type, known.value_or(0));
      reference.fixed_offset += layout.offset;
    } else if (const uint32_t stride = layouts_.stride(type, layout); known) {
      reference.fixed_offset += uint64_t{*known} * stride;
    } else if (stride != 0) {
      reference.varying_offset =
          advance(reference.varying_offset, code.index_word(index), stride, code);
    }
    reference.fixed_offset = std::min(reference.fixed_offset, low_bits(32));
    type = type.element(known.value_or(0));
  }
  return reference;
}

Inst DescriptorTracer::add_description_parameter(Inst parameter) {
  constexpr uint32_t kSignature = 1;
  Module& module = kit_.module();
  const Function function = parameter.block().function();
  OperandList signature = function.operand(kSignature).raw_operands();
  if (signature.size() > kMostParameters)
    refuse(fmt::format("{} has no room for another parameter", describe(function)));
  signature.push_back(description_type(module));
  function.set_operand(kSignature, module.intern(Op::TypeFunction, {}, signature));
  extended_.push_back(function);

  const Inst added = add_parameter(function, description_type(module));
  uint32_t number = 0;
  for (Inst earlier = parameter; earlier; earlier = earlier.previous()) ++number;
  described_.set(added, number);
  return added;
}

void DescriptorTracer::complete(Call call) {
  for (const Inst parameter : call.callee().parameters()) {
    if (const uint32_t number = described_[parameter])
      call.append_operand(describe_argument(call.argument(number - 1), call));
  }
}

Inst DescriptorTracer::describe_argument(Inst argument, Call call) {
  if (checks_.buffer && layouts_.around(argument).matrix_stride != 0)
    refuse(call, "it passes a pointer into a buffer's matrix, whose layout the callee cannot know");
  const Reference reference = trace(argument, call);
  const Emitter code = Builder::before(call);
  const Inst length = array_length(reference, code);
  const Type description = description_type(kit_.module());
  return code.make(Op::CompositeConstruct, description,
                   {index(reference, code), length ? length : code.word(UINT32_MAX),
                    checks_.init || checks_.buffer ? first_size(reference, code) : code.word(0),
                    offset(reference, 0, code)});
}

void DescriptorTracer::complete_dead_calls() {
  Module& module = kit_.module();
  InstSet is_done(module);
  for (const Function function : extended_) {
    if (!is_done.insert(function)) continue;
    Vec<Call> calls;
    for (const Use use : function.uses()) {
      if (const auto call = use.user().as<Call>()) calls.push_back(call);
    }
    const uint32_t parameter_count = function.signature().operand_count() - 1;
    for (const Call call : calls) {
      while (call.argument_count() < parameter_count)
        call.append_operand(module.zero(description_type(module)));
    }
  }
}

Inst DescriptorTracer::index(const Reference& reference, const Emitter& code) const {
  if (reference.index) return code.index_word(reference.index);
  return is_parameter(reference) ? code.extract(reference.origin, kIndex) : code.word(0);
}

Inst DescriptorTracer::array_length(const Reference& reference, const Emitter& code) {
  if (is_parameter(reference)) return code.extract(reference.origin, kArrayLength);
  const Inst variable = reference.origin;
  const Type type = data_type(variable);
  if (type.is_array()) {
    const bool is_in_range =
        reference.index && index_value(reference.index).value_or(UINT32_MAX) < type.element_count();
    return is_in_range ? Inst() : code.index_word(type.length());
  }
  if (!type.is(Op::TypeRuntimeArray) || !checks_.length) return {};
  const Inst lengths = table().read(code, code.word(kFirstSet + set_of(variable)));
  return read_table(lengths, binding_of(variable), code);
}

// Where in the table the sizes of the binding's descriptors begin.
Inst DescriptorTracer::first_size(const Reference& reference, const Emitter& code) {
  if (is_parameter(reference)) return code.extract(reference.origin, kFirstSize);
  // Without lengths, the size directory takes the place of theirs.
  const Inst sets = checks_.length ? table().read(code, code.word(0)) : code.word(kFirstSet);
  const Inst bindings = read_table(sets, set_of(reference.origin), code);
  return read_table(bindings, binding_of(reference.origin), code);
}

Inst DescriptorTracer::size(const Reference& reference, const Emitter& code) {
  const Inst first = first_size(reference, code);
  const bool is_first = !reference.index && !is_parameter(reference);
  return table().read(code, is_first ? first : advance(first, index(reference, code), 1, code));
}

Inst DescriptorTracer::offset(const Reference& reference, uint32_t further_bytes,
                              const Emitter& code) {
  const uint64_t fixed = std::min(reference.fixed_offset + further_bytes, low_bits(32));
  const Inst bytes = code.word(static_cast<uint32_t>(fixed));
  return reference.varying_offset ? advance(reference.varying_offset, bytes, 1, code) : bytes;
}

const Table& DescriptorTracer::table() {
  if (!table_) table_ = kit_.add_table(Binding::Descriptors, word_type(kit_.module()));
  return table_;
}

Inst DescriptorTracer::read_table(Inst start, uint32_t distance, const Emitter& code) {
  const std::optional<uint32_t> known = index_value(start);
  return table().read(code, known ? code.word(*known + distance)
                                  : code.compute(Op::IAdd, start, code.word(distance)));
}

Inst DescriptorTracer::advance(Inst offset, Inst count, uint32_t stride, const Emitter& code) {
  if (!advance_) advance_ = add_advance(kit_.module());
  return code.call(advance_, {offset ? offset : code.word(0), count, code.word(stride)});
}

}  // namespace spur::instrument
