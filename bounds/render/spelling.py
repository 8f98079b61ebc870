"""Output for a terminal that lacks Unicode: ε becomes epsilon, and ≤ becomes <=."""

import codecs
import io
import sys
import unicodedata

_HANDLER = "bounds.spelled"
_SIGNS = {
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "−": "-",
    "×": "x",
    "·": "*",
    "±": "+/-",
    "′": "'",
    "‖": "||",
    "→": "->",
    "⊢": "|-",
    "∞": "oo",
    "√": "sqrt",
    "∈": "in",
    "∀": "for all",
    "∃": "for some",
    "•": "*",
    "─": "-",
    "–": "-",
    "—": "--",
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
    "λ": "lambda",
    "Λ": "Lambda",
}


def as_shown(text: str) -> str:
    """The text as standard output will spell it, so that it can be measured and aligned."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, _HANDLER).decode(encoding)


def spell_out_what_cannot_be_shown() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def _spelled(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


def _in_ascii(letter: str) -> str:
    words = unicodedata.name(letter, "").split()
    if letter not in _SIGNS and words[:1] == ["GREEK"]:
        return words[-1].lower() if letter.islower() else words[-1].title()
    plain = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return _SIGNS.get(letter) or "^" * ("SUPERSCRIPT" in words) + plain or ascii(letter)[1:-1]


codecs.register_error(_HANDLER, _spelled)
