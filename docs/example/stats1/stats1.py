# %% [markdown]
# # Centre and spread
#
# ### Question 1 ({{q1.points}})
#
# The mean of $n$ numbers is their sum divided by $n$.

# %%
import numpy as np


# %%
def mean(x: np.ndarray) -> float:
    """Return the mean of the vector x."""
    # BEGIN SOLUTION
    return x.sum() / len(x)
    # END SOLUTION


# %%
grader.check("q1")

# %% [markdown]
# ### Question 2 ({{q2.points}})
#
# The sample variance is the sum of the squared distances from the mean, divided by $n - 1$.


# %%
def variance(x: np.ndarray) -> float:
    """Return the sample variance of the vector x."""
    # BEGIN SOLUTION
    return ((x - mean(x)) ** 2).sum() / (len(x) - 1)
    # END SOLUTION


# %%
grader.check("q2")

# %% [markdown]
# ### Question 3 ({{q3.points}})
#
# You add 5 to every number. The variance **a.** grows by 5, **b.** grows by 25, **c.** stays.

# %%
answer_shift = "c"  # SOLUTION

# %%
grader.check("q3")

# %% [markdown]
# ### Question 4 ({{q4.points}})
#
# Set `z` to the heights' distances from their mean, in sample standard deviations. Set `n_unusual`
# to the number of them that are more than 2 away.

# %%
heights = np.loadtxt("data/heights.txt")
z = (heights - mean(heights)) / np.sqrt(variance(heights))  # SOLUTION
n_unusual = np.sum(np.abs(z) > 2)  # SOLUTION

# %%
grader.check("q4")
