#!/usr/bin/env python3
"""Has a script of `spur run` read PNG files of every color type, depth, filter and interlacing."""

import itertools
import random
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

SAMPLES = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
DEPTHS = {0: (1, 2, 4, 8, 16), 2: (8, 16), 3: (1, 4, 8), 4: (8, 16), 6: (8, 16)}
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
ADAM7.append((0, 1, 1, 2))


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def filtered(kind, row, above, back):
    def predicted(i):
        a, b, c = (row[i - back], above[i], above[i - back]) if i >= back else (0, above[i], 0)
        return [0, a, b, (a + b) // 2, min(a, b, c, key=lambda it: abs(a + b - c - it))][kind]

    return bytes([kind, *((byte - predicted(i)) % 256 for i, byte in enumerate(row))])


def scanlines(pixels, depth, is_interlaced):
    for left, top, step_x, step_y in ADAM7 if is_interlaced else [(0, 0, 1, 1)]:
        above = None
        for y, line in enumerate(pixels[top::step_y]):
            bits = "".join(f"{it:0{depth}b}" for pixel in line[left::step_x] for it in pixel)
            row = [int(bits[i : i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8)]
            if row:
                yield filtered(y % 5, row, above or [0] * len(row), -(-len(line[0]) * depth // 8))
            above = row


def picture(color, depth, is_interlaced, size, level):
    """The file, and its pixels as RGBA."""
    draw = random.Random(1)
    colors = [tuple(draw.getrandbits(depth) for _ in range(SAMPLES[color])) for _ in range(5)]
    pixels = [draw.choices(colors, k=size[0]) for _ in range(size[1])]
    palette = draw.randbytes(3 << min(depth, 8))

    def rgba(pixel):
        if color == 3:
            return [*palette[3 * pixel[0] :][:3], 255 if pixel[0] else 9]
        scaled = [it >> 8 if depth == 16 else it * 255 // (2**depth - 1) for it in pixel]
        alpha = scaled.pop() if color >= 4 else 255 * (pixel != colors[0])
        return [*(scaled * 3)[:3], alpha]

    file = b"\x89PNG\r\n\x1a\n"
    file += chunk(b"IHDR", struct.pack(">2I5B", *size, depth, color, 0, 0, is_interlaced))
    if color == 3:
        file += chunk(b"PLTE", palette) + chunk(b"tRNS", b"\x09")
    elif color < 3:
        file += chunk(b"tRNS", b"".join(struct.pack(">H", it) for it in colors[0]))
    data = zlib.compress(b"".join(scanlines(pixels, depth, is_interlaced)), level)
    file += chunk(b"IDAT", data[:5]) + chunk(b"IDAT", data[5:]) + chunk(b"IEND", b"")
    return file, [value for line in pixels for pixel in line for value in rgba(pixel)]


class PngFiles(unittest.TestCase):
    def read(self, file, expected):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.png").write_bytes(file)
            script = Path(folder, "a.amber")
            script.write_text(
                "#!amber\nBUFFER a FORMAT R8G8B8A8_UNORM FILE PNG a.png\n"
                f"EXPECT a IDX 0 EQ {' '.join(map(str, expected))}\n"
            )
            return subprocess.run(
                [SPUR, "run", script], capture_output=True, text=True, check=False
            )

    def test_every_kind(self):
        kinds = [(color, depth) for color, depths in DEPTHS.items() for depth in depths]
        # The sizes and levels give stored blocks, fixed codes and codes of the block's own.
        shapes = [(False, (37, 23), 9), (True, (11, 13), 0), (True, (3, 2), 9)]
        for kind, shape in itertools.product(kinds, shapes):
            with self.subTest(kind=kind, shape=shape):
                done = self.read(*picture(*kind, *shape))
                self.assertEqual(done.stdout, "1 of 1 expectations hold\n", done.stderr)

    def test_damage_is_named(self):
        file, expected = picture(6, 8, False, (9, 9), 9)
        huge = chunk(b"IHDR", struct.pack(">2I5B", 1 << 20, 1 << 20, 8, 6, 0, 0, 0))
        taller = chunk(b"IHDR", struct.pack(">2I5B", 9, 10, 8, 6, 0, 0, 0))
        for damaged, message in [
            (file[1:], "lacks its signature"),
            (file[:-20], "is cut short"),
            (file[:70] + b"?" + file[71:], "is damaged"),
            (file[:8] + huge + file[33:], "more than the limit"),
            (file[:8] + taller + file[33:], "compressed data"),
        ]:
            self.assertRegex(self.read(damaged, expected).stderr, f"a.amber:2: error: .*{message}")


if __name__ == "__main__":
    SPUR = sys.argv.pop(1)
    unittest.main()
