"""Large sheets are read, measured, written and checked on two threads, and no result may show that."""

import sys
import time

import pytest
from books import make

from sheetdesigner import design
from sheetdesigner.core import threads
from sheetdesigner.core.arrays import BATCH


def test_results_come_in_the_order_of_their_items_and_so_do_errors():
    def work(number):
        time.sleep(0.02 * (number % 2 == 0))  # Each odd item overtakes the one before it.
        if number >= 4:
            raise ValueError(number)
        return number

    results = threads.map_in_threads(work, range(9))
    assert [next(results) for _ in range(4)] == [0, 1, 2, 3]
    with pytest.raises(ValueError, match="4"):
        next(results)


def test_a_large_sheet_comes_out_the_same_however_its_threads_take_turns(monkeypatch):
    def orders(book, sheet):
        sheet.write_row("C5", ["Customer", "Units", "Price", "Total"])
        for row in range(5, BATCH * 2 // 3):
            sheet.write_row(row, 2, [f"Name {chr(0x100 + row % 900)}", row % 977, row / 7])
            sheet.write_formula(row, 5, f"=D{row + 1}*E{row + 1}", None, row % 977 * row / 7)

    data, usual = make(orders), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        hurried = design(data, rearrange=True)
    finally:
        sys.setswitchinterval(usual)
    monkeypatch.setattr(threads, "_THREADS", 1)
    in_turn = design(data, rearrange=True)
    assert hurried.plans[0].moves
    assert (hurried.workbook, hurried.report) == (in_turn.workbook, in_turn.report)
