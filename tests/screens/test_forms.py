"""Forms: what they accept, what they refuse, and what they keep to themselves."""

from fractions import Fraction

import pytest

from engine import calculator
from engine.domains import domain_of
from engine.funding.actions.liquidity import AllocateRepo
from scenarios.runs.run import start
from screens.domains.funding.questions import QUESTIONS
from screens.forms.actions import ActionForm
from screens.forms.arithmetic import in_unit, worked_out
from screens.forms.calculator import _specs
from screens.open_run.run import OpenRun
from screens.rows.actions import names_in
from screens.widgets.field_specs import FormFault
from tests.screens.driving import SCENARIO, asynchronous, seated, small_run, variant
from tests.screens.keying import fill, point_at


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("150m", 150_000_000),
        (" USD 1BN ", 10**9),
        ("150,000,000", 150_000_000),
        ("-1e-3", Fraction(-1, 1000)),
        ("(2.5m)", -2_500_000),
        ("150m * (80bp + 20bp / 5)", 1_260_000),
        ("2m x 4% - -1,000,000.50", Fraction("1080000.5")),
        ("3x4", 12),
    ],
)
def test_numbers_and_sums_are_read_as_people_type_them(typed, value):
    assert worked_out(typed) == value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,500", "ambiguous"),
        ("2 * 1,500", "ambiguous"),
        ("1 / 0", "zero"),
        ("2 * (3", "not finished"),
        ("9 ** 9", "not a sum"),
        ("1 + len('x')", "not a sum"),
        ("nan", "not a finite number"),
        ("2 * 3 apples", "not a finite number"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        worked_out(typed)


@pytest.mark.parametrize("typed", ["84", "84bp", "0.84%", "80bp + 20bp / 5", "80 + 20 / 5"])
def test_basis_points_can_be_typed_with_their_unit_or_without(typed):
    assert in_unit(typed, "basis points") == 84


def test_every_field_that_names_a_document_is_picked_and_never_typed():
    for scenario, kind in ((SCENARIO, "desk"), ("fac-6105", "booking")):
        open_run = OpenRun(start(scenario))
        for name, model in domain_of(kind).actions.items():
            specs = {spec.name: spec for spec in ActionForm(open_run, name, {}).specs}
            assert specs.keys() == model.model_fields.keys() - {"type"}
            assert all(specs[field].options for field in names_in(model))


def test_no_calculation_needs_a_list_to_be_typed():
    def is_typed(spec):
        return spec.many and not spec.options

    def typed_lists(specs):
        return [
            name for each in specs for name in (typed_lists(each.parts) if each.parts else [each.name] * is_typed(each))
        ]

    open_run, schemas = OpenRun(small_run()), calculator.schemas()
    assert [name for kind in schemas for name in typed_lists(_specs(open_run, kind, schemas))] == []


@asynchronous
async def test_a_booking_form_reads_rates_and_dates_as_typed_and_names_an_ambiguity():
    async with seated(start("fac-6105")) as person:
        open_run = person.screen.open_run
        given = {"facility": open_run.of_kinds(("facility",))[0].id}

        def amended(**typed):
            form = ActionForm(open_run, "amend_facility", given)
            for name, words in typed.items():
                form.controls[name].value = words
            return form.accepted().to_dict()

        read = amended(limit=" usd 12M ", margin="225bp", start="15 mar 2027", fee="12m * 50bp", rate="  ")
        wanted = {"limit": "12000000.00", "margin": "0.0225", "start": "2027-03-15", "fee": "60000.00"}
        assert read == {"type": "amend_facility", **given, **wanted}
        for name, words in {"rate": "70", "start": "03/04/2027", "limit": "1,500"}.items():
            with pytest.raises(FormFault, match="ambiguous") as caught:
                amended(**{name: words})
            assert caught.value.field == name


@asynchronous
async def test_an_action_can_be_refused_corrected_edited_and_removed():
    async with seated(small_run()) as person:
        await point_at(person, "Q-3")
        await person.press("enter", "enter", *"1,500", "enter")
        assert "Amount: '1,500' is ambiguous" in await person.reads()
        await person.press("down", "enter", *",000", "enter")
        assert person.saved["actions"] == [{"type": "draw_facility", "quote": "Q-3@1", "amount": "1500000.00"}]
        await person.press("6", "enter", *"2m", "enter")
        assert person.saved["actions"][0]["amount"] == "2000000.00"
        assert len(person.saved["conclusions"]) == 1
        await person.press("x")
        assert person.saved["actions"] == person.saved["conclusions"] == []


@asynchronous
async def test_the_evidence_form_looks_the_same_whichever_way_the_finding_goes(tmp_path):
    """Two desks that differ in who holds title: only that name may differ on screen."""
    ours = tmp_path / "ours.yaml"
    ours.write_text(SCENARIO.read_text().replace("title_holder: PTY-3", "title_holder: PTY-1"))
    seen = []
    for scenario in (SCENARIO, ours):
        async with seated(small_run(scenario=scenario)) as person:
            await person.press("down", "enter", "enter")
            assert "Give your finding first" in await person.reads()
            await person.press("1", "enter")
            assert "Cite the facts" in await person.reads()
            await person.press("a")
            form = await person.reads()
            await person.press("enter", "s")
            seen.append((form + await person.reads()).replace("Norvik Savings", "Meridian Bank plc"))
    assert seen[0] == seen[1]


@asynchronous
async def test_figures_taken_from_documents_bring_their_sources():
    async with seated(small_run()) as person:
        await person.press("down", "down", "enter", *"@q-1 spread", "enter", *"+@fee", "enter", *"/@cv-1", "enter")
        await person.press("backspace", "backspace", "5")
        assert "= 84 basis points" in await person.reads()
        await person.press("down", "space", *"man-1", "enter", "ctrl+s")
        sources = ["Q-1@1", "REQ-1@1", "CV-1@1", "MAN-1@1"]
        assert person.saved["answers"] == [{"panel": "P-1.2", "value": "84", "sources": sources}]


@asynchronous
async def test_a_calculators_result_and_sources_drop_into_an_answer():
    run = small_run(day=3)
    async with seated(run) as person:
        await person.press(*"=locked", "enter", "enter")
        assert "PV" in await person.reads()
        await person.press("enter", "enter", "ctrl+s", "s", "enter")
    report = run.grade()
    assert [each["passed"] for each in report.checks if each["id"] == "P-3.1"] == [True]
    assert not report.assisted


@asynchronous
async def test_a_calculation_takes_rows_and_shows_the_calculators_own_error():
    async with seated(small_run()) as person:
        await person.press(*"=discount f", "enter", *"2027-01-01", "enter", "enter")
        await fill(person, {"date": "2030-01-01", "zero_rate": "5"})
        await person.press("enter", "down", *"2028-01-01", "ctrl+s")
        assert "Curve: '5' is ambiguous as a rate" in await person.reads()
        await person.press("space", "end", "down", "down", "enter", "up", *"5%", "ctrl+s", "enter", "ctrl+s")
        assert "0.951229" in await person.reads()  # exp(-0.05)


@asynchronous
async def test_a_journal_entry_is_built_from_accounts_and_is_marked():
    run = small_run(day=2)
    async with seated(run) as person:
        await person.press("enter")
        move = {"debit": "Liabilities:Payables", "credit": "Assets:Cash:ACC-1"}
        await fill(person, {**move, "amount": "200k", "more_lines": [{**move, "amount": "50k"}]})
        await point_at(person, "OB-1")
        await person.press("enter", "enter", "s", "enter")
    assert [each["passed"] for each in run.grade().checks if each["checkpoint"] == 2 and "P-2" in each["id"]] == [True]


@asynchronous
async def test_the_calculator_says_when_a_quote_would_land_after_a_closure(tmp_path):
    closed = "{id: CLO-1, kind: closure, title: Strike, place: Milan, closed_on: day 2}"
    case = variant(tmp_path, closed, place=("settlement: T+1 15:00,", "settlement: T+1 15:00, place: Milan,"))
    async with seated(small_run(scenario=case)) as person:
        await point_at(person, "Q-1")
        await person.press(*"=settle", "enter", "enter")
        assert "It lands on Wed 13 Jan 2027 15:00" in await person.reads()  # Monday's trade, with Tuesday shut.


@asynchronous
async def test_any_action_and_any_conclusion_can_be_reached_without_pointing():
    async with seated(small_run()) as person:
        await person.press(*"aescal", "enter", "enter", *"q-1", "enter", "ctrl+s")
        assert "Name the request" in await person.reads()
        await person.press("space", "enter", "ctrl+s")
        assert person.saved["actions"] == [{"type": "escalate", "rule": "MR-1", "quote": "Q-1", "request": "REQ-1"}]
        await person.press("c", "enter", *"issued", "enter", "enter", "enter", "enter", "1", "a", "enter")
        assert [(each["relation"], each["subject"]) for each in person.saved["conclusions"][1:]] == [
            ("issued", ["LOT-1"])
        ]


@asynchronous
async def test_a_sum_from_the_calculator_keeps_its_units_in_the_answer():
    async with seated(small_run()) as person:
        await person.press("down", "down", "enter", "=", "enter", *"80bp+20bp/5", "enter", "enter", "ctrl+s")
        assert person.saved["answers"][0]["value"] == "84"


def test_each_question_is_for_a_relation_that_exists():
    assert QUESTIONS.keys() == domain_of("desk").relations.keys()


def test_a_repo_tells_its_cash_unless_that_is_asked_or_the_run_is_protected(tmp_path):
    lot = (
        "{id: LOT-2, kind: lot, title: Bonds, issuer: PTY-4, asset_class: corporate, rating: AAA, face: 10m, price: 90,"
        " maturity: 2030-01-15, custodian: Clearhaven, title_holder: PTY-1, recognised: yes}"
    )
    quote = (
        "{id: Q-4, kind: repo_quote, title: Repo, lender: PTY-3, rate: 4%, haircuts: {corporate: 10%}, capacity: 50m,"
        " settlement: T+0 15:00, term_days: 5, account: ACC-1, expires: day 3 16:00}"
    )
    case = SCENARIO.read_text().replace("documents:\n", f"documents:\n  - {lot}\n  - {quote}\n")
    (path := tmp_path / "repo.yaml").write_text(
        case.replace("funding_value, about: [SW-1]", "cash_raised, about: [LOT-2, Q-4]")
    )

    def told(**options):
        open_run = OpenRun(small_run(scenario=path, **options))
        return open_run.lens.raised([AllocateRepo(quote="Q-4@1", lots=["LOT-2"])], open_run)

    assert "USD 8.1m" in told()  # 10m at 90, less 10%.
    assert "left off" in told(day=3)
    assert told(protected=True) == ""
