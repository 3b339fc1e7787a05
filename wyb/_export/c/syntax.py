"""Generated C as a whole: leaving out what is unused, hiding its names, and making it short."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, pairwise
from string import ascii_letters

_TOKEN = re.compile(
    r"""/\*.*?\*/ | (?<![^\n])\#[^\n]*\n | "(?:[^"\\]+|\\.)*+" | '\\?.'
    | \.?\d(?:[eEpP][-+]|[\w.])* | \w+
    | -> | \+\+ | -- | && | \|\| | (?:<<|>>|[-+*/%&|^<>=!])=? | \.\.\. | \S""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = """break case char const continue default do double else enum float for goto if inline
int long return short signed sizeof static struct switch typedef unsigned void volatile while"""
_ATTRIBUTES = re.compile(r"__attribute__\(\((.*?)\)\)")
_LINE = 200  # tokens. g++ 10 can crash on macros in a line of over 4,096 bytes
_FIRST_NAME, _FIRST_LOCAL, _FIRST_MACRO = 0x4E00, 0x7000, 0xAC00  # letters, since gcc 10


def tokens(text: str) -> list[str]:
    """A directive is one token."""
    return [each for each in _TOKEN.findall(text) if each[:2] != "/*"]


class Unit:
    """Only the names that begin with `wyb_` are seen from outside it."""

    def __init__(self, text: str) -> None:
        self._fixed = {*_KEYWORDS.split(), *tokens(" ".join(_ATTRIBUTES.findall(text)))}
        items = [(item, self._declared(item)) for item in _items(text)]
        self._names = {name for _, names in items for name in names}
        used, before = {name for name in self._names if name.startswith("wyb_")}, set[str]()
        while new := used - before:
            before = set(used)
            used.update(*(re.findall(r"\w+", item) for item, names in items if names & new))
        self._items = [item for item, names in items if names & used]

    def _is_ours(self, token: str) -> bool:
        is_fixed = token in self._fixed or token.startswith(("__", "wyb_", "WYB_"))
        return token.isidentifier() and not is_fixed

    def _declared(self, item: str) -> set[str]:
        if macro := re.match(r"#define (\w+)", item):
            return {macro[1]}
        found, depth = set(), -item.startswith("enum")
        for token, following in pairwise(tokens(item)):
            depth += (token in "({[") - (token in ")}]")
            if depth == 0 and following in "([{=,;" and token.isidentifier():
                found.add(token)
        return {name for name in found if self._is_ours(name) or name.startswith("wyb_")}

    def plain(self) -> str:
        hidden = {name: f"{name}_" for name in self._names if self._is_ours(name)}
        text = "\n".join(self._items)
        return re.sub(r'"[^"]*"|\w+', lambda word: hidden.get(word[0], word[0]), text) + "\n"

    def tight(self) -> str:
        """Each name is one letter, and macros stand for what often recurs."""
        macros = dict(_macro(item) for item in self._items if item.startswith("#define"))
        kept = (_forwarded(item) for item in self._items if not item.startswith("#define"))
        items = [list(_expanded(tokens(item), macros)) for item in kept]
        members = (name for x in items for sign, name in pairwise(x) if sign in (".", "->"))
        shared = sorted(filter(self._is_ours, {*self._names, *members}))
        names = dict(zip(shared, map(chr, count(_FIRST_NAME)), strict=False))
        renamed = []
        for item in items:
            own = dict.fromkeys(x for x in item if self._is_ours(x) and x not in names)
            letters = chain(ascii_letters, map(chr, count(_FIRST_LOCAL)))
            local = dict(zip(own, letters, strict=False))
            renamed += [names.get(token) or local.get(token, token) for token in item]
        rest, phrases = _abbreviated(renamed)
        starts = range(0, len(rest), _LINE)
        lines = (f"#define {name} {joined(phrase)}\n" for name, phrase in phrases.items())
        return "".join([*lines, *(f"{joined(rest[at : at + _LINE])}\n" for at in starts)])


def _items(text: str) -> Iterator[str]:
    """Its declarations, functions and macros."""
    start, depth, last, is_function = None, 0, "", False
    for found in _TOKEN.finditer(text):
        if (token := found[0])[:2] == "/*":
            continue
        start = found.start() if start is None else start
        is_function = last == ")" if (token, depth) == ("{", 0) else is_function
        depth, last = depth + (token == "{") - (token == "}"), token
        if depth == 0 and (token[0] in ";#" or (token == "}" and is_function)):
            yield text[start : found.end()].rstrip()
            start = None


def joined(words: Sequence[str]) -> str:
    """With no more space than keeps them apart."""
    text = list(words[:1])
    for before, word in pairwise(words):
        edge = before[-1] + word[0]
        is_needed = re.fullmatch(r"""[\w"']\w|\w["']|[-+&|<>]{2}|/[*/]|[-+*/%&|^<>=!]=""", edge)
        text += ["\n" if word[0] == "#" and edge[0] != "\n" else " " if is_needed else "", word]
    return "".join(text)


def _macro(line: str) -> tuple[str, tuple[list[str], list[str]]]:
    name, parameters, body = re.findall(r"#define (\w+)(?:\((.*?)\))?(.*)", line)[0]
    return name, (re.findall(r"\w+", parameters), tokens(body))


def _expanded(words: list[str], macros: Mapping[str, tuple[list[str], list[str]]]) -> Iterator[str]:
    """Abbreviations may hide the brackets and commas that a macro's arguments depend on."""
    waiting = words[::-1]
    while waiting:
        if (word := waiting.pop()) not in macros:
            yield word
            continue
        (parameters, body), depth = macros[word], 0
        arguments: list[list[str]] = []
        while parameters and (depth := depth + (waiting[-1] in "({") - (waiting[-1] in ")}")):
            if (part := waiting.pop(), depth) == (",", 1) or not arguments:
                arguments.append([])
            else:
                arguments[-1].append(part)
        del waiting[len(waiting) - bool(parameters) :]
        given = dict(zip(parameters, arguments, strict=True))
        waiting += [part for each in body for part in given.get(each, [each])][::-1]


def _forwarded(function: str) -> str:
    """A temporary that only the next statement reads gives way to its expression.

    Only a field or a bracketed expression does, since those have the temporary's own type.
    """
    uses, lines = Counter(re.findall(r"\bt\d+\b", function)), [""]
    for line in reversed(function.split("\n")):
        found = re.fullmatch(r"(t\d+)=(t?a?\d+->m\d+|(?:\(W\))?\([^?]*\)|range_length\(.*);", line)
        name, code = found.groups() if found else ("", "")
        use = found and re.match(rf"([^;:{{]*?)(?<![\w&]){name}\b(?!\+\+|=[^=])", lines[-1])
        is_pure = not re.search(r"\+\+|\w\(", code.removeprefix("range_length"))
        if is_pure and use and uses[name] == 3 and _is_bracketed(code):
            lines[-1], uses[name] = use[1] + code + lines[-1][use.end() :], 1
        elif is_pure and uses[name] == 2:
            uses[name] = 1
        else:
            lines.append(line)
    text = "\n".join(reversed(lines))
    text = re.sub(r"\*?\bt\d+\b", lambda name: name[0] * (uses[name[0].strip("*")] != 1), text)
    text = re.sub(r"(?<=[ ,]),|,+(?=;)", "", text)
    return re.sub(r"(?m)(?:^|(?<=;))(?:struct )?\w+ ;(?<!return ;)", "", text)


def _is_bracketed(code: str) -> bool:
    """Or else it binds as tightly as if it were."""
    inner = code.removeprefix("(W)")
    while inner != (flatter := re.sub(r"\([^()]*\)", "@", inner)):
        inner = flatter
    return inner == "@" or (inner == code and "(" not in code)


def _abbreviated(words: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The text with macros in it, and what each stands for."""
    words, parts = _paired(words)
    single = (word for word in chain(words, *parts.values()) if word[0] not in "@#")
    parts = dict.fromkeys(single, ()) | parts  # a long word may pay too
    macros: set[str] = set()
    # A symbol's uses depend on which larger ones are macros, and its length on which smaller.
    for draft in range(4):
        uses, texts = Counter(words), dict[str, str]()
        for symbol, own in parts.items():
            texts[symbol] = joined(["M" if x in macros else texts[x] for x in own]) or symbol
            if draft == 0 and len(texts[symbol]) > 12:
                macros.add(symbol)
        macros = set()
        for symbol, own in reversed(parts.items()):
            text = texts[symbol]
            spaces = 0.6 * sum(not re.match(r"\w", text[end]) for end in (0, -1))
            if uses[symbol] * (len(text) - 1 - spaces) > len(f"#define M {text}\n"):
                macros.add(symbol)
            for part in own:
                uses[part] += 1 if symbol in macros else uses[symbol]
    names = dict(
        zip(filter(macros.__contains__, parts), map(chr, count(_FIRST_MACRO)), strict=False)
    )

    def spelled(symbols: Sequence[str]) -> list[str]:
        return [x for y in symbols for x in ([names[y]] if y in names else phrases.get(y, [y]))]

    phrases: dict[str, list[str]] = {}
    for symbol, own in parts.items():
        phrases[symbol] = spelled(own) or [symbol]
    return spelled(words), {name: phrases[symbol] for symbol, name in names.items()}


def _paired(words: list[str]) -> tuple[list[str], dict[str, tuple[str, ...]]]:
    """Re-Pair: the commonest neighbours become one symbol, until none come twice."""
    parts: dict[str, tuple[str, ...]] = {}
    while True:
        counts = Counter(pairwise(words)).most_common()
        counts = [(pair, n) for pair, n in counts if n > 1 and "#" not in (pair[0][0], pair[1][0])]
        if not counts:
            return words, parts
        chosen, firsts, seconds = {}, set[str](), set[str]()
        for (first, second), number in counts:
            if number > 0.7 * counts[0][1] and first not in seconds and second not in firsts:
                chosen[first, second] = symbol = f"@{len(parts)}"
                parts[symbol] = first, second
                firsts.add(first)
                seconds.add(second)
        merged = [""]
        for word in words:
            merged.append(chosen[merged.pop(), word] if (merged[-1], word) in chosen else word)
        words = merged[1:]
