"""A spec file or mapping to a `Spec` whose analyses are complete."""

import codecs
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import charset_normalizer
import msgspec
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from lda_report.errors import InputError, Problem
from lda_report.phrases import listing
from lda_report.spec.check import Checker, KeyPath
from lda_report.spec.types import Analysis, Settings, Spec

MAX_BYTES = 1_000_000
MAX_DEPTH = 12
MAX_FAULTS_SHOWN = 30
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Origin:
    """Where a spec came from, and the line of each of its keys and texts."""

    path: Path | None = None
    checksum: str = ""
    lines: dict[KeyPath, int] = field(default_factory=dict)

    def refusal(self, faults: list[tuple[int, str]]) -> InputError:
        lines = [
            f"{self.path}, line {line}: {message}" if self.path and line else message
            for line, message in sorted(dict.fromkeys(faults), key=lambda fault: fault[0])
        ]
        if len(lines) > MAX_FAULTS_SHOWN:
            lines[MAX_FAULTS_SHOWN:] = [f"and {len(lines) - MAX_FAULTS_SHOWN:,} more."]
        return InputError("\n".join(lines))

    def locate(self, problem: Problem) -> tuple[int, str]:
        under_key = {path: line for path, line in self.lines.items() if problem.key in path}
        exact = [line for path, line in under_key.items() if path[-1] == problem.value]
        return min(exact or under_key.values(), default=0), f"{problem.key}: {problem.message}"


def text_encoding(content: bytes) -> str | None:
    """UTF-8, UTF-16 or Excel's Windows encoding. Guesses among other code pages are too often wrong."""
    match = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=9, preemptive_behaviour=False
    ).best()
    return None if match is None else codecs.lookup(match.encoding).name


def read_text(path: Path) -> str:
    """A small text file, such as a spec."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of 1 MB. Is it the data file? The data comes first.")
    encoding = text_encoding(content)
    if encoding is None:
        raise InputError(f"{path} is not plain text in UTF-8. Is it the data file? The data comes first.")
    return content.decode(encoding).removeprefix("\ufeff")


def load_spec(source: Path | Mapping[str, Any], group: str | None = None) -> tuple[Spec, Origin]:
    """Read and check a spec. `group` replaces its group column."""
    checker = Checker()
    if isinstance(source, Path):
        if source.suffix.lower() == ".sps":
            raise InputError(f"{source} is SPSS syntax. Turn it into a spec with: lda-report init DATA --from-syntax")
        # Text pasted from a web page has no-break spaces, which YAML does not count as spaces.
        text = read_text(source).replace("\u00a0", " ")
        origin = Origin(source, hashlib.sha256(source.read_bytes()).hexdigest(), checker.lines)
    else:
        text, origin = json.dumps(dict(source), default=_plain, ensure_ascii=False), Origin()
    root = _parse(text, origin)
    if group is not None:
        key, value = (ScalarNode("tag:yaml.org,2002:str", word, root.start_mark) for word in ("group", group))
        root.value = [entry for entry in root.value if entry[0].value != "group"] + [(key, value)]
    values = checker.convert(root, msgspec.inspect.type_info(Spec))
    if checker.faults:
        raise origin.refusal(checker.faults)
    if separator := values.get("read", {}).get("separator"):
        values["read"]["separator"] = SEPARATOR_NAMES.get(separator.lower(), separator)
    spec = msgspec.convert(values | {"analyses": _analyses(values)}, Spec)
    if problems := list(_contradictions(spec)):
        raise origin.refusal([origin.locate(problem) for problem in problems])
    return spec, origin


def json_schema() -> str:
    return json.dumps(msgspec.json.schema(Spec), indent=2) + "\n"


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _parse(text: str, origin: Origin) -> MappingNode:
    try:
        _limit_depth(text, origin)
        yaml = YAML(typ="safe", pure=True)
        yaml.composer.warn_double_anchors = False
        root: Node | None = yaml.compose(text if text.strip() else "{}")
    except MarkedYAMLError as error:
        line = (error.problem_mark or error.context_mark).line + 1
        hint = "Check the indentation (spaces, not tabs), and put text that holds : # * or a comma in quotes."
        began = f" in the part that begins on line {error.context_mark.line + 1}" if error.context_mark else ""
        raise origin.refusal([(line, f"not valid YAML: {error.problem}{began}. {hint}")]) from None
    except (YAMLError, ValueError, AssertionError) as error:
        raise origin.refusal([(1, f"not valid YAML: {' '.join(str(error).split())}")]) from None
    if not isinstance(root, MappingNode):
        raise origin.refusal([(1, "a spec holds keys and values, such as 'group: diagnosis'. The data comes first.")])
    return root


def _limit_depth(text: str, origin: Origin) -> None:
    """Composing is recursive and parsing is not, so depth is measured first."""
    depth = 0
    for event in YAML(typ="safe", pure=True).parse(text):
        depth += isinstance(event, events.CollectionStartEvent) - isinstance(event, events.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise origin.refusal([(event.start_mark.line + 1, f"nested deeper than the limit of {MAX_DEPTH}.")])


def _analyses(values: dict[str, Any]) -> list[dict[str, Any]]:
    """Each analysis with the keys that it inherits, a name of its own, and its steps in their long form."""
    inherited = {key: values[key] for key in Settings.__struct_fields__ if key in values}
    entries = values.get("analyses") or ([{}] if "method" in values else [{}, {"method": "stepwise"}])
    analyses: list[dict[str, Any]] = []
    for entry in entries:
        analysis = {"method": "direct"} | inherited | entry
        steps = analysis.get("preprocess", [])
        analysis["preprocess"] = [{step: {}} if isinstance(step, str) else step for step in steps]
        if not analysis.get("name"):
            name = _default_name(analysis)
            taken = any(other.get("name") == name for other in (*analyses, *entries))
            analysis["name"] = f"{name} {len(analyses) + 1}" if taken else name
        analyses.append(analysis)
    return analyses


def _default_name(analysis: dict[str, Any]) -> str:
    classifier = analysis.get("classifier", "linear")
    if classifier == "linear" and analysis.get("shrinkage"):
        classifier = "shrinkage"
    if classifier in ("linear", "separate"):
        return str(analysis["method"]).capitalize()
    name = {"svm": "SVM", "knn": "k-NN"}.get(classifier, classifier.replace("_", " ").capitalize())
    return f"{name}, stepwise" if analysis["method"] == "stepwise" else name


def _contradictions(spec: Spec) -> Iterator[Problem]:
    names = [analysis.name for analysis in spec.analyses]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        yield Problem("name", twice[0], f"more than one analysis is called {listing(twice)}.")
    separator = spec.read.separator
    if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n'):
        yield Problem("separator", None, "must be one character in quotes, 'tab' or 'space'.")
    if spec.read.encoding is not None:
        try:
            " ".encode(spec.read.encoding)
        except (LookupError, ValueError):
            yield Problem("encoding", None, f"'{spec.read.encoding}' is not known. Try utf-8, cp1252 or cp1251.")
    for analysis in spec.analyses:
        yield from _analysis_contradictions(analysis)


def _analysis_contradictions(analysis: Analysis) -> Iterator[Problem]:
    if analysis.f_remove is not None and analysis.f_remove > analysis.f_enter:
        yield Problem("f_remove", None, "must not be above f_enter, or a variable would enter and leave for ever.")
    if analysis.p_remove is not None and analysis.p_remove < (analysis.p_enter or 0.05):
        yield Problem("p_remove", None, "must not be below p_enter, or a variable would enter and leave for ever.")
    if analysis.classifier == "cuckoo" and analysis.costs:
        yield Problem("costs", None, "the cuckoo classifier has a fixed cut. Give that analysis 'costs: {}'.")
    for step in analysis.preprocess:
        assert not isinstance(step, str)
        if sum(options is not None for options in msgspec.structs.astuple(step)) != 1:
            yield Problem("preprocess", None, "each entry is one step. Start each step with its own dash.")
        elif step.drop_outliers and step.drop_outliers.z and step.drop_outliers.mahalanobis:
            yield Problem("drop_outliers", None, "give z or mahalanobis, not both. For both, use two steps.")
