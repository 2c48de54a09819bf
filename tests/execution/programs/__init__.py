"""Seeded generator of random, well-defined GLSL compute programs for testing an optimizer.

A program gives the same integers under every correct compiler, whatever its buffers hold:
- every variable is initialized, and indices, shift counts, bit fields and divisors are in range;
- every loop has a counter of its own that nothing else writes;
- floats hold small whole numbers, so rounding never happens and reassociation changes nothing;
- an invocation touches only its own part of memory, but for commutative atomics and for reads of
  shared memory between two barriers;
- subgroup operations appear only under maximal reconvergence, and never inside a switch.

It is meant for at most four workgroups, and folds what it computes into a running hash.
"""

from .program import Program


def source(seed: int) -> str:
    """The GLSL of the program with this seed."""
    return Program(seed).text()
