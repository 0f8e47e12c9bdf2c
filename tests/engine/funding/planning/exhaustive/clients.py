"""Clients who compete for quotes, by the manual's rules for financings, cancellations, approvals and enquiries.

Amounts are in millions. Capital is free, and the account can pay every fee.
"""

from dataclasses import dataclass
from itertools import product
from math import prod
from typing import NamedTuple

from tests.engine.funding.planning.exhaustive.search import amended, outcomes
from tests.engine.funding.planning.papers import FREE_CAPITAL
from tests.worlds import committee, line, request, world

OVERDUE_COMES = 1 / 3
# The rules catch a deal by its form.
FORMS = {None: "term_loan", "indicative": "term_loan", "approval": "club_loan", "condition": "note_issue"}
NEVER = 30


class Client(NamedTuple):
    name: str
    size: int
    years: int
    deadline: int
    price_limit: int = 300


class Gate(NamedTuple):
    """What a quote hangs on. An indicative quote is asked about once, and the others once for each client."""

    kind: str
    # In per cent.
    yes: int
    days: int
    on_time: int = 100


class Quote(NamedTuple):
    name: str
    # The spread and the fee are in basis points.
    spread: int
    fee: int
    capacity: int
    lag: int
    expires: int
    only_for: str | None = None
    gate: Gate | None = None
    status: str = "firm"

    def question(self, client):
        return self.name, "" if self.gate.kind == "indicative" else client.name

    def cost(self, client):
        return client.size * 100 * (self.spread * client.years + self.fee)


class Deal(NamedTuple):
    client: Client
    quote: str
    lands: int
    cost: int


class Asked(NamedTuple):
    question: tuple
    day: int
    answered: int = 0
    is_yes: bool = False


class Position(NamedTuple):
    day: int
    happened: frozenset
    deals: frozenset = frozenset()
    asked: frozenset = frozenset()
    # The quotes that were withdrawn because a deal on them was cancelled.
    withdrawn: frozenset = frozenset()


class Move(NamedTuple):
    deals: tuple = ()
    questions: tuple = ()


@dataclass
class ClientWorld:
    days: int
    clients: list
    quotes: list
    risks: list
    stresses = ()

    @property
    def opening(self):
        return Position(1, frozenset())

    @property
    def horizon(self):
        return self.days

    def closing_cost(self, position):
        return 0 if len(position.deals) == len(self.clients) else float("inf")

    def moves(self, morning):
        board = amended(self.quotes, self.risks, morning.happened)
        waiting = [each for each in self.clients if all(deal.client != each for deal in morning.deals)]
        if any(each.deadline < morning.day for each in waiting):
            return
        live = [
            each
            for each in board.values()
            if each.status == "firm" and each.name not in morning.withdrawn and morning.day <= each.expires
        ]
        funded = {each.client for each in morning.deals if not each.lands}
        unasked = {
            quote.question(client)
            for quote, client in product(live, set(self.clients) - funded)
            if quote.gate and quote.only_for in (None, client.name)
        } - {each.question for each in morning.asked}
        askings = [tuple(filter(None, each)) for each in product(*([None, each] for each in sorted(unasked)))]
        for deals, booked in self._bookings(morning, waiting, live):
            for questions in askings:
                asked = morning.asked.union(Asked(each, morning.day) for each in questions)
                evening = Position(morning.day, morning.happened, booked, asked, morning.withdrawn)
                yield Move(deals, questions), sum(each.cost for each in deals), evening

    def _bookings(self, morning, waiting, live):
        """Each set of deals that the quotes have room for, with all the deals that then stand."""
        ways, capacity = [((), morning.deals)], {each.name: each.capacity for each in live}
        for client in waiting:
            offers = [(each, self._as_it_stands(each, morning.day)) for each in self._deals(morning, client, live)]
            ways += [
                ((*deals, deal), booked | {standing})
                for (deals, booked), (deal, standing) in product(ways, offers)
                if _used(booked, deal.quote) + client.size <= capacity[deal.quote]
            ]
        return ways

    def _as_it_stands(self, deal, today):
        """Once no risk can cancel a deal, its day and cost are forgotten, which leaves far fewer positions."""
        if not deal.lands:
            return deal
        exposed = any(each.cancels == deal.quote and today < each.day <= deal.lands for each in self.risks)
        return deal if exposed else deal._replace(lands=0, cost=0)

    def _deals(self, morning, client, live):
        cleared = {each.question for each in morning.asked if each.is_yes}
        for quote in live:
            lands, price = morning.day + quote.lag, quote.spread + quote.fee / client.years
            suits = quote.only_for in (None, client.name) and lands <= client.deadline and price <= client.price_limit
            if suits and (not quote.gate or quote.question(client) in cleared):
                yield Deal(client, quote.name, lands, quote.cost(client))

    def news(self, evening):
        day = evening.day + 1
        for odds, happened in outcomes(self.risks, day, evening.happened):
            cancelling = {each.cancels for each in self.risks if each.name in happened - evening.happened}
            lost = {each for each in evening.deals if each.quote in cancelling and each.lands >= day}
            standing = frozenset(self._as_it_stands(each, day) for each in evening.deals - lost)
            withdrawn = evening.withdrawn.union(each.quote for each in lost)
            for answers in product(*(self._answers(each, day) for each in sorted(evening.asked))):
                morning = Position(day, happened, standing, frozenset(dict(answers)), withdrawn)
                if chance := odds * prod(dict(answers).values()):
                    yield chance, -sum(each.cost for each in lost), morning

    def _answers(self, asked, day):
        gate = self._gate(asked.question)
        if asked.answered or day < asked.day + gate.days:
            return [(asked, 1)]
        comes, yes = gate.on_time / 100 if day == asked.day + gate.days else OVERDUE_COMES, gate.yes / 100
        answered = asked._replace(answered=day)
        return [(asked, 1 - comes), (answered._replace(is_yes=True), comes * yes), (answered, comes * (1 - yes))]

    def _gate(self, question):
        return next(each.gate for each in self.quotes if each.name == question[0])

    def written(self, folder, reached):
        """As a scenario file, in which the news is that which led to a position."""
        documents, forms = [FREE_CAPITAL], sorted(set(FORMS.values()))
        for name, size, years, deadline, limit in self.clients:
            documents.append(request(name, f"{size}m", years, deadline, price_limit=f"{limit}bp", forms=forms))
        documents += [paper for each in self.quotes for paper in _papers(each)]
        risks = [each.written(reached.happened, _brought_by(each)) for each in self.risks]
        responses = [self._response(each) for each in sorted(reached.asked)]
        return world(folder, *documents, length=self.days, risks=risks, responses=responses)

    def _response(self, asked):
        (quote, client), kind = asked.question, self._gate(asked.question).kind
        subject = {"approval": [client, quote], "indicative": [quote], "condition": ["APP-1"]}[kind]
        return {
            "subject": subject,
            "to": "escalation" if kind == "approval" else "enquiry",
            "decision": "approved" if asked.is_yes else "refused",
            "after_days": asked.answered - asked.day if asked.answered else NEVER,
        }

    def actions(self, move, book):
        for deal in move.deals:
            yield {"type": "execute_financing", "request": deal.client.name, "quote": book[deal.quote].reference}
        for quote, client in move.questions:
            yield {
                "approval": {"type": "escalate", "rule": "MR-1", "quote": quote, "request": client},
                "indicative": {"type": "enquire", "quote": quote},
                "condition": {"type": "enquire", "approval": "APP-1"},
            }[self._gate((quote, client)).kind]


def _used(deals, quote):
    return sum(each.client.size for each in deals if each.quote == quote)


def _papers(quote):
    """A world has at most one quote with each kind of gate, and a condition is on a quote for one client."""
    gate, kind = quote.gate, quote.gate and quote.gate.kind
    terms = {"fee": f"{quote.fee}bp", "form": FORMS[kind], "settlement": f"T+{quote.lag} 15:00"}
    terms |= {"expires": f"day {quote.expires} 16:00"} | ({"request": quote.only_for} if quote.only_for else {})
    if kind == "indicative":
        terms |= {"status": "indicative", "firms": f"{gate.yes}%", "answer_days": gate.days}
    yield line(quote.name, quote.spread, f"{quote.capacity}m", **terms)
    if kind == "approval":
        yield committee(gate.days) | {"approves": f"{gate.yes}%", "on_time": f"{gate.on_time}%"}
    if kind == "condition":
        action = {"action": "execute_financing"}
        yield {"id": "MR-2", "kind": "mandate_rule", "forms": [FORMS[kind]], "threshold": "1m"} | action
        given = {"id": "APP-1", "kind": "approval", "approver": "The board", "decision": "approved", "entity": "PTY-1"}
        scope = {"subject": [quote.only_for, quote.name], "amount": "1bn", "valid_until": "day 9"}
        condition = {"condition": "counsel has signed", "confirms": f"{gate.yes}%", "answer_days": gate.days}
        yield given | action | scope | condition


def _brought_by(risk):
    units = {"spread": "bp", "capacity": "m", "status": ""}
    changes = [
        {"id": name} | {term: f"{each}{units[term]}" for term, each in terms.items()}
        for name, terms in risk.amends.items()
    ]
    return {"amend": changes, "deals": [{"cancel": risk.cancels}] if risk.cancels else []}
