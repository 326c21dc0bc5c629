import numpy as np
from stats1 import variance

from svmkit.checks import mistake


@mistake("mean")
def median_for_mean(x):
    """You return the middle number. How does a very large one move the mean?"""
    return np.median(x)


@mistake("variance")
def divided_by_n(x):
    """Your result is a little too small. Look at the divisor again."""
    return variance(x) * (len(x) - 1) / len(x)
