"""The small faults that mutation testing puts into a file, one at a time."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_PAIRS = (
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div),
    (ast.BitAnd, ast.BitOr),
    (ast.And, ast.Or),
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
)
_OPERATORS = {ast.Pow: ast.Mult, ast.FloorDiv: ast.Mult} | dict(_PAIRS) | {b: a for a, b in _PAIRS}
_NAMES = {"min": "max", "max": "min", "any": "all", "all": "any", "ZERO": "ONE", "ONE": "ZERO"}


@dataclass(frozen=True)
class Mutant:
    path: Path
    lines: range
    """A test that runs none of these cannot tell."""
    old: ast.AST
    new: ast.AST
    tree: ast.Module

    def source(self) -> str:
        # A copy takes whatever its memo already holds for a node.
        return ast.unparse(copy.deepcopy(self.tree, {id(self.old): self.new}))

    def __str__(self) -> str:
        old, new = (ast.unparse(node)[:70] for node in (self.old, self.new))
        return f"{self.path.name}:{self.old.lineno}:{self.old.col_offset}  {old}  →  {new}"


def mutants(path: Path) -> Iterator[Mutant]:
    tree = ast.parse(path.read_text())
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    members = [node for scope in (tree, *classes) for node in scope.body]
    for function in (node for node in members if isinstance(node, ast.FunctionDef)):
        for statement in function.body:
            for start, node in _walk(statement, statement.lineno):
                for new in _faults(node):
                    yield Mutant(path, range(start, node.end_lineno + 1), node, new, tree)


def _walk(node: ast.AST, start: int) -> Iterator[tuple[int, ast.AST]]:
    """Each node that runs, with the line on which its statement starts."""
    start = node.lineno if isinstance(node, ast.stmt) else start
    yield start, node
    hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
    for child in ast.iter_child_nodes(node):
        if child not in hints:
            yield from _walk(child, start)


def _faults(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in _OPERATORS:
            yield _with(node, op=_OPERATORS[type(op)]())
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                yield _with(node, ops=[*ops[:at], _OPERATORS[type(op)](), *ops[at + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=other):
            yield from (body, other)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Name(id=name) if name in _NAMES:
            yield _with(node, id=_NAMES[name])
        case ast.Yield() | ast.YieldFrom():
            yield ast.YieldFrom(ast.Tuple([]))
        case ast.Expr(value=ast.Call()) | ast.Raise() | ast.Continue():
            yield ast.Pass()
        case ast.Return(value=value) if value and ast.unparse(value) != "None":
            yield ast.Pass()


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
