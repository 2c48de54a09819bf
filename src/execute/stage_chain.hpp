// The first stages of a graphics pipeline, as the source of the next one's inputs. It stands in for
// the fixed functions with a few vertices and one triangle.
#pragma once

#include "execute/machine.hpp"
#include "execute/subject.hpp"

namespace spur::execute {

class StageChain {
 public:
  // `stage` has one entry point, and must outlive this.
  void append(const Subject& stage);
  // `next` must not outlive this. Throws a Halt if a stage needs what the interpreter lacks.
  void feed(Program& next) const;

 private:
  struct Link {
    explicit Link(const Subject& stage);

    Program program;
    Machine machine;
  };

  std::vector<std::unique_ptr<Link>> links_;
  std::optional<Halt> obstacle_;
};

}  // namespace spur::execute
