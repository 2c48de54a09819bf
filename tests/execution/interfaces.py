#!/usr/bin/env python3
"""Checks that a vertex and a fragment shader draw the same after their interface is rewritten."""

from cases import ShaderCase, main

VARYINGS = """\
layout(location = 0) {0} vec3 tints[2];
layout(location = 2) {0} mat2 turn;
layout(location = 4, component = 0) {0} vec2 low[2];
layout(location = 4, component = 2) {0} vec2 high[2];
layout(location = 6) flat {0} int picks[3];
layout(location = 9) {0} vec4 unread;
layout(location = 10) {0} float partly_read[3];
"""
VERTEX = (
    VARYINGS.format("out")
    + """\
layout(location = 13) out vec2 undeclared;
void main() {
  int i = gl_VertexIndex;
  vec2 corner = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1),
                       vec2(1, 1), vec2(-0.75, 1), vec2(1, -0.75))[i];
  gl_Position = vec4(corner, 0, 1);
  tints = vec3[](vec3(corner, 1), vec3(i, 2, corner.x));
  turn = mat2(corner, i, 3);
  low = vec2[](corner, 2 * corner.yx);
  high[0] = corner.yx;
  high[1] = vec2(i, 5);
  picks = int[](i, i / 3, 7);
  unread = vec4(corner, i, 11);
  partly_read = float[](13, corner.y, i);
  undeclared = corner * 17;
}
"""
)
FRAGMENT = (
    VARYINGS.format("in")
    + """\
layout(location = 0) out vec4 color;
void main() {
  color = vec4(tints[0] + 2 * tints[1], picks[0] + 4 * picks[2] + partly_read[1]);
  color.xy += turn * (picks[1] == 0 ? low[0] : low[1]) + turn[1];
  color.zw += 3 * high[0] - high[1];
}
"""
)


class Drawing(ShaderCase):
    def setUp(self):
        super().setUp()
        self.vertex = self.compile(VERTEX, "vert")
        self.fragment = self.compile(FRAGMENT, "frag")
        self.picture = self.draw(self.vertex, self.fragment)
        self.assertGreater(len(set(self.picture)), len(self.picture) // 2, "the picture is blank")

    def draw(self, vertex, fragment):
        runner = self.tools.build / "tests/execution/run_draw"
        return self.run_tool(runner, vertex, fragment).splitlines()

    def assert_draws_the_same(self, vertex, fragment):
        wrong = sum(a != b for a, b in zip(self.draw(vertex, fragment), self.picture))
        self.assertEqual(wrong, 0, "pixels differ")

    def test_split_variables(self):
        flag = "--interface-variable-scalar-replacement"
        vertex, fragment = self.transform(self.vertex, flag), self.transform(self.fragment, flag)
        self.assert_draws_the_same(vertex, fragment)

    def test_next_stage(self):
        trimmed = self.transform(self.vertex, f"--next-stage={self.fragment}")
        self.assert_draws_the_same(trimmed, self.fragment)

    def test_next_stage_and_optimize(self):
        optimized = self.transform(self.vertex, "-O").stat().st_size
        trimmed = self.transform(self.vertex, f"--next-stage={self.fragment}", "-O")
        self.assertLess(trimmed.stat().st_size, optimized)
        self.assert_draws_the_same(trimmed, self.fragment)


if __name__ == "__main__":
    main()
