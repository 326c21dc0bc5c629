"""What the public and the hidden checks of question 14 share.

Each goes by the student's own split, so that a wrong one costs once.
"""

import numpy as np

from svmkit.checks import applied, class_name, close, expect, fail, numbers, show, stand_in

GRID = {(C, gamma) for C in (0.1, 1, 10) for gamma in (0.001, 0.01, 0.1)}


@stand_in
def facts_of(search):
    """What a fitted search shows, whatever its steps are called."""

    def steps_in(model):
        inner = getattr(model, "steps", None)
        return [step for _, part in inner for step in steps_in(part)] if inner else [model]

    def setting(params, name):
        values = [value for key, value in params.items() if key.rpartition("__")[2] == name]
        return values[0] if values else None

    if not hasattr(search, "best_estimator_"):
        return {}
    *before, last = steps_in(search.best_estimator_)
    scalers = [step for step in before if type(step).__name__ == "StandardScaler"]
    results = search.cv_results_
    return {
        "classifier": type(last).__name__,
        "kernel": getattr(last, "kernel", None),
        "weights": getattr(last, "class_weight_", None),
        "rows": getattr(last, "shape_fit_", [None])[0],
        "means": scalers[0].mean_ if scalers else None,
        "folds": search.n_splits_,
        "tried": [[setting(p, "C"), setting(p, "gamma")] for p in results["params"]],
        "scores": results.get("mean_test_score", results.get(f"mean_test_{search.refit}")),
    }


@stand_in
def balanced_accuracy(search, X, y):
    from sklearn.metrics import get_scorer

    return get_scorer("balanced_accuracy")(search, X, y)


@stand_in
def plain_accuracy(search, X, y):
    return (search.predict(X) == y).mean()


@stand_in
def own_score(search, X, y):
    return search.score(X, y)


def part(student, name):
    """The student's rows and labels for training, or for the test."""
    X, y = getattr(student, f"X_{name}"), getattr(student, f"y_{name}")
    if np.ndim(X) != 2 or np.shape(y) != (len(X),):
        shapes = f"{np.shape(X)} and {np.shape(y)}"
        fail(f"X_{name} and y_{name} have the shapes {shapes}.", "Both parts of X come first.")
    return numbers(X, np.shape(X), f"X_{name}"), np.array(y)


def fingerprint(X, y):
    """A few numbers that tell one split from another, also after the features were scaled."""
    places = np.arange(len(y))
    return [len(y), int(places @ (y == "spam")), int(places @ (X[:, -1] > np.median(X[:, -1])))]


def expect_split(student, train, test):
    for name, wanted in (("train", train), ("test", test)):
        X, y = part(student, name)
        spam = int(np.sum(y == "spam"))
        expect(len(y), wanted[0], f"the number of rows in X_{name}", hint="Hold out a quarter.")
        hint = "A tenth of each part must be spam. Is the split stratified by y_mail?"
        expect(spam, len(y) // 10, f"the number of spam emails in y_{name}", hint=hint)
        if fingerprint(X, y) != wanted:
            fail(
                f"X_{name} and y_{name} have other rows than the handout's split gives them.",
                "Use train_test_split on X_mail and y_mail, with the given random_state.",
            )


def facts(student):
    search = student.search
    if not class_name(search):
        fail(f"expected search to be a fitted GridSearchCV, got {show(search)}")
    found = applied(facts_of, search)
    if not found:
        fail(
            f"search is a {class_name(search)} that has no best_estimator_.",
            "Its fit must have run without an error, and must refit the winner. In a grid, a "
            "pipeline's hyperparameters have names such as svm__C.",
        )
    return found


def expect_no_leak(student):
    X, _ = part(student, "train")
    found = facts(student)
    if found["rows"] != len(X):
        message = f"The winner was fitted to {found['rows']} rows, and X_train has {len(X)}."
        fail(message, mistake="search_on_all_rows" if (found["rows"] or 0) > len(X) else "")
    if found["means"] is None:
        fail("The model in the search has no StandardScaler.", mistake="scaler_outside_the_search")
    # Scaling twice does no harm, since the second undoes the first.
    if not close(found["means"], X.mean(axis=0), 1e-6) and np.abs(found["means"]).max() > 0.5:
        fail("The scaler's means are not those of X_train.", "Which rows was the search given?")


def expect_grid(student):
    found = facts(student)
    expect(found["classifier"], "SVC", "the classifier")
    expect(found["kernel"], "rbf", "the kernel")
    tried = {tuple(pair) for pair in found["tried"]}
    if tried != GRID:
        message = f"expected the 9 pairs (C, gamma), got {show(sorted(tried, key=str))}"
        fail(message, "Try every value in C_VALUES with every one in GAMMA_VALUES.")


def is_weighted(found):
    weights = found["weights"]
    return weights is not None and len(weights) == 2 and 6 < weights[1] / weights[0] < 14


def expect_weights(student):
    if not is_weighted(found := facts(student)):
        message = f"The SVM weighs ham and spam by {show(found['weights'])}."
        fail(message, mistake="imbalance_not_treated")


def expect_test_score(student):
    X, y = part(student, "test")
    if facts(student)["means"] is None:  # scaling by hand has cost its marks elsewhere
        train, _ = part(student, "train")
        scaled = (X - train.mean(axis=0)) / np.where(train.std(axis=0), train.std(axis=0), 1)
        by_hand = applied(balanced_accuracy, student.search, scaled, y)
        if close(numbers(student.test_score, (), "test_score"), by_hand):
            return
    wanted = applied(balanced_accuracy, student.search, X, y)
    if close(numbers(student.test_score, (), "test_score"), wanted):
        return
    training = part(student, "train")
    others = {
        "searchs_score_reported": student.search.best_score_,
        "plain_accuracy_reported": applied(plain_accuracy, student.search, X, y),
        "training_score_reported": applied(balanced_accuracy, student.search, *training),
    }
    got = numbers(student.test_score, (), "test_score")  # a failure names what was read last
    fitting = [mistake for mistake, its in others.items() if close(got, its)]
    fail(
        f"test_score is {show(float(got))}, and search gets a balanced accuracy of "
        f"{show(wanted)} on X_test.",
        "Score the search as it is on the test rows, with no more fitting. A metric takes the "
        "true labels first.",
        mistake=fitting[0] if len(fitting) == 1 else "",
    )
