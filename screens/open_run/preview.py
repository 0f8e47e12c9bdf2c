"""The look at a batch before it goes. It gathers what the other screens show, and judges no decision."""

from collections.abc import Iterator
from itertools import combinations

from screens.open_run.batch_rows import due_row, ground_row, limit_row, panel_row
from screens.open_run.run import OpenRun
from screens.rows.actions import plain_words
from screens.widgets.rows import Row, aside, said, section
from screens.widgets.text import BAD, MUTED, WARNING, prose


def _slips(open_run: OpenRun) -> list[Row]:
    lens, book = open_run.lens, open_run.book
    found = [f"The bank's controls stopped this once already: {each}" for each in open_run.stopped_actions().values()]
    found += (lens.clash(one, other, book) for one, other in combinations(open_run.drafted, 2))
    found += lens.slips(open_run)
    problems = ((place, open_run.problem_with(each)) for place, each in enumerate(open_run.draft.actions, 1))
    found += (f"Action {place} no longer fits the desk: {each.message}" for place, each in problems if each)
    return [said(each, mark=("! ", BAD)) for each in dict.fromkeys(found) if each]


def _left_half_done(open_run: OpenRun) -> list[Row]:
    """A form or a ticket is saved under the name of its action and the id of the row that it began on."""
    begun = (key.removeprefix("ticket ").partition(" ")[::2] for key in open_run.draft.unfinished)
    drafted = {each.type for each in open_run.drafted}
    return [
        said(f"{prose(action).capitalize()} {name}", mark=("○ ", WARNING))
        for action, name in dict.fromkeys(begun)
        if action in open_run.domain.actions and not (action in drafted and name in ("", *open_run.named))
    ]


def _action_rows(open_run: OpenRun) -> Iterator[Row]:
    """Each with what the board says of its route, which is no finding on it."""
    matters = open_run.lens.matters(open_run, open_run.dues) if open_run.draft.actions else []
    for action in open_run.draft.actions:
        yield said(plain_words(action, open_run.book, open_run.domain, fits=action in open_run.drafted), mark="» ")
        for route in (route for each in matters for route in each.routes if route.is_used_by(action, "take")):
            if route.waits:
                yield said(("On the board: ", MUTED), ("; ".join(route.waits), WARNING), mark="  ")


def preview_rows(open_run: OpenRun) -> list[Row]:
    """What may be a slip comes first, so that it is never below the fold."""
    draft, book, lens = open_run.draft, open_run.book, open_run.lens
    unsupported = [each for action in draft.actions for each in open_run.grounds(action) if not open_run.covered(each)]
    cost = [aside("An action without its evidence loses marks, and may fail the run.")] * bool(unsupported)
    settled, tomorrow = {lens.settles(each, book) for each in open_run.drafted}, book.calendar.add(book.today, 1)
    tonight = lens.breaches_tonight(open_run)
    dues = [each for each in lens.dues(book) if each.document.id not in settled and each.at.day <= tomorrow]
    coming = [each for each in open_run.limits if each.due and each.due.day == tomorrow]
    is_fatal = any(each.document.get("fatal") and each.at.day <= book.today for each in dues)
    still_due = [*(due_row(open_run, each) for each in dues), *map(limit_row, coming)]
    still_due += [said(("Nothing is paid unless you pay it, and a missed fatal cutoff ends the run.", BAD))] * is_fatal
    breaches = [row for standing, cure in tonight for row in (limit_row(standing), said((cure, BAD), mark="  "))]
    actions = list(_action_rows(open_run))
    raised = lens.raised(open_run.drafted, open_run)
    rows = [
        *section("Look again", _slips(open_run)),
        *section("On the cash ladder", lens.cash_warnings(open_run)),
        *section("Evidence still missing", [*(ground_row(open_run, each) for each in unsupported), *cost]),
        *section("In breach at tonight's close", breaches),
        *section("Due, and still open after this batch", still_due),
        *section("Unanswered", [panel_row(open_run, each) for each in open_run.panels if not open_run.answered(each)]),
        *section("Begun, and not in the batch", _left_half_done(open_run)),
        *section("Actions", actions or [said(("Hold. ", "bold"), "Nothing is traded or paid today.")]),
        *section("Repos and sales in all", [said(raised)] * bool(raised)),
        *section("Answers", [panel_row(open_run, each) for each in open_run.panels if open_run.answered(each)]),
    ]
    return [row._replace(value=None) for row in rows]
