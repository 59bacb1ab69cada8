"""A workbook at each stage on its way to a new layout, for tests of one rule at a time."""

from sheetdesigner.sheet.arrange.pieces import build_scene
from sheetdesigner.sheet.constrain.safety import find_move_limits
from sheetdesigner.sheet.draft import Draft
from sheetdesigner.sheet.job import Job, Settings
from sheetdesigner.sheet.measure.ruler import digit_width
from sheetdesigner.xlsx.address import Area
from sheetdesigner.xlsx.references.dependencies import Dependencies
from sheetdesigner.xlsx.workbook import read_workbook


def job_of(data):
    book = read_workbook(data, digit_width)
    return Job(Dependencies(book), book.sheets["Data"], Settings())


def limits_of(job, pins=()):
    return find_move_limits(job.before, job.demands, [Area.parse(each) for each in pins])


def scene_of(data, pins=()):
    """Pieces are numbered in reading order, with the drawings last."""
    job = job_of(data)
    return build_scene(job, Draft(job.before), limits_of(job, pins))
