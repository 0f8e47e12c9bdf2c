"""The `${...}` in a scenario file: arithmetic and conditions over its variables, and nothing else.

Python's parser reads the text, but nothing is ever executed: the tree is walked here, node by node.
"""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from engine.core.text.reading import MIB
from engine.core.values import MAX_DIGITS, currency_mark, decimal_text, nearest, parse_number, shown

Value: TypeAlias = Fraction | str | bool

MAX_EXPRESSION = 500
# How deeply operations may nest, through all the variables that wait on each other. It keeps clear of Python's limit.
MAX_DEPTH = 300
MAX_TEXT = 20_000
MAX_FILLED = 10 * MIB
HOLE = re.compile(r"\$\{([^{}]*)\}")
# It only finds a number, which `parse_number` reads. Quoted text is matched first, so that it is left alone.
_LITERAL = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])([0-9]+(?:\.[0-9]+)?(?:[A-Za-z]+|%)?)(?![\w.])""")
# Digits in threes, unless they are the two whole arguments of a call, as in `min(50,100)`.
_THOUSANDS = re.compile(
    r"""'[^']*'|"[^"]*"|\([0-9]+,[1-9][0-9]{2}\w*\)|(?<![\w.])([1-9][0-9]{0,2}(?:,[0-9]{3})+)(?![0-9])"""
)
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_ORDER: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def _to_step(value: Fraction, step: Fraction = Fraction(1)) -> Fraction:
    return round(value / step) * step


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "round": _to_step,
}


class Budget:
    """Bounds all the text that variables make in one draw, as the file's own size is bounded."""

    def __init__(self) -> None:
        self._left = MAX_FILLED

    def spend(self, text: str) -> str:
        self._left -= len(text)
        if self._left < 0:
            raise ValueError(f"over the limit of {MAX_FILLED // MIB} MiB once variables are filled in")
        return text


def fill(text: str, variables: Mapping[str, str]) -> str:
    """The text with each `${...}` replaced by its value."""
    if "${" not in text:
        return text
    if len(text) > MAX_TEXT:
        raise ValueError(f"over the limit of {MAX_TEXT} characters in a text with variables")
    parts, size = list(_split(text)), len(text)
    for place in range(1, len(parts), 2):
        source = parts[place]
        parts[place] = variables[source] if source in variables else _as_text(_evaluate(_parsed(source), variables))
        if (size := size + len(parts[place])) > MAX_TEXT:
            raise ValueError(f"over the limit of {MAX_TEXT} characters once variables are filled in")
    return "".join(parts)


@lru_cache(maxsize=2048)
def _split(text: str) -> tuple[str, ...]:
    """Plain text at the even places, and expressions at the odd ones."""
    parts = HOLE.split(text)
    if any("${" in part for part in parts[::2]):
        raise ValueError("a ${ is not closed")
    return tuple(part.strip() if place % 2 else part for place, part in enumerate(parts))


@lru_cache(maxsize=2048)
def _parsed(source: str) -> ast.expr:
    if len(source) > MAX_EXPRESSION:
        raise ValueError(f"an expression may have at most {MAX_EXPRESSION} characters")
    if grouped := next(filter(None, _THOUSANDS.findall(source)), None):
        raise ValueError(f"{shown(grouped)} is ambiguous: leave out its commas, or put a space after each")
    try:
        tree = ast.parse(_LITERAL.sub(lambda m: f"b'{m[1]}'" if m[1] else m[0], source), mode="eval").body
    except (RecursionError, MemoryError):
        raise too_deep() from None
    except (SyntaxError, ValueError) as error:
        if "too many nested" in str(error):
            raise ValueError("over the limit of 200 nested brackets") from None
        raise ValueError(f"{shown(source)} is not an expression") from None
    if _depth(tree) > MAX_DEPTH:
        raise too_deep()
    return tree


def too_deep() -> ValueError:
    return ValueError(f"over the limit of {MAX_DEPTH} nested operations, counting those of the variables that it uses")


def depth_of(text: str, variables: Mapping[str, str]) -> int:
    """How deeply the expressions in a text nest."""
    sources = _split(text)[1::2] if len(text) <= MAX_TEXT else ()
    return max((_depth(_parsed(source)) for source in sources if source not in variables), default=0)


def trees_in(text: str, variables: Mapping[str, str]) -> list[ast.expr]:
    """The expressions in a text that `fill` has accepted."""
    return [ast.Name(source) if source in variables else _parsed(source) for source in _split(text)[1::2]]


@lru_cache(maxsize=2048)
def _depth(tree: ast.expr) -> int:
    depth, level = 0, [tree]
    while level:
        depth += 1
        level = [child for node in level for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return depth


def _as_text(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        value
        if isinstance(value, str)
        else decimal_text(value if 10**12 % value.denominator == 0 else round(value, 12))
    )


@lru_cache(maxsize=2048)
def _typed(text: str) -> Value:
    if text.lower() in ("yes", "no", "true", "false"):
        return text.lower() in ("yes", "true")
    try:
        return parse_number(text, None)
    except ValueError:
        return text


@lru_cache(maxsize=2048)
def _literal(digits: bytes) -> Fraction:
    if currency_mark(text := digits.decode()):
        raise ValueError(f"in an expression, write {shown(text)} without its currency")
    return parse_number(text)


def _evaluate(node: ast.expr, variables: Mapping[str, str]) -> Value:
    def number(part: ast.expr) -> Fraction:
        value = _evaluate(part, variables)
        if not isinstance(value, Fraction):
            raise ValueError(f"{shown(_as_text(value))} is not a number")
        return value

    match node:
        case ast.Constant(value=bytes() as digits):
            return _literal(digits)
        case ast.Constant(value=str() as text):
            return text.encode(errors="replace").decode()  # An escape can spell half a surrogate pair.
        case ast.Name(id=name) if name in variables or name in ("yes", "no"):
            return _typed(variables.get(name, name))
        case ast.Name(id=name):
            raise ValueError(f"there is no variable {name!r} before this point.{nearest(name, variables)}")
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -number(operand)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return not _evaluate(operand, variables)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
            return _bounded(_ARITHMETIC[type(op)], number(left), number(right))
        case ast.BoolOp(op=op, values=parts):
            return (all if isinstance(op, ast.And) else any)(_evaluate(part, variables) for part in parts)
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as op], comparators=[right]):
            return (_evaluate(left, variables) == _evaluate(right, variables)) == isinstance(op, ast.Eq)
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _ORDER:
            return _ORDER[type(op)](number(left), number(right))
        case ast.IfExp(test=condition, body=then, orelse=otherwise):
            return _evaluate(then if _evaluate(condition, variables) else otherwise, variables)
        case ast.Call(func=ast.Name(id=name), args=[_, *_] as parts, keywords=[]) if name in _FUNCTIONS:
            return _bounded(_FUNCTIONS[name], *map(number, parts))
    raise ValueError("an expression may use + - * /, one comparison, and, or, not, if and else, min, max and round")


def _bounded(function: Callable[..., Any], *values: Fraction) -> Fraction:
    try:
        result: Fraction = function(*values)
    except ZeroDivisionError:
        raise ValueError("an expression divides by zero") from None
    except TypeError:
        raise ValueError("round takes a value and a step") from None
    if abs(result.numerator) >= 10**MAX_DIGITS * result.denominator:
        raise ValueError(f"a number may have at most {MAX_DIGITS} digits")
    return result
