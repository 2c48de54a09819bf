// A kernel's pipes. One that is a parameter has a drawn capacity, and begins with drawn packets.
#pragma once

#include <set>

#include "execute/launch.hpp"

namespace spur::execute {

// The handle of a pipe that is a parameter is that parameter's number.
constexpr uint64_t handle_of_pipe_storage(uint32_t instruction) {
  return uint64_t{1} << 32 | instruction;
}

class Pipes {
 public:
  Pipes(const Program& program, const Launch& launch, Memory& memory)
      : program_(program), launch_(launch), memory_(memory) {}

  // False if the instruction is not about pipes. One invocation runs a group's for all.
  bool run(Invocation& invocation, Operation operation);

 private:
  // The end at which packets are read, or that at which they are written.
  struct End {
    // The packets before it are done with.
    uint64_t settled() const { return reservations.empty() ? next : *reservations.begin(); }

    uint64_t next = 0;
    std::set<uint64_t> reservations;  // The first packet of each that is not committed.
  };
  // Packets are numbered from the beginning of the run, and each keeps a place of its own.
  struct Pipe {
    Resource resource;
    uint64_t capacity;
    End reading;
    End writing;
  };

  Pipe& pipe_of(Cell handle);
  std::optional<uint64_t> claim(Pipe& pipe, bool writes, uint64_t count, uint32_t instruction);
  void move_packet(Invocation& invocation, Operation operation, const Pipe& pipe, uint64_t packet);

  const Program& program_;
  const Launch& launch_;
  Memory& memory_;
  std::map<uint64_t, Pipe> pipes_;  // By handle.
  uint32_t storages_ = 0;
};

}  // namespace spur::execute
