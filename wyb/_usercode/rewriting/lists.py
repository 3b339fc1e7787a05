"""Making a user's slices and tables behave as the lists that they are in Python.

Compiled, the state and the tables are arrays: a slice is a view, and `+` adds word by word. Where
that could be noticed, the operand goes through `copy.copy`, which compiles to a real list and
changes nothing uncompiled. Elsewhere the view stays, since a list is allocated on every call.
"""

import ast
from collections.abc import Iterator

COPY = "_wyb_copy"  # the name of `copy.copy` in a user's module

_READ_AT_ONCE = {"len", "sum", "min", "max", "any", "all", "list", "set", "sorted"}
_READ_AS_THEY_GO = {"enumerate", "zip", "reversed"}


def keep_list_meaning(module: ast.Module) -> None:
    """An author who imports NumPy may mean arrays, so that file is left alone."""
    if any(map(_imports_numpy, ast.walk(module))):
        return
    uses = _Uses(module)
    tables: dict[str, int] = {}
    for name, value in _globals(module):
        built = isinstance(value, ast.Call) and ast.unparse(value.func) in uses.functions
        tables[name] = 1 if built else _nesting(value, tables)  # copying a number is harmless
    copied: set[ast.AST] = set()
    for function in uses.functions.values():
        for node in ast.walk(function):
            copied.update(_list_operands(node, tables))
            if _is_slice(node) and not uses.may_be_a_view(node, function):
                copied.add(node)
    _Copier(copied).visit(module)


class _Uses:
    """What a file's functions do with a sequence."""

    def __init__(self, module: ast.Module) -> None:
        self.functions = {s.name: s for s in module.body if isinstance(s, ast.FunctionDef)}
        self._parents = {part: n for n in ast.walk(module) for part in ast.iter_child_nodes(n)}
        self._only_read: dict[tuple[str, str], bool] = {}

    def may_be_a_view(self, part: ast.AST, function: ast.FunctionDef) -> bool:
        """Whether neither this slice, nor what it is cut from, can change while it is in use."""
        whole = part
        while isinstance(whole, ast.Subscript):
            whole = whole.value
        return self._is_read_at_once(part) or (
            isinstance(whole, ast.Name)
            and self._is_only_read(part, function)
            and self._name_is_only_read(whole.id, function)
        )

    def _is_read_at_once(self, value: ast.AST) -> bool:
        match self._parents[value]:
            case ast.Subscript(ctx=ast.Load()) | ast.Attribute(attr="count" | "index" | "copy"):
                return True
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[container]):
                return container is value
            case ast.Call(ast.Name(name)):
                return name in _READ_AT_ONCE and name not in self.functions
        return False

    def _is_only_read(self, value: ast.AST, function: ast.FunctionDef) -> bool:
        match self._parents[value]:
            case ast.For() | ast.Assign([ast.Tuple()]):
                return True
            case ast.comprehension(iter=items):
                return items is value
            case ast.Assign([ast.Name(name)]):
                return self._name_is_only_read(name, function)
            case ast.Call(ast.Name(name), arguments) if name in self.functions:
                callee = self.functions[name]
                passed = zip(arguments, callee.args.args, strict=False)
                return any(
                    argument is value and self._name_is_only_read(parameter.arg, callee)
                    for argument, parameter in passed
                )
            case ast.Call(ast.Name(name)) if name in _READ_AS_THEY_GO:
                return True
        return self._is_read_at_once(value)

    def _name_is_only_read(self, name: str, function: ast.FunctionDef) -> bool:
        key = function.name, name
        if key not in self._only_read:
            self._only_read[key] = False  # if it leads back to itself
            self._only_read[key] = all(
                self._is_only_read(node, function)
                for node in ast.walk(function)
                if isinstance(node, ast.Name) and node.id == name and self._is_used(node)
            )
        return self._only_read[key]

    def _is_used(self, name: ast.Name) -> bool:
        return isinstance(name.ctx, ast.Load) or isinstance(self._parents[name], ast.AugAssign)


class _Copier(ast.NodeTransformer):
    def __init__(self, copied: set[ast.AST]) -> None:
        self._copied = copied

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if not (isinstance(node, ast.expr) and node in self._copied):
            return node
        function = ast.copy_location(ast.Name(COPY, ast.Load()), node)
        return ast.copy_location(ast.Call(function, [node], []), node)


def _globals(module: ast.Module) -> Iterator[tuple[str, ast.expr | None]]:
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                yield name, value
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                yield from zip(map(ast.unparse, names), values, strict=False)


def _list_operands(node: ast.AST, tables: dict[str, int]) -> list[ast.expr]:
    """The operands of a `+`, `*`, `==` or `!=` on sequences that might be arrays."""
    match node:
        case ast.BinOp(left, ast.Add(), right) if _nesting(node, tables):
            operands = [left, right]
        case ast.BinOp(left, ast.Mult(), right):
            operands = [each for each in (left, right) if _nesting(each, tables)]
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]) if any(
            _nesting(each, {}) and not isinstance(each, ast.Tuple) for each in (left, right)
        ):
            operands = [left, right]
        case _:
            operands = []
    return [each for each in operands if isinstance(each, ast.Name | ast.Subscript)]


def _nesting(node: ast.AST | None, tables: dict[str, int]) -> int:
    """How many levels of sequence an expression is seen to have. A number has none."""
    match node:
        case ast.List([first, *_]) | ast.Tuple([first, *_]) | ast.ListComp(first):
            return 1 + _nesting(first, tables)
        case ast.Name(name):
            return tables.get(name, 0)
        case ast.Subscript(whole, ast.Slice()) | ast.Call(ast.Name("list" | "tuple"), [whole]):
            return max(1, _nesting(whole, tables))
        case ast.Subscript(whole):
            return max(0, _nesting(whole, tables) - 1)
        case ast.BinOp(left, ast.Add() | ast.Mult(), right):
            return max(_nesting(left, tables), _nesting(right, tables))
    return 0


def _is_slice(node: ast.AST) -> bool:
    match node:
        case ast.Subscript(slice=ast.Slice(), ctx=ast.Load()):
            return True
    return False


def _imports_numpy(node: ast.AST) -> bool:
    match node:
        case ast.alias(module) | ast.ImportFrom(str(module)):
            return module.partition(".")[0] == "numpy"
    return False
