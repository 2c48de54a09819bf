"""Workloads that compute with integers."""

from __future__ import annotations

from .common import Random, compute_shader

SCENE = """\
struct Layer { uvec4 color; uint weight; uint flags; };
struct Scene { Layer layers[8]; uint history[16]; uint frame; };
Scene tick(Scene scene, uint value) {
  scene.frame = scene.frame * 31u + value;
  return scene;
}
"""


def struct_copies(n: int) -> str:
    rng = Random(5)
    body = ["  Scene s0;", "  s0.frame = WORD(0u);"]
    body += (f"  s0.history[{i}] = WORD({i + 1}u);" for i in range(16))
    for i in range(8):
        body.append(f"  s0.layers[{i}] = Layer(WORD({i + 17}u) * uvec4(1, 3, 5, 7), {i}u, 1u);")
    for i in range(1, n + 1):
        layer, other, slot = rng.below(8), rng.below(8), rng.below(16)
        body += [
            f"  Scene s{i} = tick(s{i - 1}, s{i - 1}.history[{slot}]);",
            f"  s{i}.layers[{layer}].color += s{i}.layers[{other}].color.yzwx ^ s{i}.frame;",
            f"  if ((s{i}.frame & 16u) != 0u) s{i}.history[{slot}] += s{i}.layers[{layer}].weight;",
        ]
    colors = " ^ ".join(f"s{n}.layers[{i}].color" for i in range(8))
    body.append(f"  EMIT_UINT(({colors}) + s{n}.frame);")
    return compute_shader([SCENE], body)


OPERATIONS = (
    "{a} += {b} * {k};",
    "{a} ^= ({b} >> 7) + {k};",
    "{a} = {a} * {k} + min({b}, {c});",
    "if ({b} < {c}) {a} += {k}; else pc += 1u;",
    "{a} -= WORD({b}) ^ {k};",
    "if (({b} & 3u) == 0u) continue; {a} += {c} ^ {k};",
)


def interpreter(n: int) -> str:
    rng = Random(6)
    registers = [f"r{i}" for i in range(16)]
    body = [f"  uint {r} = WORD({i}u);" for i, r in enumerate(registers)]
    body += ["  for (uint pc = 0u; pc < 256u; ++pc) {", f"    switch (WORD(pc) % {n}u) {{"]
    for i in range(n):
        a, b, c = (rng.pick(registers) for _ in range(3))
        operation = rng.pick(OPERATIONS).format(a=a, b=b, c=c, k=rng.uint())
        body.append(f"    case {i}u: {operation} break;")
    sums = ", ".join(" + ".join(registers[i::4]) for i in range(4))
    body += ["    }", "  }", f"  EMIT_UINT(uvec4({sums}));"]
    return compute_shader([], body)


def if_chains(n: int) -> str:
    """Each arm writes one variable, so few phis are needed although many values are live."""
    rng = Random(7)
    variables = [f"v{i}" for i in range(4 + n // 4)]
    body = [f"  uint {v} = WORD({i}u);" for i, v in enumerate(variables)]
    for i in range(n):
        keyword = "else if" if i % 4 else "if"
        test, target, other = (rng.pick(variables) for _ in range(3))
        body.append(
            f"  {keyword} (({test} & {3 << rng.below(30)}u) == 0u) "
            f"{{ {target} = {target} * {rng.uint()} + {other}; }}"
        )
    body.append("  uvec4 total = uvec4(0u);")
    body += (f"  total[{i % 4}] += {v};" for i, v in enumerate(variables))
    body.append("  EMIT_UINT(total);")
    return compute_shader([], body)


def descriptors(n: int) -> str:
    rng = Random(8)
    declarations = []
    body = ["  uvec4 total = uvec4(WORD(1u));", "  uint slot = WORD(0u) & 1u;"]
    for i in range(n):
        spare = rng.pick(["float", "vec2", "ivec3", "mat2"])
        declarations += [
            f"struct Item{i} {{ uvec4 key; {spare} spare; uint scale; }};",
            f"layout(std430, set = 0, binding = {i + 2}) restrict readonly buffer Block{i} {{",
            f"  mat4 transform; uint bias; Item{i} items[{2 + rng.below(2)}];",
            f"}} block{i};",
        ]
        items = f"block{i}.items"
        body.append(f"  total += {items}[slot].key * {items}[1].scale + block{i}.bias;")
    body.append("  EMIT_UINT(total);")
    return compute_shader(declarations, body)


def constant_tables(n: int) -> str:
    """Tables of 1024 entries, which keeps each instruction below the word count limit."""
    rng = Random(9)
    declarations = []
    body = ["  uvec4 total = uvec4(WORD(0u));"]
    for start in range(0, n, 1024):
        size = min(1024, n - start)
        entries = ",\n".join(f"  uvec2({rng.uint()}, {rng.uint()})" for _ in range(size))
        declarations.append(f"const uvec2 table{start}[{size}] = uvec2[](\n{entries});")
        body.append(f"  total = total.yzwx + table{start}[total.x % {size}u].xyxy;")
    body.append("  EMIT_UINT(total);")
    return compute_shader(declarations, body)


ROUNDS = (
    "{a} += ({b} ^ {c}) * {k};",
    "{a} ^= ({b} << {s}) | ({b} >> (32 - {s}));",
    "{a} -= ({b} & {c}) + {k};",
    "{a} = {a} * {k} + ({b} >> {s});",
)


def straight_line(n: int) -> str:
    rng = Random(10)
    state = [f"h{i}" for i in range(8)]
    body = [f"  uint {h} = WORD({i}u);" for i, h in enumerate(state)]
    for i in range(n):
        a, b, c = state[i % 8], state[(i - 1) % 8], state[(i + 1 + rng.below(6)) % 8]
        step = rng.pick(ROUNDS).format(a=a, b=b, c=c, k=rng.uint(), s=1 + rng.below(31))
        body.append(f"  {step}")
    body.append("  EMIT_UINT(uvec4(h0, h1, h2, h3) ^ uvec4(h4, h5, h6, h7));")
    return compute_shader([], body)
