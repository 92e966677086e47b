"""Which of the cells above it a cell uses, as far as can be told without running them."""

import ast
import symtable
from collections.abc import Iterable, Iterator, Sequence

from ... import cells

STAR = "*"  # What `from numpy import *` binds.


def needed(sources: Sequence[str], also: Iterable[str]) -> list[int]:
    """The places of the cells that the last one needs, or that set these names, and its own."""
    last = len(sources) - 1
    places, wanted = [last], {STAR, *also, *_reads(sources[last])}
    for place in reversed(range(last)):
        tree = _tree(sources[place])
        if wanted & {*cells.bound(tree), *_changed_in_place(tree)}:
            places.insert(0, place)
            wanted |= _reads(sources[place])
    return places


def _tree(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.parse("")


def _reads(source: str) -> set[str]:
    """The variables that a cell may take from the cells above it."""
    reads, own = set[str](), set[str]()
    for node in _tree(source).body:
        try:
            table = symtable.symtable(ast.unparse(node), "", "exec")
        except SyntaxError:
            continue
        reads |= {*_globals_in(table), *_changed_in_place(node)} - own
        own |= cells.bound(node)
    return reads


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
