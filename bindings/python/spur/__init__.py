"""Spur, a SPIR-V toolchain. Each function gives the same bytes as the `spur` program.

A module is any bytes-like object with a binary, a hexadecimal dump or assembly, or a string of
assembly. A failure is a `SpurError`. The GIL is released while Spur works.
"""

from ._errors import Diagnostic, ShaderFault, SpurError, SpurWarning
from ._functions import (
    assemble,
    check,
    disassemble,
    link,
    optimize,
    pipeline,
    reflect,
    run,
    specialize,
    validate,
)
from ._native import version as __version__
from ._options import Limits, OptimizeOptions, Rules
from ._reports import (
    CheckReport,
    CodePlace,
    Difference,
    RunReport,
    SourceLocation,
    Stage,
    StageSize,
)

__all__ = [
    "CheckReport",
    "CodePlace",
    "Diagnostic",
    "Difference",
    "Limits",
    "OptimizeOptions",
    "Rules",
    "RunReport",
    "ShaderFault",
    "SourceLocation",
    "SpurError",
    "SpurWarning",
    "Stage",
    "StageSize",
    "__version__",
    "assemble",
    "check",
    "disassemble",
    "link",
    "optimize",
    "pipeline",
    "reflect",
    "run",
    "specialize",
    "validate",
]
