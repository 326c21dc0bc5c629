"""The checks that you can run yourself. They carry no points."""

import job_checks
import numpy as np
from check_tools import (
    clone,
    expect_a_list,
    expect_axes,
    expect_curves,
    expect_fresh,
    expect_legend,
    expect_line,
    expect_nesting,
    expect_seeded,
    expect_stratified_folds,
    expect_stratified_split,
    fitted,
    frame,
    held_out,
    neighbours,
    scaled_ridge,
    settings_of,
    steps_of,
    validation_rows,
    what_is_off,
)
from inputs import column, floats, given

from svmkit.checks import applied, check, close, expect, fail, parts, plot_of, raises, show, table

TWO_ROWS = column(0, 2), np.array(["spam", "ham"])
SQUARE = floats([0, 0], [0, 2], [2, 0], [2, 2]), np.array([3, 7, 3, 7])


@check(question=1)
def the_handouts_two_rows(student):
    """The handout's two rows give the right classes_, coef_ and intercept_."""
    model = fitted(student, *TWO_ROWS)
    expect(model.classes_, ["ham", "spam"], "classes_")
    expect_line(model, [-0.8], 0.8)


@check(question=1)
def numbers_as_labels(student):
    """The fit is right for the labels 3 and 7, and another C."""
    expect_line(fitted(student, *SQUARE, C=0.125), [0, 0.5], -0.5)
    expect_line(fitted(student, column(0, 4), np.array([7, 3])), [-8 / 17], 16 / 17)


@check(question=1)
def fit_returns_the_model(student):
    """fit returns the model itself."""
    model = student.LinearSVM()
    if (returned := model.fit(*TWO_ROWS)) != model:
        fail(f"expected the model itself, got {show(returned)}", mistake="self_not_returned")


@check(question=1)
def a_clone_and_a_second_fit(student):
    """A clone keeps C, and a second fit forgets the first."""
    expect_fresh(student, *TWO_ROWS)
    model = applied(clone, fitted(student, *TWO_ROWS, C=0.125))
    model.fit(*TWO_ROWS)
    model.fit(*SQUARE)
    expect(model.classes_, [3, 7], "classes_")
    expect_line(model, [0, 0.5], -0.5)


@check(question=1)
def not_two_classes(student):
    """One class, or three, raise ValueError."""
    for y in ([1, 2, 3], [5, 5, 5]):
        model = student.LinearSVM()
        with raises(ValueError, "One label must raise it, and so must three."):
            model.fit(column(0, 1, 2), np.array(y))


@check(question=2)
def scores_of_new_rows(student):
    """decision_function gives each row's decision value."""
    expect(
        fitted(student, *TWO_ROWS).decision_function(column(0.5, 3)), [0.4, -1.6], tolerance=1e-6
    )
    scores = fitted(student, *SQUARE, C=0.125).decision_function(floats([5, 4]))
    expect(scores, [1.5], tolerance=1e-6)


@check(question=2)
def labels_of_new_rows(student):
    """predict gives the labels that fit saw."""
    got = fitted(student, *TWO_ROWS).predict(column(0.5, 3, 1.25))
    hint = (
        "A label is cut short. An array of text has room only for the longest that it began with."
    )
    expect(got, ["spam", "ham", "ham"], hint=hint * ("'spa'" in show(got)))
    expect(fitted(student, *SQUARE).predict(floats([5, 4], [1, 0.5])), [7, 3])


@check(question=2)
def accuracy_on_new_rows(student):
    """score gives the fraction that is right."""
    y = np.array(["spam", "ham", "ham", "ham"])
    expect(fitted(student, *TWO_ROWS).score(column(0.5, 3, 4, -1), y), 0.75)
    expect(fitted(student, *TWO_ROWS).score(column(0.5), y[:1]), 1.0)
    expect(
        fitted(student, *TWO_ROWS).score(
            column(-3, -2, 4, 5, 6), np.repeat(["ham", "spam"], [3, 2])
        ),
        0.2,
    )


MAIL = np.repeat(["ham", "spam"], [15, 5])


@check(question=3, diagnose=False)
def the_mixture_is_kept(student):
    """Of 15 rows of ham and 5 of spam, a fifth are held out: 3 and 1."""
    expect_stratified_split(student, MAIL, 0.2, range(6))
    expect_stratified_split(student, MAIL, 0.4, [0])


@check(question=3, diagnose=False)
def the_seed_decides_the_split(student):
    """The same seed gives the same split, and other seeds give others."""
    expect_seeded(lambda seed: held_out(student, MAIL, 0.4, seed), [0, 1, 2], "split")


@check(question=4, diagnose=False)
def every_fold_has_its_share(student):
    """Each row is validated once, and each fold has its share of each class."""
    expect_stratified_folds(student, MAIL, 5, range(3))
    expect_stratified_folds(student, np.repeat([0, 1], [11, 5]), 3, range(2))
    expect_stratified_folds(student, np.repeat([2, 0, 1], [7, 11, 6]), 4, [0])
    expect_a_list(student, MAIL, 2, 0)


@check(question=4, diagnose=False)
def the_seed_decides_the_folds(student):
    """The same seed gives the same folds, and other seeds give others."""
    expect_seeded(lambda seed: validation_rows(student, MAIL, 4, seed), [0, 1, 2], "folds")


@check(question=5)
def the_handouts_recalls(student):
    """The handout's ten emails give the right recalls."""
    y_true, y_pred = (
        np.repeat(["ham", "spam"], [8, 2]),
        np.repeat(["ham", "spam", "ham"], [6, 3, 1]),
    )
    expect(student.recalls(y_true, y_pred), {"ham": 0.75, "spam": 0.5})


@check(question=5)
def recalls_of_three_classes(student):
    """The recalls are right where one class is never predicted, and one is only predicted."""
    y_true, y_pred = np.array([2, 5, 5, 9, 5]), np.array([2, 5, 2, 5, 7])
    expect(student.recalls(y_true, y_pred), {2: 1, 5: 1 / 3, 9: 0})
    hint = "A label that is only predicted has no recall. Has it moved the others along?"
    expect(student.recalls(np.array([3, 3, 4]), np.array([1, 3, 4])), {3: 0.5, 4: 1}, hint=hint)
    expect(student.recalls(np.array([4, 3, 3]), np.array([4, 3, 4])), {3: 0.5, 4: 1})


@check(question=6)
def gaps_get_the_training_median(student):
    """Each gap gets its own column's median in train, and the labels stay."""
    gap, rows = np.nan, [4, 0, 7, 2]
    train = frame(rows, age=floats(1, 2, gap, 9), mass=floats(gap, 30, 10, 80))
    test = frame([5, 1], age=floats(gap, 50), mass=floats(90, gap))
    wanted = (
        frame(rows, age=floats(1, 2, 2, 9), mass=floats(30, 30, 10, 80)),
        frame([5, 1], age=floats(2, 50), mass=floats(90, 30)),
    )
    got = parts(student.fill_missing(train, test), "train", "test")
    has_gaps = any(table(part).isna().to_numpy().any() for part in got)
    hint = "A gap is left. Is each table that you return one that fillna has returned?"
    expect(got, wanted, ("train", "test"), hint=hint * bool(has_gaps))
    whole, with_a_gap = frame([0, 1], age=floats(3, 8)), frame([0, 1], age=floats(1, gap))
    wanted = whole, frame([0, 1], age=floats(1, 5.5))
    expect(student.fill_missing(whole, with_a_gap), wanted, ("train", "test"))


@check(question=7)
def the_steps_have_their_names(student):
    """It is a pipeline of the three steps, with their names."""
    wanted = {"scale": "StandardScaler", "select": "SelectKBest", "svm": "LinearSVM"}
    settings = applied(settings_of, model := student.make_model(3, 0.5))
    for name in settings["classes"]:
        fail(f"The step {name!r} is a class.", mistake="class_for_a_step")
    expect(
        applied(steps_of, model),
        wanted,
        "the steps",
        hint="Use the handout's three steps, with its names. The last is your own LinearSVM.",
    )
    expect(settings["k"], 3, "the k of select", hint="SelectKBest keeps 10 unless it is told.")
    expect(settings["C"], 0.5, "the C of svm")
    student.make_model(1, 2.0)
    hint = "Each call must make a pipeline and steps of its own."
    expect(
        applied(settings_of, model), settings, "the first pipeline, after a second call", hint=hint
    )


@check(question=7)
def the_pipeline_uses_k_and_C(student):
    """The pipeline keeps k features, and its SVM has the given C."""
    model = student.make_model(1, 0.125)
    model.fit(floats([1, 0], [2, 10], [3, 0], [5, 10]), np.array([0, 0, 1, 1]))
    rows, wanted = floats([1, 7], [4, 7]), [-0.5, 0.35714286]
    expect(model.decision_function(rows), wanted, tolerance=1e-6)
    student.make_model(1, 1.0).fit(floats([0, 9], [8, 1], [9, 2]), np.array([0, 1, 1]))
    hint = "The fit of another pipeline has changed this one. Each needs steps of its own."
    expect(model.decision_function(rows), wanted, tolerance=1e-6, hint=hint)


# Eighteen rows, a third of them of class 1, whose four features say only a little about it.
Y = np.array([0, 0, 1] * 6)
X = (np.random.RandomState(17).randn(18, 4) + np.outer(Y, [1, 0.7, 0.4, 0])).round(1)
FOLDS = given((range(6, 18), range(6)), (range(9), range(9, 18)))

# Ninety such rows, whose scores are fine enough to tell one mistake from another.
MANY_Y = np.array([0, 0, 1] * 30)
MANY_X = (np.random.RandomState(2).randn(90, 4) + np.outer(MANY_Y, [1, 0.7, 0.4, 0])).round(1)
MANY_FOLDS = given(
    (range(41, 90), range(41)), (range(47), range(53, 90)), (range(20, 70), range(70, 90))
)
MANY = MANY_X, MANY_Y, MANY_FOLDS


@check(question=8)
def the_score_has_no_leak(student):
    """The score is right for 18 rows in two folds."""
    expect(student.honest_score(X, Y, 1, 1.0, FOLDS), 11 / 24)
    expect(student.honest_score(X, Y, 3, 0.1, FOLDS), 29 / 48)
    expect(student.honest_score(MANY_X, MANY_Y, 2, 0.05, MANY_FOLDS), 0.5800519, tolerance=1e-6)


@check(question=9)
def a_table_for_two_hyperparameters(student):
    """The table is right for two hyperparameters of a nearest-neighbour classifier."""
    grid = {"p": [2, 1], "n_neighbors": [5, 3]}
    wanted = frame(
        range(4),
        n_neighbors=[5, 5, 3, 3],
        p=[2, 1, 2, 1],
        train=[0.613096, 0.64528, 0.7108586, 0.6984403],
        validation=[0.5492216, 0.5601343, 0.5570055, 0.5500611],
        spread=[0.0368853, 0.0390697, 0.0249216, 0.0248249],
    )
    got = student.search_table(neighbours.made(), grid, *MANY)
    expect(got, wanted, tolerance=1e-6, hint=what_is_off(table(got), wanted))


ALPHAS = [0.1, 10.0, 1000.0]
PLAIN = [3 / 4, 13 / 18, 2 / 3]  # the validation curve of the plain accuracy
CURVE = scaled_ridge.made(), "ridge__alpha", ALPHAS, X, Y, FOLDS


@check(question=10, diagnose=False)
def the_two_curves(student):
    """The plot has the two curves, and a legend that names them."""
    plot = plot_of(student.plot_validation_curve, *CURVE)
    train, validation = [15 / 16, 41 / 48, 1 / 2], [35 / 48, 31 / 48, 1 / 2]
    if any(series.shows(ALPHAS, PLAIN) for series in plot.series):
        fail(f"expected {show(validation)}, got {show(PLAIN)}", mistake="curves_of_plain_accuracy")
    expect_curves(plot, ALPHAS, train, validation)
    expect_legend(plot, ALPHAS, train, validation)


@check(question=10, diagnose=False)
def the_axes(student):
    """The x-axis is logarithmic, and both axes are labelled."""
    expect_axes(student, neighbours.made(), "n_neighbors", [1, 3], X, Y, FOLDS[:1])


@check(question=11)
def two_outer_folds(student):
    """The scores of two outer folds are right."""
    scores = student.nested_scores(neighbours.made(), {"n_neighbors": [3, 1]}, X, Y, FOLDS, 3)
    expect(scores, [7 / 8, 2 / 3])


@check(question=11)
def three_outer_folds(student):
    """The scores of three outer folds are right, for two and for four inner ones."""
    grid = {"n_neighbors": [9, 3, 1]}
    for inner_k, wanted in [
        (2, [0.635989, 0.5913462, 0.6758242]),
        (4, [0.635989, 0.5913462, 0.532967]),
    ]:
        expect(
            student.nested_scores(neighbours.made(), grid, *MANY, inner_k), wanted, tolerance=1e-6
        )


@check(question=11, diagnose=False)
def the_search_never_sees_the_test_rows(student):
    """Only the outer training rows reach the search, and its winner is scored on the others."""
    expect_nesting(student, range(8, 20), range(8), best=1)


TRAINING_ROWS = [360, 6280, 31930]  # the fingerprint of the handout's


@check(question=14)
def the_split_is_the_handouts(student):
    """A stratified quarter is held out, by the given seed."""
    job_checks.expect_split(student, TRAINING_ROWS, [120, 636, 3603])


@check(question=14)
def nothing_leaks(student):
    """The scaler is a part of the search, and has seen only the training rows."""
    job_checks.expect_no_leak(student)


@check(question=14)
def the_grid_is_searched(student):
    """An SVC with the RBF kernel is tried with every C and gamma, and balanced class weights."""
    job_checks.expect_grid(student)
    job_checks.expect_weights(student)


@check(question=14)
def the_search_is_scored_rightly(student):
    """The search has three stratified folds, and goes by the balanced accuracy."""
    X, y = job_checks.part(student, "train")
    job_checks.facts(student)
    scorers = job_checks.own_score, job_checks.balanced_accuracy
    own, balanced = (applied(scorer, student.search, X[::2], y[1::2]) for scorer in scorers)
    if not close(own, balanced):
        fail("search.score is not the balanced accuracy.", mistake="search_by_plain_accuracy")
    found = job_checks.facts(student)
    hint = "Without `cv`, a search has five." * (found["folds"] == 5)
    expect(found["folds"], 3, "the number of folds", hint=hint)
    is_usual = job_checks.fingerprint(X, y) == TRAINING_ROWS and found["means"] is not None
    is_right_otherwise = (
        (found["rows"], found["kernel"]) == (len(X), "rbf")
        and {tuple(pair) for pair in found["tried"]} == job_checks.GRID
        and job_checks.is_weighted(found)
    )
    if is_usual and is_right_otherwise:
        hint = "Given a number, GridSearchCV makes stratified folds without shuffling."
        expect(np.mean(found["scores"]), 0.73577, "the mean of the search's scores", 1e-4, hint)


@check(question=14)
def the_test_is_of_the_winner(student):
    """test_score is the winner's balanced accuracy on the test rows."""
    job_checks.expect_test_score(student)
