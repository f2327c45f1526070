"""Values as they are written in a spec."""

import json
import re

PLAIN = re.compile(r"[^\W\d][\w.()/=%-]*( [\w.()/=%-]+)*|0|-?[1-9]\d*")
COMMENT_COLUMN = 34


def flow(value: object) -> str:
    """YAML on one line, with quotes only where text needs them."""
    match value:
        case dict():
            return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(flow, value)) + "]"
        case str() if PLAIN.fullmatch(value) and value.lower() != "null":
            return value
    return json.dumps(value, ensure_ascii=False)


def line(text: str, comment: str = "") -> str:
    return f"{text:{COMMENT_COLUMN}} # {comment}" if comment else text
