"""Correct solutions of hw4, written differently. Each function's first is the slowest."""

import itertools
import random
import statistics
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from hw4 import (
    C_VALUES,
    GAMMA_VALUES,
    LinearSVM,
    X_test,
    X_train,
    make_model,
    search,
    search_table,
    y_test,
    y_train,
)
from sklearn.base import ClassifierMixin, clone
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.metrics import accuracy_score, balanced_accuracy_score, confusion_matrix
from sklearn.model_selection import (
    GridSearchCV,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
    ValidationCurveDisplay,
    cross_validate,
    train_test_split,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import LabelEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y
from trainer import train_linear

from svmkit.checks import alternative

BALANCED = "balanced_accuracy"


@alternative("LinearSVM.fit")
def fit_in_lists(self, X, y):
    low, high = sorted(set(y))
    self.classes_ = np.array([low, high])
    self.coef_, self.intercept_ = train_linear(X, [1 if v == high else -1 for v in y], self.C)
    return self


@alternative("LinearSVM.fit")
def fit_with_an_encoder(self, X, y):
    X, y = check_X_y(X, y)
    self.encoder_ = LabelEncoder().fit(y)
    self.classes_, self.n_features_in_ = self.encoder_.classes_, X.shape[1]
    if self.classes_.size != 2:
        raise ValueError("two classes only")
    self.coef_, self.intercept_ = train_linear(X, 2 * self.encoder_.transform(y) - 1, self.C)
    return self


@alternative("LinearSVM.fit")
def fit_in_the_librarys_shapes(self, X, y):
    self.classes_, positions = np.unique(y, return_inverse=True)
    if positions.max() != 1:
        raise ValueError
    w, b = train_linear(X, 2.0 * positions - 1, C=self.get_params()["C"])
    self.coef_, self.intercept_ = w[None, :], np.array([b])
    return self


@alternative("LinearSVM.decision_function")
def scores_in_loops(self, X):
    weights, bias = np.ravel(self.coef_), np.ravel(self.intercept_)[0]
    return [sum(w * x for w, x in zip(weights, row, strict=True)) + bias for row in X]


@alternative("LinearSVM.decision_function")
def scores_with_validation(self, X):
    check_is_fitted(self)
    return np.ravel(check_array(X) @ self.coef_.T + self.intercept_)


@alternative("LinearSVM.decision_function")
def scores_by_broadcasting(self, rows):
    return (rows * self.coef_).sum(axis=1) + self.intercept_


@alternative("LinearSVM.predict")
def labels_in_a_list(self, X):
    return [self.classes_[1 if score >= 0 else 0] for score in self.decision_function(X)]


@alternative("LinearSVM.predict")
def labels_by_position(self, X):
    return self.classes_[(X @ self.coef_ + self.intercept_ > 0).astype(int)]


@alternative("LinearSVM.predict")
def labels_as_objects(self, X):
    labels = np.full(len(X), self.classes_[0])
    labels = labels.astype(self.classes_.dtype)
    labels[self.decision_function(X) > 0] = self.classes_[1]
    return labels


@alternative("LinearSVM.score")
def accuracy_row_by_row(self, X, y):
    return sum(self.predict(X[i : i + 1])[0] == y[i] for i in range(len(y))) / len(y)


@alternative("LinearSVM.score")
def accuracy_from_the_library(self, X, y, sample_weight=None):
    return accuracy_score(y, self.predict(X), sample_weight=sample_weight)


@alternative("LinearSVM.score")
def accuracy_from_the_mixin(self, X, y):
    return ClassifierMixin.score(self, X, y)


def shuffled_classes(y, seed):
    rng = random.Random(seed)
    groups = [[i for i in range(len(y)) if y[i] == label] for label in sorted(set(y))]
    return [rng.sample(rows, len(rows)) for rows in groups]


@alternative("hold_out")
def split_by_hand(X, y, test_fraction, seed):
    test = [
        i for rows in shuffled_classes(y, seed) for i in rows[: round(test_fraction * len(rows))]
    ]
    train = [i for i in range(len(y)) if i not in test]
    return X[train], X[test], y[train], y[test]


@alternative("hold_out")
def split_by_a_splitter(X, y, test_fraction, seed):
    splitter = StratifiedShuffleSplit(1, test_size=test_fraction, random_state=seed)
    train, test = next(splitter.split(X, y))
    return X[train], X[test], y[train], y[test]


@alternative("hold_out")
def split_into_tables(X, y, test_fraction, seed):
    np.random.seed(seed)
    return train_test_split(pd.DataFrame(X), pd.Series(y), test_size=test_fraction, stratify=y)


@alternative("make_folds")
def folds_dealt_like_cards(y, k, seed):
    order = [i for rows in shuffled_classes(y, seed) for i in rows]
    return [([i for i in order if i not in order[j::k]], order[j::k]) for j in range(k)]


@alternative("make_folds")
def folds_repeated_once(y, k, seed):
    return tuple(RepeatedStratifiedKFold(n_splits=k, n_repeats=1, random_state=seed).split(y, y))


@alternative("make_folds")
def folds_from_fold_numbers(y, k, seed):
    fold_of = np.empty(len(y), dtype=int)
    fold_of[np.concatenate(shuffled_classes(y, seed))] = np.arange(len(y)) % k
    return [(np.flatnonzero(fold_of != j), np.flatnonzero(fold_of == j)) for j in range(k)]


@alternative("recalls")
def recalls_by_counting(y_true, y_pred):
    hits = Counter(true for true, guess in zip(y_true, y_pred, strict=True) if true == guess)
    return {label: hits[label] / count for label, count in Counter(y_true).items()}


@alternative("recalls")
def recalls_by_grouping(y_true, y_pred):
    return pd.Series(y_true == y_pred).groupby(y_true).mean().to_dict()


@alternative("recalls")
def recalls_from_the_confusion_matrix(y_true, y_pred):
    labels = np.union1d(y_true, y_pred)
    counts = confusion_matrix(y_true, y_pred, labels=labels)
    return {c: counts[i, i] / counts[i].sum() for i, c in enumerate(labels) if c in y_true}


@alternative("fill_missing")
def gaps_cell_by_cell(train, test):
    for name in train:
        median = statistics.median(train[name].dropna())
        for table in (train, test):
            for row in table.index[table[name].isna()]:
                table.loc[row, name] = median
    return train, test


@alternative("fill_missing")
def gaps_by_an_imputer(train, test):
    imputer = SimpleImputer(strategy="median").set_output(transform="pandas")
    return imputer.fit_transform(train), imputer.transform(test)


@alternative("fill_missing")
def gaps_in_place(train, test):
    test.fillna(train.median(), inplace=True)
    train.fillna(train.median(), inplace=True)
    return [train, test]


@alternative("make_model")
def pipeline_set_afterwards(k, C):
    steps = [("scale", StandardScaler()), ("select", SelectKBest()), ("svm", LinearSVM())]
    return Pipeline(steps).set_params(select__k=k, svm__C=C)


@alternative("make_model")
def pipeline_that_selects_first(k, C):
    return Pipeline(
        [("select", SelectKBest(k=k)), ("scale", StandardScaler()), ("svm", LinearSVM(C))]
    )


@alternative("make_model")
def pipeline_from_a_dict(k, C):
    steps = {"scale": StandardScaler(), "select": SelectKBest(k=k), "svm": LinearSVM(C=C)}
    return clone(Pipeline(steps=list(steps.items())))


def fold_scores(model, X, y, folds):
    """The training scores, and the validation scores."""
    scores = [], []
    for fold in folds:
        fitted = clone(model).fit(X[fold[0]], y[fold[0]])
        for own, rows in zip(scores, fold, strict=True):
            own.append(balanced_accuracy_score(y[rows], fitted.predict(X[rows])))
    return scores


@alternative("honest_score")
def score_in_a_loop(X, y, k, C, folds):
    return statistics.fmean(fold_scores(make_model(k, C), X, y, folds)[1])


@alternative("honest_score")
def score_on_all_cores(X, y, k, C, folds):
    results = cross_validate(make_model(k, C), X, y, cv=folds, scoring="recall_macro", n_jobs=-1)
    return results["test_score"].mean()


@alternative("honest_score")
def score_of_a_search(X, y, k, C, folds):
    return GridSearchCV(make_model(k, C), {}, cv=folds, scoring=BALANCED).fit(X, y).best_score_


@alternative("search_table")
def table_in_loops(model, grid, X, y, folds):
    rows = []
    for values in itertools.product(*(grid[name] for name in sorted(grid))):
        params = dict(zip(sorted(grid), values, strict=True))
        train, val = fold_scores(clone(model).set_params(**params), X, y, folds)
        rows.append(
            params | {"train": np.mean(train), "validation": np.mean(val), "spread": np.std(val)}
        )
    return pd.DataFrame(rows)


@alternative("search_table")
def table_by_renaming(model, grid, X, y, folds):
    search = GridSearchCV(
        model, grid, cv=folds, scoring=BALANCED, return_train_score=True, n_jobs=2
    )
    names = {
        "mean_test_score": "validation",
        "std_test_score": "spread",
        "mean_train_score": "train",
    }
    names |= {f"param_{name}": name for name in grid}
    return pd.DataFrame(search.fit(X, y).cv_results_)[list(names)].rename(columns=names)


@alternative("search_table")
def table_of_objects(model, grid, X, y, folds):
    return search_table(model, grid, X, y, folds).astype(object)


@alternative("plot_validation_curve")
def curves_with_bands(model, name, values, X, y, folds):
    scores = [fold_scores(clone(model).set_params(**{name: v}), X, y, folds) for v in values]
    _, ax = plt.subplots()
    for own, label in zip(
        np.swapaxes(scores, 0, 1), ["Training score", "Validation score"], strict=True
    ):
        ax.errorbar(values, own.mean(axis=1), own.std(axis=1), capsize=3, label=label)
        ax.fill_between(values, own.min(axis=1), own.max(axis=1), alpha=0.2)
    ax.axhline(0.5, label="guessing")
    ax.set(xscale="log", xlabel=f"{name} (log scale)", ylabel="Mean balanced accuracy")
    ax.legend()
    plt.show()


@alternative("plot_validation_curve")
def curves_from_the_table(model, name, values, X, y, folds):
    table = search_table(model, {name: values}, X, y, folds).astype(float)
    return table.plot(x=name, y=["validation", "train"], logx=True, ylabel="balanced accuracy")


@alternative("plot_validation_curve")
def curves_from_the_library(model, name, values, X, y, folds):
    options = {"param_name": name, "param_range": values, "cv": folds, "scoring": BALANCED}
    ax = ValidationCurveDisplay.from_estimator(model, X, y, **options).ax_
    ax.set_xscale("log")
    ax.legend(ax.lines, ["train", "validation"])


@alternative("nested_scores")
def nested_in_loops(model, grid, X, y, folds, inner_k):
    scores = []
    for train, test in folds:
        inner = list(StratifiedKFold(inner_k).split(X[train], y[train]))
        table = search_table(model, grid, X[train], y[train], inner)
        best = {name: table[name][table["validation"].idxmax()] for name in grid}
        scores += fold_scores(clone(model).set_params(**best), X, y, [(train, test)])[1]
    return scores


@alternative("nested_scores")
def nested_with_one_search_object(model, grid, X, y, folds, inner_k):
    search = GridSearchCV(model, grid, cv=inner_k, scoring=BALANCED)
    return np.array([search.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds])


@alternative("nested_scores")
def nested_as_a_series(model, grid, X, y, folds, inner_k):
    search = GridSearchCV(model, grid, cv=StratifiedKFold(inner_k), scoring=BALANCED)
    return pd.DataFrame(cross_validate(search, X, y, cv=folds))["test_score"]


@alternative("search, test_score")
def job_with_other_names():
    model = make_pipeline(StandardScaler(), SVC(kernel="rbf"))
    grid = {
        "svc__gamma": GAMMA_VALUES[::-1],
        "svc__C": np.array(C_VALUES),
        "svc__class_weight": ["balanced"],
    }
    found = GridSearchCV(model, grid, cv=StratifiedKFold(3), scoring="recall_macro", n_jobs=-1)
    return found, balanced_accuracy_score(y_test, found.fit(X_train, y_train).predict(X_test))


@alternative("test_score")
def job_refitted_by_hand():
    return balanced_accuracy_score(
        y_test, clone(search.best_estimator_).fit(X_train, y_train).predict(X_test)
    )
