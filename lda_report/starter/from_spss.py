"""An SPSS DISCRIMINANT command to a spec. Whatever cannot be honoured is named."""

from dataclasses import dataclass, field
from typing import Any

from lda_report.data.codes import Codes
from lda_report.data.names import PLAIN_NUMBER, tidy
from lda_report.data.table import Table
from lda_report.errors import Finding, InputError
from lda_report.phrases import shorten
from lda_report.starter.syntax import Subcommand, commands, keyword, subcommands, variable_list
from lda_report.starter.yaml_text import flow

CRITERIA = {"WILKS": "wilks", "MAHAL": "mahalanobis", "MAXMINF": "smallest_f", "MINRESID": "unexplained", "RAO": "rao"}
NUMBER_KEYS = {
    "TOLERANCE": "tolerance",
    "MAXSTEPS": "max_steps",
    "FIN": "f_enter",
    "FOUT": "f_remove",
    "PIN": "p_enter",
    "POUT": "p_remove",
    "VIN": "v_enter",
}
STATISTICS = "MEAN STDDEV UNIVF COV CORR GCOV TCOV BOXM FPAIR RAW COEFF TABLE CROSSVALID ALL NONE".split()  # noqa: SIM905
# Each keyword with the keys that it sets. The full report has every table and plot, so most set none.
KEYWORDS: dict[str, dict[str, dict[str, Any]]] = {
    "METHOD": {"DIRECT": {"method": "direct"}}
    | {word: {"method": "stepwise", "criterion": name} for word, name in CRITERIA.items()},
    "CLASSIFY": {
        "NONMISSING": {},
        "POOLED": {},
        "SEPARATE": {"classifier": "separate"},
        "MEANSUB": {"mean_substitution": True},
    },
    "ROTATE": {"COEFF": {"rotate": "coefficients"}, "STRUCTURE": {"rotate": "structure"}, "NONE": {}},
    "PRIORS": {"EQUAL": {"priors": "equal"}, "SIZE": {"priors": "size"}},
    "STATISTICS": {word: {} for word in STATISTICS},
    "PLOT": {word: {} for word in ("COMBINED", "SEPARATE", "MAP", "CASES", "ALL")},
    "HISTORY": {"STEP": {}, "END": {}, "NOSTEP": {}, "NOEND": {}, "NONE": {}},
    "MISSING": {"EXCLUDE": {}},
}
NAMES = ["GROUPS", "VARIABLES", "SELECT", "ANALYSIS", "FUNCTIONS", "SAVE", "OUTFILE", "MATRIX", *NUMBER_KEYS, *KEYWORDS]
ADVICE = {"SAVE": "use run --save-cases", "OUTFILE": "use run --save-model"}
HARMLESS = ("GET", "DATASET", "EXECUTE", "SET", "TITLE", "CACHE", "USE", "FREQUENCIES", "DESCRIPTIVES")


@dataclass
class Command:
    """The first DISCRIMINANT command of a file, with the weight that is in force there."""

    parts: list[Subcommand] = field(default_factory=list)
    weight: str | None = None
    not_honoured: list[str] = field(default_factory=list)

    def part(self, name: str) -> Subcommand:
        for part in self.parts:
            if part.name == name and part.words:
                return part
        raise InputError(f"The DISCRIMINANT command has no {name} subcommand.")


def find_command(text: str) -> Command:
    command = Command()
    for words in commands(text):
        name = keyword(words[0], ["DISCRIMINANT", "DSCRIMINANT", "WEIGHT", *HARMLESS])
        if name in ("DISCRIMINANT", "DSCRIMINANT"):
            if command.parts:
                command.not_honoured.append("a further DISCRIMINANT command (give each a spec of its own)")
            else:
                command.parts = list(subcommands(words[1:], NAMES))
        elif name == "WEIGHT" and not command.parts:
            command.weight = None if words[-1].upper() == "OFF" else words[-1]
        elif name is None and not command.parts:
            command.not_honoured.append(
                f"the command {shorten(' '.join(words))} (the data is used as it stands in the file)"
            )
    if not command.parts:
        raise InputError("The syntax has no DISCRIMINANT command.")
    return command


def translate(command: Command, table: Table, read: dict[str, Any]) -> tuple[dict[str, Any], list[Finding]]:
    keys: dict[str, Any] = {"read": read} if read else {}
    keys |= _groups(command.part("GROUPS"), table)
    variables = variable_list(command.part("VARIABLES").words, table.columns, "/VARIABLES")
    keys["predictors"] = [name for name in variables if name != keys["group"]]
    if command.weight is not None:
        keys["weight"] = variable_list([command.weight], table.columns, "WEIGHT")[0]
    report: dict[str, Any] = {"detail": "full"}
    analyses: list[dict[str, Any]] = [{}]
    for part in command.parts:
        if part.name == "ANALYSIS":
            analyses.append(_analysis(part, keys["predictors"], command))
        elif part.name in NUMBER_KEYS:
            analyses[-1][NUMBER_KEYS[part.name]] = _plain(part.numbers()[0])
        elif part.name == "SELECT" and len(part.words) == 4:
            keys["select"] = {
                "column": variable_list(part.words[:1], table.columns, "/SELECT")[0],
                "value": part.words[2].strip("'\""),
            }
        elif part.name == "FUNCTIONS":
            keys["functions"] = dict(zip(("max", "percent", "significance"), map(_plain, part.numbers()), strict=False))
        elif part.name == "PRIORS" and part.words and PLAIN_NUMBER.fullmatch(part.words[0]):
            keys["priors"] = _priors(part, command.part("GROUPS"), keys["groups"])
        elif part.name in KEYWORDS:
            _apply_keywords(part, analyses[-1] if part.name == "METHOD" else keys, report, command)
        elif part.name not in ("GROUPS", "VARIABLES"):
            command.not_honoured.append(shorten(str(part)) + (f" ({ADVICE[part.name]})" if part.name in ADVICE else ""))
    # A METHOD before any ANALYSIS makes an analysis of all the variables.
    analyses = [
        {"method": "direct"} | each for each in (analyses if analyses[0] or len(analyses) == 1 else analyses[1:])
    ]
    keys |= analyses[0] if len(analyses) == 1 and "predictors" not in analyses[0] else {"analyses": analyses}
    findings = [Finding("not-honoured", "warning", f"Not honoured: {tidy(what)}.") for what in command.not_honoured]
    return keys | {"report": report}, findings


def as_text(keys: dict[str, Any], findings: list[Finding]) -> str:
    lines = ["# From an SPSS DISCRIMINANT command.", *(f"# CHECK. {finding.message}" for finding in findings)]
    for key, value in keys.items():
        lines += (
            [f"{key}:", *(f"  - {flow(each)}" for each in value)] if key == "analyses" else [f"{key}: {flow(value)}"]
        )
    return "\n".join(lines) + "\n"


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


def _range(groups: Subcommand) -> tuple[float, float]:
    limits = Subcommand(groups.name, groups.words[1:]).numbers()
    return limits[0], limits[-1]


def _groups(part: Subcommand, table: Table) -> dict[str, Any]:
    (column,) = variable_list(part.words[:1], table.columns, "/GROUPS")
    low, high = _range(part)
    codes = Codes.of(
        table.frame[column], table.missing_codes.get(column, []), table.missing_ranges.get(column, [])
    ).variants()
    inside = [code for code in codes if PLAIN_NUMBER.fullmatch(code) and low <= float(code) <= high]
    if len(inside) < 2:
        raise InputError(f"{part}: the column '{column}' has fewer than two codes in that range.")
    return {"group": column, "groups": inside}


def _priors(part: Subcommand, groups: Subcommand, codes: list[str]) -> dict[str, float]:
    """SPSS takes one for each code of the range, whether or not it occurs."""
    priors, (low, high) = part.numbers(), _range(groups)
    if len(priors) == high - low + 1:
        return {code: priors[int(float(code) - low)] for code in codes}
    if len(priors) != len(codes):
        raise InputError(f"{part}: there are {len(priors)} priors for {len(codes)} groups.")
    return dict(zip(codes, priors, strict=True))


def _analysis(part: Subcommand, variables: list[str], command: Command) -> dict[str, Any]:
    """A level in brackets applies to the variables named since the last one."""
    levels: dict[str, int] = {}
    for piece in " ".join(part.words or ["ALL"]).split(")"):
        names, _, number = piece.partition("(")
        level = int(Subcommand(part.name, number.split()).numbers()[0]) if number else 1
        for name in variable_list(names.split(), variables, "/ANALYSIS"):
            if levels.setdefault(name, level) != level:
                command.not_honoured.append(
                    f"the second inclusion level of {name} on /ANALYSIS (it stays at {levels[name]})"
                )
    keys: dict[str, Any] = {} if set(levels) == set(variables) else {"predictors": list(levels)}
    raised = {name: level for name, level in levels.items() if level != 1}
    return keys | ({"levels": raised} if raised else {})


def _apply_keywords(part: Subcommand, keys: dict[str, Any], report: dict[str, Any], command: Command) -> None:
    choices = KEYWORDS[part.name]
    words = part.words or {"PLOT": ["COMBINED", "CASES"], "ROTATE": ["COEFF"]}.get(part.name, [])
    for word in words:
        choice = keyword(word, choices)
        if part.name == "PLOT" and (choice in ("CASES", "ALL") or word.isdecimal()):
            report["casewise"] = int(word) if word.isdecimal() else "all"
        elif choice is not None:
            keys |= choices[choice]
        elif word not in "()":
            command.not_honoured.append(f"{word.upper()} on /{part.name}")
