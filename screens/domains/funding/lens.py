"""The funding desk on screen. What the first frame does not need is imported when it is first asked for."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import ClassVar, cast

from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.book.relations import Verdict
from engine.core.documents import Document
from engine.core.values import Day, Json, money_words, odds_words
from engine.funding import authority
from engine.funding.actions.payments import Discharge, action_that_pays
from engine.funding.actions.referrals import Decline, Enquire
from engine.funding.actions.substitution import SubstituteCollateral
from engine.funding.documents import (
    Account,
    Approval,
    Closure,
    FundingQuote,
    Limit,
    Obligation,
    Quote,
    Request,
    Risk,
    SaleQuote,
    Statement,
)
from engine.funding.finance import board, market
from engine.funding.finance.cash import usable_cash
from engine.funding.relations.blockers import ROUTE_BLOCKERS, route_needs
from engine.funding.teaching.coaching.unresolved import unresolved
from screens.domains.funding import limits
from screens.domains.funding.pictures import PICTURES, total_is_asked, value_grid
from screens.domains.funding.questions import FIGURES, QUESTIONS, REASONS
from screens.domains.funding.working import working_list
from screens.domains.lens import Awaited, Due, FilledInputs, Ground, Lens, LimitStanding, Matter
from screens.domains.picture import Picture
from screens.domains.run_facts import RunFacts
from screens.rows.cues import Cue
from screens.widgets.rows import Row, aside, said
from screens.widgets.text import FACT, short_money

# By action that raises a stated amount, the field that says where from.
_RAISED_FROM = {"draw_facility": "quote", "borrow_wholesale": "quote", "transfer_cash": "account"}

_BACKGROUND = ("statement", "deposit", "commitment", "curve", "conventions")


class FundingLens(Lens):
    ledger_tabs: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "Cash": ("statement", "account", "flow"),
        "Owed": ("obligation",),
        "Business": ("deposit", "commitment", "position"),
        "Assets": (),
    }
    optional_tabs = ("Business",)

    explains = True
    plans = True
    complete_means = "every request is funded or soundly declined, and nothing is overdue."
    standing_kinds = (
        *("loan", "debt", "swap", "protection", "netting_set", "collateral_agreement", "party", "rule", "conventions"),
        *("accounting_opinion", "classification_letter"),
    )
    seldom_changed: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "execute_financing": ("amount",),
        "escalate": ("amount", "request"),
        "enquire": ("quote", "approval"),
        "meet_margin_call": ("account", "lot"),
        "decline": ("subject",),
    }
    routine = ("quote_executable", "already_paid", "has_title", "approval_required", "collateral_eligible")
    when_empty: ClassVar[Mapping[str, str]] = {"face": "all that is free", "amount": "in full"}
    comparing = ("meets_amount", "meets_deadline", "form_permitted", "within_price_limit", "hedge_covers")

    @property
    def task(self) -> str:
        return (
            "You run the bank's funding desk. Serve clients on their terms, pay what falls due, and answer each day's "
            "questions. Facts change, so check that they still support your plan."
        )

    def headline(self, run: RunFacts) -> list[tuple[str, str]]:
        book, statement = run.book, run.book.only(Statement)
        shown = [] if total_is_asked(run) else [("Cash", short_money(usable_cash(book)))]
        if statement.lcr is not None and any(each.measure == "lcr" for each in book.live(Limit)):
            shown.append(("LCR", odds_words(statement.lcr)))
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

    def matters(self, run: RunFacts, dues: Sequence[Due]) -> list[Matter]:
        from screens.domains.funding.matters import matters

        return matters(run, dues)

    def matter(self, run: RunFacts, document: Document) -> Matter:
        from screens.domains.funding.matters import matter

        return matter(run, document)

    def settles(self, action: Action, book: Book) -> str | None:
        from screens.domains.funding.slips import settled

        return found[0] if (found := settled(action, book)) else None

    def clash(self, one: Action, other: Action, book: Book) -> str:
        from screens.domains.funding.slips import clash

        return clash(one, other, book)

    def slips(self, run: RunFacts) -> list[str]:
        from screens.domains.funding.slips import slips

        return list(slips(run))

    def cash_warnings(self, run: RunFacts) -> list[Row]:
        from screens.domains.funding.cash_ladder import warnings

        return warnings(run)

    def suggested(self, action_type: str, values: Json, run: RunFacts) -> tuple[Json, str]:
        from screens.domains.funding.cash_ladder import amount_to_raise

        bid = run.book[values["quote"]] if action_type == "sell_asset" and "quote" in values else None
        if isinstance(bid, SaleQuote) and bid.parts and run.book[bid.lot].free_face > bid.remaining:
            return {"face": money_words(bid.remaining)}, "That is the most that the bid takes."
        source = values.get(_RAISED_FROM.get(action_type, ""))
        return amount_to_raise(run, run.book[source]) if source else ({}, "")

    def closed_days(self, book: Book) -> dict[Day, str]:
        holidays = {Day(each): "A holiday" for each in book.calendar.holidays if each >= book.today}
        return {each.closed_on: f"{each.place} is closed" for each in book.live(Closure)} | holidays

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

    def bearing_on(self, need: Need, book: Book) -> Callable[[Document], bool]:
        from screens.domains.funding.papers import bearing_on

        return bearing_on(need, book)

    def lacking(self, need: Need, papers: Sequence[Document], relied: Collection[str]) -> list[str]:
        from screens.domains.funding.papers import lacking

        return lacking(need, papers, relied)

    def refused_whole(self, action: Action, book: Book) -> Request | None:
        return action.whole_request(book) if isinstance(action, Decline) else None

    def rule_for(self, quote: Document, book: Book) -> Document | None:
        rules = authority.rules_on(book, authority.Proposal.of(book, quote)) if isinstance(quote, Quote) else []
        if len(rules) > 1 and isinstance(quote, FundingQuote):
            rules = [each for each in rules if each.forms is None or quote.form in each.forms]
        return rules[0] if len(rules) == 1 else None

    def grounds(self, action: Action, book: Book) -> list[Ground]:
        if request := self.refused_whole(action, book):
            return [
                Ground(tuple(route_needs(ROUTE_BLOCKERS, request, quote)), f"What rules out {quote.id}?", ("fails",))
                for quote in board.routes(book, request)
            ]
        if isinstance(action, Decline) and (blocks_on := self.domain.relations[action.because].blocks_on):
            return [Ground((each,), reasons=(blocks_on, "unresolved")) for each in action.needs(book)]
        return super().grounds(action, book)

    def question(self, relation: str) -> str:
        return QUESTIONS[relation][0] if relation in QUESTIONS else super().question(relation)

    def reason(self, relation: str) -> str:
        return REASONS.get(relation) or super().reason(relation)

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

    def likeliest(self, action_type: str, candidates: list[Document], book: Book) -> list[Document]:
        """A bill is paid from an account that can pay."""
        if action_type == "transfer_cash":
            return candidates
        return [each for each in candidates if not isinstance(each, Account) or each.can_pay_on(book.today)]

    def goes_with(self, document: Document, book: Book) -> list[Document]:
        return [book[document["request"]]] if "request" in document.fields else []

    def background(self, about: list[str], book: Book) -> list[str]:
        inside = [each for each in book.live_named("swap", "collateral_agreement") if each["netting_set"] in about]
        return [each.id for each in (*inside, *book.live_named(*_BACKGROUND))]

    def raised(self, actions: Sequence[Action], run: RunFacts) -> str:
        from screens.domains.funding.cash_ladder import raised

        return raised(actions, run)

    def terms_left(self, document: Document, book: Book) -> list[tuple[str, str]]:
        ends = [field for field in ("end", "maturity") if field in document.fields]
        return [(f"years to {field} (30/360)", f"{market.years_to(book, document[field]):.4f}") for field in ends]

    def names_for(self, action_type: str, field: str, values: Json, book: Book) -> Sequence[str] | None:
        if (self.domain.actions[action_type], field) != (Decline, "because"):
            return None
        subject = values.get("subject", ())
        if [book[each].kind for each in subject] == ["request"]:
            return ROUTE_BLOCKERS[:1]  # It stands in until the routes have been ruled out, which gives the true one.
        blockers = (name for name, each in self.domain.relations.items() if each.blocks_on)
        return [name for name in blockers if subject and Decline(subject=subject, because=name).misfit(book) is None]

    def working(self, run: RunFacts) -> list[Row]:
        return _unless_withheld(run, working_list)

    def pictures(self, run: RunFacts) -> dict[str, Picture]:
        from screens.domains.funding.cash_ladder import cash_ladder
        from screens.domains.funding.charts import charts

        drawn = charts(run) | {title: partial(draw, run) for title, draw in PICTURES.items()}
        return {"Cash": partial(cash_ladder, run), **drawn, "Value": lambda width: _unless_withheld(run, value_grid)}


def _unless_withheld(run: RunFacts, show: Callable[[Json], list[Row]]) -> list[Row]:
    if not run.practice:
        return [aside("A protected run shows no working.")]
    if run.working_withheld:
        return [aside("This answers a question of today's."), Cue.WORKING.row]
    return show(run.open_working())
