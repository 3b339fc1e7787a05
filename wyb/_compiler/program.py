"""One C file in the making: its types, tables, trap sites and functions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from wyb._compiler.inference import width_for
from wyb._compiler.memory import field_types
from wyb._compiler.shapes import Row
from wyb._compiler.traps import Site
from wyb._compiler.types import (
    WIDE,
    Cell,
    Guess,
    Heap,
    Member,
    Numpy,
    Pointer,
    Reference,
    Scalar,
    Tuple,
    Type,
    Union,
    View,
    alternatives,
    family,
    takes_room,
)
from wyb._compiler.values import Value, of_type, parts, word

NARROW = {1: "I1", 2: "I2", 4: "I4", 8: "W"}
_LONGEST_INITIALISER = 1000  # clang reads a string far more quickly
_NAME = re.compile(r"\bf\d+_\w*")
_ESCAPES = [f"\\{byte:o}" for byte in range(256)]


@dataclass(eq=False)
class Function:
    """A Python function, for one choice of its arguments' types."""

    name: str
    result: Cell = field(default_factory=Cell)
    head: str = ""
    body: str = ""
    callees: list[Function] = field(default_factory=list)
    sites: set[int] = field(default_factory=set)

    size: int = 0  # in characters, with what is inlined
    is_short: bool = False
    may_trap: bool = False  # it then returns a site or 0, and its result through a pointer
    is_being_written: bool = False
    is_recursive: bool = False
    is_settled: bool = False  # nothing that is inferred later can change it
    written_in: object = None  # which round of inference
    cost: int = 0  # a bound on the rounds of loops that take no fuel
    effects: set[tuple[bool, object]] = field(default_factory=set)  # (writes, what)
    memory: dict[Any, Any] = field(default_factory=dict)  # what earlier rounds have inferred


class Program:
    def __init__(self) -> None:
        self.sites: dict[Site, int] = {}
        self.tables: dict[str, np.ndarray] = {}
        self.round, self.count = object(), 0
        self._structs: dict[str, str] = {}
        self._records: dict[Any, str] = {}
        self._table_names: dict[tuple[int, bytes], str] = {}

    def begin(self, substitutes: Mapping[Any, Any], wideness: int) -> None:
        """For what follows. `wideness` is 1 if shifts may pass 63 bits, and 2 if anything may."""
        self.substitutes = {id(old): new for old, new in substitutes.items()}
        self.wideness = wideness
        self.guesses: dict[Any, Guess] = {}
        self.lengths: dict[Any, int] = {}  # of the tuples that each expression has made
        self.constants: dict[int, tuple[Any, Value]] = {}
        self.settled: dict[Any, Function] = {}
        self.unsettled: dict[Any, Function] = {}

    def new_function(self, name: str) -> Function:
        self.count += 1
        return Function(f"f{self.count}_{re.sub('[^A-Za-z0-9]', '', name)[:24]}")

    def site(self, site: Site) -> int:
        return self.sites.setdefault(site, len(self.sites) + 1)

    def table(self, words: np.ndarray) -> tuple[str, int]:
        """Its name, and the bytes in each of its words."""
        width = width_for(int(words.min(initial=0)), int(words.max(initial=0)))
        words = words.astype(f"<i{width}")
        name = self._table_names.setdefault((width, words.tobytes()), f"d{len(self.tables)}")
        self.tables[name] = words
        return name, width

    def c(self, of: Type | None) -> str:
        match of:
            case Scalar():
                return of.c
            case Numpy():
                return of.plain.c
            case Pointer():
                return f"{of.c}*"
            case Reference():
                return f"struct {self._record(of.cls)}*"
            case View():
                return "Span" if isinstance(of.shape, Row) and of.shape.length is None else "Any"
            case Heap():
                return "Any"
            case Tuple() if takes_room(of):
                return self.struct(enumerate(of.items))
            case Union():
                return self.struct(enumerate(of.alternatives), "W tag;")
        assert isinstance(of, Member) or of is None or not takes_room(of)
        return "W"

    def struct(self, fields: Iterable[tuple[object, Type | None]], first: str = "") -> str:
        body = first + "".join(f"{self.c(of)} a{at};" for at, of in fields if of and takes_room(of))
        return self._structs.setdefault(body, f"S{len(self._structs)}")

    def _record(self, cls: Any) -> str:
        return self._records.setdefault(cls, f"{cls.__name__.strip('_')}{len(self._records)}")

    def packed(self, value: Value, to: Type | None = None) -> str:
        """As one C expression, of its own type or a wider one."""
        has, to = value.type, to or value.type
        if not takes_room(to):
            return "0"
        if has == to and value.parts is None:
            return value.code
        if isinstance(has, Union):
            kept = {*map(family, alternatives(to))}  # the caller has ruled out any others
            *others, (_, last) = (
                (at, self.packed(alternative(value, at), to))
                for at, each in enumerate(has.alternatives)
                if family(each) in kept
            )
            return f"({''.join(f'{value.code}.tag=={at}?{code}:' for at, code in others)}{last})"
        if isinstance(to, Union):
            tag = [*map(family, to.alternatives)].index(family(has))
            fields = (
                self.packed(value, each) if at == tag else self.zero(each)
                for at, each in enumerate(to.alternatives)
                if takes_room(each)
            )
            return f"(({self.c(to)}){{{','.join([str(tag), *fields])}}})"
        if isinstance(to, Tuple):
            pairs = zip(parts(value), to.items, strict=True)
            fields = (self.packed(part, each) for part, each in pairs if takes_room(each))
            return f"(({self.c(to)}){{{','.join(fields)}}})"
        return f"lossy({value.code},0)" if to == WIDE else value.code

    def zero(self, of: Type) -> str:
        return "{}" if re.fullmatch(r"S\d+|Wide|Span", self.c(of)) else "0"

    def reached(self, *roots: Function) -> list[Function]:
        found = dict.fromkeys(roots)
        waiting = list(roots)
        while waiting:
            new = [each for each in waiting.pop().callees if each not in found]
            found |= dict.fromkeys(new)
            waiting += new
        return list(found)

    def text(self, *roots: Function) -> str:
        functions = _distinct(self.reached(*roots))
        code = "".join(functions)
        records: dict[Any, str] = {}
        while missing := [cls for cls in self._records if cls not in records]:
            for cls in missing:
                fields = (f"{self.c(of)} m{at};" for at, of in enumerate(field_types(cls).values()))
                records[cls] = f"struct {self._record(cls)}{{{''.join(fields)}}};"
        used = set(re.findall(r"\bd\d+\b", code))
        lines = [
            *(f"struct {name};" for name in self._records.values()),
            *records.values(),
            *(f"typedef struct{{{body}}}{name};" for body, name in self._structs.items()),
            *(_table(name, words) for name, words in self.tables.items() if name in used),
            *(f"{each.partition('{')[0]};" for each in functions),
        ]
        return "\n".join([*lines, code])


def _distinct(functions: list[Function]) -> list[str]:
    """Their texts. Versions that Python's types told apart are often the same in C."""
    texts = {each.name: f"{each.head}{{\n{each.body}}}\n" for each in reversed(functions)}
    while True:
        first: dict[str, str] = {}
        bare = {name: x if name[0] == "k" else x.replace(name, "") for name, x in texts.items()}
        twins = {name: first.setdefault(each, name) for name, each in bare.items()}
        if len(first) == len(texts):
            return list(texts.values())
        rename = partial(_NAME.sub, lambda name, twins=twins: twins[name[0]])
        texts = {name: rename(texts[name]) for name in first.values()}


def alternative(value: Value, at: int) -> Value:
    return of_type(value.type.alternatives[at], f"{value.code}.a{at}")


def _table(name: str, words: np.ndarray) -> str:
    if len(words) <= _LONGEST_INITIALISER:
        items = ",".join(
            word(each).strip("(L)") if each > -(2**63) else "LEAST" for each in words.tolist()
        )
        return f"static const {NARROW[words.itemsize]} {name}[]={{{items or 0}}};"
    text = "".join([_ESCAPES[byte] for byte in words.tobytes()])
    return f'static const char {name}[] __attribute__((aligned(8)))="{text}";'
