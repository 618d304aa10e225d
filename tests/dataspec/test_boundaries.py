import numpy as np

from beamgauge.dataspec.boundaries import _balanced, boundaries

TINY = float(np.nextafter(np.float32(0), np.float32(1)))


def walked(counts, bins):
    """The rule, one value at a time."""
    is_heavy = [count >= sum(counts) // bins for count in counts]
    slots = max(1, bins - sum(is_heavy))
    mass = sum(count for count, heavy in zip(counts, is_heavy, strict=True) if not heavy)
    run, target = 0, mass // slots
    for i, count in enumerate(counts[:-1]):
        run, mass = run + count, mass - count * (not is_heavy[i])
        if is_heavy[i] or run >= target or (is_heavy[i + 1] and run >= max(1, target // 2)):
            yield i
            run = 0
            if not is_heavy[i]:
                slots = max(1, slots - 1)
                target = mass // slots


def test_searching_finds_the_bins_that_walking_does():
    random = np.random.default_rng(0)
    for _ in range(500):
        counts = random.zipf(random.uniform(1.5, 4), random.integers(2, 60))
        bins = int(random.integers(1, len(counts)))
        assert list(_balanced(counts, bins)) == list(walked(counts.tolist(), bins)), (counts, bins)


def test_cuts_between_huge_values_are_finite():
    values = np.float32([2e38, 3e38])
    assert float(np.float32(values.astype(float).mean())) in boundaries(
        values, np.array([3, 9]), 2.75e38, 255, 3
    )


def test_too_few_values_for_a_bin_leave_the_special_points():
    cuts = boundaries(np.float32([-1, 1]), np.array([1, 1]), 0.0, 4, 100)
    assert cuts == [-TINY, TINY]
    assert boundaries(np.float32([]), np.array([], int), np.nan, 255, 3) == [-TINY, TINY]
