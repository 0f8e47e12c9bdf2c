"""How an amount can name its currency: by its ISO 4217 code, or by a sign."""

# The currency of a scenario that names none.
USUAL_CURRENCY = "USD"

# Only real codes count, so that the "mil" of `5 mil` is never taken for a currency.
_CODES = """
AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNH
CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS
INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU
MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK
SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD
XCG XOF XPF YER ZAR ZMW ZWG
"""
_SIGNS = {
    "$": "USD ARS AUD BBD BMD BND BSD BZD CAD CLP COP FJD GYD HKD JMD KYD MXN NAD NZD SBD SGD SRD TTD TWD UYU XCD",
    "US$": "USD",
    "A$": "AUD",
    "C$": "CAD",
    "HK$": "HKD",
    "NZ$": "NZD",
    "R$": "BRL",
    "S$": "SGD",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY CNY CNH",
    "₹": "INR",
    "₩": "KRW",
    "₺": "TRY",
    "₪": "ILS",
    "₦": "NGN",
}
# By code or sign, the currencies that it can stand for.
MARKS = {code: frozenset({code}) for code in _CODES.split()} | {
    sign: frozenset(codes.split()) for sign, codes in _SIGNS.items()
}
# What a mark looks like in lower-case text. `MARKS` says whether it is one.
MARK_PATTERN = r"(?:[a-z]{3}|[a-z]{0,2}\$|[" + "".join(each for each in _SIGNS if len(each) == 1) + "])"


def check_currency(mark: str | None, currency: str) -> None:
    """Refuse an amount whose mark names another currency. Nothing is ever converted."""
    if mark and currency not in MARKS[mark]:
        raise ValueError(f"the amount is in {mark}, and one in {currency} is needed here; nothing is converted")


def currency_of_unit(unit: str) -> str | None:
    """The currency in a question's unit, such as `EUR` or `EUR per 100 face`."""
    code = unit.partition(" ")[0]
    return code if code.isalpha() and code in MARKS else None


class OneCurrency:
    """For amounts that belong to no book. They may be in any currency, so long as it is the same."""

    def __init__(self) -> None:
        # The most exact mark so far: `CAD` takes the place of `$`.
        self.mark: str | None = None

    def add(self, mark: str | None) -> None:
        if mark is None:
            return
        if self.mark is None or MARKS[mark] <= MARKS[self.mark]:
            self.mark = mark
        elif not MARKS[self.mark] <= MARKS[mark]:
            raise ValueError(f"one amount is in {self.mark} and another in {mark}; give them all in one currency")
