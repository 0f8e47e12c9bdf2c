"""The rating scale and the standardised risk weights (Basel CRE20)."""

CAPITAL_RATIO = 0.08

RATINGS = (
    *("AAA", "AA+", "AA", "AA-", "A+", "A", "A-", "BBB+", "BBB", "BBB-"),
    *("BB+", "BB", "BB-", "B+", "B", "B-", "CCC+", "CCC", "CCC-", "CC", "C", "D"),
    "unrated",
)
EXPOSURE_CLASSES = ("sovereign", "bank", "corporate")
BANK_GRADES = ("A", "B", "C")
INVESTMENT_GRADE = ("AA", "A", "BBB")

_MERGED_BANDS = {"AAA": "AA", "CC": "CCC", "C": "CCC", "D": "CCC"}
_BANDS = {rating: _MERGED_BANDS.get(rating.rstrip("+-"), rating.rstrip("+-")) for rating in RATINGS}

_WEIGHTS = {
    "sovereign": {"AA": 0.0, "A": 0.2, "BBB": 0.5, "BB": 1.0, "B": 1.0, "CCC": 1.5, "unrated": 1.0},
    "bank": {"AA": 0.2, "A": 0.3, "BBB": 0.5, "BB": 1.0, "B": 1.0, "CCC": 1.5},
    "corporate": {"AA": 0.2, "A": 0.5, "BBB": 0.75, "BB": 1.0, "B": 1.5, "CCC": 1.5, "unrated": 1.0},
    "retail_group": dict.fromkeys(_BANDS.values(), 0.75),
}
_SHORT_TERM_BANK = {"AA": 0.2, "A": 0.2, "BBB": 0.2, "BB": 0.5, "B": 0.5, "CCC": 1.5}
_UNRATED_BANK = {"A": 0.4, "B": 0.75, "C": 1.5}
_UNRATED_SHORT_TERM_BANK = {"A": 0.2, "B": 0.5, "C": 1.5}


def rating_band(rating: str) -> str:
    """The column of Basel's tables: AA (with AAA), A, BBB, BB, B, CCC (and below) or unrated."""
    if rating not in _BANDS:
        raise ValueError(f"Unknown rating {rating!r}; use one of {', '.join(RATINGS)}.")
    return _BANDS[rating]


def risk_weight(exposure_class: str, rating: str, short_term: bool = False, bank_grade: str = "B") -> float:
    """The weight as a fraction. Only banks have short-term weights, and only unrated ones a grade."""
    if exposure_class not in _WEIGHTS:
        raise ValueError(f"Unknown exposure class {exposure_class!r}; use {', '.join(EXPOSURE_CLASSES)}.")
    band = rating_band(rating)
    if exposure_class == "bank" and band == "unrated":
        return (_UNRATED_SHORT_TERM_BANK if short_term else _UNRATED_BANK)[bank_grade]
    if exposure_class == "bank" and short_term:
        return _SHORT_TERM_BANK[band]
    return _WEIGHTS[exposure_class][band]
