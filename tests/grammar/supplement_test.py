"""The supplement adds what the headers lack, and is refused where it contradicts them."""

import sys
import tempfile
import unittest
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / "tools/grammar"
sys.path.insert(0, str(TOOLS))

import model  # noqa: E402
import supplement  # noqa: E402

HEADERS = Path(sys.argv.pop())


def merged(text):
    grammar = model.load(HEADERS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "supplement.txt"
        path.write_text(text)
        supplement.merge(grammar, path)
    return grammar


class Supplement(unittest.TestCase):
    def test_adds_an_instruction(self):
        grammar = merged("Core 60000 OpNew class=Memory\n  (IdResult, IdRef* All Parts)")
        entry = grammar.core.find("OpNew")
        self.assertEqual((entry.value, entry.category), (60000, "Memory"))
        self.assertEqual(entry.operands[1], model.Operand("IdRef", "*", "All Parts"))

    def test_a_renamed_entry_keeps_its_old_name(self):
        entry = merged("Core 61 OpFetch was OpLoad").core.find("OpLoad")
        self.assertEqual((entry.name, len(entry.operands)), ("OpFetch", 4))

    def test_headers_that_have_caught_up_stay_as_they_are(self):
        text = (TOOLS / "supplement.txt").read_text()
        self.assertEqual(merged(text + text), merged(text))

    def test_refuses_contradictions(self):
        for statement, reason in [
            ("Core 61 OpFetch", "the name OpLoad"),
            ("Core 60000 OpLoad", "give OpLoad the value 61"),
            ("Core 61 OpLoad (IdRef)", "the operands"),
            ("Core 61 OpLoad capabilities=Shader", "the capabilities"),
            ("Capability 1 Shader extensions=SPV_KHR_multiview", "the extensions"),
            ("Core 61 OpFetch was OpStore", "the name OpLoad"),
            ("Core 60000 OpFetch was OpLoad", "no such value"),
            ("Kind Scope BitEnum", "make it a ValueEnum"),
            ("Colour 1 Red", "no operand kind"),
            ("Core 60000 OpNew size=3", "not a field"),
        ]:
            with (
                self.subTest(statement),
                self.assertRaisesRegex(supplement.SupplementError, reason),
            ):
                merged(statement)


unittest.main()
