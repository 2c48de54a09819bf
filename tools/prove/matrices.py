"""Rules about whole matrices. Sums are real only for a rule that may reassociate them."""

from rules import Freedom, Node, Rule

Columns = list[list[str]]  # A vector is one column.


def encode(rule: Rule, size: int) -> tuple[str, str]:
    """The declarations, and the condition under which the two sides differ."""
    cells: set[str] = set()

    def dot(first: list[str], second: list[str], form: str) -> str:
        terms = " ".join(f"(* {a} {b})" for a, b in zip(first, second, strict=True))
        # Otherwise each form of product may add in an order of its own.
        return f"({'+' if Freedom.REASSOCIATE in rule.needs else form} {terms})"

    def value(node: Node, columns: int) -> Columns:
        if node.name == "Transpose":
            return [list(row) for row in zip(*value(node.operands[0], size), strict=True)]
        if node.name == "MatrixTimesVector":
            rows = value(Node("Transpose", node.operands[:1]), size)
            return [[dot(row, value(node.operands[1], 1)[0], "by-row") for row in rows]]
        if node.name == "VectorTimesMatrix":
            vector = value(node.operands[0], 1)[0]
            return [[dot(vector, column, "by-column") for column in value(node.operands[1], size)]]
        if node.operands:
            raise KeyError(node.name)
        result = [[f"{node.name}{i}{j}" for j in range(size)] for i in range(columns)]
        cells.update(*result)
        return result

    sides = [
        [cell for column in value(node, size) for cell in column]
        for node in (rule.before, rule.after)
    ]
    declarations = [f"(declare-const {cell} Real)" for cell in sorted(cells)]
    declarations += [
        f"(declare-fun by-{form} ({'Real ' * size}) Real)" for form in ("row", "column")
    ]
    differences = " ".join(f"(distinct {a} {b})" for a, b in zip(*sides, strict=True))
    return "\n".join(declarations), f"(or {differences})"
