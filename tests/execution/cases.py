"""What the execution tests that are written as unittest cases share."""

import argparse
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from compare import Tools

HEADER = """\
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_GOOGLE_cpp_style_line_directive : require
#line 1 "shader"
"""


class ShaderCase(unittest.TestCase):
    tools: Tools

    def setUp(self):
        folder = tempfile.TemporaryDirectory(dir=self.tools.build)
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_tool(self, *command, stdin=b""):
        try:
            return self.tools.run(*command, stdin=stdin)
        except subprocess.CalledProcessError as error:
            self.fail(f"{error}\n{(error.stderr or error.stdout).decode(errors='replace')}")

    def compile(self, source, stage="comp", env="vulkan1.2", flags=("-g",)):
        path = self.folder / f"shader.{stage}"
        path.write_text(HEADER + source)
        module = self.folder / f"{stage}.spv"
        self.run_tool(self.tools.glslang, "-V", *flags, "--target-env", env, "-o", module, path)
        return module

    def transform(self, module, *flags):
        """A valid module that differs from `module`."""
        output = module.with_stem(module.stem + "-changed")
        spur = self.tools.build / "spur"
        self.run_tool(spur, "opt", "--validate-after-all", *flags, module, "-o", output)
        self.assertNotEqual(output.read_bytes(), module.read_bytes(), f"{flags} changed nothing")
        return output


def main():
    parser = argparse.ArgumentParser(description="Further arguments go to unittest.")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--glslang", type=Path, required=True)
    parser.add_argument("--driver", type=Path, required=True, help="the driver's manifest")
    options, rest = parser.parse_known_args()
    ShaderCase.tools = Tools(options.build.resolve(), options.glslang, options.driver)
    unittest.main(argv=[sys.argv[0], *rest])
