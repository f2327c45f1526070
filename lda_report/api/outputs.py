"""Files that appear whole or not at all, and never in place of an input."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from tqdm import tqdm

from lda_report.errors import InputError


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Run before the work, so that a slip in a path costs no time."""
    existing = [path for path in inputs if path.exists()]
    for number, output in enumerate(outputs):
        if output.exists() and any(map(output.samefile, existing)):
            raise InputError(f"{output} is an input, and would be overwritten. Choose another name for the output.")
        if output.exists() and not output.is_file():
            raise InputError(f"{output} is not a regular file. Give the output a file name.")
        if not output.parent.is_dir():
            raise InputError(f"{output}: the folder {output.parent} does not exist.")
        if any(output.resolve() == earlier.resolve() for earlier in outputs[:number]):
            raise InputError(f"{output} is given for two outputs.")


def write_all(makers: Mapping[Path, Callable[[], Iterable[bytes]]], progress: bool = False) -> None:
    """Write every output beside its place first, and move them all in only when none has failed."""
    drafts = {
        path: path.resolve().with_name(f".lda-report-{os.getpid()}-{number}.tmp") for number, path in enumerate(makers)
    }
    try:
        for path, make in makers.items():
            with drafts[path].open("wb") as file:
                if path.exists():
                    drafts[path].chmod(path.stat().st_mode)
                # Shown at once, on a terminal only, because a PDF arrives in one piece after some seconds.
                file.writelines(
                    tqdm(
                        make(),
                        f"Writing {path.name}",
                        bar_format="{desc} {elapsed}",
                        leave=False,
                        disable=None if progress else True,
                    )
                )
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
