"""The guided first day: one next step at a time, worked out from how far the person has got."""

from collections.abc import Callable, Collection

from screens.open_run import OpenRun


def next_step(open_run: OpenRun, visited: Collection[str], key: Callable[[str], str]) -> str:
    """It teaches the controls, and never the decision. `key` gives the key that a command has now."""
    draft = open_run.draft
    bare = any(not open_run.covered(each) for action in draft.actions for each in open_run.grounds(action))
    begun = bool(draft.actions or draft.answers or draft.conclusions)
    decide = (
        f"An action needs its evidence. Press {key('batch')}, then {key('act')} on each line marked ○."
        if draft.actions
        else f"Now decide. Press {key('quotes')}, then {key('act')} on a quote to take it, or to escalate (ask for "
        f"approval). To do nothing today, press {key('hold')}."
    )
    steps = {
        f"A client needs money. Move down to read the memo, then press {key('quotes')} to see the request and the "
        "lenders' quotes.": begun or "quotes" in visited,
        f"Up and down show each paper in the reader; {key('glossary')} explains its terms. Compare each quote with "
        f"the request, then press {key('approvals')} to see what you may do on your own.": (
            begun or "approvals" in visited
        ),
        f"Some deals need approval first. Now press {key('today')}, move to each question and press {key('act')} "
        "to answer it.": all(map(open_run.answered, open_run.panels)),
        decide: bool(draft.actions) and not bare,
        f"Your batch is ready. Press {key('submit')} to look it over and end the day. After that you are on "
        f"your own, and {key('help')} helps anywhere.": False,
    }
    number, words = next((number, words) for number, (words, done) in enumerate(steps.items(), 1) if not done)
    return f"Step {number} of {len(steps)}. {words}"
