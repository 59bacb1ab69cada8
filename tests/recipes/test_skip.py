"""Any pass can be turned off, and the others then do what they did before."""

import pytest
from books import FRUIT, add_chart, load, make, put

from sheetdesigner import UsageError, check, design
from sheetdesigner.sheet.passes import PASSES

HEADINGS = ["Customer", "Revenue", "Cost", "Share", *(f"Remark on the order, part {n}" for n in range(5))]
ORDERS = [HEADINGS] + [
    [
        f"Customer with a long name {n}",
        12345.5 + n**3 % 97,
        999.25 + n**2 % 89,
        (n + 50) / 777,
        *["Sent by road"] * 5,
    ]
    for n in range(1, 61)
]
# What each pass leaves in the plan, and nothing else does.
TRACES = {
    "numbers": lambda plan: any(look.number_format for look, _ in plan.restyles),
    "look": lambda plan: any(look.fill for look, _ in plan.restyles) or plan.frozen,
    "filter": lambda plan: plan.filter,
    "arrange": lambda plan: plan.moves or (plan.placements and plan.placements[0].start.column > 2),
    "fit": lambda plan: plan.widths or plan.heights,
    "charts": lambda plan: plan.charts,
    "print": lambda plan: plan.printing,
}


def orders():
    """A long list, and a second sheet with a chart on top of its table."""

    def more(book, _):
        put(sheet := book.add_worksheet("Fruit"), "A1", FRUIT)
        add_chart(book, sheet, "B2", "=Fruit!$B$2:$B$5")

    return make(more, A1=ORDERS)


def traces(**options):
    plans = design(orders(), **options).plans
    return {name for name, trace in TRACES.items() if any(map(trace, plans))}


def test_every_pass_has_work_in_this_workbook():
    assert traces() == set(PASSES)


@pytest.mark.parametrize("name", PASSES)
def test_a_skipped_pass_leaves_the_others_whole(name):
    assert traces(skip=[name]) == set(PASSES) - {name}


def test_the_formats_are_the_same_without_the_look():
    whole, plain = (load(design(orders(), skip=skip)) for skip in ([], ["look"]))
    assert [cell.number_format for cell in plain[2]] == [cell.number_format for cell in whole[2]]
    assert plain["A1"].fill.fill_type is None and not plain["A1"].font.b


def test_skipping_everything_changes_nothing():
    data = orders()
    assert design(data, skip=",".join(PASSES)).workbook == data
    assert check(data, skip=PASSES) == []


def test_the_users_own_format_applies_though_numbers_are_skipped():
    sheet = load(design(orders(), skip="numbers", formats={"Cost": "0.0"}))
    assert (sheet["B2"].number_format, sheet["C2"].number_format) == ("General", "0.0")


def test_a_wrong_name_is_refused_with_the_right_ones():
    with pytest.raises(UsageError, match="no pass 'colours'; choose from numbers, look"):
        design(orders(), skip="print, colours")
    with pytest.raises(UsageError, match="contradict"):
        design(orders(), skip="arrange", rearrange=True)
