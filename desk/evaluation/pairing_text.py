"""A comparison of evaluations in words and tables, for the terminal and the leaderboard alike."""

from collections.abc import Iterator

from desk.evaluation.summary import READING_COUNTS
from desk.evaluation.summary_text import ONE_GENERATOR, about_short_prompts, figure, mean_tokens, mean_waste, rate_words
from desk.printing.layout import table, wrapped
from engine.core.grading.checks import FIVE_MODES
from engine.core.values import Json, titled

Table = tuple[tuple[str, ...], list[tuple[object, ...]]]


def comparison_lines(found: Json) -> Iterator[str]:
    tables = [rates(found), ranking(found), readings(found), pairs(found), modes(found)]
    for headings, rows in tables + [levels(found)] * (len(found["scenarios"]) > 1):
        if rows:
            yield from (*table(headings, rows), "")
    yield from wrapped(remarks(found))


def ranked(found: Json) -> list[Json]:
    return sorted(found["agents"], key=lambda each: each["rank"])


def rates(found: Json) -> Table:
    agents = [each for each in ranked(found) if each["occasions"]]
    return ("Failure mode", "Agent", "Failed, of its occasions [95% interval]"), [
        (mode.value, each["name"], rate_words(each["occasions"][mode])) for mode in FIVE_MODES for each in agents
    ]


def readings(found: Json) -> Table:
    return ("Agent", "Reader", *map(titled, READING_COUNTS)), [
        (each["name"], *(each["reader"][name] for name in ("model", *READING_COUNTS)))
        for each in ranked(found)
        if each["reader"]
    ]


def modes(found: Json) -> Table:
    return ("A", "B", "Failure mode", "A's rate - B's", "95% interval"), [
        (pair["a"], pair["b"], mode, f"{each['difference']:+.3f}", _ends(each["interval"]))
        for pair in found["pairs"]
        for mode, each in pair["modes"].items()
        if each["difference"] is not None
    ]


def ranking(found: Json) -> Table:
    headings = ("Rank", "Agent", "Reward", "Qualified", "Decisions", "Waste", "Tokens in", "Tokens out", "Errors")
    return headings, [
        (
            *(each["rank"], each["name"], figure(each, "reward"), f"{each['qualified']:,} of {each['runs']:,}"),
            *(figure(each, "decisions", interval=False), mean_waste(each), *mean_tokens(each), each["errored"]),
        )
        for each in ranked(found)
    ]


def pairs(found: Json) -> Table:
    clustered = any(each["interval_over"] == "clusters" for each in found["pairs"])
    headings = ("A", "B", "Wins", "Losses", "Ties", "A - B", "95% interval", *["On these scenarios"] * clustered)
    return headings, [
        (each["a"], each["b"], *_result(each), *[_ends(each["interval_over_seeds"])] * clustered)
        for each in found["pairs"]
    ]


def levels(found: Json) -> Table:
    rows = [
        (each["a"], each["b"], level["scenario"], *_result(level))
        for each in found["pairs"]
        for level in each["levels"]
    ]
    return ("A", "B", "Level", "Wins", "Losses", "Ties", "A - B", "95% interval"), rows


def _result(pair: Json) -> tuple[object, ...]:
    difference = "none" if pair["difference"] is None else f"{pair['difference']:+.3f}"
    return pair["wins"], pair["losses"], pair["ties"], difference, _ends(pair["interval"])


def _ends(interval: list[float] | None) -> str:
    return "none" if interval is None else f"[{interval[0]:+.3f}, {interval[1]:+.3f}]"


def remarks(found: Json) -> Iterator[str]:
    yield "A wins a draw when its mean reward on it is above B's. Waste and tokens are means for an episode."
    if (clusters := max(each["clusters"] for each in found["pairs"])) > 1:
        yield (
            f"A pair's interval is over {clusters} clusters of related families, and speaks for cases like these. "
            "The others are over seeds, and speak for these scenarios alone."
        )
    else:
        yield "The intervals are over seeds, and speak for these scenarios alone. One seed of one scenario gives none."
    if any(each["occasions"] for each in found["agents"]):
        yield "A failure mode's interval is over clusters if it arose in more than one, and otherwise over seeds."
    if len(found["solvers"]) > 1:
        yield f"Solvers {' and '.join(found['solvers'])} judged these, and can differ where one reached its bound."
    if found["generated"]:
        yield ONE_GENERATOR
    for each in (each for each in found["agents"] if each["provider_errors"]):
        yield (
            f"The provider failed {each['name']} in {each['provider_errors']:,} episodes. They score 0 in its ranking, "
            "and are left out of its pairs. Play them again with --retry-errored."
        )
    yield from (
        about_short_prompts(each["name"], each["short_prompts"]) for each in found["agents"] if each["short_prompts"]
    )
    seeds = f"Seeds 1 to {found['seeds']:,}" if found["seeds"] else "No seeds"
    key = "drawn with a secret key" if found["keyed"] else "drawn without a key, so the draws can be guessed"
    yield f"{seeds}, grader {found['grader']}, {'protected' if found['protected'] else 'in practice mode'}, {key}."
