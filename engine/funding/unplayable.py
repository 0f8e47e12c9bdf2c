"""What a scenario can get wrong across its documents, which no one of them shows alone."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from engine.core.book.draw import Draw, arrivals_in, bank_of, dates_of
from engine.core.documents import Document
from engine.core.values import MERIDIAN, Bank, date_words
from engine.funding.documents import (
    KINDS,
    Account,
    CentralBankQuote,
    Commitment,
    Contract,
    Conventions,
    Curve,
    Deposit,
    Flow,
    FundingQuote,
    Lot,
    Mandate,
    Obligation,
    Statement,
    Swap,
    WholesaleQuote,
)
from engine.funding.documents.quotes import CurveRole

# A document's id, or nothing for the scenario as a whole, and the cause.
Fault = tuple[str, str]


def faults(draw: Draw) -> Iterator[Fault]:
    days = [arrivals_in(script, KINDS) for script in draw["days"]]
    everything = [each for day in days for each in day]
    yield from (("", each) for each in _lacking(days[0], everything))
    by_id: dict[str, Document] = {each.id: each for each in everything}
    for date, arrivals in zip(dates_of(draw), days, strict=True):
        for each in arrivals:
            if isinstance(each, Contract) and each.end <= date:
                yield each.id, "this contract has ended before it reaches the desk"
            if fault := _fault_in(each, by_id, bank_of(draw)):
                yield each.id, fault
    yield from _in_collateral(everything, by_id)


def _lacking(opening: Sequence[Document], everything: Sequence[Document]) -> Iterator[str]:
    for kind in (Mandate, Conventions, Statement):
        if sum(isinstance(each, kind) for each in everything) != 1 or not any(
            isinstance(each, kind) for each in opening
        ):
            yield f"the desk needs exactly one {kind.kind}, among its opening documents"
    if not any(isinstance(each, Account) and each.payments for each in opening):
        yield "the desk needs an account that can make payments, among its opening documents"
    has_swaps = any(isinstance(each, Swap) or (isinstance(each, FundingQuote) and each.lot_sold) for each in everything)
    needed: list[CurveRole] = ["ois", "replacement"] if has_swaps else ["ois"]
    for role in needed:
        if not any(isinstance(each, Curve) and each.role == role for each in opening):
            yield f"the desk needs a curve with the role {role}, among its opening documents"


def _fault_in(document: Document, by_id: Mapping[str, Document], bank: Bank) -> str | None:
    if isinstance(document, Flow) and document.account is None:
        return "a flow needs the account that it is paid into"
    if isinstance(document, FundingQuote):
        return _in_currency(document, bank)
    if isinstance(document, WholesaleQuote) and not by_id[document.curve].get(Curve.tenors.name):
        return "its curve must have the role wholesale, and tenors"
    if isinstance(document, Obligation) and document.type in ("withdrawal", "drawdown"):
        return _in_call(document, by_id[document.under or ""], bank)
    return None


def _in_currency(quote: FundingQuote, bank: Bank) -> str | None:
    """Only books that are kept in dollars can convert."""
    if bank.currency != MERIDIAN.currency and (quote.currency != bank.currency or quote.usd_per_unit is not None):
        return f"these books are kept in {bank.currency} alone, so a quote must lend {bank.currency}"
    if quote.currency != bank.currency and quote.usd_per_unit is None:
        return "a quote in another currency needs usd_per_unit"
    return None


def _in_call(call: Obligation, source: Document, bank: Bank) -> str | None:
    kind: type[Deposit | Commitment] = Deposit if call.type == "withdrawal" else Commitment
    if not isinstance(source, kind):
        return f"a {call.type} is under a {kind.kind}, not a {source.kind}"
    if call.amount > source.at_call:
        return f"it is for more than the {bank.money(source.at_call)} of its {kind.kind}"
    if isinstance(source, Deposit) and call.due.day < source.matures:
        return f"its deposit is fixed until {date_words(source.matures)}, and cannot be withdrawn sooner"
    return None


def _in_collateral(everything: Sequence[Document], by_id: Mapping[str, Document]) -> Iterator[Fault]:
    lines = [each for each in everything if isinstance(each, CentralBankQuote)]
    yield from ((each.id, "a desk has one central bank line. Amend the first") for each in lines[1:])
    taken = Counter[tuple[str, bool]]()
    for repo in (each for each in everything if isinstance(each, Obligation)):
        is_central = isinstance(by_id.get(repo.under or ""), CentralBankQuote)
        for lot in (each for name in repo.lots if isinstance(each := by_id[name], Lot)):
            taken[lot.id, is_central] += lot.face if repo.face is None else repo.face
            if is_central and (repo.face is None or taken[lot.id, True] > lot.lodged):
                yield repo.id, "a loan from the central bank needs `face`, within what is `lodged` of its lot"
            elif taken[lot.id, False] > lot.free_face:
                yield (
                    repo.id,
                    "it pledges more of a lot than is free. Leave the lot's state as free: the repo pledges it",
                )
