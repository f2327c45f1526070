"""The model file: versioned JSON with a checksum, so that a damaged model is refused and never scores a patient."""

import hashlib
import json
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from lda_report.errors import InputError
from lda_report.model.rules import CutRule, NormalRule, Rule
from lda_report.model.scoring import Model
from lda_report.version import __version__

FORMAT = 1
KIND = "lda-report model"

SavedModel = Model[NormalRule | CutRule]


def as_plain(model: Model[Rule]) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.to_builtins(model, enc_hook=lambda array: array.tolist())
    return plain


def encode_model(model: Model[Rule]) -> bytes:
    if not model.classifier.savable:
        raise InputError(
            f"The analysis '{model.analysis}' cannot be saved, because its classifier keeps patients' values. Put a "
            "linear, separate, quadratic, regularized or cuckoo analysis first in 'analyses'."
        )
    plain = as_plain(model)
    content = {"kind": KIND, "format": FORMAT, "version": __version__, "checksum": _checksum(plain), "model": plain}
    return msgspec.json.format(msgspec.json.encode(content), indent=1) + b"\n"


def load_model(path: str | Path) -> SavedModel:
    """Open a file written by --save-model."""
    damaged = InputError(f"{path} is not an lda-report model, or is damaged. Make it again with run --save-model.")
    try:
        content = json.loads(Path(path).read_bytes())
        if content["format"] > FORMAT:
            raise InputError(
                f"{path} is a model of format {content['format']}, which is newer than this lda-report reads "
                f"(format {FORMAT}). Upgrade lda-report."
            )
        if content["kind"] != KIND or content["format"] != FORMAT or content["checksum"] != _checksum(content["model"]):
            raise damaged
        return msgspec.convert(content["model"], SavedModel, dec_hook=lambda _, items: np.array(items))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError):
        raise damaged from None


def _checksum(plain: object) -> str:
    """Of the content and not the bytes, so that new line ends or indentation do no harm."""
    uniform = json.loads(json.dumps(plain), parse_int=float)
    return hashlib.sha256(json.dumps(uniform, sort_keys=True).encode()).hexdigest()
