"""Seeded raw sheets with scattered components, for judging layouts on more than the samples."""

import argparse
from datetime import date, timedelta
from pathlib import Path
from random import Random

import xlsxwriter
from xlsxwriter.utility import xl_range_abs

WORDS = """north coastal central retail online wholesale premium basic annual spare steel timber freight
    service repair licence support design training storage packaging hardware catering printing""".split()
MEASURES = [
    "Units",
    "Revenue",
    "Cost",
    "Margin",
    "Forecast",
    "Hours booked",
    "Returns",
    "Average price",
    "Q1",
    "Q2",
]
FACTS = [
    ("Prepared by", "Finance team"),
    ("Region", "Northern"),
    ("Version", 3),
    ("Status", "Draft for review"),
]


def phrase(random, most):
    return " ".join(random.sample(WORDS, random.randint(1, most))).capitalize()


def table(random):
    measures, dated, noted = (
        random.sample(MEASURES, random.randint(1, 5)),
        *(random.random() < p for p in (0.3, 0.2)),
    )
    scales = [10 ** random.randint(1, 6) for _ in measures]
    rows = [
        [random.choice(["Item", "Product", "Cost centre"]), *measures, *["Due"] * dated, *["Remark"] * noted]
    ]
    for _ in range(random.choice([3, 4, 5, 6, 8, 10, 12, 15, 24])):
        due = [date(2026, 1, 5) + timedelta(random.randrange(300))] * dated
        rows.append([phrase(random, 3), *map(random.randrange, scales), *due, *[phrase(random, 9)] * noted])
    return rows


def write_raw_sheet(path, seed, components=None):
    random = Random(seed)
    count = components or random.randint(4, 12)
    kinds = ["table", "title"]
    kinds += random.choices(["table", "summary", "facts", "chart"], [3, 2, 1, 3], k=count - 2)
    taken, tables = [], []

    def spot(rows, columns):
        for attempt in range(10_000):
            top, left = random.randrange(20 + count * 3 + attempt // 10), random.randrange(10 + count)
            if all(
                top > b + 2 or t > top + rows + 1 or left > r + 2 or s > left + columns + 1
                for t, s, b, r in taken
            ):
                break
        taken.append((top, left, top + rows - 1, left + columns - 1))
        return top, left

    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet, thousands = book.add_worksheet("Data"), book.add_format({"num_format": "#,##0"})
        for kind in kinds:
            labels, figures, values = random.choice(tables) if tables else (None,) * 3
            if kind == "chart":
                chart = book.add_chart({"type": random.choice(["column", "line", "pie", "bar"])})
                chart.add_series({"categories": f"=Data!{labels}", "values": f"=Data!{figures}"})
                anywhere = random.randrange(40), random.randrange(16)
                sheet.insert_chart(*(anywhere if random.random() < 0.5 else spot(15, 8)), chart)
                continue
            if kind == "summary":
                results = {
                    "SUM": sum(values),
                    "AVERAGE": sum(values) / len(values),
                    "MAX": max(values),
                    "MIN": min(values),
                }
                names = list(results)[: random.randint(2, 4)]
                rows = [[name.title(), (f"={name}({figures})", results[name])] for name in names]
            else:
                rows = {
                    "table": table(random),
                    "facts": FACTS[: random.randint(2, 4)],
                    "title": [[phrase(random, 3) + " report"]],
                }[kind]
            top, left = spot(len(rows), len(rows[0]))
            for r, row in enumerate(rows, top):
                for c, value in enumerate(row, left):
                    if isinstance(value, tuple):
                        sheet.write_formula(r, c, value[0], thousands, value[1])
                    else:
                        sheet.write(r, c, value, thousands if isinstance(value, int) else None)
            if kind == "table":
                ranges = (xl_range_abs(top + 1, c, top + len(rows) - 1, c) for c in (left, left + 1))
                tables.append((*ranges, [row[1] for row in rows[1:]]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, nargs=2, default=(2000, 2100), metavar=("FIRST", "AFTER"))
    parser.add_argument("--components", type=int, help="4 to 12 at random if not given")
    folder, seeds, components = vars(parser.parse_args()).values()
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(*seeds):
        write_raw_sheet(folder / f"raw-{seed:03}.xlsx", seed, components)
