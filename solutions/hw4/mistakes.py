"""Misconceptions in hw4. A name is a mistake's id, and a docstring its hint.

Slips are left to the line finder. What is imported from hw4 is the reference's version.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from hw4 import (
    LinearSVM,
    X_mail,
    X_test,
    X_train,
    hold_out,
    make_folds,
    make_model,
    search,
    search_table,
    y_mail,
    y_test,
    y_train,
)
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
    cross_val_score,
    train_test_split,
    validation_curve,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from trainer import train_linear

from svmkit.checks import mistake

BALANCED = "balanced_accuracy"

# Questions 1 and 2


@mistake("LinearSVM.fit")
def self_not_returned(self, X, y):
    """scikit-learn chains calls, as in `model.fit(X, y).predict(X)`. What must fit return for
    that?"""
    LinearSVM.fit(self, X, y)


@mistake("LinearSVM.fit")
def classes_in_order_of_appearance(self, X, y):
    """Your classes are in the order in which they occur. scikit-learn's scorers count on their
    being sorted."""
    LinearSVM.fit(self, X, y)
    self.classes_ = pd.unique(y)
    self.coef_, self.intercept_ = train_linear(X, np.where(y == y[0], -1, 1), self.C)
    return self


@mistake("LinearSVM.fit")
def first_class_positive(self, X, y):
    """Your line has the opposite sign. A positive score stands for the second of the classes."""
    LinearSVM.fit(self, X, y)
    self.coef_, self.intercept_ = -self.coef_, -self.intercept_
    return self


@mistake("LinearSVM.fit")
def own_C_ignored(self, X, y):
    """Your fit is the same for every C. A search changes the model's attribute, so read that."""
    LinearSVM.fit(self, X, y)
    self.coef_, self.intercept_ = train_linear(X, np.where(y == self.classes_[1], 1, -1), 1.0)
    return self


@mistake("LinearSVM.predict")
def signs_for_labels(self, X):
    """You return -1 and +1. Those are for the trainer: the caller wants the labels that they gave
    to fit."""
    return np.sign(self.decision_function(X))


@mistake("LinearSVM.predict")
def positions_for_labels(self, X):
    """You return 0 and 1, which are positions in classes_. The caller wants the labels there."""
    return (self.decision_function(X) > 0).astype(int)


# Questions 3 to 5


@mistake("hold_out")
def split_not_stratified(X, y, test_fraction, seed):
    """The mixture of classes is left to chance. Which argument tells the split about the labels'
    shares?"""
    return train_test_split(X, y, test_size=test_fraction, random_state=seed)


@mistake("hold_out")
def split_not_repeatable(X, y, test_fraction, seed):
    """The shuffle must come from `seed`, also when that is 0."""
    return train_test_split(X, y, test_size=test_fraction, stratify=y)


@mistake("hold_out")
def split_always_the_same(X, y, test_fraction, seed):
    """Your split does not depend on `seed`. Is it shuffled, and by that seed?"""
    return hold_out(X, y, test_fraction, 42)


@mistake("hold_out")
def parts_in_another_order(X, y, test_fraction, seed):
    """Both parts of X come first, and then both parts of y."""
    X_train, X_test, y_train, y_test = hold_out(X, y, test_fraction, seed)
    return X_train, y_train, X_test, y_test


@mistake("make_folds")
def folds_not_stratified(y, k, seed):
    """The mixture of classes is left to chance. Does your splitter get the labels, and in the
    order of the rows?"""
    return list(KFold(k, shuffle=True, random_state=seed).split(y))


@mistake("make_folds")
def leftovers_in_one_fold(y, k, seed):
    """One fold gets all of a class's rows that are left over. Deal those out, one to a fold."""
    order = np.random.RandomState(seed).permutation(len(y))
    fold_of = np.zeros(len(y), int)
    for rows in (order[y[order] == label] for label in np.unique(y)):
        fold_of[rows] = np.minimum(np.arange(len(rows)) // (len(rows) // k), k - 1)
    return [(np.flatnonzero(fold_of != i), np.flatnonzero(fold_of == i)) for i in range(k)]


@mistake("make_folds")
def folds_read_only_once(y, k, seed):
    """What `split` yields is gone after one reading, so a second model would get no folds."""
    return iter(make_folds(y, k, seed))


@mistake("make_folds")
def folds_always_the_same(y, k, seed):
    """Your folds do not depend on `seed`. A splitter shuffles only when it is told to."""
    return list(StratifiedKFold(k).split(y, y))


@mistake("make_folds")
def folds_not_repeatable(y, k, seed):
    """The shuffle must come from `seed`, also when that is 0."""
    return make_folds(y, k, None)


@mistake("make_folds")
def folds_that_overlap(y, k, seed):
    """Folds share the rows out. Are yours independent random splits, or is each pair the wrong way
    round?"""
    return list(StratifiedShuffleSplit(k, test_size=1 / k, random_state=seed).split(y, y))


@mistake("make_folds")
def splitter_for_folds(y, k, seed):
    """Return the pairs of row numbers. A splitter only yields them when its `split` is called."""
    return StratifiedKFold(k, shuffle=True, random_state=seed)


@mistake("recalls")
def precision_for_recall(y_true, y_pred):
    """That is the precision: you divide by the rows that are predicted to be of a class, not by
    those that are."""
    return {c: np.mean(y_true[y_pred == c] == c) for c in np.unique(y_true)}


@mistake("recalls")
def one_against_the_rest(y_true, y_pred):
    """You count the rows of other classes too. A class's recall looks only at its own rows."""
    return {label: np.mean((y_true == label) == (y_pred == label)) for label in np.unique(y_true)}


@mistake("recalls")
def share_of_all_rows(y_true, y_pred):
    """You divide by the number of all rows, so a rare class can never score well."""
    return {c: np.mean((y_true == c) & (y_pred == c)) for c in np.unique(y_true)}


@mistake("recalls")
def predicted_labels_as_keys(y_true, y_pred):
    """The keys are the labels of y_true. A class that is never predicted matters most of all."""
    return {c: np.mean(y_pred[y_true == c] == c) for c in np.unique(y_pred)}


# Questions 6 to 8


@mistake("fill_missing")
def each_table_by_itself(train, test):
    """The test rows get their own medians. A new row may come alone, so use only what train has
    taught."""
    return train.fillna(train.median()), test.fillna(test.median())


@mistake("fill_missing")
def medians_of_all_rows(train, test):
    """That is a leak: the test rows have a say in the medians."""
    medians = pd.concat([train, test]).median()
    return train.fillna(medians), test.fillna(medians)


@mistake("fill_missing")
def means_for_medians(train, test):
    """You fill in means, which one huge value can drag far from the typical row."""
    return train.fillna(train.mean()), test.fillna(train.mean())


@mistake("fill_missing")
def filled_copies_dropped(train, test):
    """The gaps are still there. `fillna` returns a new table, and leaves the old one as it was."""
    train.fillna(train.median())
    return train, test


@mistake("fill_missing")
def only_columns_with_gaps_in_train(train, test):
    """A column that is whole in train can still have gaps in test."""
    medians = train.median()[train.isna().any()]
    return train.fillna(medians), test.fillna(medians)


@mistake("make_model")
def class_for_a_step(k, C):
    """A step must be an object. A class makes one when it is called, with brackets."""
    return Pipeline([("scale", StandardScaler), *make_model(k, C).steps[1:]])


@mistake("make_model")
def steps_named_for_you(k, C):
    """make_pipeline names the steps after their classes. To choose the names, use Pipeline."""
    return make_pipeline(*(step for _, step in make_model(k, C).steps))


@mistake("make_model")
def not_scaled(k, C):
    """A step is missing. An SVM's penalty treats all weights alike, so the features need one
    scale."""
    return Pipeline(make_model(k, C).steps[1:])


@mistake("honest_score")
def selected_on_all_rows(X, y, k, C, folds):
    """The leak is still there: the features are chosen before the rows are split. Cross-validate
    all the steps."""
    X_best = SelectKBest(f_classif, k=k).fit_transform(X, y)
    return cross_val_score(make_model(k, C), X_best, y, cv=folds, scoring=BALANCED).mean()


@mistake("honest_score", like=selected_on_all_rows)
def scaled_and_selected_on_all_rows(X, y, k, C, folds):
    X_best = SelectKBest(f_classif, k=k).fit_transform(StandardScaler().fit_transform(X), y)
    return cross_val_score(LinearSVM(C), X_best, y, cv=folds, scoring=BALANCED).mean()


@mistake("honest_score")
def fitted_to_all_rows(X, y, k, C, folds):
    """That is a leak: the pipeline is fitted once, to all the rows, and so to those that score it.
    Each fold needs a fit of its own, to its training rows."""
    model = make_model(k, C).fit(X, y)
    return np.mean([balanced_accuracy_score(y[rows], model.predict(X[rows])) for _, rows in folds])


@mistake("honest_score")
def score_by_plain_accuracy(X, y, k, C, folds):
    """That is the plain accuracy, which scikit-learn uses unless it is told otherwise."""
    return cross_val_score(make_model(k, C), X, y, cv=folds).mean()


@mistake("honest_score")
def predictions_pooled(X, y, k, C, folds):
    """You score all the folds' predictions together. Score each fold, and take the mean."""
    predictions = [make_model(k, C).fit(X[a], y[a]).predict(X[b]) for a, b in folds]
    rows = np.concatenate([b for _, b in folds])
    return balanced_accuracy_score(y[rows], np.concatenate(predictions))


@mistake("honest_score")
def folds_of_its_own(X, y, k, C, folds):
    """Given a number, scikit-learn makes folds of its own. `cv` also takes the list of pairs."""
    return cross_val_score(make_model(k, C), X, y, cv=len(folds), scoring=BALANCED).mean()


# Questions 9 to 11


@mistake("search_table")
def table_by_plain_accuracy(model, grid, X, y, folds):
    """These are plain accuracies, which scikit-learn uses unless it is told otherwise."""
    results = GridSearchCV(model, grid, cv=folds, return_train_score=True).fit(X, y).cv_results_
    return pd.DataFrame(results["params"]).assign(
        train=results["mean_train_score"],
        validation=results["mean_test_score"],
        spread=results["std_test_score"],
    )


@mistake("search_table")
def columns_named_by_the_search(model, grid, X, y, folds):
    """cv_results_ puts `param_` before each name. The columns should have the names that grid
    has."""
    return search_table(model, grid, X, y, folds).rename(columns={n: f"param_{n}" for n in grid})


def draw(name, values, train, validation):
    plt.semilogx(values, train, label="train")
    plt.semilogx(values, validation, label="validation")
    plt.gca().set(xlabel=name, ylabel="balanced accuracy")
    plt.legend()


@mistake("plot_validation_curve")
def curves_of_plain_accuracy(model, name, values, X, y, folds):
    """The axis says balanced accuracy, but the numbers are plain accuracies, scikit-learn's
    default."""
    scores = validation_curve(model, X, y, param_name=name, param_range=values, cv=folds)
    draw(name, values, *np.mean(scores, axis=2))


def scores_of_curves(model, name, values, X, y, folds):
    options = {"param_name": name, "param_range": values, "cv": folds, "scoring": BALANCED}
    return np.array(validation_curve(model, X, y, **options))


@mistake("plot_validation_curve")
def curves_swapped(model, name, values, X, y, folds):
    """The two curves have each other's names. Which does validation_curve return first?"""
    draw(name, values, *scores_of_curves(model, name, values, X, y, folds).mean(axis=2)[::-1])


@mistake("plot_validation_curve")
def a_curve_for_each_fold(model, name, values, X, y, folds):
    """Each column of scores has become a line of its own. Take the mean over the folds first."""
    draw(name, values, *scores_of_curves(model, name, values, X, y, folds))


@mistake("nested_scores")
def test_rows_in_the_search(model, grid, X, y, folds, inner_k):
    """That is a leak: an outer fold's test rows reach the search. Each outer fold needs a search of
    its own, whose inner row numbers count within that fold's training rows."""
    best = GridSearchCV(model, grid, cv=inner_k, scoring=BALANCED).fit(X, y).best_estimator_
    return cross_val_score(best, X, y, cv=folds, scoring=BALANCED)


@mistake("nested_scores", like=test_rows_in_the_search)
def inner_rows_taken_from_all(model, grid, X, y, folds, inner_k):
    scores = []
    for train, test in folds:
        inner = list(StratifiedKFold(inner_k).split(X[train], y[train]))
        found = GridSearchCV(model, grid, cv=inner, scoring=BALANCED, refit=False).fit(X, y)
        best = clone(model).set_params(**found.best_params_).fit(X[train], y[train])
        scores.append(balanced_accuracy_score(y[test], best.predict(X[test])))
    return scores


@mistake("nested_scores")
def outer_score_by_plain_accuracy(model, grid, X, y, folds, inner_k):
    """The outer scores are plain accuracies. A classifier's own `score` is always that, also when
    it is a search's best_estimator_."""
    found = GridSearchCV(model, grid, cv=inner_k, scoring=BALANCED)
    return [found.fit(X[a], y[a]).best_estimator_.score(X[b], y[b]) for a, b in folds]


@mistake("nested_scores")
def all_by_plain_accuracy(model, grid, X, y, folds, inner_k):
    """Both the search and the outer scores go by plain accuracy, scikit-learn's default."""
    return cross_val_score(GridSearchCV(model, grid, cv=inner_k), X, y, cv=folds)


@mistake("nested_scores")
def the_searches_own_scores(model, grid, X, y, folds, inner_k):
    """best_score_ is the winner's lucky inner score. Score the winner on the rows that its search
    never saw."""
    search = GridSearchCV(model, grid, cv=inner_k, scoring=BALANCED)
    return [search.fit(X[train], y[train]).best_score_ for train, _ in folds]


@mistake("nested_scores")
def inner_search_by_plain_accuracy(model, grid, X, y, folds, inner_k):
    """The winner is chosen by plain accuracy. The search has a `scoring` of its own."""
    return cross_val_score(GridSearchCV(model, grid, cv=inner_k), X, y, cv=folds, scoring=BALANCED)


@mistake("nested_scores")
def training_rows_recomputed(model, grid, X, y, folds, inner_k):
    """You search on all the rows outside a fold. Use the training rows that come with it."""
    folds = [(np.delete(np.arange(len(y)), test), test) for _, test in folds]
    search = GridSearchCV(model, grid, cv=inner_k, scoring=BALANCED)
    return cross_val_score(search, X, y, cv=folds, scoring=BALANCED)


@mistake("nested_scores")
def inner_k_not_used(model, grid, X, y, folds, inner_k):
    """Your search always has five folds, which is its default."""
    return cross_val_score(
        GridSearchCV(model, grid, scoring=BALANCED), X, y, cv=folds, scoring=BALANCED
    )


# Question 14. Each runs after the reference's code, and gives other values to its variables.


def tested(found, X=None):
    return found, balanced_accuracy_score(y_test, found.predict(X_test if X is None else X))


@mistake("search, test_score")
def search_on_all_rows():
    """That is a leak: the search has seen the test rows, so they no longer test anything."""
    return tested(clone(search).fit(X_mail, y_mail))


@mistake("search, test_score")
def scaler_outside_the_search():
    """Without scaling, the features' units decide what counts. And scaling before the search is a
    leak, since the scaler then sees each fold's validation rows. Make it a step of the model."""
    scaler = StandardScaler().fit(X_train)
    found = clone(search).set_params(estimator__scale="passthrough")
    return tested(found.fit(scaler.transform(X_train), y_train), scaler.transform(X_test))


@mistake("search, test_score")
def imbalance_not_treated():
    """Nine rows in ten are ham, so ignoring spam is cheap. Which setting of SVC changes that?"""
    return tested(clone(search).set_params(estimator__svm__class_weight=None).fit(X_train, y_train))


@mistake("search, test_score")
def search_by_plain_accuracy():
    """The search goes by another score. Without `scoring`, that is the plain accuracy."""
    return tested(clone(search).set_params(scoring=None).fit(X_train, y_train))


@mistake("test_score")
def searchs_score_reported():
    """best_score_ is from the search's own folds, and has the winner's luck in it."""
    return search.best_score_


@mistake("test_score")
def plain_accuracy_reported():
    """That is the plain accuracy, which the pipeline's own `score` gives. Only the search's `score`
    goes by your `scoring`."""
    return search.best_estimator_.score(X_test, y_test)


@mistake("test_score")
def training_score_reported():
    """That is the score on the training rows, which the model has seen."""
    return search.score(X_train, y_train)
