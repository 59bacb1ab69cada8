"""What a model changed, and what it cost, in a few lines for the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from textwrap import wrap
from typing import Any

from .words import LINE_LENGTH, listed

_LABEL = 10  # characters
_LAYOUT_WORDS = {"model": "placed the components", "search+model": "sized the columns and rows"}
_WRONG_FORM = "use a larger model, or a server that enforces JSON schemas"
_REMEDIES = {
    "cut off": "raise the model's max_tokens, or the server's context size",
    "prompt too long": "raise the server's context size",
    "timed out": "raise --model-timeout",
    "empty": _WRONG_FORM,
    "not JSON": _WRONG_FORM,
    "invalid": _WRONG_FORM,
}


def model_lines(model: Mapping[str, Any] | None) -> Iterator[str]:
    """Says what the model did to each sheet. `model` is that field of a workbook's report."""
    if model is None:
        return
    name, sheets = model["name"], model["sheets"]
    if changed := [sheet for sheet, outcome in sheets.items() if outcome["changed"]]:
        yield f"{name} changed {listed(changed)}:"
    elif sheets:
        yield f"{name} changed nothing:"
    else:
        yield f"{name} changed nothing: no sheet that it may see needed its help"
    for sheet, outcome in sheets.items() if not _all_were_dropped(model) else ():
        yield from _detail("on", f"{sheet}: {_what_it_did(outcome)}")
        if outcome["refused"]:
            yield from _detail("refused", f"{sheet}: {listed(outcome['refused'])}")
    for sheet, why in model["withheld"].items():
        yield from _detail("not sent", f"{sheet}: {why}")
    yield from usage_lines(model)


def usage_lines(model: Mapping[str, Any]) -> Iterator[str]:
    """Gives each stage's cost and, if no reply could be used, the reason and what to do about it."""
    reasons: Counter[str] = Counter()
    for stage, usage in model["stages"].items():
        reasons.update(usage["dropped"])
        tokens = usage["input_tokens"] + usage["output_tokens"]
        cost = f"replies {usage['replies']}, tokens {tokens}, {usage['seconds']:.1f} s"
        yield from _detail(
            stage, cost + (f"; dropped {_counts(usage['dropped'])}" if usage["dropped"] else "")
        )
    if _all_were_dropped(model):
        remedy = _REMEDIES.get(reasons.most_common(1)[0][0], "see the replies with --trace DIR")
        yield from _detail("failed", f"every reply was dropped ({_counts(reasons)}); {remedy}")


def _what_it_did(outcome: Mapping[str, Any]) -> str:
    done = [f"read {listed(outcome['corrections'])}"] if outcome["corrections"] else []
    if outcome["proposer"] in _LAYOUT_WORDS:
        done.append(_LAYOUT_WORDS[outcome["proposer"]])
    if done and not outcome["changed"]:
        done[-1] += ", to no effect"
    if outcome["layouts"] and outcome["proposer"] != "model":
        done.append("none of its layouts was better")
    return "; ".join(done) or "made no correction"


def _all_were_dropped(model: Mapping[str, Any]) -> bool:
    replies = sum(each["replies"] for each in model["stages"].values())
    dropped = sum(sum(each["dropped"].values()) for each in model["stages"].values())
    return 0 < replies <= dropped


def _counts(dropped: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in dropped.items())


def _detail(label: str, text: str) -> list[str]:
    lead = f"  {label:<{_LABEL}}"
    return wrap(
        text, LINE_LENGTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )
