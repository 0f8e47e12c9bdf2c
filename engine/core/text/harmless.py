"""Making outside text safe to show, in the app, on the command line and in exports."""

import re

# Control codes, line separators, the marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str, *, keep_lines: bool = False, stand_in: str | None = None) -> str:
    r"""The text with each character that could steer a display spelt out, like `\x1b` or `\n`.

    `keep_lines` is for text that is meant to have several lines, such as notes. Its tabs become spaces.
    With a `stand_in`, each such character is replaced by that instead.
    """
    if keep_lines:
        lines = text.replace("\r\n", "\n").expandtabs().split("\n")
        return "\n".join(harmless(line, stand_in=stand_in) for line in lines)
    return _UNSAFE.sub(lambda match: stand_in or ascii(match[0])[1:-1], text)
