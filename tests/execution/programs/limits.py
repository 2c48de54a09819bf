"""The sizes of a program, and the integers that it favours."""

from __future__ import annotations

LOCAL_SIZE = 16
INVOCATIONS = 4 * LOCAL_SIZE
CELLS = 4  # Of buffer and of shared memory, for each invocation.
RESULTS = 8  # For each invocation.
MAX_TRIPS = 5  # Of one loop.
MAX_ITERATIONS = 1500  # Of all the loops that one call of a function runs.
MAX_INLINED_STATEMENTS = 110  # A function of this size makes no further calls.

INT_MIN, INT_MAX = -(1 << 31), (1 << 31) - 1
EDGE_VALUES = [0, 0, 1, 1, -1, -1, 2, -2, 3, 4, 7, 8, 16, 31, 32, 255, 256, 0xFFFF, 1 << 16]
EDGE_VALUES += [1 << 30, INT_MIN, INT_MIN, INT_MAX, -8, -256]
