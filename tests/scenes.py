"""A workbook at each stage on its way to a new layout, for tests of one rule at a time."""

from dataclasses import replace

from sheetdesigner.sheet.arrange.charge import Charge
from sheetdesigner.sheet.arrange.page import Page
from sheetdesigner.sheet.arrange.pieces import build_scene
from sheetdesigner.sheet.constrain.safety import find_move_limits
from sheetdesigner.sheet.draft import Draft
from sheetdesigner.sheet.job import Job, Settings
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.sheet.readings import Readings
from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.opening import open_workbook
from sheetdesigner.xlsx.references.dependencies import Dependencies


def job_of(data, shapes_are_controls=False):
    book = open_workbook(data, digit_width)
    if shapes_are_controls:  # XlsxWriter cannot draw one as Excel does
        drawings = book.sheets["Data"].drawings
        drawings[:] = [replace(each, kind="control") for each in drawings]
    return Job(Readings(Dependencies(book)), book.sheets["Data"], Settings())


def limits_of(job, pins=()):
    return find_move_limits(job.before, job.demands, [Area.parse(each) for each in pins])


def scene_of(data, pins=()):
    """Pieces are numbered in reading order, with the drawings last."""
    job = job_of(data)
    draft = Draft(job.before)
    charge = Charge(0, "", is_scattered=True)
    return build_scene(Page(job, draft, draft.drawings()), draft, limits_of(job, pins), charge)
