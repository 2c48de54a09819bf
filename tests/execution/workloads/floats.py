"""Workloads that compute with floats."""

from __future__ import annotations

from .common import Random, compute_shader

SHADING = """\
struct Surface { vec3 albedo; vec3 normal; float roughness; float metal; };
float waves(vec2 uv, float scale) {
  float sum = 0.0;
  for (int octave = 1; octave <= 3; ++octave)
    sum += sin(uv.x * scale * float(octave)) * cos(uv.y * scale + float(octave));
  return 0.5 + sum / 6.0;
}
vec3 fresnel(vec3 f0, float cosine) {
  float m = 1.0 - cosine;
  return f0 + (1.0 - f0) * m * m * m * m * m;
}
float ggx(float cosine, float roughness) {
  float a2 = roughness * roughness;
  float d = cosine * cosine * (a2 - 1.0) + 1.0;
  return a2 / (3.14159 * d * d + 0.01);
}
vec3 shade(Surface s, vec3 light, uint features) {
  float cosine = clamp(dot(s.normal, light), 0.0, 1.0);
  vec3 diffuse = s.albedo * (1.0 - s.metal) * cosine;
  if ((features & 1u) == 0u) return diffuse;
  vec3 f = fresnel(mix(vec3(0.04), s.albedo, s.metal), cosine);
  return diffuse + f * ggx(cosine, s.roughness);
}
"""


def uber(n: int) -> str:
    rng = Random(1)
    materials = [
        f"""\
vec3 material{i}(vec2 uv, vec3 light, uint features) {{
  Surface s;
  s.albedo = mix({rng.vec(3)}, {rng.vec(3)}, waves(uv, {rng.unit()} * 8.0));
  s.normal = normalize(vec3(uv * {rng.unit()}, 1.0));
  s.roughness = {rng.unit()};
  s.metal = UNIT({i}u);
  if ((features & {2 << rng.below(8)}u) != 0u) s.albedo *= UNIT4({i + 1}u).rgb;
  return shade(s, light, {rng.pick(["features", "features", "0u", "1u"])});
}}"""
        for i in range(n)
    ]
    body = [
        "  vec2 uv = UNIT4(0u).xy;",
        "  vec3 light = normalize(UNIT4(1u).xyz + 0.1);",
        "  uint features = WORD(2u);",
        "  vec3 color = vec3(0.0);",
        f"  switch (WORD(3u) % {n}u) {{",
        *(f"  case {i}u: color = material{i}(uv, light, features); break;" for i in range(n)),
        "  }",
        "  EMIT_FLOAT(vec4(color, 1.0));",
    ]
    return compute_shader([SHADING, *materials], body)


TRACING = """\
struct Ray { vec3 origin; vec3 direction; uint seed; };
struct Hit { vec3 color; float depth; uint count; };
uint advance(inout Ray ray) {
  ray.seed = ray.seed * 1664525u + 1013904223u;
  return ray.seed >> 16;
}
bool bounce(inout Ray ray, inout Hit hit, vec3 center) {
  uint roll = advance(ray);
  if ((roll & 7u) == 0u) return false;
  hit.depth = mix(hit.depth, distance(ray.origin, center), 0.1);
  if ((roll & 8u) == 0u) return false;
  ray.origin = mix(ray.origin, center, 0.25);
  hit.count++;
  return true;
}
bool absorb(inout Ray ray, inout Hit hit, vec3 tint) {
  for (uint step = 0u; step < (ray.seed >> 30); ++step) {
    if (((ray.seed >> step) & 256u) != 0u) return true;
    hit.color = mix(hit.color, tint * ray.direction, 0.1);
  }
  return false;
}
"""


def call_sites(n: int) -> str:
    rng = Random(2)
    body = [
        "  Ray ray = Ray(UNIT4(0u).xyz, UNIT4(1u).xyz, WORD(2u));",
        "  Hit hit = Hit(vec3(0.0), 0.0, 0u);",
    ]
    for i in range(n):
        callee = "absorb" if i % 3 == 2 else "bounce"
        body.append(f"  if ({callee}(ray, hit, {rng.vec(3)})) hit.color += {rng.unit()} / 64.0;")
    body.append(f"  EMIT_FLOAT(vec4(hit.color, hit.depth + float(hit.count) / {n}.0));")
    return compute_shader([TRACING], body)


NODE_KINDS = (
    "mix(a, b, {k})",
    "0.5 + 0.5 * sin(a * {k} + b.yzwx)",
    "clamp(a * {v} + b * 0.1, 0.0, 1.0)",
    "vec4(a.xy, b.zw) * {v}",
    "max(a, b.wzyx) * {k}",
    "abs(a - b) * 0.5 + {v} * 0.5",
)


def node_graph(n: int) -> str:
    rng = Random(3)
    nodes = []
    body = ["  vec4 v0 = UNIT4(0u);", "  vec4 total = vec4(0.0);"]
    for i in range(1, n + 1):
        value = rng.pick(NODE_KINDS).format(k=rng.unit(), v=rng.vec(4))
        nodes.append(
            f"void node{i}(vec4 a, vec4 b, out vec4 result) {{\n"
            f"  vec4 value = {value};\n"
            f"  result = mix(value, UNIT4({i}u), 0.25);\n"
            "}"
        )
        body.append(f"  vec4 v{i};\n  node{i}(v{i - 1}, v{rng.below(i)}, v{i});")
        if i % 4 == 0:
            body.append(f"  total += v{i};")
    body.append(f"  EMIT_FLOAT(v{n} + total / {n}.0);")
    return compute_shader(nodes, body)


def unrolled_loops(n: int) -> str:
    rng = Random(4)
    body = [
        "  float taps0[8];",
        "  [[unroll]] for (uint i = 0u; i < 8u; ++i) taps0[i] = UNIT(i);",
    ]
    for k in range(1, n + 1):
        body += [
            f"  float taps{k}[8];",
            "  [[unroll]] for (uint i = 0u; i < 8u; ++i) {",
            f"    float near = taps{k - 1}[(i + {1 + rng.below(7)}u) & 7u];",
            f"    taps{k}[i] = mix(taps{k - 1}[i], near, {rng.unit()}) * 0.9"
            f" + UNIT(i + {k}u) * 0.1;",
            "  }",
        ]
    sums = ", ".join(f"taps{n}[{i}] + taps{n}[{i + 4}]" for i in range(4))
    body.append(f"  EMIT_FLOAT(vec4({sums}));")
    return compute_shader([], body)
