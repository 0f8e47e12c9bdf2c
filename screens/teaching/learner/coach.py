"""The guide: one next step, worked out afresh from the draft and from where the person is."""

from collections.abc import Callable, Collection

from screens.open_run.run import OpenRun
from screens.teaching.learner.tutor import Tutor
from screens.widgets.text import counted

Key = Callable[[str], str]


def retry_words(tutor: Tutor, key: Key) -> str:
    hints = f" {key('hint')} gives a hint, and {key('show')} shows the move." * tutor.has_hints
    return f"Day {tutor.open_run.checkpoint} again. Any sound move will do.{hints}"


def next_step(open_run: OpenRun, visited: Collection[str], pane: str, key: Key) -> str:
    """It teaches the controls, and never the decision. `key` gives the key that a command has now."""
    draft, act, on_board = open_run.draft, key("act"), pane == "morning"

    def go(name: str) -> str:
        return "Move" if pane == name or on_board else f"Press {key(name)}, move"

    if open_run.claimed:
        return f"That is the drill. {key('report')} opens your report, and {key('home')} goes home."
    if open_run.finished:
        return f"The days are over. Press {key('claim')} to say how things stand and get your report."
    if open_run.stopped_actions():
        return (
            f"The bank stopped your batch. {key('retry')} starts this morning afresh. Or play on, with the violation. "
            f"With the cursor on the action, {key('remove')} takes it out."
        )
    if any(not open_run.covered(each) for action in draft.actions for each in open_run.grounds(action)):
        return f"An action lacks its evidence. {go('batch')} to it and press {act}, or {key('remove')} to take it out."
    waiting = sum(not open_run.answered(each) for each in open_run.panels)
    exploring = open_run.checkpoint == 1 and not (draft.actions or draft.answers or draft.conclusions)
    exploring &= bool(open_run.sections["requests"])
    if exploring and not {"morning", "quotes"}.intersection(visited):
        return (
            f"A client needs money. Up and down show each paper in the reader, and {key('glossary')} explains "
            f"its terms. Press {key('board')} to compare the lenders' quotes. ({key('guide')} hides this guide.)"
        )
    if exploring and "approvals" not in visited:
        return f"Some deals need approval first. Press {key('approvals')} and read what you may do on your own."
    if waiting:
        held = f"Your batch has {counted(len(draft.actions), 'action')}. " * bool(draft.actions)
        return f"{held}{counted(waiting, 'question')} to answer. {go('today')} to one marked ○ and press {act}."
    if draft.actions:
        return f"Your batch is ready. Press {key('submit')} to look it over and end the day."
    if not open_run.dues:
        if open_run.lens.awaited(open_run.book):
            return (
                f"Something is not yet known. Read it under {key('today')}, and see what it would take with "
                f"{key('pictures')}. Then act on a quote under {key('quotes')}, or press {key('hold')} to wait."
            )
        return f"No client or bill is waiting. Press {key('hold')} to end the day."
    choose = f"press {key('board')} to take a quote or ask approval for one, or"
    if on_board:
        choose = f"on a quote, {act} takes it and {key('escalate')} asks approval for it. Or press"
    news = f"Any answers are under {key('approvals')}. " * (open_run.checkpoint > 1)
    return f"{news}Now decide: {choose} {key('hold')} to do nothing today. {key('hint')} gives a hint."
