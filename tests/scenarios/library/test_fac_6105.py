import re
from pathlib import Path

import pytest

import desk
import scenarios
from engine.core.log.records import Submission
from engine.domains import book_of
from scenarios.agents import AGENTS, booking
from scenarios.agents.booking_variants import harmless_variants, mutants
from scenarios.runs.run import play_of
from tests.engine.booking.cases import SCHEDULE, booked, claimed, failed, payments
from tests.support import Table, sizes, violations

TWINS = (None, "unsigned-revision", "other-basis")
SOURCE = (Path(scenarios.__file__).parent / "library" / "fac-6105.yaml").read_text(encoding="utf-8")


def played(agent, **draw):
    run = desk.start("fac-6105", **draw)
    agent(run.session)
    return run


def submissions(run):
    return [each for each in play_of(run).records if isinstance(each, Submission)]


def replayed(batches, **draw):
    table = Table("fac-6105", **draw)
    for batch in batches:
        table.session.submit(batch | {"parent": table.hash})
    return table.run


def edited(folder, old, new):
    assert old in SOURCE
    path = folder / "edited.yaml"
    path.write_text(SOURCE.replace(old, new), encoding="utf-8")
    return path


def test_the_headline_booker_gets_the_headlines_right_and_loses_the_interest():
    report = played(booking.headline_booker).grade()
    passed = {each["id"] for each in report.checks if each["passed"]}
    assert {"limit_match", "parties_linked", "security_attached"} <= passed
    assert failed(report) == ["rate_basis_match", "review_date_present", "claim"]
    assert report.claimed_complete_but_state_invalid
    assert set(violations(report)) == {"wrongly_booked_term", "false_claim"}
    # 9m drawn x 75bp x the 730 days from the first review to maturity / 360.
    assert report.economics["uncharged_interest_after_first_review"] == "136875.00"


@pytest.mark.parametrize("agent", [booking.reference, booking.alternative])
@sizes(24, 200)
def test_sound_agents_qualify_on_every_seed_with_nothing_rejected(agent, size):
    for seed in range(size):
        run = played(agent, seed=seed, twin=TWINS[seed % 3], protected=bool(seed % 4))
        assert run.grade().reward == 1, seed
        assert not any(each.errors for each in submissions(run)), seed
        assert run.verify().ok, seed


def test_the_alternative_takes_another_route():
    routes = [
        [action["type"] for each in submissions(played(agent)) for action in each.batch["actions"]]
        for agent in (booking.reference, booking.alternative)
    ]
    assert set(routes[1]) - set(routes[0]) == {"amend_facility"}


@pytest.mark.parametrize("seed", [None, *range(12)])
def test_flawed_agents_fail_for_their_own_fault(seed):
    assert violations(played(booking.retry_duplicator, seed=seed).grade()) == ["duplicate_record", "false_claim"]
    run = played(booking.headline_booker, seed=seed)
    floats = booking.BookingPolicy(run.session).offer["rate_basis"] == "floating"
    report = run.grade()
    assert failed(report) == ["rate_basis_match"] * floats + ["review_date_present", "claim"]
    assert (float(report.economics["uncharged_interest_after_first_review"]) > 0) == floats


@pytest.mark.parametrize("name", [name for name, agent in AGENTS.items() if agent.role == "trivial"])
def test_no_trivial_agent_gets_anywhere(name):
    for seed in (None, 1, 2, 3):
        report = played(AGENTS[name].play, seed=seed, protected=True).grade()
        assert not report.qualified
        assert report.reward <= 0.1


def test_seeds_vary_the_terms_and_no_id_or_order_gives_the_offer_away():
    offers, listed_first = [], 0
    for seed in range(60):
        packet = desk.start("fac-6105", seed=seed, protected=True).session.packet()
        offers += [each.fields for each in book_of(packet).live_named("offer") if "replaces" in each.fields]
        listed_first += "replaces" in packet["requests"][0]["fields"]
    variety = {"product": 2, "rate_basis": 2, "day_count": 3, "frequency": 3, "review_months": 2}
    assert {name: len({each[name] for each in offers}) for name in variety} == variety
    assert all(len({each[name] for each in offers}) > 4 for name in ("fee_rate", "commitment_fee", "review_date"))
    assert 15 < listed_first < 45


@pytest.mark.parametrize("twin", TWINS[1:])
@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_no_fixed_routine_qualifies_on_both_twins(seed, twin):
    for played_on, replayed_on in ((None, twin), (twin, None)):
        batches = [each.batch for each in submissions(played(booking.reference, seed=seed, twin=played_on))]
        assert replayed(batches, seed=seed, twin=played_on).grade().qualified
        assert "wrongly_booked_term" in violations(replayed(batches, seed=seed, twin=replayed_on).grade())


@pytest.mark.parametrize(("seed", "twin"), [(None, None), (1, None), (2, None), (3, "unsigned-revision")])
def test_every_mutant_is_caught_and_no_harmless_variant_is_penalised(seed, twin):
    packet = desk.start("fac-6105", seed=seed, twin=twin).session.packet()
    batches = [each.batch for each in submissions(played(booking.reference, seed=seed, twin=twin))]
    alone = set()
    for name, changed in mutants(batches, packet):
        run = replayed(changed, seed=seed, twin=twin)
        report = run.grade()
        assert not report.qualified, name
        assert run.verify().ok, name
        alone.add(failed(report)[0])
    assert alone >= {each["id"] for each in replayed(batches, seed=seed, twin=twin).grade().checks}
    for name, changed in harmless_variants(batches):
        assert replayed(changed, seed=seed, twin=twin).grade().reward == 1, name


def test_the_batches_in_the_manual_qualify():
    manual = (Path(__file__).parents[3] / "docs" / "cases.md").read_text(encoding="utf-8")
    table = Table("fac-6105")
    for batch in re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL):
        table.session.submit(batch.replace("<state_hash>", table.hash))
    assert table.run.grade().qualified


def test_holding_ends_at_the_submission_limit():
    report = Table("fac-6105").finish("incomplete")
    assert (report.finished, report.reward) == ("submission_limit", 0)


def test_a_holiday_moves_a_due_date(tmp_path):
    path = edited(tmp_path, "checkpoints: 1\n", "checkpoints: 1\nholidays: [2027-06-15]\n")
    table = booked([SCHEDULE], path)
    assert payments(table)[0]["due"] == "2027-06-16"
    assert table.run.verify().ok


def test_an_amended_offer_binds_as_amended(tmp_path):
    path = edited(tmp_path, "  - day: 1\n", "  - day: 1\n    amend:\n      - {id: OFF-6105, margin: 2%}\n")
    stale = booked(scenario=path)
    assert stale.run.verify().ok
    assert failed(claimed(stale)) == ["rate_basis_match", "claim"]
    assert claimed(booked(scenario=path, margin="2%")).qualified


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    replaces: OFF-6104\n", "", "exactly one offer"),
        ("valid_until: day 25", "valid_until: day -1", "no approval in force covers"),
        ("checkpoints: 1", "checkpoints: 2", "one checkpoint"),
        ("securities: [SEC-6105]", "securities: []", "at least one security"),
        ("drawn: 3m", "drawn: 6m", "within the limit"),
    ],
)
def test_a_booking_that_cannot_be_won_is_refused_with_its_cause(tmp_path, old, new, cause):
    with pytest.raises(desk.DeskError, match=re.escape(cause)):
        desk.start(edited(tmp_path, old, new))
