"""A trainer's own rows become the right documents, and their words stay words."""

import pytest
import yaml

import desk
from engine.funding.documents import Deposit, Lot, Obligation, Party
from scenarios.importing.bank import grouping
from scenarios.runs.run import play_of
from tests.scenarios.importing.sheets import add, as_folder, case_text, example, imported, large, put, rewritten

NAMES = (
    *('He said "no"', "It's: a #1 client, ltd", "{balance}", "${x}", "${ois} $${", "=1+1", "- [a]", "*a &b !c", "yes"),
    *("null", "007", "Total Energies", "Bänk 銀行", "a\\nb", "<script>", "```"),
)


def case_of(sheets, folder):
    case = yaml.load(case_text(as_folder(sheets, folder))[0], yaml.CBaseLoader)
    return case, {each["title"]: each for each in reversed(case["documents"]) if "title" in each}


def test_names_stay_text_on_the_desk(tmp_path):
    sheets = put(example(), "bank", "Name", "Value", "${x} {y}: #1 'Bank'")
    sheets = rewritten(sheets, "Solvane Chemicals leaves|A run in two waves", lambda cell: f"{cell}: ${{x}} {{odds}} #")
    for name in NAMES:
        add(sheets, "deposits", Name=name, Class="corporate", Balance="0", Notes="Two\nlines: ${x}\x1b\ufffe")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grouping, "LARGEST_DEPOSITS", 99)
        run = desk.start(imported(sheets, tmp_path)[0])
    book = play_of(run).state.book
    assert [book[f"DEP-{number}"].title for number in range(7, len(book.live(Deposit)) + 1)] == list(NAMES)
    assert {each.title for each in book.live(Party)} >= {*NAMES, "${x} {y}: #1 'Bank'"}
    assert book["RISK-1"].title == "Solvane Chemicals leaves: ${x} {odds} #"
    assert run.session.packet(full=True)


def test_each_effect_of_a_risk(tmp_path):
    sheets = example()
    sheets["risks"] = sheets["risks"][:1]
    add(
        sheets,
        "risks",
        Name="All at once",
        Odds="5%",
        Day="2027-03-17",
        Effect="withdrawal",
        On="retail",
        Amount="550m",
    )
    for effect, cells in (
        ("withdrawal", {"Class": "corporate", "Share": "10%"}),
        ("payment", {"Amount": "7m"}),
        ("fails", {"On": "Mortgage instalments"}),
        ("cap", {"On": "wholesale", "Share": "25%"}),
        ("reprices", {"On": "Money market", "Change": "50bp"}),
        ("reprices", {"On": "Market repo", "Change": "-1%"}),
        ("haircut", {"On": "Market repo", "Change": "2%"}),
        ("shuts", {"On": "Standby line"}),
        ("price", {"Class": "level 1", "Change": "-10%"}),
    ):
        add(sheets, "risks", Effect=effect, **cells)
    (risk,) = yaml.load(imported(sheets, tmp_path)[0].read_text(), yaml.CBaseLoader)["risks"]
    # Retail is 4,200m and 1,300m. The council's deposit is fixed, so it cannot leave.
    assert [(each.get("under"), each["amount"], each["due"]) for each in risk["then"]["documents"]] == [
        (under, amount, "day 3 14:00")
        for under, amount in (("DEP-1", "420m"), ("DEP-2", "130m"), ("DEP-4", "100m"), ("DEP-5", "90m"), (None, "7m"))
    ]
    assert {each.pop("id"): each for each in risk["then"]["amend"]} == {
        "FL-1": {"status": "cancelled"},
        "Q-1": {"capacity": "25m"},
        "CV-3": {"tenors": {"overnight": "110bp", "1w": "140bp", "1m": "200bp", "3m": "250bp"}},
        "Q-2": {"rate": "${ois - 60bp}", "haircuts": {"sovereign": "5%"}},
        "Q-4": {"status": "withdrawn"},
        "LOT-1": {"price": "79.2"},
        "Q-5": {"price": "78.3"},
    }


def test_what_matures_soon_moves_cash(tmp_path):
    sheets = put(example(), "funding", "Senior bonds", "Matures", "2027-03-27")
    papers = case_of(put(sheets, "positions", "Business loans", "Matures", "2027-03-19"), tmp_path)[1]
    # The 27th is the Saturday of Easter.
    assert {"kind": "obligation", "due": "day 10 15:00", "amount": "1bn"}.items() <= papers["Senior bonds"].items()
    assert {"at": "day 5 10:00", "amount": "1.5bn", "about": ["POS-2"]}.items() <= papers[
        "Repayment: Business loans"
    ].items()


def test_what_is_pledged_for_no_repo_is_out_of_reach(tmp_path):
    papers = case_of(put(example(), "positions", "Averne government bonds", "Pledged", "500m"), tmp_path)[1]
    assert papers["Averne government bonds"]["face"] == "1.8bn"
    assert {"amount": "200m", "class": "other_assets"}.items() <= papers["Averne government bonds, pledged"].items()


def test_a_loan_from_the_central_bank_is_on_what_is_lodged(tmp_path):
    sheets = put(example(), "funding", "Accruals and provisions", "Amount", "20m")
    terms = {"Amount": "80m", "Collateral": "business loan notes", "Face": "100m", "Matures": "day 12"}
    book = play_of(
        desk.start(imported(add(sheets, "funding", Name="Window", Type="central bank", **terms), tmp_path)[0])
    ).state.book
    assert [(each.under, each.lots) for each in book.live(Obligation) if each.title == "Window"] == [
        ("Q-3", ("LOT-3",))
    ]


@pytest.mark.parametrize("days", ["1", "2", "3"])
def test_two_sheets_are_enough(tmp_path, days):
    bank = [["Setting", "Value"], ["Name", "Tiny"], ["Currency", "£"], ["First day", "6 March 2027"], ["Days", days]]
    bank += [["Equity", "5m"], ["OIS", "-0.5%"], ["Minimum cash", "6m"]]
    out, told = imported({"bank": bank, "positions": [["Name", "Type", "Amount"], ["Till", "cash", "5m"]]}, tmp_path)
    assert "the case opens on 8 Mar 2027" in "".join(told.notes)
    assert "the bank is GBP 1m short of its limit" in told.notes[-1]
    assert "twins" not in out.read_text()


def test_risks_that_exclude_each_other_get_no_twin(tmp_path):
    assert "twins" not in case_of(put(example(), "risks", "Others follow", "Odds if given", "0%"), tmp_path)[0]


def test_a_small_bill_does_not_make_its_whole_group_mature(tmp_path):
    sheets = put(example(), "bank", "Equity", "Value", "1104m")
    terms = {"Type": "security", "Class": "sovereign", "Level": "1", "Held_at": "cost", "Price": "100"}
    for amount, matures in [("1m", "day 3")] * 4 + [("300m", "2037-01-15")]:
        add(sheets, "positions", Name="Bill", Amount=amount, Matures=matures, **terms)
    group = case_of(sheets, tmp_path)[1]["Sovereign securities, level 1, at cost (5 rows)"]
    assert (group["face"], group["maturity"]) == ("304m", "2037-01-15")


@pytest.mark.parametrize("seed", [1, *(pytest.param(each, marks=pytest.mark.long) for each in range(2, 12))])
def test_grouping_keeps_the_totals_the_ratios_and_what_is_named(tmp_path, monkeypatch, seed):
    sheets = large(250, seed)
    out, grouped = imported(sheets, tmp_path)
    monkeypatch.setattr(grouping.Grouper, "_grouped", lambda self, lines, *rest: lines)
    whole_out, whole = imported(sheets, tmp_path)
    assert grouped.opening[:2] == pytest.approx(whole.opening[:2], rel=1e-8)
    assert "small rows were grouped" in grouped.notes[-1]
    assert "small rows were grouped" in out.read_text()
    runs = [play_of(desk.start(each)) for each in (out, whole_out)]
    small, big = (each.state.book for each in runs)
    assert small.balances == big.balances
    assert len(small.live(Lot)) < len(big.live(Lot)) / 4
    assert {"Solvane Chemicals", "Company reserves"} <= {each.title for each in small.live(Deposit)}

    def called_for(book):
        return sum(
            float(each["fields"]["amount"]) for risk in ("RISK-1", "RISK-2") for each in book[risk].brings["documents"]
        )

    assert called_for(small) == pytest.approx(called_for(big), abs=0.01)
