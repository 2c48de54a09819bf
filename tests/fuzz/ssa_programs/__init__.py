"""Seeded generator of random compute shaders in SSA form, with what no front end writes: phis of
aggregates and pointers, every legal way out of a construct, and values that outlive their loops.

Indexes, shift counts and divisors are in range and every loop ends. A few programs use undefined
values on purpose. Each program draws a few types and its own weights for what it does, so that the
same things meet often.
"""

from .program import Program

__all__ = ["Program"]
