"""The funding desk on screen: its headline figures, its deadlines, and how a refusal is argued."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import ClassVar, cast

from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.book.relations import Verdict
from engine.core.documents import Document
from engine.core.values import Json
from engine.funding import authority
from engine.funding.actions.liquidity import AllocateRepo
from engine.funding.actions.payments import Discharge, action_that_pays
from engine.funding.actions.referrals import Decline, Enquire
from engine.funding.actions.substitution import SubstituteCollateral
from engine.funding.documents import (
    Approval,
    FundingQuote,
    Limit,
    Lot,
    MandateRule,
    Obligation,
    Quote,
    Request,
    Risk,
    Statement,
)
from engine.funding.finance import board, market
from engine.funding.finance.cash import usable_cash
from engine.funding.relations.blockers import ROUTE_BLOCKERS, route_need
from engine.funding.teaching.coaching.unresolved import unresolved
from screens.domains.funding import limits
from screens.domains.funding.pictures import PICTURES, total_is_asked, value_grid
from screens.domains.funding.questions import FIGURES, QUESTIONS
from screens.domains.funding.working import working_list
from screens.domains.lens import Awaited, Due, FilledInputs, Ground, Lens, LimitStanding, QuoteTable
from screens.domains.run_facts import RunFacts
from screens.rows.cues import Cue
from screens.widgets.rows import Row, aside, said
from screens.widgets.text import FACT, short_money


class FundingLens(Lens):
    ledger_tabs: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "Cash": ("statement", "account", "flow"),
        "Owed": ("obligation",),
        "Assets": (),
    }

    explains = True
    plans = True
    complete_means = "every request is funded or soundly declined, and nothing is overdue."

    @property
    def task(self) -> str:
        return (
            "You run the bank's funding desk. Serve clients on their terms, pay what falls due, and answer each day's "
            "questions. Facts change, so check that they still support your plan."
        )

    def headline(self, run: RunFacts) -> list[tuple[str, str]]:
        book, statement = run.book, run.book.only(Statement)
        shown = [] if total_is_asked(run) else [("Cash", short_money(usable_cash(book)))]
        return shown + ([] if statement.headroom is None else [("Headroom", short_money(statement.headroom))])

    def dues(self, book: Book) -> list[Due]:
        requests = [Due(each, each.deadline) for each in book.live(Request)]
        owed = [Due(each, each.due) for each in book.live(Obligation)]
        return sorted(requests + owed, key=lambda due: (due.at, due.document.id))

    def awaited(self, book: Book) -> list[Awaited]:
        return [
            Awaited(document, odds if isinstance(document, Risk) else f"{odds} yes", day)
            for document, _, odds, day, *_ in unresolved(book)
        ]

    def limits(self, run: RunFacts) -> list[LimitStanding]:
        return limits.standings(run)

    def breaches_tonight(self, run: RunFacts) -> list[tuple[LimitStanding, str]]:
        return [(each, limits.cure_words(run, cast(Limit, each.limit))) for each in limits.breaches_tonight(run)]

    def figures_on(self, document: Document, run: RunFacts) -> list[Row]:
        if isinstance(document, Limit):
            return [] if document.closed else limits.limit_detail(run, document)
        # A risk's own clauses give its odds, unless another risk bears on them.
        if isinstance(document, Risk) and not document.parents:
            return []
        return [said((each.words, FACT)) for each in unresolved(run.book) if each.document is document]

    def comparisons(self, run: RunFacts) -> list[QuoteTable]:
        from screens.domains.funding import quote_table

        return quote_table.comparisons(run)

    def inputs(self, in_view: Sequence[str], run: RunFacts) -> dict[str, FilledInputs]:
        from screens.domains.funding.calculator_inputs import inputs_from

        found: dict[str, FilledInputs] = {}
        for name in in_view:
            found = dict(inputs_from(run, run.book[name])) | found
        return found

    def assertions(self, action: Action, book: Book) -> dict[Need, Verdict]:
        """A refusal or an exchange of collateral implies no one finding, so the person gives theirs."""
        needs = [] if isinstance(action, Decline | SubstituteCollateral) else action.needs(book)
        return {
            each: "fails" if self.domain.relations[each.relation].blocks_on == "holds" else "holds" for each in needs
        }

    def rules_on(self, action: Action, book: Book) -> list[Document]:
        return [rule for _, reference, _ in action.named() for rule in _rules_on(book[reference], book)]

    def rule_for(self, quote: Document, book: Book) -> Document | None:
        rules = _rules_on(quote, book)
        if len(rules) > 1 and isinstance(quote, FundingQuote):
            rules = [each for each in rules if each.forms is None or quote.form in each.forms]
        return rules[0] if len(rules) == 1 else None

    def grounds(self, action: Action, book: Book) -> list[Ground]:
        request = action.whole_request(book) if isinstance(action, Decline) else None
        if request is None:
            return super().grounds(action, book)
        return [
            Ground(tuple(route_need(name, request, quote) for name in ROUTE_BLOCKERS), f"What rules out {quote.id}?")
            for quote in board.routes(book, request)
        ]

    def question(self, relation: str) -> str:
        return QUESTIONS[relation][0] if relation in QUESTIONS else super().question(relation)

    def test(self, relation: str) -> str:
        return QUESTIONS[relation][1] if relation in QUESTIONS else super().test(relation)

    def figure_question(self, measure: str) -> str:
        return FIGURES.get(measure, "")

    def suits(self, action_type: str, document: Document) -> bool:
        model = self.domain.actions[action_type]
        if issubclass(model, Discharge) and isinstance(document, Obligation):
            return action_type == action_that_pays(document)
        if model is Enquire:
            is_awaited = isinstance(document, Approval) and document.confirmation == "awaited"
            return is_awaited or (isinstance(document, Quote) and document.status == "indicative")
        return model is not Decline or document.is_a("request", "obligation", "any_quote")

    def goes_with(self, document: Document, book: Book) -> list[Document]:
        return [book[document["request"]]] if "request" in document.fields else []

    def background(self, about: list[str], book: Book) -> list[str]:
        inside = [each for each in book.live_named("swap", "collateral_agreement") if each["netting_set"] in about]
        return [each.id for each in (*inside, *book.live_named("statement", "curve", "conventions"))]

    def raised(self, actions: Sequence[Action], run: RunFacts) -> str:
        book, repos = run.book, [each for each in actions if isinstance(each, AllocateRepo)]
        pledges = [(book[lot], book[each.quote]) for each in repos for lot in each.lots]
        asked = [set(each.about) for each in run.panels if each.type == "number"]
        if not pledges or not run.practice:
            return ""
        if any({lot.id, quote.id} in asked for lot, quote in pledges):
            return "The cash raised is left off, because a question asks about one of these pledges."
        total = sum(board.repo_cash(book, lot, quote) or 0 for lot, quote in pledges if isinstance(lot, Lot))
        return f"After haircuts, and leaving aside title and limits, the lots raise {book.bank.money(total)}."

    def terms_left(self, document: Document, book: Book) -> list[tuple[str, str]]:
        ends = [field for field in ("end", "maturity") if field in document.fields]
        return [(f"years to {field} (30/360)", f"{market.years_to(book, document[field]):.4f}") for field in ends]

    def names_for(self, action_type: str, field: str, values: Json, book: Book) -> Sequence[str] | None:
        if (self.domain.actions[action_type], field) != (Decline, "because"):
            return None
        subject = values.get("subject", ())
        if [book[each].kind for each in subject] == ["request"]:
            return ROUTE_BLOCKERS
        blockers = (name for name, each in self.domain.relations.items() if each.blocks_on)
        return [name for name in blockers if subject and Decline(subject=subject, because=name).misfit(book) is None]

    def working(self, run: RunFacts) -> list[Row]:
        return _unless_withheld(run, working_list)

    def pictures(self, run: RunFacts) -> dict[str, Callable[[int], list[Row]]]:
        from screens.domains.funding.cash_ladder import cash_ladder

        drawn = {title: partial(draw, run) for title, draw in PICTURES.items()}
        return {"Cash": partial(cash_ladder, run), **drawn, "Value": lambda width: _unless_withheld(run, value_grid)}


def _rules_on(quote: Document, book: Book) -> list[MandateRule]:
    return authority.rules_on(book, authority.Proposal.of(book, quote)) if isinstance(quote, Quote) else []


def _unless_withheld(run: RunFacts, show: Callable[[Json], list[Row]]) -> list[Row]:
    if not run.practice:
        return [aside("A protected run shows no working.")]
    if run.working_withheld:
        return [aside("This answers a question of today's."), Cue.WORKING.row]
    return show(run.open_working())
