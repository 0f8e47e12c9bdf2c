"""Keys in whatever a batch holds, using only the keys that a person has."""

import re
from decimal import Decimal

from engine.core.batches.batch import Need
from engine.core.documents import Document
from engine.core.log.records import Submission
from scenarios.agents import AGENTS
from scenarios.runs.run import play_of, start
from screens.domains.lens import Route
from screens.forms.controls import TypedField
from screens.forms.evidence import FINDINGS
from screens.play.board import PANES
from screens.rows.cues import Cue


def reference_play(scenario, **options):
    """The reference agent's run, and the batches that it sent."""
    run = start(scenario, **options)
    AGENTS["reference"].play(run.session)
    return run, [each.batch for each in play_of(run).records if isinstance(each, Submission)]


def need_of(conclusion):
    return Need.of(conclusion["relation"], *conclusion["subject"])


def ids(value):
    return [each.partition("@")[0] for each in ([value] if isinstance(value, str) else value)]


async def walk_to(person, wanted):
    """On the morning's board, by the fewest arrow keys. Returns whether it has such a row."""
    pane = person.screen.morning
    places = [place for place, row in enumerate(pane.rows) if row.value is not None]
    paths = [(pane.cursor, ())]
    for place, keys in paths:
        if wanted(pane.rows[place].value):
            await person.press(*keys)
            return True
        at = places.index(place)
        steps = {"down": places[min(at + 1, len(places) - 1)], "up": places[max(at - 1, 0)]}
        steps |= {"right": pane.stop_after(place, 1), "left": pane.stop_after(place, -1)}
        paths += [(to, (*keys, key)) for key, to in steps.items() if all(to != seen for seen, _ in paths)]
    return False


async def point_at(person, name):
    board = person.screen

    def wanted(value):
        return value is name or (isinstance(value, Document) and value.id == name)

    if board.morning and await walk_to(person, wanted):
        return None
    for number, pane in enumerate(map(board.panes.get, PANES), 1):
        for tab, page in enumerate(pane.pages.values()):
            if any(wanted(row.value) for row in page()):
                await person.press(*[str(number)] * (board.focused is not pane))
                await person.press(*["right"] * ((tab - pane.tab) % len(pane.pages)))
                return await person.move_to(wanted)
    raise AssertionError(f"{name} is in no pane")


def as_typed(words):
    """Nobody types all the noughts of a round sum."""
    if not re.fullmatch(r"[0-9]+000(\.00)?", words):
        return words.removesuffix(".00")
    return min(
        (f"{(Decimal(words) / size).normalize():f}{unit}" for unit, size in (("m", 10**6), ("k", 1000))), key=len
    )


async def fill(person, values):
    form = person.screen
    order = [*form.controls.values(), form.button]

    async def go_to(control):
        steps = order.index(control) - order.index(form.focused)
        await person.press(*["down" if steps > 0 else "up"] * abs(steps))

    for name, control in form.controls.items():
        wanted = values.get(name)
        if isinstance(control, TypedField):
            if wanted is not None and control.value != (typed := as_typed(str(wanted))):
                await go_to(control)
                await person.type(typed)
        elif control.spec.parts:
            for place, part in enumerate(wanted or ()):
                if not place:
                    await go_to(control)
                await person.press(*["down", "enter"] if place else ["space"])
                await fill(person, part)
            await person.press(*["enter"] * bool(wanted))
        elif set(ids(wanted or ())) != set(ids(control.value or ())):
            await go_to(control)
            await person.press("space")
            if control.spec.many and (control.value or len(wanted) > 1):
                for each in sorted(set(ids(wanted or ())) ^ set(control.value or ())):
                    await person.move_to(each.__eq__, person.screen.list)
                    await person.press("space")
                await person.press("enter")
            elif wanted:
                await person.choose(ids(wanted)[0])
            else:
                await person.choose(person.screen.list.rows[-1].value)
    await person.press("enter" if form.focused is form.button else "ctrl+s")
    assert person.screen is not form, await person.sees()


async def conclude(person, conclusions):
    dialog = person.screen
    given = conclusions[dialog.need]
    letters = {row.value: row.mark.plain[:1] for row in dialog.list.rows}
    facts = [(each["source"], each["field"]) for each in given["premises"]]
    finding = [str(list(FINDINGS).index(given["finding"]) + 1)] * (dialog.finding != given["finding"])
    await person.press(*finding, *(letters[each] for each in facts), "enter")


async def answer_all(person, batch):
    conclusions = {need_of(each): each for each in batch.get("conclusions", ())}
    answers = {each["panel"]: each for each in batch.get("answers", ())}
    for panel in person.screen.open_run.panels:
        if panel.id not in answers and Need.of(panel["ask"], *panel["about"]) not in conclusions:
            continue
        await point_at(person, panel.id)
        await person.press("enter")
        if panel["type"] == "conclusion":
            await conclude(person, conclusions)
        elif panel["type"] == "number":
            await fill(person, answers[panel.id])
        else:
            first, *more = _moves(answers[panel.id]["lines"])
            await fill(person, {**first, "more_lines": more})


def _moves(lines):
    """Every other line against the first."""
    first, *rest = lines
    return [
        {"debit": first["account"], "credit": line["account"], "amount": line["credit"]}
        if "credit" in line
        else {"debit": line["account"], "credit": first["account"], "amount": line["debit"]}
        for line in rest
    ]


async def rely_on(person, *names):
    """On a ticket: the letter of each document that is not yet ticked, and Enter."""
    ticket = person.screen
    left = {*names} - ticket.relied
    alike = {each.id for each in ticket.papers if each.kind == ticket.list.value.kind} - ticket.relied
    if len(alike) > 1 and alike <= left:
        await person.press("+")
    letters = {row.value.id: row.mark.plain[:1] for row in ticket.list.rows if row.value}
    await person.press(*(letters[each] for each in sorted(left - ticket.relied)), "enter")
    assert person.at != "Ticket", await person.sees()


async def _begin(person, action):
    """From the board if it has a row for the action, and otherwise from a pane."""
    board, kind = person.screen, action["type"]
    model = board.open_run.domain.actions[kind](**action)
    named = model.subject_ids()
    command, key = {"escalate": ("ask", "e"), "enquire": ("enquire", "f"), "decline": ("decline", "N")}.get(
        kind, ("take", "enter")
    )

    def wanted(value):
        if command == "decline":
            subject = value.matter if isinstance(value, Route) else value
            return (
                any(each.subject is subject for each in board.morning.matters)
                and (getattr(subject, "id", ""),) == named
            )
        if isinstance(value, Route):
            return value.is_used_by(model, command) and value.document.id != action.get("to")
        starts = (each.start for each in board.morning.matters if each.subject is value and not each.routes)
        return any(each and each.action == kind and each.document.id in named for each in starts)

    await person.press(*["b"] * board.check_action("board", ()))
    if board.morning and await walk_to(person, wanted):
        return await person.press(key)
    await person.press(*["escape"] * bool(board.morning))
    await point_at(person, ids(action.get("quote") or next(model.named())[1])[0])
    await person.press("enter")
    if person.at == "Chooser":
        await person.choose(kind)
    return None


async def rule_out(person, conclusions):
    """On a refusal's sheet: the number of each route's reason, and Enter."""
    sheet = person.screen
    while len(sheet.reasons) < len(sheet.grounds):
        options = sheet.grounds[sheet.list.value.document.id].options
        fails = (conclusions.get(each, {}).get("finding") == "fails" for each in options)
        await person.press(str(list(fails).index(True) + 1))
    await person.press("enter")


async def act(person, action, batch):
    board = person.screen
    conclusions = {need_of(each): each for each in batch.get("conclusions", ())}
    await _begin(person, action)
    if person.at == "Ticket" and person.screen.action.to_dict() != action:
        await person.press("tab")
    if person.at == "ActionForm":
        await fill(person, action)
    if person.at == "Ticket":
        for number, (need, finding) in enumerate(person.screen.findings.items(), 1):
            await person.press(*[str(number)] * (conclusions[need]["finding"] != finding))
        cited = {premise["source"] for need in person.screen.facts for premise in conclusions[need]["premises"]}
        # The planner cites the least that decides. The ticket, which may not judge, asks for all on authority.
        asked = (each.id for each in person.screen.papers if each.kind in ("approval", "mandate_rule"))
        await rely_on(person, *cited, *asked)
    if person.at == "Refusal":
        await rule_out(person, conclusions)
    await person.press(*["k"] * (person.at == "Replace"))
    while person.screen is not board:
        await conclude(person, conclusions)


async def key_in(person, batch):
    """One batch, up to the morning after it."""
    await answer_all(person, batch)
    for action in batch["actions"]:
        if action["type"] != "hold":
            await act(person, action, batch)
    if "claim" in batch:
        await point_at(person, Cue.CLAIM)
        await person.press("enter")
        await person.press(*["enter"] * (person.at == "Confirm"))
        await fill(person, batch["claim"])
    else:
        await person.press("s", "enter", "enter")
