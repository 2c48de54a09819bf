#!/usr/bin/env python3
"""What every command promises about its input, its output and its flags, under both its names."""

import array
import os
import pty
import re
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
TEXT = b"""OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "main"
OpExecutionMode %1 LocalSize 1 1 1
%2 = OpTypeVoid
%3 = OpTypeFunction %2
%1 = OpFunction %2 None %3
%4 = OpLabel
OpReturn
OpFunctionEnd
"""
WITHOUT_OUTPUT_FLAG = ("val", "lint", "objdump", "stats", "check", "run")
WITHOUT_SECOND_NAME = ("reflect", "stats", "decode", "check", "run")
# What a command needs after its input.
ARGUMENTS = {
    "opt": ["-O"],
    "reduce": ["--step-limit=1", "true"],
    "diff": ["--no-header", "module.spv"],
    "objdump": ["--entrypoint"],
    "decode": ["records.bin"],
    "check": ["module.spv"],
}


@dataclass
class Command:
    name: str
    words: list

    @property
    def has_output_flag(self):
        return self.name not in WITHOUT_OUTPUT_FLAG

    def call(self, *arguments, **options):
        return subprocess.run([*self.words, *arguments], capture_output=True, **options)

    def run(self, source, output="-", **options):
        output = ["-o", output] if self.has_output_flag else []
        return self.call(*output, source, *ARGUMENTS.get(self.name, []), **options)

    def run_on(self, contents, output="-"):
        Path("input").write_bytes(contents)
        return self.run("input", output)


def all_commands():
    usage = subprocess.check_output([BUILD / "spur", "--help"], text=True)
    for name in re.findall(r"^  (\w+)", usage, re.MULTILINE):
        # It takes no module by itself; tests/files/pipeline has its promises.
        if name == "pipeline":
            continue
        yield Command(name, [BUILD / "spur", name])
        if name not in WITHOUT_SECOND_NAME:
            yield Command(name, [BUILD / f"compat/bin/spirv-{name}"])


COMMANDS = list(all_commands())
BINARY = subprocess.check_output([BUILD / "spur", "as", "-o", "-"], input=TEXT)


def big_endian(binary):
    words = array.array("I", binary)
    words.byteswap()
    return words.tobytes()


def on_terminal(*words):
    """The exit status, and what the terminal was sent, which must fit its buffer."""
    screen, terminal = pty.openpty()
    status = subprocess.run(words, stdout=terminal, stderr=terminal).returncode
    os.write(terminal, b"THE END")
    shown = b""
    while not shown.endswith(b"THE END"):
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    return status, shown


def for_each(condition=lambda command: True):
    def decorate(test):
        def run(self):
            for command in filter(condition, COMMANDS):
                with self.subTest(command=" ".join(map(str, command.words))):
                    test(self, command)

        return run

    return decorate


for_each_reader = for_each(lambda command: command.name != "as")
for_each_writer = for_each(lambda command: command.has_output_flag)
# With no record to show, `decode` writes no byte.
for_each_bulk_writer = for_each(
    lambda command: command.has_output_flag and command.name != "decode"
)


class Commands(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("module.spv").write_bytes(BINARY)
        Path("module.spvasm").write_bytes(TEXT)
        Path("records.bin").write_bytes(bytes(16))
        Path("out").mkdir()
        Path("out/kept").write_bytes(b"kept")

    def output_of(self, run):
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def assert_fails(self, run, cause):
        # For `check`, 1 is a verdict.
        self.assertEqual(run.returncode, 3 if run.args[1] == "check" else 1, run.stderr)
        self.assertIn(cause, run.stderr.decode())

    def assert_output_is_kept(self):
        self.assertEqual(os.listdir("out"), ["kept"])
        self.assertEqual(Path("out/kept").read_bytes(), b"kept")

    def test_the_list_of_commands_is_read(self):
        self.assertLessEqual({*ARGUMENTS, *WITHOUT_OUTPUT_FLAG}, {c.name for c in COMMANDS})

    @for_each()
    def test_text_may_have_a_byte_order_mark_and_crlf(self, command):
        windows = b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n")
        self.assertEqual(
            self.output_of(command.run_on(windows)), self.output_of(command.run_on(TEXT))
        )

    @for_each()
    def test_lines_may_end_in_a_lone_carriage_return(self, command):
        text = b"; Version: 1.3\n" + TEXT.replace(b"OpReturn", b"OpReturn ; done")
        old_mac = text.replace(b"\n", b"\r")
        self.assertEqual(
            self.output_of(command.run_on(old_mac)), self.output_of(command.run_on(text))
        )
        wrong = [command.run_on(t.replace(b"OpLabel", b"OpLable")) for t in (old_mac, text)]
        self.assert_fails(wrong[0], "OpLable")
        self.assertEqual(wrong[0].stderr, wrong[1].stderr)

    @for_each(lambda command: command.name != "decode")
    def test_a_message_spells_out_control_characters(self, command):
        name = "\x1b]0;title\x07\r\x9b"
        run = command.run(name)
        self.assert_fails(run, r"\x1b]0;title\x07\r\x9b")
        named = TEXT.replace(b"%2 = ", f'OpName %4 "{name}"\n%2 = '.encode(), 1)
        named = named.replace(b'"main"', f'"{name}"'.encode()).replace(b"OpReturn", b"OpBranch %4")
        self.assertNotRegex(command.run_on(named).stderr.decode(), "[\x1b\x07\r\x9b]")

    @for_each(lambda command: command.name in ("dis", "diff", "objdump", "cfg", "stats"))
    def test_a_terminal_gets_no_control_character_of_the_module(self, command):
        source = b'%9 = OpString "a\x07"\nOpSource GLSL 450 %9 "\x1b[2J\x07"\n%2 = OpTypeVoid'
        Path("input").write_bytes(TEXT.replace(b"%2 = OpTypeVoid", source))
        extra = ["--source"] if command.name == "objdump" else ARGUMENTS.get(command.name, [])
        status, shown = on_terminal(*command.words, "input", *extra)
        self.assertEqual(status, 0)
        self.assertNotRegex(shown, rb"\x07|\x1b\[2J|\\x1b\[0m")

    @for_each(lambda command: command.name in ("as", "opt", "link"))
    def test_a_binary_is_not_written_to_a_terminal(self, command):
        status, shown = on_terminal(*command.words, "module.spvasm", "-o", "-")
        self.assertEqual(status, 1)
        self.assertIn(b"cannot be shown on a terminal", shown)

    @for_each(lambda command: command.name in ("as", "link"))
    def test_the_default_output_replaces_no_source_text(self, command):
        Path("out.spv").write_bytes(TEXT)
        self.assert_fails(command.call("out.spv"), "holds source text")
        self.assertEqual(Path("out.spv").read_bytes(), TEXT)

    @for_each(lambda command: command.name in ("opt", "reduce"))
    def test_a_message_that_cannot_be_written_does_not_fail_the_run(self, command):
        chatter = ["--time-report", "--print-all", "--set-spec-const-default-value=1:2"]
        words = [*command.words, "module.spv", "-o", "result", *ARGUMENTS[command.name]]
        words += chatter if command.name == "opt" else []
        subprocess.run(words, stderr=subprocess.DEVNULL, check=True)
        expected = Path("result").read_bytes()
        reader, writer = os.pipe()
        os.close(reader)
        with open("/dev/full", "wb") as full, open(writer, "wb") as unread:
            for way in ({"stderr": full}, {"stderr": unread}, {"preexec_fn": lambda: os.close(2)}):
                os.remove("result")
                self.assertEqual(subprocess.run(words, **way).returncode, 0)
                self.assertEqual(Path("result").read_bytes(), expected)

    def test_a_reader_that_has_had_enough_ends_the_program_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "wb") as unread:
            words = [BUILD / "spur", "dis", "module.spv"]
            run = subprocess.run(words, stdout=unread, stderr=subprocess.PIPE)
        self.assertEqual((run.returncode, run.stderr), (-signal.SIGPIPE, b""))

    def test_an_interrupted_batch_leaves_only_whole_outputs(self):
        os.mkdir("in")
        for number in range(400):
            Path(f"in/{number}.spv").write_bytes(BINARY)
        # Reading this never ends, so the run cannot finish before the signal.
        os.mkfifo("stalls.spv")
        for attempt, request in enumerate([signal.SIGTERM, signal.SIGHUP] * 5):
            folder = Path(f"out{attempt}")
            words = [BUILD / "spur", "opt", "-j8", "in", "stalls.spv", "--out-dir", folder]
            with subprocess.Popen(
                words, preexec_fn=lambda r=request: signal.signal(r, signal.SIG_DFL)
            ) as run:
                while run.poll() is None and not any(folder.glob("*.spv")):
                    pass
                run.send_signal(request)
            self.assertEqual(run.returncode, -request)
            self.assertEqual(list(folder.glob(".*")), [])
            self.assertEqual({file.read_bytes() for file in folder.iterdir()}, {BINARY})

    @for_each_reader
    def test_a_module_may_be_text_or_either_byte_order(self, command):
        expected = self.output_of(command.run_on(BINARY))
        self.assertEqual(self.output_of(command.run_on(TEXT)), expected)
        self.assertEqual(self.output_of(command.run_on(big_endian(BINARY))), expected)

    @for_each_reader
    def test_the_bound_may_be_the_largest(self, command):
        self.output_of(command.run_on(BINARY[:12] + b"\xff\xff\x3f\0" + BINARY[16:]))

    @for_each()
    def test_a_dash_is_standard_input(self, command):
        piped = self.output_of(command.run("-", input=TEXT))
        self.assertEqual(piped.replace(b"<stdin>", b"input"), self.output_of(command.run_on(TEXT)))

    @for_each()
    def test_bad_input_is_named_and_leaves_the_output(self, command):
        causes = {
            b"": "empty",
            TEXT.decode().encode("utf-16"): "UTF-16",
            TEXT.decode().encode("utf-16-be"): "UTF-16",
            b"#version 450\nvoid main() {}\n": "GLSL",
        }
        if command.name != "as":
            causes |= dict.fromkeys((BINARY[:12], BINARY[:36], BINARY[:-2]), "truncated")
        for contents, cause in causes.items():
            self.assert_fails(command.run_on(contents, "out/kept"), cause)
        self.assert_fails(command.run("absent", "out/kept"), "No such file")
        self.assert_output_is_kept()

    @for_each_bulk_writer
    def test_a_failed_write_gives_the_reason_and_leaves_the_output(self, command):
        def allow_one_byte():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))

        run = command.run("module.spvasm", "out/kept", preexec_fn=allow_one_byte)
        self.assert_fails(run, "File too large")
        self.assert_output_is_kept()
        self.assert_fails(command.run("module.spvasm", "/dev/full"), "No space left")

    @for_each_writer
    def test_the_output_may_be_the_input(self, command):
        expected = self.output_of(command.run_on(TEXT))
        self.output_of(command.run_on(TEXT, "input"))
        self.assertEqual(Path("input").read_bytes(), expected)

    @for_each_writer
    def test_a_pipe_is_written_and_not_replaced(self, command):
        os.mkfifo("pipe")
        with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.output_of(command.run_on(TEXT, "pipe"))
            self.assertEqual(pipe.read(), self.output_of(command.run_on(TEXT)))
        self.assertTrue(Path("pipe").is_fifo())
        os.remove("pipe")

    @for_each_writer
    def test_an_unwritable_output_is_reported_before_the_input_is_read(self, command):
        self.assert_fails(command.run("absent", "absent/out"), "cannot write 'absent/out'")
        self.assert_fails(command.run("absent", "out"), "Is a directory")

    @for_each(lambda command: command.words[0].name == "spur")
    def test_a_value_may_follow_an_equals_sign_or_a_space(self, command):
        usage = self.output_of(command.call("--help")).decode().split("\n\nPasses")[0]
        for flag in re.findall(r"^  (-[\w-]+) [A-Z]", usage, re.MULTILINE):
            joined = command.call(f"{flag}=?", "--version")
            apart = command.call(flag, "?", "--version")
            self.assertEqual((joined.stdout, joined.stderr), (apart.stdout, apart.stderr), flag)
            self.assertNotIn(f"unknown flag '{flag}".encode(), joined.stderr)

    @for_each()
    def test_a_misspelt_flag_gets_a_suggestion(self, command):
        self.assert_fails(command.call("--versoin"), "did you mean '--version'")


if __name__ == "__main__":
    unittest.main()
