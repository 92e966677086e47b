"""Which of the cells above it a cell uses, as far as can be told without running them."""

import ast
import symtable
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ... import cells

STAR = "*"  # What `from numpy import *` binds.


class Needs(NamedTuple):
    places: list[int]
    """Of the cells to run, in order."""
    names: set[str]
    """All that those cells take from above."""


def needs(sources: Sequence[str], also: Iterable[str]) -> Needs:
    """What the last cell needs, along with the cells that set the names in `also`."""
    last = len(sources) - 1
    places, names = [last], {STAR, *also, *_reads(_tree(sources[last]).body)}
    for place in reversed(range(last)):
        if _may_set(sources[place], names):
            places.insert(0, place)
            names |= _reads(_tree(sources[place]).body)
    return Needs(places, names)


def _may_set(source: str, names: set[str]) -> bool:
    tree = _tree(source)
    if not tree.body:  # If it is meant to, the student should hear of its syntax error.
        return any(cells.defines(source, name) for name in names - {STAR})
    return not names.isdisjoint([*cells.bound(tree), *_changed_in_place(tree)])


def _tree(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.parse("")


def _reads(statements: Sequence[ast.stmt]) -> set[str]:
    """The variables that these may read before they have set them."""
    reads, own = set[str](), set[str]()
    for node in statements:
        reads |= _read_by(node) - own
        own |= cells.bound(node)
    return reads


def _read_by(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.For):
        inside = _reads(node.body) - cells.bound(node.target)
        return cells.mentioned(node.iter) | inside | _reads(node.orelse)
    try:
        table = symtable.symtable(ast.unparse(node), "", "exec")
    except SyntaxError:
        return set()
    return {*_globals_in(table), *_changed_in_place(node)}


def _globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    symbols = table.get_symbols()
    yield from (each.get_name() for each in symbols if each.is_global() and each.is_referenced())
    for child in table.get_children():
        yield from _globals_in(child)


def _changed_in_place(node: ast.AST) -> Iterator[str]:
    """As by `total += 1`, `X[0] = 1` or `rows.append(row)`, outside any function."""
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return
        case (
            ast.AugAssign(changed)
            | ast.Subscript(changed, ctx=ast.Store())
            | ast.Attribute(changed, ctx=ast.Store())
            | ast.Expr(ast.Call(ast.Attribute(changed)))
        ):
            yield from cells.mentioned(changed)
    for child in ast.iter_child_nodes(node):
        yield from _changed_in_place(child)
