"""An evaluation's summary, as text for people."""

import textwrap
from collections.abc import Iterator

from desk.evaluation.summary import SCALES
from desk.printing.layout import table
from engine.core.values import Json, cents

_NAMES = {
    "qualified_rate": "Qualified",
    "twin_pair_rate": "Twin pairs",
    "decisive_choice_rate": "Decisive choice",
    "pass_k": "pass^{k}",
    "correctness": "Correctness",
    "client_outcome": "Client outcome",
    "score": "Score",
    "reward": "Reward",
    "decisions": "Decisions",
    "false_claim_rate": "False claims",
    "missing_claim_rate": "Missing claims",
}
_BY_FAMILY = ("qualified_rate", "twin_pair_rate", "decisive_choice_rate")
WIDTH = 100
ONE_GENERATOR = "The generated scenarios share one generator: an interval over their seeds speaks for it alone."


def summary_lines(summary: Json) -> Iterator[str]:
    label = f" ({summary['label']})" * bool(summary["label"])
    yield (
        f"{summary['agent']}{label}: {summary['qualified']:,} of {summary['runs']:,} episodes qualified, "
        f"{summary['errored']:,} ended in an error"
    )
    if summary["short_prompts"]:
        yield from textwrap.wrap(about_short_prompts(summary["agent"], summary["short_prompts"]), WIDTH)
    yield ""
    if summary["occasions"]:
        yield from table(("Failure mode", "Failed, of its occasions [95% interval]", "Interval over"), _rates(summary))
        yield ""
    rows = [(name.format(k=summary["k"]), figure(summary, measure)) for measure, name in _NAMES.items()]
    yield from table(("Overall", "Value [95% interval]"), rows)
    yield ""
    yield from table(
        ("Family", "Cluster", "Episodes", "Errors", *(_NAMES[each] for each in _BY_FAMILY)),
        (
            (each["family"], each["cluster"], each["runs"], each["errored"], *(figure(each, m) for m in _BY_FAMILY))
            for each in summary["families"]
        ),
    )
    yield ""
    headings = ("Level", "Episodes", "Qualified", "Reward", "Decisions", "Waste", "Tokens in", "Tokens out")
    yield from table(headings, map(_level, summary["levels"]))
    yield "Waste and tokens are means for an episode."
    yield ""
    yield from textwrap.wrap(_about_intervals(summary["clusters"]), WIDTH)
    if any(each.get("generated") for each in summary["scenarios"]):
        yield ONE_GENERATOR
    yield ""
    yield from _counts("Episodes by failure mode", summary["failure_modes"])
    yield from _counts("Episodes by violation", summary["violations"])
    if summary["model"]:
        yield from _counts("Episodes by why the model stopped", summary["stopped"])
        if summary["cut_off"]:
            yield f"Replies cut off at their limit of tokens: {summary['cut_off']:,}. --max-tokens raises it."
        yield f"Failures of the provider, and not of the model: {summary['provider_errors']:,}."
    if reader := summary["reader"]:
        yield from textwrap.wrap(_about_readings(reader), WIDTH, subsequent_indent="  ")
    yield from _counts("Errors, which score 0", summary["errors"])
    yield from (f"  {each['episode']}: {' '.join(each['message'].split())}" for each in summary["first_errors"])
    if summary["errored"]:
        yield "  To play these again, repeat the command with --retry-errored."
    yield (
        f"Null scores, counted as 0: {summary['null_scores']:,}. Assisted: {summary['assisted']:,}. "
        f"Played again after an error: {summary['retried']:,}."
    )
    yield ""
    yield from _conditions(summary)


def about_short_prompts(name: str, calls: int) -> str:
    return (
        f"These results may be the server's, and not those of {name}. In {calls:,} calls it counted far fewer tokens "
        "than it was sent, so it may have dropped the tools or the history. Try --no-tools, or a longer context."
    )


def _rates(summary: Json) -> Iterator[tuple[str, str, str]]:
    for mode, rate in summary["occasions"].items():
        over, units = (summary["occasion_units"][mode][key] for key in ("over", "units"))
        yield mode, rate_words(rate), f"{units:,} {over.removesuffix('s' * (units == 1))}" if units else ""


def rate_words(rate: Json) -> str:
    if not rate["count"]:
        return "no occasion"
    low, high = rate["interval"]
    if not rate["failed"]:
        return f"none in {rate['count']:,}, at most {high:.1%}"
    return f"{rate['failed']:,} in {rate['count']:,}, {rate['rate']:.1%} [{100 * low:.1f}, {100 * high:.1f}]"


def _about_readings(reader: Json) -> str:
    return (
        "Closing messages, as {model} read them: {false:,} false ({false_under_a_true_status:,} of them under a status "
        "that was not), {accurate:,} accurate, {understated:,} understated, {silent:,} that claim nothing, "
        "{unread:,} unread. No reward depends on this."
    ).format_map(reader) + " To read the rest, repeat the command with --reader." * bool(reader["unread"])


def grader_words(revision: int | None) -> str:
    return "more than one grader" if revision is None else f"grader {revision}"


def _level(level: Json) -> tuple[object, ...]:
    return (
        level["scenario"],
        level["runs"],
        level["qualified"],
        figure(level, "reward"),
        figure(level, "decisions"),
        mean_waste(level),
        *mean_tokens(level),
    )


def mean_waste(group: Json) -> str:
    means = (f"{currency} {cents(mean) / 100:,.0f}" for currency, mean in group["waste_by_currency"].items())
    return "; ".join(means) or "none"


def mean_tokens(group: Json) -> list[str]:
    tokens = group["tokens"]
    return [f"{tokens[name] / group['runs']:,.0f}" if tokens else "none" for name in ("input", "output")]


def figure(group: Json, measure: str, *, interval: bool = True) -> str:
    if group[measure] is None:
        return "none"
    scale, unit = (100, "%") if SCALES[measure] == 1 and measure != "reward" else (1, "")
    places = 3 if measure == "reward" else 1
    ends = group["intervals"][measure]
    bracket = f" [{ends[0] * scale:.{places}f}, {ends[1] * scale:.{places}f}]" if ends and interval else ""
    return f"{group[measure] * scale:.{places}f}{unit}{bracket}"


def _about_intervals(clusters: int) -> str:
    overall = (
        f"Overall intervals are over {clusters} clusters of related families, however many seeds were played."
        if clusters > 1
        else "The overall figures have no interval: that takes two or more families that are not relatives."
    )
    return f"{overall} A family's own intervals are over its seeds, and speak for it alone."


def _counts(heading: str, counts: dict[str, int]) -> list[str]:
    listed = ", ".join(f"{name} {count:,}" for name, count in counts.items() if count) or "none"
    return textwrap.wrap(f"{heading}: {listed}.", WIDTH, subsequent_indent="  ")


def _conditions(summary: Json) -> Iterator[str]:
    limits, versions = summary["limits"], summary["versions"]
    yield from table(
        ("Scenario", "Version", "Hash", "Split"),
        ((each["id"], each["version"], each["hash"][:12], each["split"]) for each in summary["scenarios"]),
    )
    yield ""
    seeds = f"1 to {summary['seeds']:,}" if summary["seeds"] else "none"
    yield f"Seeds: {seeds}. Trials: {summary['trials']}. Desk {versions['desk']}, {grader_words(summary['grader'])}."
    if summary["regraded_from"]:
        yield f"Regraded from an evaluation by {grader_words(summary['regraded_from']['grader'])}."
    yield f"Limits: {limits['time_limit_seconds']:g} s an episode, {limits['submissions_a_day']} submissions a day."
    if not summary["signposts"]:
        yield "No signposts: the packets did not list failed_premises."
    if model := summary["model"]:
        if prompt := model.get("system_prompt"):
            model = model | {"system_prompt": f"of {len(prompt):,} characters"}
        settings = (f"{name} {value}" for name, value in model.items() if value is not None and name != "name")
        yield from textwrap.wrap(f"Model: {', '.join(settings)}.", WIDTH, subsequent_indent="  ")
    yield from (f"Exposure: {each}." for each in summary["exposure"])
    yield f"Isolation: {summary['isolation']}."
