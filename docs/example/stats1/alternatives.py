import statistics

from svmkit.checks import alternative


@alternative("mean")
def mean_from_the_library(x):
    return statistics.fmean(x)


@alternative("variance")
def variance_of_pairs(x):
    return sum((a - b) ** 2 for a in x for b in x) / (2 * len(x) * (len(x) - 1))
