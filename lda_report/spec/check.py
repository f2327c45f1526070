"""YAML nodes to plain values, checked against the spec's types, with every fault and its line.

The type decides what a scalar means, so that `no` is a group code in one place and false in another.
"""

import math
import unicodedata
from typing import Any

from msgspec import inspect
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from lda_report.errors import InputError
from lda_report.phrases import nearest, shorten

MAX_VALUES = 200_000
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
MERGE = "tag:yaml.org,2002:merge"

KeyPath = tuple[str, ...]


class Checker:
    """Collects `faults` as (line, message), and the line of each key and text in `lines`."""

    def __init__(self) -> None:
        self.faults: list[tuple[int, str]] = []
        self.lines: dict[KeyPath, int] = {}
        self.visited = 0

    def convert(self, node: Node, expected: inspect.Type, path: KeyPath = ()) -> Any:
        self.visited += 1
        if self.visited > MAX_VALUES:
            raise InputError(f"The spec holds more than {MAX_VALUES:,} values, which is the limit.")
        options = _options(expected)
        for option in options:
            match node, option:
                case MappingNode(), inspect.StructType():
                    return self._section(node, option, path)
                case MappingNode(), inspect.DictType():
                    return {
                        key: self.convert(value, option.value_type, (*path, key))
                        for key, value in self._entries(node, path).items()
                    }
                case SequenceNode(), inspect.ListType():
                    if option.max_length and len(node.value) > option.max_length:
                        self._fault(node, path, f"has more than {option.max_length} entries, which is the limit.")
                    return [self.convert(item, option.item_type, path) for item in node.value]
        if isinstance(node, ScalarNode):
            return self._scalar(node, options, path)
        found = "a list" if isinstance(node, SequenceNode) else "keys and values"
        self._fault(node, path, f"must be {_describe(options)}, not {found}.")
        return None

    def _section(self, node: MappingNode, section: inspect.StructType, path: KeyPath) -> dict[str, Any]:
        fields = {field.name: field for field in section.fields}
        values = {}
        for key, value in self._entries(node, path).items():
            if key not in fields:
                message = f"unknown key '{shorten(key)}'. {_key_hint(key, section)}"
                self.faults.append((self.lines[*path, key], _at(path, message)))
            elif not _is_null(value):
                values[key] = self.convert(value, fields[key].type, (*path, key))
            elif path[-1:] == ("preprocess",):
                values[key] = {}
        for name, field in fields.items():
            if field.required and name not in values:
                self._fault(node, path, f"the key '{name}' is required, with a value.")
        return values

    def _entries(self, node: MappingNode, path: KeyPath) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                self._fault(key, path, "a key must be plain text. Put it in quotes.")
            elif key.tag == MERGE:
                self._fault(key, path, "'<<' is not supported. Analyses inherit the keys above them.")
            elif (name := _text(key)) in entries:
                self._fault(key, path, f"'{shorten(name)}' is given twice.")
            else:
                entries[name] = value
                self.lines[*path, name] = key.start_mark.line + 1
        return entries

    def _scalar(self, node: ScalarNode, options: list[inspect.Type], path: KeyPath) -> Any:
        text = _text(node)
        self.lines.setdefault((*path, text), node.start_mark.line + 1)
        words: list[str] = []
        for option in options:
            match option:
                case inspect.StrType():
                    return node.value if node.value.isspace() else text
                case inspect.BoolType() if text.lower() in TRUTH:
                    return TRUTH[text.lower()]
                case inspect.LiteralType():
                    words += map(str, option.values)
                case inspect.IntType() | inspect.FloatType() if (number := _number(text, option)) is not None:
                    return number
        for word in words:
            if word.lower() == text.lower():
                return word
        lists = [option for option in options if isinstance(option, inspect.ListType)]
        if lists and not words:
            return [self.convert(node, lists[0].item_type, path)]
        hint = nearest(text, words)
        hint = f" {hint}" if hint.endswith("?") else ""
        self._fault(node, path, f"must be {_describe(options)}, not '{shorten(text)}'.{hint}")
        return None

    def _fault(self, node: Node, path: KeyPath, message: str) -> None:
        self.faults.append((node.start_mark.line + 1, _at(path, message)))


def _key_hint(key: str, section: inspect.StructType) -> str:
    for field in section.fields:
        for option in _options(field.type):
            if isinstance(option, inspect.StructType) and any(inner.name == key for inner in option.fields):
                return f"It belongs under '{field.name}'."
    return nearest(key, [field.name for field in section.fields])


def _at(path: KeyPath, message: str) -> str:
    return f"{'.'.join(path)}: {message}" if path else message


def _text(node: ScalarNode) -> str:
    return unicodedata.normalize("NFC", node.value).strip()


def _is_null(node: Node) -> bool:
    return bool(node.tag == "tag:yaml.org,2002:null")


def _options(expected: inspect.Type) -> list[inspect.Type]:
    match expected:
        case inspect.Metadata():
            return _options(expected.type)
        case inspect.UnionType():
            return [option for member in expected.types for option in _options(member)]
        case inspect.NoneType():
            return []
    return [expected]


def _number(text: str, kind: inspect.IntType | inspect.FloatType) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    whole = isinstance(kind, inspect.IntType)
    fits = (
        math.isfinite(number)
        and (number.is_integer() or not whole)
        and (kind.gt is None or number > kind.gt)
        and (kind.ge is None or number >= kind.ge)
        and (kind.lt is None or number < kind.lt)
        and (kind.le is None or number <= kind.le)
    )
    return None if not fits else int(number) if whole else number


def _describe(options: list[inspect.Type]) -> str:
    words: list[str] = []
    for option in options:
        match option:
            case inspect.LiteralType():
                few = len(option.values) < 20
                words += (f"'{value}'" for value in option.values) if few else ["an id listed in docs/report.md"]
            case inspect.IntType() | inspect.FloatType():
                bounds = {"above": option.gt, "at least": option.ge, "below": option.lt, "at most": option.le}
                limits = " and ".join(f"{word} {at:g}" for word, at in bounds.items() if at is not None)
                words.append(f"a {'whole ' if isinstance(option, inspect.IntType) else ''}number {limits}")
            case inspect.BoolType():
                words += ["true", "false"]
            case inspect.ListType():
                words.append("a list such as [a, b]")
            case inspect.StrType():
                words.append("text")
            case _:
                words.append("keys and values such as {key: value}")
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
