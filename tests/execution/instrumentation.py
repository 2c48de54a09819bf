#!/usr/bin/env python3
"""Runs instrumented shaders, and reads their records with `spur decode`.

The resources are larger than the tables admit. So the original shader's stray access lands where
the test can see it, and it is the added check that suppresses it, not the driver.
"""

from cases import main
from scenes import (
    COMBINED,
    IMAGE,
    SAMPLER,
    STORAGE,
    STORAGE_TEXEL,
    UNIFORM,
    UNIFORM_TEXEL,
    SceneCase,
    address_table,
    descriptor_table,
)

IO = "layout(binding = 0) buffer Io { int i, j; uint result; }; "
RESULT = 2


class Printf(SceneCase):
    def test_every_kind_of_argument(self):
        module = self.compile(
            IO
            + r"""void main() {
  debugPrintfEXT("plain, 100%% %s");
  debugPrintfEXT("%d %i %u %#x %X %o|%5d|%-5d|%+05d\n", i, j, i, j, j, j, i, j, j);
  debugPrintfEXT("%f %.2f %8.3e %g", i / 4.0, j / 7.0, j * 100.0, i * 0.5);
  debugPrintfEXT("(%v3d) (%1.1v2f) %d", ivec3(i, j, 0), vec2(i, j), i < j);
  debugPrintfEXT("%d %u %d %u %.1f", int8_t(i), uint8_t(i), int16_t(i), uint16_t(i), float16_t(i));
  debugPrintfEXT("%ld %lx %ul %.12f", int64_t(i) << 40, uint64_t(j) << 32, uint64_t(i), j / 7.0lf);
  debugPrintfEXT("%v2ld %v2d", i64vec2(i, j), i8vec2(i, j));
}"""
        )
        instrumented = self.transform(module, "--inst-debug-printf")
        after = self.execute(instrumented, [(STORAGE, "io")], {"io": [-3, 42, 0]})
        expected = [
            "plain, 100% %s",
            "-3 42 4294967293 0x2a 2A 52|   -3|42   |+0042",
            "-0.750000 6.00 4.200e+03 -1.5",
            "(-3, 42, 0) (-3.0, 42.0) 1",
            "-3 253 -3 65533 -3.0",
            "-3298534883328 2a00000000 18446744073709551613 6.000000000000",
            "-3, 42 -3, 42",
        ]
        self.assertEqual(self.decode(module, after["printf"]), (expected, ""))

    def test_origins_and_overflow(self):
        module = self.compile(
            """layout(local_size_x = 4) in;
void say(uint n) { debugPrintfEXT("%u", 10 * n); }
void main() { say(gl_GlobalInvocationID.x); }""",
            flags=("-gVS",),
        )
        instrumented = self.transform(module, "--inst-debug-printf=set=1,shader-id=5", "-O")
        words = self.execute(instrumented, [], {}, own_set=1)["printf"]
        lines, _ = self.decode(module, words, "--origin")
        expected = [
            f"shader:2: {10 * n} [compute invocation ({n}, 0, 0), shader 5]" for n in range(4)
        ]
        self.assertEqual(sorted(lines), expected)

        words = self.execute(instrumented, [], {"printf": [0] * 24}, own_set=1)["printf"]
        lines, complaint = self.decode(module, words)
        self.assertEqual(len(lines), 2)
        self.assertRegex(complaint, "overflowed.*18 of the 36 words")


class CheckCase(SceneCase):
    def prepare(self, source, flags, bindings, resources, **compiling):
        self.module = self.compile(IO + source, **compiling)
        self.instrumented = self.transform(self.module, *flags.split())
        self.bindings = [(STORAGE, "io"), *bindings]
        self.resources = resources

    def run_with(self, module, i, j):
        return self.execute(module, self.bindings, {"io": [i, j, 99], **self.resources})

    def assert_passes(self, i, j, result):
        before, after = (self.run_with(it, i, j) for it in (self.module, self.instrumented))
        self.assertEqual(after["io"][RESULT], result)
        # Addresses differ from run to run.
        for name in before.keys() - {"addresses", "pointer"}:
            self.assertEqual(after[name], before[name], name)

    def assert_fails(self, i, j, result, *records):
        """Returns the buffers after the run."""
        after = self.run_with(self.instrumented, i, j)
        self.assert_records(self.module, after["errors"], *records)
        self.assertEqual(after["io"][RESULT], result)
        return after


class Descriptors(CheckCase):
    def test_arrays_of_buffers(self):
        source = """layout(binding = 1) buffer Cell {{ uint value; }} cells[{}];
void main() {{ result = cells[nonuniformEXT(i)].value;
  atomicAdd(cells[nonuniformEXT(j)].value, 1); }}"""
        table = descriptor_table([[12], [4, 4]], with_lengths=True)
        cells = {"a": [10], "b": [20], "c": [30], "descriptors": table}
        past_end = "descriptor index 2 is out of bounds for an array of 2"
        for length, flag in (("2", "--inst-bindless-check"), ("", "--inst-desc-idx-check")):
            with self.subTest(flag):
                self.prepare(source.format(length), flag, [(STORAGE, "a b c")], cells)
                self.assert_passes(1, 0, 20)
                self.assertEqual(self.run_with(self.module, 2, 2)["c"], [31])
                self.assertEqual(
                    self.assert_fails(2, 2, 0, (2, past_end), (3, past_end))["c"], [30]
                )

    def test_images_and_samplers_through_calls(self):
        table = descriptor_table([[12], [1, 1], [1, 0, 1], [1, 1]], with_lengths=True)
        self.prepare(
            """layout(binding = 1) uniform sampler2D both[];
layout(binding = 2) uniform texture2D images[3]; layout(binding = 3) uniform sampler samplers[2];
float inner(sampler2D it) { return textureLod(it, vec2(0), 0).x; }
float outer(sampler2D it) { return inner(it) + 100; }
float pair(texture2D image) { return textureLod(sampler2D(image, samplers[j]), vec2(0), 0).x; }
void main() { result = uint(outer(both[nonuniformEXT(i)]) + 10 * pair(images[i])); }""",
            "--inst-desc-idx-check",
            [(COMBINED, "a b c"), (IMAGE, "a b c"), (SAMPLER, "s s s")],
            {"a": 1, "b": 2, "c": 3, "descriptors": table},
        )
        self.assert_passes(0, 1, 111)
        past_end = "descriptor index 2 is out of bounds for an array of 2"
        self.assert_fails(2, 0, 130, (3, past_end))
        self.assert_fails(0, 2, 101, (5, past_end))
        self.assert_fails(1, 0, 102, (5, "the descriptor at index 1 was never written"))


class Offsets(CheckCase):
    def test_buffers(self):
        source = """layout(binding = 1, row_major) uniform U { uvec4 pad; mat2 m[4]; };
layout(binding = 2) buffer S { uint first; uvec2 pairs[]; };
void main() { result = uint(m[i][1].y + m[i][1].length());
  pairs[j] = uvec2(7); }"""
        table = descriptor_table([[12], [72], [24]], with_lengths=False)
        five = 0x40A00000
        resources = {"u": [five] * 36, "s": [1] * 16, "descriptors": table}
        uniform = (
            "byte 103 is out of bounds for a uniform buffer of 72 bytes, at descriptor index 0"
        )
        storage = "byte {} is out of bounds for a storage buffer of 24 bytes, at descriptor index 0"
        for env in ("vulkan1.0", "vulkan1.3"):
            with self.subTest(env):
                bindings = [(UNIFORM, "u"), (STORAGE, "s")]
                self.prepare(source, "--inst-buff-oob-check", bindings, resources, env=env)
                self.assert_passes(1, 1, 7)
                self.assertEqual(self.run_with(self.module, 0, 2)["s"][6], 7)
                after = self.assert_fails(2, 2, 2, (3, uniform), (4, storage.format(31)))
                self.assertEqual(after["s"], resources["s"])
                # Neither may wrap around into the buffer.
                for j in (-1, 1 << 29):
                    after = self.assert_fails(0, j, 7, (4, storage.format("4294967295 or beyond")))
                    self.assertEqual(after["s"], resources["s"])

    def test_loop_header_and_narrow_storage(self):
        table = descriptor_table([[12], [6]], with_lengths=False)
        self.prepare(
            """layout(binding = 1) buffer S { uint16_t steps[]; };
void main() { uint sum = 0; int k = i;
  do { sum += uint(steps[k]); } while (++k < j);
  result = sum; }""",
            "--ssa-rewrite --merge-blocks --inst-buff-oob-check",
            [(STORAGE, "s")],
            {"s": [0x20001, 0x80004], "descriptors": table},
        )
        # Records count instructions in the module that the check was given.
        self.module = self.module.with_stem("merged")
        flags = ["--ssa-rewrite", "--merge-blocks"]
        self.module.write_bytes(self.tools.optimize(self.folder / "comp.spv", "vulkan1.2", flags))
        self.assert_passes(0, 3, 7)
        text = "byte 7 is out of bounds for a storage buffer of 6 bytes, at descriptor index 0"
        self.assert_fails(1, 4, 6, (3, text))

    def test_texel_buffers(self):
        self.prepare(
            """layout(binding = 1) uniform usamplerBuffer source;
layout(binding = 2, r32ui) uniform uimageBuffer target;
void main() { result = texelFetch(source, i).x;
  imageStore(target, j, uvec4(5));
  imageAtomicAdd(target, j, 1u); }""",
            "--inst-bindless-check=texel=1",
            [(UNIFORM_TEXEL, "source"), (STORAGE_TEXEL, "target")],
            {"source": [4, 5, 6], "target": [0, 0]},
        )
        self.assert_passes(2, 1, 6)
        text = (
            "texel {0} is out of bounds for a {1} texel buffer of {0} texels, at descriptor index 0"
        )
        stray = text.format(2, "storage")
        self.assert_fails(3, 2, 0, (3, text.format(3, "uniform")), (4, stray), (5, stray))


class Addresses(CheckCase):
    SOURCE = """layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(binding = 1) buffer Pointer { Words words; };
void main() { result = words.at[i];
  words.at[j] = 7; debugPrintfEXT("stored at %d", j); }"""

    def prepare_heap(self, flags, prefix="", **more):
        heap = {"heap": list(range(10, 26)), "pointer": ["@heap 0"]}
        table = address_table("heap", [(4, 10), (32, 8)])
        resources = {**heap, "addresses": table, **more}
        self.prepare(self.SOURCE + prefix, flags, [(STORAGE, "pointer")], resources)

    def test_ranges(self):
        self.prepare_heap("--inst-buff-addr-check")
        self.assert_passes(1, 9, 11)
        self.assert_passes(8, 2, 18)
        self.assertEqual(self.run_with(self.module, 1, 3)["heap"][3], 7)
        # Before the first range, across its end, between the two, and after the last.
        for i, j in ((0, 3), (5, 10)):
            after = self.run_with(self.instrumented, i, j)
            start = after["pointer"][1] << 32 | after["pointer"][0]
            text = "the access at device address {:#x} is not inside any buffer"
            records = (3, text.format(start + 4 * i)), (4, text.format(start + 4 * j))
            self.assert_records(self.module, after["errors"], *records)
            self.assertEqual((after["io"][RESULT], after["heap"]), (0, self.resources["heap"]))

    def test_all_passes_under_the_vulkan_memory_model(self):
        self.prepare_heap(
            "--inst-debug-printf --inst-buff-addr-check --inst-buff-oob-check",
            "\n#pragma use_vulkan_memory_model\n",
            descriptors=descriptor_table([[8], [8]], with_lengths=False),
        )
        after = self.run_with(self.instrumented, 1, 3)
        self.assertEqual(self.decode(self.module, after["printf"]), (["stored at 3"], ""))
        errors, _ = self.decode(self.module, after["errors"])
        self.assertEqual(len(errors), 2)
        self.assertRegex(errors[0], "^shader:3: error: byte 11 is out of bounds")
        self.assertRegex(errors[1], "^shader:4: error: the access at device address")


class RobustAccess(CheckCase):
    def test_clamps(self):
        self.prepare(
            """layout(binding = 1) buffer S { uint before[2], fixed_[2], after[2], rest[]; };
void main() { result = rest[i]; fixed_[j] = 7; }""",
            "--graphics-robust-access",
            [(STORAGE, "s")],
            {"s": list(range(10, 18))},
        )
        self.assert_passes(1, 0, 17)
        self.assertEqual(self.run_with(self.module, 0, 2)["s"][4], 7)
        for index, result, stored in ((2, 17, 3), (1000, 17, 3), (-1, 16, 2)):
            after = self.run_with(self.instrumented, index, index)
            expected = [7 if at == stored else 10 + at for at in range(8)]
            self.assertEqual((after["io"][RESULT], after["s"]), (result, expected))


if __name__ == "__main__":
    main()
