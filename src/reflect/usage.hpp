// Which global variables the code of an entry point names, and whether it reads or writes them.
#pragma once

#include <unordered_set>

#include "reflect/module_index.hpp"
#include "spur/reflect.hpp"

namespace spur::reflection {

// Pointers and handles form a graph, from each to those that it may have been made from. What is
// done to one is carried back along it, through calls and local variables too.
class Usage {
 public:
  explicit Usage(const binary::View& view);

  // By the id of the variable, for the function and all that it calls.
  std::map<uint32_t, Reflection::Access> of(uint32_t function) const;

 private:
  using Node = uint32_t;
  enum Mark : uint8_t { kNone, kReads, kWrites, kBoth };

  struct Function {
    std::vector<uint32_t> callees;
    std::vector<uint32_t> parameters;
    // A global variable has a node in each function, since entry points differ in those they call.
    std::map<uint32_t, Node> globals;
  };

  void note_type(const InstView& type);
  void read(const InstView& inst);
  void read_call(const InstView& call);
  void read_store(const InstView& inst);
  static Mark mark_for(const InstView& inst, bool is_first);

  const InstView* type_of(uint32_t value) const;
  bool leads_to_resources(uint32_t value) const;
  bool is_local_pointer(uint32_t value) const;
  Node node_of(uint32_t value);
  void derive(Node made, uint32_t from);
  void mark(uint32_t value, Mark mark);
  void propagate();

  const binary::View& view_;
  // The types that are or hold logical pointers or handles.
  std::unordered_set<uint32_t> leading_types_;
  std::unordered_map<uint32_t, Function> functions_;
  uint32_t current_ = 0;
  // The variable or parameter into which an access chain leads.
  std::unordered_map<uint32_t, uint32_t> roots_;
  std::vector<uint8_t> marks_;  // The first nodes are the ordinals of the module's ids.
  std::vector<std::pair<Node, Node>> edges_;
};

}  // namespace spur::reflection
