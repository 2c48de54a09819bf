#include "passes/instrument/kit.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"
#include "edit/decoration_groups.hpp"
#include "edit/features.hpp"
#include "ir/loader.hpp"
#include "ir/writer.hpp"
#include "passes/instrument/invocation.hpp"

namespace spur::instrument {
namespace {

bool is_loaded(Inst inst) { return inst.handle() < inst.module().loaded_end; }

// The loader numbers instructions in order.
uint32_t position_of(Inst loaded) { return index_in_input(loaded.handle()); }

// Makes handles tell positions again after other passes. Instrumenting passes that follow each
// other keep the numbers of the first, so that one module explains all their records.
void renumber_if_edited(Module& module) {
  const auto is_new_buffer = [](Variable it) { return !is_loaded(it) && is_own_buffer(it); };
  if (!module.edited || std::ranges::any_of(global_variables(module), is_new_buffer)) return;
  const std::vector<uint32_t> words = write(module, UINT32_MAX);
  std::destroy_at(&module);
  std::construct_at(&module);
  load(binary::View(words), module);
}

// The widest scope that needs no further capability.
Scope counter_scope(const Module& module) {
  return module.features.has(Capability::VulkanMemoryModel) ? Scope::QueueFamily : Scope::Device;
}

}  // namespace

void refuse(std::string_view reason) {
  fail(ErrorKind::InvalidModule, "cannot instrument the module: {}", reason);
}

void refuse(Inst inst, std::string_view reason) {
  fail(ErrorKind::InvalidModule, "cannot instrument {} in function {}: {}",
       grammar::name(inst.op()), describe(inst.block().function()), reason);
}

bool is_own_buffer(Inst variable) {
  return storage_of(variable) == StorageClass::StorageBuffer &&
         std::ranges::count(kBufferNames, name_of(variable)) != 0;
}

Vec<Site> sites_of(Function function) {
  Vec<Site> sites;
  uint32_t position = 0;
  for_each_inst(function, [&](Inst inst) {
    // What an earlier pass added stands for the instruction before it.
    if (is_loaded(inst)) position = position_of(inst);
    sites.push_back({inst, position});
  });
  std::ranges::reverse(sites);
  return sites;
}

Table::Table(Variable buffer) : buffer_(buffer) {
  Module& module = buffer.module();
  const Type element = buffer.value_type().element(0).element(0);
  const Helper helper(name_of(buffer) + "_read", element, Vec<Type>{word_type(module)});
  const Emitter code = Builder::at_end(helper.function.entry());
  const Inst index = helper.parameters[0];
  const Inst exists = code.test(Op::ULessThan, index, length(code));
  const Inst safe_index = code.select(exists, index, code.word(0));
  const Inst value = code.load(code.access_chain(element, buffer, {code.word(0), safe_index}));
  code.make(Op::ReturnValue, {}, {code.select(exists, value, module.zero(element))});
  reader_ = helper.function;
}

Inst Table::length(const Emitter& code) const {
  return code.make(Op::ArrayLength, word_type(code.module()), {buffer_, literal(0)});
}

Kit::Kit(Module& module, passes::InstrumentOptions options, Binding output)
    : module_(module), options_(options), output_binding_(output) {
  renumber_if_edited(module);
  flattened_ = flatten_decoration_groups(module);
}

Table Kit::add_table(Binding binding, Type element) {
  const Variable buffer = add_buffer(binding, 0, element);
  module_.annotate(buffer.value_type(), Op::MemberDecorate,
                   {literal(0), literal(Decoration::NonWritable)});
  return Table(buffer);
}

Variable Kit::add_buffer(Binding binding, uint32_t leading_words, Type element) {
  if (!module_.features.has(Capability::Shader)) refuse("it is not a shader");
  for (const Inst global : module_.globals()) {
    if (is_global_variable(global) &&
        decoration_value(global, Decoration::Binding) == raw(binding) &&
        decoration_value(global, Decoration::DescriptorSet) == options_.set &&
        !is_own_buffer(global))
      refuse(fmt::format("{} already has set {}, binding {}; choose another with set=<n>",
                         describe(global), options_.set, raw(binding)));
  }
  if (!module_.features.is_at_least(3))
    require(module_, Extension::SPV_KHR_storage_buffer_storage_class);

  OperandList members(leading_words, word_type(module_));
  const Inst array = module_.add(Section::Globals, Op::TypeRuntimeArray, {}, {element});
  module_.decorate(array, Decoration::ArrayStride, {literal(element.width() / 8)});
  members.push_back(array);
  const Type block(module_.add(Section::Globals, Op::TypeStruct, {}, members));
  module_.decorate(block, Decoration::Block);
  for (uint32_t i = 0; i < members.size(); ++i)
    module_.annotate(block, Op::MemberDecorate,
                     {literal(i), literal(Decoration::Offset), literal(4 * i)});

  const Variable buffer = add_global_variable(module_, StorageClass::StorageBuffer, block);
  set_name(buffer, kBufferNames[raw(binding)]);
  module_.decorate(buffer, Decoration::DescriptorSet, {literal(options_.set)});
  module_.decorate(buffer, Decoration::Binding, {literal(binding)});
  list_in_interfaces(buffer);
  return buffer;
}

void Kit::record(const Emitter& code, Site site, Operands payload) {
  const auto size = static_cast<uint32_t>(payload.size());
  if (size >= kMostParameters)
    refuse(site.inst, fmt::format("its record would hold {} words, and the limit is {}", size,
                                  kMostParameters - 1));
  if (!output_) {
    output_ = add_buffer(output_binding_, kFirstRecord, word_type(module_));
    invocation_ = add_invocation_variable(module_);
  }
  if (writers_.size() <= size) writers_.resize(size + 1);
  if (!writers_[size]) writers_[size] = add_writer(size);
  OperandList arguments = {code.word(site.position)};
  arguments.append(payload);
  code.call(writers_[size], arguments);
}

// It takes the position, and then the payload.
Function Kit::add_writer(uint32_t payload_size) {
  const Type word = word_type(module_);
  const Helper helper(fmt::format("{}_write_{}", name_of(output_), payload_size),
                      module_.void_type(), Vec<Type>(1 + payload_size, word));
  const Block entry = helper.function.entry();
  const Block has_room = helper.add_block();
  const Block done = helper.add_block();

  // The count grows even without room, which tells the host how much was lost.
  Emitter code = Builder::at_end(entry);
  const Inst size = code.word(kPayload + payload_size);
  const Inst count = code.access_chain(word, output_, {code.word(kWrittenCount)});
  const Inst start = code.make(Op::AtomicIAdd, word,
                               {count, code.word(raw(counter_scope(module_))), code.word(0), size});
  const Inst end = code.compute(Op::IAdd, start, size);
  const Inst capacity = code.make(Op::ArrayLength, word, {output_, literal(kFirstRecord)});
  const Inst does_not_wrap = code.test(Op::ULessThan, start, end);
  const Inst fits = code.both(does_not_wrap, code.test(Op::ULessThanEqual, end, capacity));
  branch_if(entry, fits, has_room, done, done);

  code = Builder::at_end(has_room);
  Vec<Inst> words = {size, code.word(options_.shader_id), helper.parameters[0]};
  const Inst invocation = code.load(invocation_);
  for (uint32_t lane = 0; lane < kPayload - kStage; ++lane)
    words.push_back(code.extract(invocation, lane));
  words.append(std::span(helper.parameters).subspan(1));
  for (uint32_t i = 0; i < words.size(); ++i) {
    const Inst index = code.compute(Op::IAdd, start, code.word(i));
    code.store(code.access_chain(word, output_, {code.word(kFirstRecord), index}), words[i]);
  }
  code.jump(done);
  Builder::at_end(done).make(Op::Return, {}, {});
  return helper.function;
}

}  // namespace spur::instrument
