"""The verdict in words, for someone who buys recognisers, and what to know before trusting it."""

import re
from collections.abc import Iterator, Sequence

from werflow.core.errors import listed
from werflow.core.wording import counted
from werflow.scoring.measures.base import AVERAGES, Average, Scale
from werflow.scoring.measures.wer import SESSION_MEAN, WER
from werflow.scoring.points import amount_text, point
from werflow.statistics.paired import FEWEST_TO_TEST
from werflow.statistics.results import Answer, CellResult, Disagreement, Summary

MOST_NAMED = 4
MOST_SUSPECTS = 5


def span(interval: list[float] | None, decimals: int = 1) -> str:
    return "" if interval is None else f"{interval[0]:z.{decimals}f} to {interval[1]:z.{decimals}f}"


def answer(cell: CellResult, figure: str) -> Answer:
    """Results of version 0.1.0 hold none, and never showed a cell to be as good."""
    versus = cell.versus_best[figure]
    return versus.answer or ("best" if versus.best == cell.cell else "undecided" if versus.tied else "worse")


def ranked(summary: Summary, figure: str) -> list[CellResult]:
    """The cells that have the figure, best first."""
    cells = [cell for cell in summary.cells if figure in cell.versus_best]
    return sorted(cells, key=lambda cell: (answer(cell, figure) != "best", abs(cell.versus_best[figure].difference)))


def standing(cell: CellResult, figure: str) -> str:
    return answer(cell, figure).replace("_", " ")


def standing_note(summary: Summary) -> str:
    margin = amount_text(summary.measures[0], summary.statistics.margin)
    return (
        f"A system is worse if any other is shown to beat it, as good if it is shown to be within {margin} of the "
        "best, and otherwise undecided."
    )


def scale_of(summary: Summary, figure: str) -> Scale:
    return next(scale for scale in summary.measures if figure in map(scale.figure, scale.averages))


def noun_of(scale: Scale) -> str:
    """A title such as `amounts right` heads a column, but needs `share of` in a sentence."""
    counts_things = scale.unit == "%" and " " in scale.title and not re.search("share|rate|WER", scale.title)
    return f"share of {scale.title}" if counts_things else scale.title


def figure_text(summary: Summary, cell: CellResult, figure: str, *, unit: bool = True) -> str:
    """Such as `12.0% (9.5 to 16.8)`."""
    decimals, sign = (1, "%") if (own := scale_of(summary, figure).unit) == "%" else (2, f" {own}")
    interval = span(cell.intervals.get(figure), decimals)
    return f"{cell.value(figure):z.{decimals}f}{sign * unit}" + f" ({interval})" * bool(interval)


def verdict(summary: Summary, figure: str = SESSION_MEAN) -> tuple[str, str]:
    """Which cell is best, and how the others stand."""
    scale = scale_of(summary, figure)
    best, *others = ranked(summary, figure)
    value = figure_text(summary, best, figure)
    title = noun_of(scale)
    if not others:
        return f"{best.cell} has a {title} of {value}.", ""
    lead = f"{best.cell} has the {'highest' if scale.higher_is_better else 'lowest'} {title}, {value}."
    return lead, " ".join([*_standings(summary, others, figure), *_reservations(summary, figure)])


def _standings(summary: Summary, others: list[CellResult], figure: str) -> Iterator[str]:
    scale, noun = scale_of(summary, figure), summary.statistics.call_noun
    margin = summary.statistics.margin * point(scale)

    def those(wanted: Answer) -> list[CellResult]:
        return [cell for cell in others if answer(cell, figure) == wanted]

    def subject(cells: list[CellResult], everything: str) -> str:
        if len(cells) == len(others) > 1:
            return everything
        return f"{named([cell.cell for cell in cells])} {'is' if len(cells) == 1 else 'are'}"

    def sentence(cells: list[CellResult], rest: str) -> str:
        return f"{subject(cells, 'Every other system is')} {rest}."

    if good := those("as_good"):
        yield sentence(good, f"as good, within {amount_text(scale, margin)}")
    if open_ := those("undecided"):
        needed = sorted({count for cell in open_ if (count := cell.versus_best[figure].more_calls)})
        remedy = ""
        if needed:
            fewest = f"{needed[0]:,} to " * (len(needed) > 1)
            speakers = ", with new speakers," * summary.statistics.resample_by.startswith("speaker")
            remedy = f": about {fewest}{counted(needed[-1], f'more {noun}')}{speakers} would settle it"
        elif summary.statistics.units < FEWEST_TO_TEST:
            remedy = f": a comparison needs at least {FEWEST_TO_TEST} {summary.statistics.resample_by}s"
        yield f"There is too little data to say whether {subject(open_, 'the others are')} worse or as good{remedy}."
    close = [c for c in those("worse") if (i := c.versus_best[figure].interval) and max(map(abs, i)) <= margin]
    if close:
        yield sentence(close, f"worse, but by less than {amount_text(scale, margin)}")
    if far := [cell for cell in those("worse") if not any(cell is other for other in close)]:
        many = len(others) > len(far) > MOST_NAMED
        yield f"The other {len(far)} are worse." if many else sentence(far, "worse")


def setbacks(summary: Summary, cell: CellResult) -> Iterator[tuple[Scale, Average]]:
    """Where a cell is more than the margin behind: in an average of the WER, or provably in another measure."""
    for scale in summary.measures:
        is_wer = scale.name == WER.name
        for average in scale.averages if is_wer else scale.averages[:1]:
            versus = cell.versus_best.get(scale.figure(average))
            behind = versus and abs(versus.difference) > summary.statistics.margin * point(scale)
            if versus and behind and (is_wer or not versus.tied):
                yield scale, average


def _reservations(summary: Summary, figure: str) -> Iterator[str]:
    """What one WER can hide of a system that it recommends, such as long calls cut short, or wrong digits."""
    if scale_of(summary, figure).name != WER.name:
        return
    behind: dict[str, list[str]] = {}
    for cell in ranked(summary, figure):
        for scale, average in setbacks(summary, cell) if answer(cell, figure) in ("best", "as_good") else ():
            behind.setdefault(scale.figure(average), []).append(cell.cell)
    for at, (other, names) in enumerate(behind.items()):
        scale, best = scale_of(summary, other), ranked(summary, other)[0].cell
        where = f"in {scale.title}" if scale.name != WER.name else f"when {weighing(summary, _average_of(other))}"
        margin = amount_text(scale, summary.statistics.margin * point(scale))
        verb = "is" if len(names) == 1 else "are"
        yield f"{'And' if at else 'But'} {where}, {named(names)} {verb} more than {margin} behind {best}."


def _average_of(figure: str) -> Average:
    return next(average for average in AVERAGES if figure.endswith(f"_{average}"))


def weighing(summary: Summary, average: Average) -> str:
    thing = {"session_mean": "session", "pooled": "word", "group_mean": summary.group_by}[average]
    return f"every {thing} counts the same"


def named(names: Sequence[str]) -> str:
    shown = names if len(names) <= MOST_NAMED else [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def cautions(summary: Summary) -> list[str]:
    return [*suspect_sentences(summary), *(disagreement_sentence(summary, each) for each in summary.disagreements)]


def suspect_sentences(summary: Summary, most: int = MOST_SUSPECTS) -> list[str]:
    sentences = [f"Check '{each.session}', which is still scored: {each.reason}." for each in summary.suspects[:most]]
    if rest := summary.suspects[most:]:
        sentences.append(
            f"The data also looks broken in {listed((each.session for each in rest), 3)}. "
            "summary.json lists all of them under suspects."
        )
    return sentences


def disagreement_sentence(summary: Summary, disagreement: Disagreement) -> str:
    scale = scale_of(summary, disagreement.headline)
    first, second = (
        f"{ranked(summary, figure)[0].cell} has the best {noun_of(scale)} when {weighing(summary, _average_of(figure))}"
        for figure in (disagreement.headline, disagreement.average)
    )
    sessions = listed(disagreement.sessions)
    cause = f"Without {sessions} they would agree." if disagreement.decisive else f"It comes most from {sessions}."
    return f"The averages disagree: {first}, but {second}. {cause}"
