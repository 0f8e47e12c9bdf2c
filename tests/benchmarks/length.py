"""A run of 200 checkpoints against one of 20: time and memory to play, resume and grade."""

import statistics
import tempfile
from pathlib import Path

import desk
from scenarios.catalogue.lookup import load
from scenarios.runs.run import begin
from tests.benchmarks.episode import episode, recorded
from tests.benchmarks.timing import peak_bytes, processor_seconds
from tests.support import case_file

# Every five days bring a request, two quotes, a market move and a bill.
WEEK = """
  - day: {day}
    amend: [{{id: CV-2, rate: {spread}bp}}]
    documents:
      - {{id: REQ-{day}, kind: request, client: PTY-6, amount: 10m, deadline: day {due} 16:00, forms: [{form}],
         price_limit: 130bp, years: 5}}
      - {{id: Q-{day}, kind: funding_quote, lender: PTY-5, request: REQ-{day}, form: term_loan, spread: 90bp,
         capacity: 10m, settlement: T+1 15:00, account: ACC-1, expires: day {due} 16:00}}
      - {{id: Q-{day}-B, kind: funding_quote, lender: PTY-5, request: REQ-{day}, form: note_issue, spread: 70bp,
         capacity: 10m, settlement: T+1 15:00, account: ACC-1, expires: day {due} 16:00}}
      - {{id: OB-{day}, kind: obligation, type: invoice, payee: PTY-6, amount: 50k, due: day {due} 15:00,
         reference: Matter {day}}}
    panels: [{{ask: funding_value, about: [SW-1]}}]
"""
OPENING = """
variables: {equity: 300m, cash: 200m}
documents:
  - {id: PTY-6, kind: party, title: Halvard Shipping, type: corporate, rating: BBB}
days:
"""


def _stages(folder, days, form):
    weeks = (WEEK.format(form=form, day=day, due=day + 3, spread=100 + day % 7) for day in range(1, days - 3, 5))
    scenario = case_file(folder, OPENING + "".join(weeks), days)
    batches, path = recorded(scenario).batches, folder / f"{days}.desk"
    episode(scenario, None, batches, path)
    stored, parsed = desk.resume(path), load(scenario)

    def play():
        session = begin(parsed, protected=True).session
        for batch in batches:
            session.packet()
            session.submit(batch)

    return {"play": play, "resume": lambda: desk.resume(path).session.packet(), "grade": stored.grade}


def length_ratios(*, growing, repeats=7):
    """By stage: the time, and the peak memory, of 200 checkpoints over that of 20.

    If `growing`, each request is funded, so live contracts pile up and later days have more to accrue and
    to list. Otherwise each is declined, and only the history grows.
    """
    form = "term_loan" if growing else "club_loan"
    with tempfile.TemporaryDirectory() as name:
        short, long = _stages(Path(name), 20, form), _stages(Path(name), 200, form)
        return {
            stage: (
                statistics.median(
                    processor_seconds(long[stage]) / processor_seconds(short[stage]) for _ in range(repeats)
                ),
                peak_bytes(long[stage]) / peak_bytes(short[stage]),
            )
            for stage in short
        }
