// Follows a pointer or an image back to its descriptor, and computes what the checks compare.
#pragma once

#include "passes/instrument/kit.hpp"
#include "passes/instrument/layouts.hpp"

namespace spur::instrument {

inline bool is_handle(Type type) {
  return type.is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage);
}

// What a global variable holds, whether or not it is typed.
Type data_type(Inst variable);

// A place in a descriptor. Its values are ready wherever the traced value is.
struct Reference {
  // A variable; or a parameter that was added for the callers to describe a descriptor in.
  Inst origin;
  bool is_whole_array = false;
  Inst index;  // Null if no array was indexed.
  // The offset into a buffer is the sum of these two. The first is a word, or null.
  Inst varying_offset;
  uint64_t fixed_offset = 0;
  Inst sampler;  // What OpSampledImage added.
};

class DescriptorTracer {
 public:
  DescriptorTracer(Kit& kit, const Layouts& layouts, passes::DescriptorChecks checks);

  // Refuses the module if the trail is lost. Callees must be traced before their callers.
  Reference trace(Inst value, Inst user);
  // Adds the arguments that tracing in the callee has asked for.
  void complete(Call call);
  // Does so for the calls in functions that never run, with zeros.
  void complete_dead_calls();

  Inst index(const Reference& reference, const Emitter& code) const;
  // Null if the index needs no check.
  Inst array_length(const Reference& reference, const Emitter& code);
  // A buffer's bytes, and otherwise any number but 0; that stands for no descriptor.
  Inst size(const Reference& reference, const Emitter& code);
  // Offsets stop at 2^32 - 1 instead of wrapping around.
  Inst offset(const Reference& reference, uint32_t further_bytes, const Emitter& code);

 private:
  Reference start_at(Inst source, Inst user);
  Reference extend(Reference reference, ir::Chain chain);
  Inst add_description_parameter(Inst parameter);
  Inst describe_argument(Inst argument, Call call);

  const Table& table();
  Inst read_table(Inst start, uint32_t distance, const Emitter& code);
  Inst first_size(const Reference& reference, const Emitter& code);
  Inst advance(Inst offset, Inst count, uint32_t stride, const Emitter& code);

  Kit& kit_;
  const Layouts& layouts_;
  passes::DescriptorChecks checks_;
  Vec<Reference> references_;
  SideTable<uint32_t> number_of_;  // From 1.
  // For an added parameter, one more than the number of the parameter that it describes.
  SideTable<uint32_t> described_;
  Vec<Function> extended_;
  Table table_;
  Function advance_;
};

}  // namespace spur::instrument
