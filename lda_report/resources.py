"""Where the templates and sample data are."""

from pathlib import Path


def resource(name: str) -> Path:
    """A wheel holds these folders inside the package; a checkout has them beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).exists() else package.parent / name
