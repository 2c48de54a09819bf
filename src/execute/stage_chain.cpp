#include "execute/stage_chain.hpp"

#include <cmath>

#include "execute/floats.hpp"

namespace spur::execute {
namespace {

constexpr uint32_t kInvocations = 4;

// What a stage left for the next.
class Handover {
 public:
  Handover(const Program& program, Execution run, uint64_t seed, uint64_t noise)
      : outputs_(std::move(run.resources)), seed_(seed), noise_(noise) {
    if (program.entry_point.shares_outputs()) return;
    if (program.entry_point.model != ExecutionModel::Geometry) {
      for (uint32_t i = 0; i < kInvocations; ++i) vertices_.push_back({i, 0});
      return;
    }
    // The outputs that are handed on may differ, but each vertex has a position.
    Object& positions = outputs_[Resource{Resource::Kind::BuiltInOutput, raw(BuiltIn::Position)}];
    for (const Object::Written& written : positions.written()) {
      if (written.offset % kEventBytes == 0) vertices_.push_back({0, written.offset});
    }
    if (vertices_.empty()) vertices_.push_back({0, 0});
  }

  Cell read(const FedInput& input) {
    const Cell first = at_vertex(input, input.place / kVertexBytes);
    if (input.interpolation == 0 || !input.scalar.is_float() || !first.is_defined()) return first;
    const uint32_t width = input.scalar.width;
    double sum = 0;
    double largest = std::abs(to_real(first.bits, width));
    for (uint32_t corner = 1; corner < 3; ++corner) {
      const Cell other = at_vertex(input, corner);
      if (!other.is_defined()) return other;
      largest = std::max(largest, std::abs(to_real(other.bits, width)));
      const uint64_t random = mix(mix(mix(seed_, corner), input.interpolation), input.invocation);
      if (other.bits != first.bits)
        sum += to_fraction(random) / 2 * (to_real(other.bits, width) - to_real(first.bits, width));
    }
    if (sum == 0) return first;
    // Its error goes with the values at the corners, and not with the result.
    const uint64_t noise = noise_ == 0 ? 0 : mix(mix(noise_, first.bits), input.invocation) | 1;
    if (std::isfinite(largest)) sum += FloatUnit(false, noise).disturb(largest, width) - largest;
    return {from_real(to_real(first.bits, width) + sum, width)};
  }

 private:
  struct Vertex {
    uint32_t invocation;
    uint64_t offset;
  };

  Cell at_vertex(const FedInput& input, uint64_t number) {
    const Vertex vertex = vertices_.empty() ? Vertex{0, number * kVertexBytes}
                                            : vertices_[(seed_ % 64 + number) % vertices_.size()];
    Resource resource = input.resource;
    resource.kind = Resource::Kind::Output;
    resource.index = vertex.invocation;
    return outputs_[resource].load(vertex.offset + input.place % kVertexBytes, input.scalar);
  }

  HostObjects outputs_;
  uint64_t seed_;
  uint64_t noise_;
  std::vector<Vertex> vertices_;  // Empty if the stage has arrays of them.
};

}  // namespace

StageChain::Link::Link(const Subject& stage)
    : program(stage.view(), stage.annotations(), stage.entry_points()[0], {}), machine(program) {}

void StageChain::append(const Subject& stage) {
  // A task shader hands on only its payload, which is compared where it is written.
  if (one_of(stage.entry_points()[0].model, ExecutionModel::TaskEXT, ExecutionModel::TaskNV))
    return;
  try {
    auto link = std::make_unique<Link>(stage);
    feed(link->program);
    links_.push_back(std::move(link));
  } catch (const Halt& halt) {
    obstacle_ = Halt{halt.reason, "in an earlier stage, " + halt.message};
  }
}

void StageChain::feed(Program& next) const {
  if (obstacle_) throw Halt{*obstacle_};
  if (links_.empty()) return;
  Link& link = *links_.back();
  next.has_floats |= link.program.has_floats;
  next.make_feed = [&link](Inputs& inputs, uint64_t noise, uint64_t max_steps) -> Feed {
    Execution run = link.machine.run(inputs, {.lanes = kInvocations,
                                              .is_one_primitive = true,
                                              .max_steps = max_steps,
                                              .is_exacting = true,
                                              .noise = noise});
    inputs.unpaid_steps += run.steps;
    if (run.halt) throw Halt{run.halt->reason, "in an earlier stage, " + run.halt->message};
    const auto handover =
        std::make_shared<Handover>(link.program, std::move(run), inputs.generator().seed(), noise);
    return [handover](const FedInput& input) { return handover->read(input); };
  };
}

}  // namespace spur::execute
