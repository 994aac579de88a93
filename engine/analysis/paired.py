"""The difference between two models that were trained on the same seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
_TEST_TO_TRAIN = 15 / 70


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float


def paired_difference(
    differences: Sequence[float], shared_variance: float = 0.0, confidence: float = CONFIDENCE
) -> Difference:
    """The mean and its t interval, from two seeds or more.

    The seeds split one data set, so their results are not independent. The variance is widened
    for that as by Nadeau and Bengio (2003). `shared_variance` is of an error that all seeds share.
    """
    count, mean = len(differences), float(np.mean(differences))
    error = np.sqrt(np.var(differences, ddof=1) * (1 / count + _TEST_TO_TRAIN) + shared_variance)
    reach = float(stats.t.ppf((1 + confidence) / 2, count - 1) * error)
    return Difference(mean, mean - reach, mean + reach)


def paired_p_value(differences: Sequence[float]) -> float:
    """Of the usual two-sided paired t-test, which takes the seeds as independent."""
    if not np.ptp(differences):
        return float(differences[0] == 0)
    return float(stats.ttest_1samp(differences, 0).pvalue)
