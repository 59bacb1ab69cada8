"""Criteria and defects for a folder: as it is, after LibreOffice's AutoFit, and after SheetDesigner.

    python -m benchmarks.evaluate FOLDER [--plot P.png] [--rearrange] [--model NAME [--base-url URL]]

Every variant's file is read and scored afresh. With a model, the ablations are all those of the paper's
table 2.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from sheetdesigner import InputError, design, score
from sheetdesigner.options import Method

from .peers import autofit

ABLATIONS = ["reflection", "ranker"]
MODEL_ABLATIONS = ["search", "topic", "rule-reflection", "vision-reflection", "vision"]


def rows(variant, file, workbook):
    for sheet in score(workbook):
        names = {"variant": variant, "file": file.name, "sheet": sheet.name}
        yield names | vars(sheet.score) | vars(sheet.defects) | {"defects": sheet.defects.total}


def measure(files, options):
    found, pins = [], []
    with tempfile.TemporaryDirectory() as scratch:
        autofit(files, Path(scratch))
        for file in files:
            try:
                found += [
                    *rows("input", file, file),
                    *rows("AutoFit", file, Path(scratch, f"{file.stem}.xlsx")),
                ]
            except InputError as error:  # LibreOffice sometimes writes XML that is not well-formed
                print("Left out:", error)
                continue
            result = design(file, **options)
            found += rows("SheetDesigner", file, result.workbook)
            pins += [each.pinned for sheet in result.report.sheets for each in sheet.components]
            for part in ABLATIONS + MODEL_ABLATIONS * bool(options["model"]):
                found += rows(
                    f"no {part}", file, design(file, **options, method=Method(without=[part])).workbook
                )
    return pd.DataFrame(found), pd.Series(pins, dtype=object)


def summarise(table):
    variants = table.groupby("variant", sort=False)
    criteria = variants[list(table.loc[:, "total":"overlap"])].mean()
    criteria.insert(1, "median", variants["total"].median())
    criteria.insert(
        2, "worst 5%", variants["total"].agg(lambda totals: totals[totals <= totals.quantile(0.05)].mean())
    )
    kinds = list(table.loc[:, "cut_text":"charts_over_charts"])
    defects, books = variants[kinds].sum(), table.groupby(["variant", "file"], sort=False)[kinds].sum()
    defects["workbooks with any"] = books.any(axis=1).groupby("variant").sum()
    defects["made worse"] = pd.Series(
        {name: books.loc[name].gt(books.loc["input"]).any(axis=1).sum() for name in defects.index}
    )
    return criteria, defects


def plot(table, path):
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, totals in table.groupby("variant", sort=False)["total"]:
        axes.ecdf(totals.clip(lower=0), label=name)
    axes.set(xlabel="Score, out of 6 (below 0 shown as 0)", ylabel="Share of sheets at or below", xlim=(0, 6))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--rearrange", action="store_true")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    arguments = vars(parser.parse_args())
    folder, picture = arguments.pop("folder"), arguments.pop("plot")
    results, reasons = measure(sorted(folder.glob("*.xls[xm]")), arguments)
    print(*(each.round(3).to_string() for each in summarise(results)), sep="\n\n")
    print(f"\n{reasons.notna().mean():.1%} of {len(reasons)} components are pinned on one axis or both:")
    for reason, count in reasons.dropna().str.split("; ").str[0].value_counts().items():
        print(f"{count / len(reasons):6.1%} {reason}")
    if picture:
        plot(results, picture)
