"""Wrong solutions of questions 10 to 12. A name is a mistake's id, and a docstring its hint.

A function imported from hw2 is the reference's version.
"""

import numpy as np
from hw2 import fit_naive_bayes, log_odds, sample_naive_bayes, sigmoid

from svmkit.checks import mistake

# Question 10


def of_each_class(statistic, X, y):
    return np.array([statistic(X[y == label]) for label in (-1, 1)])


def with_variances(variances, X, y):
    priors, means, _ = fit_naive_bayes(X, y, 0)
    return priors, means, variances


@mistake("fit_naive_bayes")
def classes_swapped(X, y, smoothing):
    """Your two classes are the wrong way round. Index 0 is the class −1."""
    return fit_naive_bayes(X, -y, smoothing)


@mistake("fit_naive_bayes")
def classes_in_order_of_appearance(X, y, smoothing):
    """Your index 0 is whichever class comes first in y. It must always be the class −1."""
    return fit_naive_bayes(X, -y[0] * y, smoothing)


@mistake("fit_naive_bayes")
def class_zero_sought(X, y, smoothing):
    """You find no points for the first class. Its index is 0, but its label is −1."""
    classes = [X[y == 0], X[y == 1]]
    means = np.array([rows.mean(axis=0) for rows in classes])
    variances = np.array([rows.var(axis=0) + smoothing for rows in classes])
    return [len(rows) / len(X) for rows in classes], means, variances


@mistake("fit_naive_bayes")
def counts_for_priors(X, y, smoothing):
    """Your priors are counts. As probabilities, they should add up to 1."""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return priors * len(y), means, variances


@mistake("fit_naive_bayes")
def equal_priors(X, y, smoothing):
    """Your priors are always ½. They should say how common each class is in y."""
    return [0.5, 0.5], *fit_naive_bayes(X, y, smoothing)[1:]


@mistake("fit_naive_bayes")
def priors_in_another_order(X, y, smoothing):
    """Your priors are right, but not always in the order of the classes. Index 0 is the class −1,
    however rare it is."""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return np.sort(priors)[::-1], means, variances


@mistake("fit_naive_bayes", like=priors_in_another_order)
def priors_swapped(X, y, smoothing):
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return priors[::-1], means, variances


@mistake("fit_naive_bayes")
def priors_smoothed(X, y, smoothing):
    """Your smoothing changes the priors. It is for the variances only."""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return (priors * len(y) + smoothing) / (len(y) + 2 * smoothing), means, variances


@mistake("fit_naive_bayes")
def means_over_all_points(X, y, smoothing):
    """You divide a class's sum by the number of all points. How many points are in the sum?"""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return priors, means * priors[:, None], variances


@mistake("fit_naive_bayes")
def features_pooled(X, y, smoothing):
    """You have one mean and one variance for each class. Each feature needs its own: along which
    axis do you average?"""
    priors = fit_naive_bayes(X, y, smoothing)[0]
    return priors, of_each_class(np.mean, X, y), of_each_class(np.var, X, y) + smoothing


@mistake("fit_naive_bayes")
def classes_as_columns(X, y, smoothing):
    """Your tables have a column for each class. They should have a row for each."""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return priors, means.T, variances.T


@mistake("fit_naive_bayes")
def divided_by_one_less(X, y, smoothing):
    """Your variances divide by one less than the class's size, as pandas and np.cov do. See the
    handout's divisor."""
    return with_variances(of_each_class(lambda A: A.var(axis=0, ddof=1), X, y) + smoothing, X, y)


@mistake("fit_naive_bayes")
def variances_over_all_points(X, y, smoothing):
    """Your variances divide by the number of all points. How many points are in the sum?"""
    priors, _, variances = fit_naive_bayes(X, y, 0)
    return with_variances(variances * priors[:, None] + smoothing, X, y)


@mistake("fit_naive_bayes")
def spread_around_the_overall_mean(X, y, smoothing):
    """You measure each class's spread around the mean of all the points. Each has its own."""
    squares = of_each_class(lambda A: np.mean((A - X.mean(axis=0)) ** 2, axis=0), X, y)
    return with_variances(squares + smoothing, X, y)


@mistake("fit_naive_bayes")
def deviations_for_variances(X, y, smoothing):
    """You return standard deviations. A variance is the square of one."""
    return with_variances(of_each_class(lambda A: A.std(axis=0), X, y) + smoothing, X, y)


@mistake("fit_naive_bayes")
def variances_of_all_points(X, y, smoothing):
    """Both your classes get the variances of all the points. Each has its own, around its own
    means."""
    return with_variances(np.tile(X.var(axis=0), (2, 1)) + smoothing, X, y)


@mistake("fit_naive_bayes")
def smoothing_unused(X, y, smoothing):
    """Your variances do not depend on smoothing."""
    return fit_naive_bayes(X, y, 0)


@mistake("fit_naive_bayes")
def smoothing_as_a_floor(X, y, smoothing):
    """You smooth only the variances that are small or zero. The handout adds to every one."""
    return with_variances(np.maximum(fit_naive_bayes(X, y, 0)[2], smoothing), X, y)


@mistake("fit_naive_bayes", like=smoothing_as_a_floor)
def smoothing_for_zeros_only(X, y, smoothing):
    variances = fit_naive_bayes(X, y, 0)[2]
    return with_variances(np.where(variances == 0, smoothing, variances), X, y)


@mistake("fit_naive_bayes")
def smoothing_scaled(X, y, smoothing):
    """You scale smoothing by the largest variance, as scikit-learn does. Here it is added as it
    is."""
    return fit_naive_bayes(X, y, smoothing * X.var(axis=0).max())


# Question 11


def squares(means, variances, X):
    """Of shape (n, 2, d)."""
    return (X[:, None] - means) ** 2 / variances


def densities(means, variances, X):
    return np.exp(-squares(means, variances, X) / 2) / np.sqrt(2 * np.pi * variances)


def difference(priors, terms):
    return np.diff(np.log(priors) + terms.sum(axis=2)).ravel()


@mistake("log_odds")
def odds_reversed(priors, means, variances, X):
    """Your log-odds have the wrong sign. They are positive where +1, which has index 1, is the
    likelier class."""
    return -log_odds(priors, means, variances, X)


@mistake("log_odds")
def priors_left_out(priors, means, variances, X):
    """Your log-odds do not depend on the priors. A rare class needs more evidence."""
    return log_odds(np.ones(2), means, variances, X)


@mistake("log_odds")
def priors_without_logarithm(priors, means, variances, X):
    """You add the priors themselves. Everything else in the sum is a logarithm."""
    return log_odds(np.exp(priors), means, variances, X)


@mistake("log_odds")
def prior_for_each_feature(priors, means, variances, X):
    """You count the prior once for each feature. Nature picks the class only once."""
    return log_odds(priors ** X.shape[1], means, variances, X)


@mistake("log_odds")
def bell_height_left_out(priors, means, variances, X):
    """You leave out the term in log v. It does not cancel: a wider bell is also a lower one."""
    return difference(priors, -squares(means, variances, X) / 2)


@mistake("log_odds")
def bell_height_not_halved(priors, means, variances, X):
    """Your term in log v is twice too large. The density has the square root of the variance below
    the line."""
    return difference(priors, -np.log(variances) - squares(means, variances, X) / 2)


@mistake("log_odds")
def square_not_halved(priors, means, variances, X):
    """Your squared distances count double. Look at what they are divided by."""
    return difference(priors, -np.log(variances) / 2 - squares(means, variances, X))


@mistake("log_odds")
def square_times_the_variance(priors, means, variances, X):
    """You multiply by the variance where you should divide. `a / 2 * v` is not `a / (2 * v)`."""
    return difference(priors, -np.log(variances) / 2 - squares(means, 1 / variances, X) / 2)


@mistake("log_odds")
def variances_squared(priors, means, variances, X):
    """You treat the variances as standard deviations. Which of the two does your formula, or
    scipy's `scale`, expect?"""
    return log_odds(priors, means, variances**2, X)


@mistake("log_odds")
def features_averaged(priors, means, variances, X):
    """You average over the features. Independent evidence adds up."""
    odds = np.log(priors[1] / priors[0])
    return odds + (log_odds(priors, means, variances, X) - odds) / X.shape[1]


@mistake("log_odds")
def densities_underflow(priors, means, variances, X):
    """You form the densities and then take logarithms, and by then they have underflowed to 0. Work
    with logarithms throughout."""
    return np.diff(np.log(priors * densities(means, variances, X).prod(axis=2))).ravel()


@mistake("log_odds", like=densities_underflow)
def each_density_underflows(priors, means, variances, X):
    return difference(priors, np.log(densities(means, variances, X)))


@mistake("log_odds", like=densities_underflow)
def ratio_underflows(priors, means, variances, X):
    joint = priors * densities(means, variances, X).prod(axis=2)
    return np.log(joint[:, 1] / joint[:, 0])


@mistake("log_odds")
def probability_for_log_odds(priors, means, variances, X):
    """You return the probability of +1. The question wants the score that goes into the sigmoid."""
    return sigmoid(log_odds(priors, means, variances, X))


@mistake("log_odds")
def labels_for_log_odds(priors, means, variances, X):
    """You return predictions. The question wants the log-odds, which also say how sure the model
    is."""
    return np.sign(log_odds(priors, means, variances, X))


# Question 12


def around(means, variances, k, noise):
    return means[k] + np.sqrt(variances[k]) * noise, 2 * k - 1


def begun(priors, n, seed):
    """A generator, and each point's class index."""
    rng = np.random.default_rng(seed)
    return rng, rng.choice(2, size=n, p=priors)


@mistake("sample_naive_bayes")
def variance_for_deviation(priors, means, variances, n, seed):
    """Your spread is the square of what it should be. Does your generator expect a variance or a
    standard deviation?"""
    return sample_naive_bayes(priors, means, variances**2, n, seed)


@mistake("sample_naive_bayes")
def drawn_with_the_wrong_spread(priors, means, variances, n, seed):
    """Your points are not spread as the model says. Each feature's noise is scaled by the root of
    its own variance, in the point's own class."""
    return sample_naive_bayes(priors, means, np.ones_like(variances), n, seed)


@mistake("sample_naive_bayes", like=drawn_with_the_wrong_spread)
def spread_of_the_first_class(priors, means, variances, n, seed):
    return sample_naive_bayes(priors, means, variances[[0, 0]], n, seed)


@mistake("sample_naive_bayes")
def drawn_around_the_wrong_centre(priors, means, variances, n, seed):
    """Your points are not centred on their class's means. A point is its class's row of means,
    which is row 0 for the label −1, plus noise that is centred on 0."""
    return sample_naive_bayes(priors, means[[1, 1]], variances, n, seed)


@mistake("sample_naive_bayes", like=drawn_around_the_wrong_centre)
def labels_used_as_indices(priors, means, variances, n, seed):
    return sample_naive_bayes(priors, means[[1, 1]], variances[[1, 1]], n, seed)


@mistake("sample_naive_bayes", like=drawn_around_the_wrong_centre)
def means_stretched_too(priors, means, variances, n, seed):
    return sample_naive_bayes(priors, means * np.sqrt(variances), variances, n, seed)


@mistake("sample_naive_bayes")
def noise_is_not_gaussian(priors, means, variances, n, seed):
    """Your noise has no tails. `random` and `rand` are uniform between 0 and 1; a bell needs normal
    noise."""
    rng, k = begun(priors, n, seed)
    return around(means, variances, k, rng.random(means[k].shape))


@mistake("sample_naive_bayes")
def priors_not_used(priors, means, variances, n, seed):
    """About half of your points are in each class. The chance of +1 should be priors[1]."""
    return sample_naive_bayes(np.full(2, 0.5), means, variances, n, seed)


@mistake("sample_naive_bayes")
def priors_reversed(priors, means, variances, n, seed):
    """Each class's share is near the other's prior. priors[1] is the probability of +1."""
    return sample_naive_bayes(priors[::-1], means, variances, n, seed)


@mistake("sample_naive_bayes")
def one_class_for_all(priors, means, variances, n, seed):
    """All your points have one class. Each point draws its own, and a seed is set only once."""
    rng, k = begun(priors, 1, seed)
    return around(means, variances, np.repeat(k, n), rng.normal(size=(n, means.shape[1])))


@mistake("sample_naive_bayes")
def counts_fixed(priors, means, variances, n, seed):
    """Your classes have the same sizes for every seed. Each point should draw its class at random,
    from a generator made from that seed."""
    k = (np.arange(n) < round(n * priors[1])).astype(int)
    return around(means, variances, k, np.random.default_rng(seed).normal(size=means[k].shape))


@mistake("sample_naive_bayes")
def indices_for_labels(priors, means, variances, n, seed):
    """You use 0 as a label. 0 and 1 are the classes' indices: which label does 0 stand for?"""
    X, y = sample_naive_bayes(priors, means, variances, n, seed)
    return X, (y + 1) // 2


@mistake("sample_naive_bayes")
def same_noise_for_every_feature(priors, means, variances, n, seed):
    """A point's features rise and fall together. Each needs a random number of its own."""
    rng, k = begun(priors, n, seed)
    return around(means, variances, k, rng.normal(size=(n, 1)))


@mistake("sample_naive_bayes")
def same_noise_for_every_point(priors, means, variances, n, seed):
    """All the points of a class are the same. Each needs noise of its own, from a generator that is
    seeded only once."""
    rng, k = begun(priors, n, seed)
    return around(means, variances, k, rng.normal(size=means.shape[1]))


@mistake("sample_naive_bayes")
def wrong_number_of_points(priors, means, variances, n, seed):
    """n is the number of points in all, not the number in each class."""
    return sample_naive_bayes(priors, means, variances, 2 * n, seed)


@mistake("sample_naive_bayes")
def labels_before_points(priors, means, variances, n, seed):
    """You return the labels first. The order is (X, y)."""
    return sample_naive_bayes(priors, means, variances, n, seed)[::-1]


@mistake("sample_naive_bayes")
def seed_ignored(priors, means, variances, n, seed):
    """Some of your random numbers do not come from the seed. Draw both the classes and the noise
    from a generator made from it."""
    return sample_naive_bayes(priors, means, variances, n, None)


@mistake("sample_naive_bayes")
def seed_fixed(priors, means, variances, n, seed):
    """Two seeds give you the same points. Make your generator from the seed that you are given."""
    return sample_naive_bayes(priors, means, variances, n, 42)
