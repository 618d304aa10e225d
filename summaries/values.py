"""From the accumulators of one feature to what they tell of its lists, numbers and strings."""

import math

from ..accumulators.accumulator import Group, Subject
from ..accumulators.features.numbers import Moments, Norms, Ranks
from ..accumulators.features.shape import Shape
from ..accumulators.features.strings import (
    ExactCounts,
    Frequencies,
    TextLengths,
    TextShapes,
    most_listed,
)
from ..core.options import StatsOptions
from .distribution import Distribution
from .feature import Form, Level, Numbers, Text


def levels_of(shape: Shape, parents: float, subject: Subject) -> tuple[Level, list[Level]]:
    """The lists taken flat, and at each depth. `parents` is how many there could be."""
    flat = _level(shape.flat or shape, parents, subject)
    if shape.inner is None:
        return flat, [flat]
    levels = []
    for lists in shape.levels():
        levels.append(_level(lists, parents, subject))
        parents = lists.tally.total
    return flat, levels


def _level(shape: Shape, parents: float, subject: Subject) -> Level:
    tally = shape.tally
    counts: list = [tally.count, max(parents - tally.count, 0), tally.total]
    if subject.weighted:
        return Level(*counts)
    present, missing, total = map(int, counts)
    if not present:
        return Level(present, missing, total)
    extremes = tally.shortest, tally.longest
    lengths = Distribution(*shape.ranks.items(), shape.ranks.exact).anchored(extremes, tally.count)
    return Level(present, missing, total, *extremes, lengths)


def numbers_of(group: Group) -> Numbers:
    moments: Moments = group[Moments.section]
    ranks: Ranks = group[Ranks.section]
    distribution = Distribution(*ranks.items(), ranks.exact)
    distribution = distribution.anchored(moments.extremes, moments.weight)
    numbers = Numbers(
        zeros=moments.zeros,
        nans=moments.nans,
        infinities=moments.negative_infinities + moments.positive_infinities,
        distribution=distribution,
        points=distribution.thinned(),
        norms=_sampled(group.get(Norms.section)),
        is_sketched=not ranks.exact,
    )
    ends: list[float] = []
    if moments.weight:
        numbers.mean, numbers.deviation = moments.mean, moments.deviation
        ends += moments.extremes
    if moments.negative_infinities:
        ends.append(-math.inf)
    if moments.positive_infinities:
        ends.append(math.inf)
    if ends:
        numbers.extremes = min(ends), max(ends)
    if len(distribution.values):
        numbers.median = float(distribution.quantiles(2)[1])
    return numbers


def text_of(group: Group, subject: Subject, form: Form, options: StatsOptions) -> Text:
    if Frequencies.section not in group:  # Its lists are all empty, so it has no kind.
        return Text()
    text, counts = Text(), []
    frequencies: Frequencies = group[Frequencies.section]
    if frequencies.exact:
        counts, text.distinct = frequencies.heaviest(0), len(frequencies)
    elif exact := group.get(ExactCounts.section):
        counts, text.distinct = exact.heaviest(most_listed(options)), exact.distinct
    else:
        counts, text.distinct = frequencies.heaviest(most_listed(options)), frequencies.distinct
        text.count_error = frequencies.floor

    if form == "strings":
        least = _least_listed(subject, options)
        # Ties go by descending bytes, as in TFDV.
        text.counts = {value: n for n, value in sorted(counts, reverse=True) if n >= least}
    if (lengths := group.get(TextLengths.section)) and (tally := lengths.tally).count:
        text.mean_length, text.invalid = tally.total / tally.count, lengths.invalid
        text.shortest, text.longest = tally.shortest, tally.longest
        text.distinct = min(text.distinct, int(tally.count))  # An estimate may overshoot.
    if shapes := group.get(TextShapes.section):
        text.lengths, text.traits = _sampled(shapes), shapes.traits
    return text


def _sampled(ranks: Norms | TextShapes | None) -> Distribution | None:
    """A sample's distribution, or None if it is empty or an older release drew none."""
    distribution = ranks and Distribution(*ranks.items(), exact=False)
    return distribution if distribution and len(distribution.values) else None


def _least_listed(subject: Subject, options: StatsOptions) -> float:
    """The least count of a listed value. All are listed, unless a threshold hides rare ones."""
    if not subject.weighted:
        return options.frequency_threshold
    return options.weighted_frequency_threshold if options.frequency_threshold > 1 else -math.inf
