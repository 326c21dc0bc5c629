"""The checks that carry the points of questions 10 to 12. Each tries its smallest inputs first."""

import numpy as np
from check_tools import (
    draw,
    expect_centres,
    expect_fresh_noise,
    expect_labels,
    expect_priors,
    expect_random_counts,
    expect_repeatable,
    expect_spreads,
    expect_the_model,
)
from hidden_checks.shared import blobs
from inputs import seed_from

from svmkit.checks import Failure, check, expect, parts, stored

# Questions 10 to 12

MODEL = ("priors", "means", "variances")


def fit_gaussian_nb(X, y, smoothing):
    """Only stored functions may call this. scikit-learn's smoothing is relative, and ours not."""
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=smoothing / X.var(axis=0).max()).fit(X, y)


@stored
def fitted(seed, n, d, smoothing):
    """Two data sets that differ in which class comes first, and the model of each."""
    X, y = blobs(np.random.default_rng(seed), n, d, 1)
    X[0] += 6  # so that no class of two points or more is flat
    fits = [(signs, fit_gaussian_nb(X, signs, smoothing)) for signs in (y, -y)]
    return [(X, signs, [nb.class_prior_, nb.theta_, nb.var_]) for signs, nb in fits]


def compare_models(student, rng, plans, which=(0, 1, 2)):
    for n, d, smoothing in plans:
        for X, y, wanted in fitted(seed_from(rng), n, d, smoothing):
            got = parts(student.fit_naive_bayes(X, y, smoothing), *MODEL)
            for at in which:
                expect(got[at], wanted[at], MODEL[at])


@check(question=10, weight=1.25)
def priors(student, rng):
    """The priors agree with scikit-learn's."""
    compare_models(student, rng, [(5, 2, 0.5), (7, 3, 0.5)], [0])


@check(question=10, weight=1.25)
def means(student, rng):
    """The means agree with scikit-learn's."""
    compare_models(student, rng, [(5, 2, 0.5), (7, 3, 0.5)], [1])


@check(question=10, weight=2)
def variances(student, rng):
    """Without smoothing, the variances agree with scikit-learn's."""
    compare_models(student, rng, [(5, 2, 0.0), (7, 3, 0.0)], [2])


@check(question=10, weight=2.5)
def model_for_any_shape(student, rng):
    """All three are right for any number of points and features."""
    compare_models(student, rng, [(6, 1, 0.0), (5, 7, 0.0), (30, 3, 0.0)])


@check(question=10)
def smoothing(student, rng):
    """Smoothing is added to every variance, also to that of a class of one point."""
    compare_models(student, rng, [(6, 2, 0.25), (3, 2, 2.0)], [2])


def story(rng, d):
    """(priors, means, variances), with classes that differ clearly in all three."""
    prior = rng.choice([0.2, 0.25, 0.75, 0.8])
    centre = rng.choice([-3, -2, 2, 3], d)
    means = np.array([centre, centre + rng.choice([-6, -5, 5, 6], d)], dtype=float)
    variances = np.array([rng.choice([0.16, 0.25], d), rng.choice([4, 6.25, 9], d)])
    return np.round([prior, 1 - prior], 2), means, rng.permuted(variances, axis=0)


@stored
def odds_by_scikit_learn(seed, n, d, spread):
    """A model, n points within about `spread` of the origin, and their log-odds."""
    from sklearn.naive_bayes import GaussianNB

    rng, nb = np.random.default_rng(seed), GaussianNB()
    nb.classes_ = np.array([-1, 1])
    nb.class_prior_, nb.theta_, nb.var_ = model = story(rng, d)
    nb.var_ += 1  # which keeps the densities of nearby points from underflowing
    X = np.round(rng.normal(0, spread, (n, d)), 1)
    return *model, X, np.diff(nb.predict_joint_log_proba(X)).ravel()


def compare_odds(student, rng, *plans):
    for plan in plans:
        *args, wanted = odds_by_scikit_learn(seed_from(rng), *plan)
        expect(student.log_odds(*args), wanted, tolerance=1e-6)


@check(question=11, weight=2.5)
def log_odds_of_one_feature(student, rng):
    """The log-odds agree with scikit-learn's for one feature."""
    compare_odds(student, rng, (2, 1, 2), (5, 1, 2))


@check(question=11, weight=3.5)
def log_odds_for_any_shape(student, rng):
    """The log-odds agree with scikit-learn's for any number of points and features."""
    compare_odds(student, rng, (2, 2, 2), (1, 3, 2), (3, 3, 2), (20, 4, 2))


@check(question=11, weight=2)
def log_odds_of_tiny_densities(student, rng):
    """They are right far from both classes, and for hundreds of features."""
    compare_odds(student, rng, (4, 2, 500), (2, 400, 2))


def sample(student, rng, d):
    model = story(rng, d)
    return model, *draw(student, model, int(rng.integers(1500, 1600)), seed_from(rng))


def expect_unnamed(test, drawn):
    """Many mistakes move a centre or a spread. Only `expect_the_model` can tell which it was."""
    try:
        test(*drawn)
    except Failure as failure:
        failure.mistake = ""
        raise


@check(question=12, weight=0.75)
def form_of_a_sample(student, rng):
    """X and y have the right shapes, also for one point or one feature, and labels are -1 or +1."""
    for n, d in [(1, 3), (2, 1), (7, 2), (int(rng.integers(150, 200)), 2)]:
        expect_labels(draw(student, story(rng, d), n, seed_from(rng))[1])


@check(question=12, weight=0.75)
def classes_follow_the_priors(student, rng):
    """Each point's class is drawn by the priors."""
    expect_priors(*sample(student, rng, 1))
    expect_random_counts(student, story(rng, 1), seed_from(rng) // 2)


@check(question=12, weight=0.75)
def classes_have_their_means(student, rng):
    """Each class is centred on its means."""
    expect_unnamed(expect_centres, sample(student, rng, 2))


@check(question=12, weight=1.5)
def classes_have_their_variances(student, rng):
    """Each class has its variances, and each feature of each point its own noise."""
    drawn = sample(student, rng, 3)
    expect_fresh_noise(*drawn)
    expect_unnamed(expect_spreads, drawn)


@check(question=12, weight=3.5)
def sample_follows_the_model(student, rng):
    """A large sample agrees with the model in all these ways at once, and its noise is normal."""
    expect_the_model(*sample(student, rng, 3))


@check(question=12, weight=0.75)
def sample_is_repeatable(student, rng):
    """The same seed gives the same sample, and another seed another."""
    for seed in (seed_from(rng) | 4, 0):
        expect_repeatable(student, story(rng, 2), seed)
