#!/usr/bin/env python3
"""Draws random graphics pipelines before and after `spur pipeline`. SPUR_SEEDS=N tries more."""

import os
import random
import struct
from dataclasses import dataclass

from cases import ShaderCase, main

SHAPES = [
    ("vert", "frag"),
    ("vert", "geom", "frag"),
    ("vert", "tesc", "tese", "frag"),
    ("mesh", "frag"),
    ("vert", "tesc", "tese", "geom", "frag"),
    ("task", "mesh", "frag"),
]
VECTORS = {"float": "vec", "int": "ivec", "uint": "uvec", "double": "dvec", "float16_t": "f16vec"}
CORNER = "vec2[](vec2(-1), vec2(1, -1), vec2(-1, 1), vec2(1), vec2(-0.75, 1), vec2(1, -0.75))"
PUSHED = "layout(push_constant) uniform Pushed { vec2 a; float b; float c; vec4 d; } pushed;"
UNIFORMS = ["pushed.a.x", "pushed.a.y", "pushed.b", "pushed.c", "pushed.d.y", "pushed.d.w"]
# Of the numbers x and y, and a uniform u. Interpolation keeps only some of them.
FORMULAS = ["{x} + {y}", "{x} * {u} - {y}", "{x} * {y}", "mix({x}, {y}, {u})", "max({x}, {y})"]
# Of the values at a patch's three vertices.
BLENDS = [
    "({0} * gl_TessCoord.x + {1} * gl_TessCoord.y + gl_TessCoord.z * {2})",
    "mix(mix({0}, {1}, gl_TessCoord.x), {2}, gl_TessCoord.y)",
]
# What is the same at all vertices of a primitive, and too much for the next stage to repeat.
STEADY = {
    "vert": "(gl_InstanceIndex + {})",
    "tesc": "(gl_in[0].gl_Position.y * {})",
    "tese": "(gl_in[1].gl_Position.x * {})",
    "geom": "(gl_in[2].gl_Position.y * {})",
    "mesh": "(gl_WorkGroupID.x + {})",
}
# Where the body goes is marked by {}. It has the vertex's number in `i`, and a float in `f`.
FRAMES = {
    "task": "void main() { EmitMeshTasksEXT(1, 1, 1); {} }",
    "vert": f"""void main() {{
      int i = gl_VertexIndex; vec2 corner = {CORNER}[i]; float f = corner.x + 0.3 * corner.y;
      gl_Position = vec4(corner, 0, 1) * (1 + 0.25 * i); {{}} }}""",
    "mesh": f"""layout(local_size_x = 6) in;
      layout(triangles, max_vertices = 6, max_primitives = 2) out;
      void main() {{
      SetMeshOutputsEXT(6, 2);
      int i = int(gl_LocalInvocationIndex);
      vec2 corner = {CORNER}[i]; float f = corner.x + 0.3 * corner.y;
      gl_MeshVerticesEXT[i].gl_Position = vec4(corner, 0, 1) * (1 + 0.25 * i);
      if (i < 2) gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, 1, 2) + 3 * i; {{}} }}""",
    "tesc": """layout(vertices = 3) out; void main() {
      int i = gl_InvocationID; float f = gl_in[i].gl_Position.x;
      gl_out[gl_InvocationID].gl_Position = gl_in[i].gl_Position;
      gl_TessLevelOuter[i] = 2; gl_TessLevelInner[0] = 2; {} }""",
    "tese": """layout(triangles) in; void main() {
      int i = gl_TessCoord.x > 0.4 ? 1 : 0; float f = gl_TessCoord.y;
      gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position)
                    * gl_TessCoord; {} }""",
    "geom": """layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      void main() { for (int i = 0; i < 3; ++i) {
      gl_Position = gl_in[i].gl_Position; float f = gl_in[i].gl_Position.y; {} EmitVertex(); } }""",
    "frag": """layout(location = 0) out vec4 color; void main() {
      int i = int(gl_FragCoord.x); float f = gl_FragCoord.y / 32;
      color = vec4(f, i / 32.0, 0, 0); {} }""",
}


@dataclass
class Varying:
    name: str
    layout: str
    qualifiers: str
    base: str
    lanes: int
    form: str  # plain, array, matrix, block or struct; all but the first have two vectors.

    @property
    def vector(self):
        return self.base if self.lanes == 1 else f"{VECTORS[self.base]}{self.lanes}"

    def is_arrayed(self, stage, side):
        if "patch" in self.qualifiers:
            return False
        return stage in (("tesc", "mesh") if side == "out" else ("tesc", "tese", "geom"))

    def declare(self, stage, side):
        name = f"{side}_{self.name}{'[]' * self.is_arrayed(stage, side)}"
        qualifiers = self.qualifiers.replace("invariant", "invariant" * (side == "out"))
        start = f"layout({self.layout}) {qualifiers} {side}"
        members = f"{{ {self.vector} a; {self.vector} b; }}"
        qualified = members.replace(self.vector, f"{qualifiers} {self.vector}")
        return {
            "plain": f"{start} {self.vector} {name};",
            "array": f"{start} {self.vector} {name}[2];",
            "matrix": f"{start} mat2x{self.lanes} {name};",
            "block": f"layout({self.layout}) {side} B_{self.name} {qualified} {name};",
            "struct": f"struct S_{self.name} {members}; {start} S_{self.name} {name};",
        }[self.form]

    def vectors(self, stage, side, vertex):
        whole = f"{side}_{self.name}{f'[{vertex}]' * self.is_arrayed(stage, side)}"
        if self.form == "plain":
            return [whole]
        parts = (".a", ".b") if self.form in ("block", "struct") else ("[0]", "[1]")
        return [whole + part for part in parts]

    def scalars(self, vector):
        return [vector] if self.lanes == 1 else [f"{vector}.{c}" for c in "xyzw"[: self.lanes]]


def make_varyings(rng, writer, reader, weights):
    varyings, location = [], 0
    for _ in range(0 if writer == "task" else rng.randint(3, 8)):
        base = rng.choices(list(VECTORS), weights)[0]
        lanes = rng.randint(1, 4)
        form = rng.choices(("plain", "array", "matrix", "block", "struct"), (8, 2, 1, 1, 1))[0]
        if form == "matrix" and (base != "float" or lanes == 1):
            form = "plain"
        qualifiers = ""
        if reader == "frag":
            is_smooth = "float" in base
            qualifiers = rng.choice(("", "", "", "flat", "noperspective", "centroid"))
            qualifiers = qualifiers if is_smooth else "flat"
        if form in ("plain", "array") and rng.random() < 0.3:
            special = {"tesc": "patch", "mesh": "perprimitiveEXT", "vert": "invariant"}
            qualifiers += " " + special.get(writer, "")
        if form == "plain" and base == "float" and rng.random() < 0.1:
            qualifiers += " mediump"
        # Two variables in one location.
        count = (
            2 if form == "plain" and lanes <= 2 and base != "double" and rng.random() < 0.3 else 1
        )
        for part in range(count):
            layout = f"location = {location}" + ", component = 2" * part
            varyings.append(
                Varying(f"{writer}{len(varyings)}", layout, qualifiers, base, lanes, form)
            )
        width = 2 if base == "double" and lanes > 2 else 1
        location += width * (1 if form == "plain" else 2) + (rng.random() < 0.2)
    return varyings


class Body:
    """Reads some numbers of the inputs, and makes the outputs from them."""

    def __init__(self, rng, stage):
        self.rng, self.stage = rng, stage
        self.lines = []
        self.floats, self.ints = ["f"], ["i"]
        self.blend = rng.choice(BLENDS)

    def read(self, varying):
        rng = self.rng
        vectors = varying.vectors(self.stage, "in", rng.choice(("i", "i", "0", "2")))
        if varying.form == "array" and rng.random() < 0.3:
            vectors = [vectors[0].removesuffix("[0]") + "[i & 1]"]
        elif self.stage == "tese" and varying.base == "float" and rng.random() < 0.7:
            corners = (varying.vectors(self.stage, "in", vertex) for vertex in "012")
            vectors = list(map(self.blend.format, *corners))
        is_plain_float = varying.form == "plain" and varying.base == "float"
        may_interpolate = self.stage == "frag" and "component" not in varying.layout
        if may_interpolate and is_plain_float and not varying.qualifiers and rng.random() < 0.2:
            vectors = [f"interpolateAtCentroid({vectors[0]})"]
        share = rng.choice((0, 0.4, 0.7, 1, 1))
        for vector in vectors:
            if varying.lanes > 1 and rng.random() < 0.4:
                copy = f"copy{len(self.lines)}"
                self.lines.append(f"{varying.vector} {copy} = {vector} + {vector};")
                vector = copy
            for scalar in varying.scalars(vector):
                if rng.random() < share:
                    is_int = "int" in varying.base
                    (self.ints if is_int else self.floats).append(
                        f"{'int' if is_int else 'float'}({scalar})"
                    )

    def combine(self):
        """Puts formulas in the place of some neighbours."""
        rng = self.rng
        for _ in range(rng.randint(0, len(self.floats) // 2)):
            at = rng.randrange(len(self.floats) - 1)
            x, y = self.floats[at : at + 2]
            formula = rng.choice(FORMULAS).format(x=x, y=y, u=rng.choice(UNIFORMS))
            self.floats[at : at + 2] = [f"({formula})"]

    def number(self, base):
        pool = self.ints if "int" in base else self.floats + self.ints
        kind = self.rng.random()
        if kind < 0.2:
            return f"{base}({self.rng.randint(0, 3)})"
        if kind < 0.35 and "int" not in base:
            return f"{base}({self.rng.choice(UNIFORMS)}{self.rng.choice(('', ' * 3'))})"
        if kind < 0.45 and "int" not in base:
            return f"{base}({STEADY[self.stage].format(self.rng.choice(UNIFORMS))})"
        if kind < 0.65:
            return f"{base}({self.rng.choice(pool)})"
        return (
            f"{base}({self.rng.choice(pool)} + {self.rng.choice(pool)} + {self.rng.randint(1, 4)})"
        )

    def value(self, varying):
        numbers = [self.number(varying.base) for _ in range(varying.lanes)]
        return f"{varying.vector}({', '.join(numbers)})"

    def write(self, varying):
        rng = self.rng
        guard = {"patch": "if (i == 0) ", "perprimitiveEXT": "if (i < 2) "}
        self.lines += [text for word, text in guard.items() if word in varying.qualifiers]
        self.lines.append("{")
        vertex = "gl_InvocationID" if self.stage == "tesc" else "i"
        for vector in varying.vectors(self.stage, "out", vertex):
            kind = rng.random()
            if kind < 0.2:
                self.lines += [
                    f"{scalar} = {self.number(varying.base)};" for scalar in varying.scalars(vector)
                ]
                continue
            self.lines.append(f"{vector} = {self.value(varying)};")
            if kind < 0.35:
                self.lines.append(f"if (i == 1) {vector} = {self.value(varying)};")
            if varying.form == "array" and vector.endswith("[1]") and kind > 0.7:
                indexed = vector.removesuffix("[1]") + "[i & 1]"
                self.lines.append(f"{indexed} = {self.value(varying)};")
            if 0.3 < kind < 0.45 and self.stage != "mesh":
                self.lines.append(f"{vector} += {self.value(varying)};")
        self.lines.append("}")

    def paint(self):
        for index, number in enumerate(self.floats + self.ints):
            self.lines.append(f"color[{index % 4}] += {1 + index / 8} * {number};")


def make_sources(seed, weights):
    rng = random.Random(seed)
    stages = SHAPES[seed % len(SHAPES)]
    inputs = []
    for stage, reader in zip(stages, [*stages[1:], None]):
        outputs = make_varyings(rng, stage, reader, weights) if reader else []
        body = Body(rng, stage)
        for varying in inputs:
            body.read(varying)
        body.combine()
        for varying in outputs:
            body.write(varying)
        if not reader:
            body.paint()
        lines = ["#extension GL_EXT_mesh_shader : require"] * ("mesh" in stages)
        lines += [PUSHED]
        lines += [varying.declare(stage, "in") for varying in inputs]
        lines += [varying.declare(stage, "out") for varying in outputs]
        yield stage, "\n".join([*lines, FRAMES[stage].replace("{}", "\n".join(body.lines))])
        inputs = outputs


class Drawing(ShaderCase):
    def draw(self, modules):
        words = self.run_tool(self.tools.build / "tests/execution/run_draw", *modules).split()
        return struct.unpack(f"{len(words)}f", struct.pack(f"{len(words)}I", *map(int, words)))

    def optimize(self, seed, weights, *flags):
        """The modules before and after."""
        sources = make_sources(seed, weights)
        modules = [
            self.compile(text, stage, flags=("-g",) * (seed % 5 == 0)) for stage, text in sources
        ]
        out = self.folder / "out"
        self.run_tool(
            self.tools.build / "spur", "pipeline", *modules[::-1], "--out-dir", out, *flags
        )
        return modules, [out / module.name for module in modules]

    def test_lavapipe_draws_the_same(self):
        for seed in range(int(os.environ.get("SPUR_SEEDS", len(SHAPES)))):
            with self.subTest(seed=seed):
                # Lavapipe crashes on most pipelines that hand on 16 bits, and misplaces doubles in
                # a mesh shader's arrays and structs.
                doubles = 0 if "mesh" in SHAPES[seed % len(SHAPES)] else 3
                before, after = map(self.draw, self.optimize(seed, (12, 3, 2, doubles, 0)))
                self.assertGreater(len(set(before)), 30, "the picture is blank")
                # Relaxed precision, and constants that are no longer interpolated, round otherwise.
                wrong = [
                    (a, b) for a, b in zip(before, after) if not abs(a - b) <= 2e-3 * max(1, abs(a))
                ]
                self.assertEqual(wrong[:3], [], "pixels differ")

    def test_the_interpreter_finds_no_difference(self):
        for seed in range(int(os.environ.get("SPUR_SEEDS", 1))):
            with self.subTest(seed=seed):
                self.optimize(seed, (8, 3, 2, 2, 2), "--check")


if __name__ == "__main__":
    main()
