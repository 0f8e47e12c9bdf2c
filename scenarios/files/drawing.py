"""From a scenario's source to a draw: its settings, variables, dates and ids, and then every day's events."""

from engine.core.book.draw import Draw
from engine.core.documents.fields import CURRENCY, DATE, as_list
from engine.core.domain import Domain
from engine.core.values import MERIDIAN, Bank, Calendar, Day, nearest, parse_count, parse_word, tidy
from engine.domains import DOMAINS
from scenarios.files.effects import Places
from scenarios.files.expressions import fill
from scenarios.files.reader import EntryReader, authored_id, kind_of
from scenarios.files.risks import ids_in_risks
from scenarios.files.script import ScriptWriter
from scenarios.files.seeds import Streams, draw_ids, draw_variables
from scenarios.files.source import TEACHING, FileEntry, Source, documents_of
from scenarios.files.timeline import MAX_CHECKPOINTS, Timeline

TWIN_KEYS = ("summary", "about", "set")


def setting(top: FileEntry, key: str, default: str | None = None) -> str:
    with top.blaming(key):
        return tidy(top.required(key) if default is None else top.values.get(key, default), "text")


def version_of(top: FileEntry) -> int:
    with top.blaming("version"):
        return parse_count(setting(top, "version", "1"))


def parents_of(top: FileEntry) -> list[str]:
    with top.blaming("derived_from"):
        return [tidy(each, "an id") for each in as_list(top.values.get("derived_from", []))]


def lineage_of(source: Source) -> list[str]:
    """What a family shares with others: the families that it was derived from, and the blocks that it uses."""
    return [*(f"family:{each}" for each in parents_of(source.top)), *(f"block:{each}" for each in source.blocks)]


def _streams(top: FileEntry, seed: int | None, key: bytes | None) -> Streams | None:
    return None if seed is None else Streams(setting(top, "id"), version_of(top), seed, key or b"")


def _domain(top: FileEntry) -> Domain:
    with top.blaming("kind"):
        return DOMAINS[parse_word(setting(top, "kind", "desk"), DOMAINS)]


def _ids(top: FileEntry, domain: Domain, streams: Streams | None) -> dict[str, str]:
    """Draw an id for every document, even one that its `when` leaves out, so that twins have the same ids."""
    every = documents_of(top)
    prefixes = [(authored_id(each), kind_of(each, domain.kinds).prefix) for each in every]
    in_risks = ids_in_risks(top, domain)
    if streams is None:
        return {name: name for name, _ in (*prefixes, *in_risks)}
    first = (prefix for prefix, entry in zip(prefixes, every, strict=True) if not entry.late)
    return draw_ids(first, [*prefixes, *in_risks], streams)


def decisive_matter(source: Source, twin: str, seed: int | None, key: bytes | None) -> str | None:
    top = source.top
    changes = top.table("twins").table(twin)
    if "about" not in changes.values:
        return None
    ids, name = _ids(top, _domain(top), _streams(top, seed, key)), authored_id(changes, "about")
    if name not in ids:
        raise changes.mistake("about", f"about: there is no document {name}.{nearest(name, ids)}")
    return ids[name]


def written_outcomes(source: Source, twin: str | None) -> set[int | str]:
    """The risks whose outcomes are not left to the seed."""
    places: Places = {}
    draw(source, twin=twin, places=places)
    return {risk for risk, key in places if key == "happens"}


def draw(
    source: Source,
    seed: int | None = None,
    twin: str | None = None,
    key: bytes | None = None,
    places: Places | None = None,
) -> Draw:
    """If `places` is given, it is filled in with where each event was written."""
    top = source.top
    name, version = setting(top, "id"), version_of(top)
    domain, streams = _domain(top), _streams(top, seed, key)
    changes = top.table("twins").table(twin).only(*TWIN_KEYS) if twin else None
    variables = draw_variables(top, changes, streams)
    ids = _ids(top, domain, streams) if streams else {}
    reader = EntryReader(domain, variables, _timeline(top, variables), ids, _bank(top, variables))
    # As authored, what is left to chance falls as it does on seed 0.
    dice = streams or Streams(name, version, 0)
    writer = ScriptWriter(top, reader, dice)
    with top.blaming("title"):
        title, summary = reader.words(setting(top, "title", name)), reader.words(setting(top, "summary", ""))
    drawn = Draw(
        scenario=name,
        version=version,
        title=title,
        summary=summary,
        kind=domain.name,
        family=setting(top, "family", name),
        lineage=lineage_of(source),
        seed=seed,
        twin=twin,
        keyed=bool(key) and seed is not None,
        holidays=sorted(reader.timeline.calendar.holidays),
        days=writer.days(),
        responses=writer.responses(),
        dice=f"{dice.below('answers', 2**128):032x}",
        authored_ids={new: old for old, new in ids.items()},
    )
    if reader.bank != MERIDIAN:
        drawn["bank"], drawn["currency"] = reader.bank
    writer.finish(drawn)
    if teaching := {name: reader.sentences(top, name) for name in TEACHING if name in top.values}:
        drawn["teaching"] = teaching
    if places is not None:
        places |= writer.places
    drawn["days"][0]["documents"] += domain.standing_documents(drawn)
    return drawn


def _bank(top: FileEntry, variables: dict[str, str]) -> Bank:
    with top.blaming("bank"):
        name = fill(setting(top, "bank", MERIDIAN.name), variables)
        if "{" in name or "}" in name:  # A clause would read them as quoting a field.
            raise ValueError("a bank's name cannot have { or } in it")
    with top.blaming("currency"):
        return Bank(name, CURRENCY.parse(fill(setting(top, "currency", MERIDIAN.currency), variables)))


def _timeline(top: FileEntry, variables: dict[str, str]) -> Timeline:
    def dates(key: str) -> list[Day]:
        raw = top.values.get(key, [])
        with top.blaming(key):
            return [
                Day(DATE.parse(fill(tidy(each, "a date"), variables)))
                for each in (raw if isinstance(raw, list) else [raw])
            ]

    calendar = Calendar(frozenset(dates("holidays")))
    listed = [calendar.add(each, 0) for each in dates("dates")]
    with top.blaming("dates" if listed else "checkpoints"):
        count = len(listed) or parse_count(fill(setting(top, "checkpoints"), variables))
        if not 1 <= count <= MAX_CHECKPOINTS:
            raise ValueError(f"there must be at least one, and the limit is {MAX_CHECKPOINTS} checkpoints")
        if listed != sorted(set(listed)):
            raise ValueError("list each business day once, in order")
    if not listed and len(dates("start")) != 1:
        raise top.mistake("start", "give the first day as start, or every day as dates.")
    return Timeline(calendar, listed) if listed else Timeline.daily(calendar, dates("start")[0], count)
