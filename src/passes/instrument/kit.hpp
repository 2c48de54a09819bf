// What the instrumenting passes share: the buffers, and the writing of records. Nothing is added to
// the module until it is needed.
#pragma once

#include "passes/instrument/emitter.hpp"
#include "passes/instrument/instrument.hpp"
#include "passes/instrument/protocol.hpp"
#include "support/failure.hpp"

namespace spur::instrument {

inline constexpr uint32_t kMostParameters = 255;

[[noreturn]] void refuse(std::string_view reason);
[[noreturn]] void refuse(Inst inst, std::string_view reason);

// Whether instrumentation added this variable, now or in an earlier run.
bool is_own_buffer(Inst variable);

// An instruction, and its number in the module as it was before any instrumentation.
struct Site {
  Inst inst;
  uint32_t position;
};

// All instructions, last first. In that order, splitting a block at each costs linear time, and a
// value is replaced only after all that uses it has been seen.
Vec<Site> sites_of(Function function);

// A runtime array of integers that the host fills.
class Table {
 public:
  Table() = default;
  explicit Table(Variable buffer);
  explicit operator bool() const { return static_cast<bool>(reader_); }

  // Zero past the end, so that a wrong index cannot make a check itself go astray.
  Inst read(const Emitter& code, Inst index) const { return code.call(reader_, {index}); }
  Inst length(const Emitter& code) const;

 private:
  Variable buffer_;
  Function reader_;
};

class Kit {
 public:
  // Comes before all else in a pass, since it may give every instruction a new handle.
  Kit(Module& module, passes::InstrumentOptions options, Binding output);

  Module& module() const { return module_; }
  bool has_changed() const { return flattened_ || output_; }

  Table add_table(Binding binding, Type element);
  // Appends a record to the output buffer, if there is room. `payload` are words.
  void record(const Emitter& code, Site site, Operands payload);

 private:
  // A block of `leading_words` and then a runtime array.
  Variable add_buffer(Binding binding, uint32_t leading_words, Type element);
  Function add_writer(uint32_t payload_size);

  Module& module_;
  passes::InstrumentOptions options_;
  Binding output_binding_;
  bool flattened_;
  Variable output_;
  Variable invocation_;
  Vec<Function> writers_;  // By size of payload.
};

}  // namespace spur::instrument
