# %% [markdown]
# # Homework 4: the same in scikit-learn
#
# You have written an SVM, folds and a grid search by hand. At work you will use a library for these, and the hard part moves: wrong code often runs without complaint, and the question is whether the number that it prints is true. Here you make a model that scikit-learn can work with, meet three ways in which a score can flatter you, and then do the whole job with scikit-learn's own SVM. You need numpy, and the ideas of an SVM and of cross-validation. What you need of scikit-learn and pandas is explained here.
#
# **How it is graded.** There are {{total}} points. After each question, `grader.check` runs the *public checks*, which carry no points and tell you what is wrong. The points come from *hidden checks*, which try the same things on other inputs. One mistake costs once: if a later function fails only because it calls a wrong earlier one, it keeps its marks. Question 12 is answered in words, and the staff mark it. Question 13 is six short concept questions, placed where each idea comes up ({{q13.points}}). Question 14 asks for variables, not a function.
#
# **The rules.**
#
# - Keep each function's name and the order of its arguments. Helpers, constants, printing and extra optional parameters are fine, and so is calling your earlier functions. If you import a file of your own, upload it too.
# - A function must work from its arguments, not from notebook variables or files. It must not change its arguments, except in question 6, or round its result.
# - Graded functions may use **scikit-learn**, the standard library, numpy, scipy, pandas, matplotlib and tqdm, and threads but not new processes. (`n_jobs` does no harm, and you do not need it.) Question 5 forbids three functions.
# - Each function has at least {{q1.seconds}} s of CPU time for all its checks together, which is several times what it needs.
# - The grader runs all your cells from top to bottom, as Restart and Run All does. Add as many experiments as you like: it goes on after an error, and stops a statement that takes more than a few seconds.
#
# **Notation.** Unless a question says otherwise, `X` is a float array of shape `(n, d)`, and `y` is an array of shape `(n,)`. Its labels may now be any whole numbers, or text such as `"ham"` and `"spam"`. `folds` is a list of pairs `(train_idx, val_idx)` of row numbers. Use them as they are: they need not cover all the rows. A *score* says how good a model is, and a row's *decision value* is its $w \cdot x + b$.

# %%
from collections.abc import Sequence
from typing import Any

import examples
import figures
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedKFold,
    cross_val_score,
    train_test_split,
    validation_curve,
)
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from trainer import train_linear


def folds_of(y: np.ndarray, k: int = 5) -> list[tuple]:
    """The folds of the experiments, which are the same for everyone."""
    return list(StratifiedKFold(k).split(y, y))


# %% [markdown]
# ## Part 1. An estimator of your own
#
# scikit-learn's tools work on any object that keeps a few conventions. Such an object is called an **estimator**.
#
# | Method | Its job |
# |---|---|
# | `__init__` | Store each hyperparameter under its own name, and do nothing else |
# | `fit(X, y)` | Learn from the data, store what was learnt in attributes whose names end in `_`, and return `self` |
# | `decision_function(X)` | Give each row a decision value, which is positive for the second class |
# | `predict(X)` | Give each row a label, of the kind that `fit` saw |
# | `score(X, y)` | Say how good the predictions are; higher is better |
#
# The first two are kept apart for a reason. To try a model on five folds, scikit-learn calls `clone(model)` five times. `clone` reads the hyperparameters, and passes them to `__init__` to make a fresh object that has learnt nothing. So `__init__` must not set `coef_`, not even to `None`: an attribute that ends in `_` tells scikit-learn that the model is fitted.
#
# The methods alone are not enough. `BaseEstimator` adds `get_params` and `set_params`, by which `clone` and a search read and change the hyperparameters. `ClassifierMixin` marks the class as a classifier, so that when you later ask for three folds (`cv=3`), each keeps the mixture of classes.
#
# You are given the trainer: `train_linear(X, y, C)` returns `(w, b)` for labels of −1 and +1. It squares the hinge loss of homework 1, which lets it find the exact minimum in a few milliseconds. Use this one, not your own, so that your numbers match the checks.
#
# ### Question 1: fitting ({{q1.points}})
#
# Write `fit` in the class below. It must raise `ValueError` unless `y` holds exactly two different labels. Otherwise it sets three attributes, and returns `self`:
#
# - `classes_`: an array of the two labels, sorted, as `np.unique` gives them.
# - `coef_`, of shape `(d,)`, and `intercept_`, a float: the `w` and `b` from `train_linear` with the model's own `C`, where `classes_[0]` counts as −1 and `classes_[1]` as +1. (scikit-learn's own `coef_` has shape `(1, d)`, which is accepted too.)
#
# A second call of `fit` starts afresh. For example, take the two rows $x = 0$ and $x = 2$, with the labels `"spam"` and `"ham"`. Then `classes_` is `["ham", "spam"]`, so the trainer sees +1 and −1. With $C = 1$ it returns $w = (-0.8)$ and $b = 0.8$.
#
# ### Question 2: using what was learnt ({{q2.points}})
#
# Write the other three methods, from those three attributes.
#
# - `decision_function(X)` returns the decision values $w \cdot x + b$, with shape `(n,)`.
# - `predict(X)` returns `classes_[1]` where that value is positive, and `classes_[0]` where it is negative. At exactly 0, either is right.
# - `score(X, y)` returns the accuracy: the fraction of the rows whose prediction equals `y`. It uses the model as it is, and fits nothing.
#
# The model above gives $x = 0.5$ the decision value 0.4, and so predicts `"spam"`. Run the class's cell again after each change.


# %%
class LinearSVM(ClassifierMixin, BaseEstimator):
    """A linear SVM for two classes."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: np.ndarray, y: np.ndarray) -> "LinearSVM":
        """Set classes_, coef_ and intercept_, and return self."""
        # BEGIN SOLUTION
        self.classes_ = np.unique(y)
        if len(self.classes_) != 2:
            raise ValueError(f"expected two classes, got {len(self.classes_)}")
        signs = np.where(y == self.classes_[1], 1, -1)
        self.coef_, self.intercept_ = train_linear(X, signs, self.C)
        return self
        # END SOLUTION

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Return each row's decision value, as an array of shape (n,)."""
        # BEGIN SOLUTION
        return X @ np.ravel(self.coef_) + self.intercept_
        # END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return each row's label, as an array of shape (n,)."""
        # BEGIN SOLUTION
        is_positive = np.greater(self.decision_function(X), 0)
        return np.where(is_positive, self.classes_[1], self.classes_[0])
        # END SOLUTION

    def score(self, X: np.ndarray, y: np.ndarray) -> float:
        """Return the accuracy on these rows."""
        # BEGIN SOLUTION
        return np.mean(np.asarray(self.predict(X)) == y)
        # END SOLUTION


# %%
grader.check("q1")

# %%
grader.check("q2")

# %% [markdown]
# Your class now works with tools that have never heard of it. Here it tells two species of penguin apart by their bills, and `cross_val_score` does the cloning, fitting and scoring.


# %%
def penguins() -> None:
    bills, species = examples.penguins()
    is_measured = bills.notna().all(axis=1)
    X, y = bills[is_measured].to_numpy(), species[is_measured].to_numpy(str)
    print("Accuracy on five folds:", cross_val_score(LinearSVM(C=1.0), X, y, cv=5).round(2))
    figures.regions(LinearSVM(C=1.0).fit(X, y), X, y)


if ready(1, 2):
    penguins()

# %% [markdown]
# **Concept 13a.** You run `model = LinearSVM(C=5).fit(X, y)` and then `other = clone(model)`. What does `other` have? Replace the `...` with a letter in quotes, such as `"a"`.
#
# - **a.** `C` = 5, and the same `coef_` as `model`.
# - **b.** `C` = 5, and no `coef_`.
# - **c.** `C` = 1, and no `coef_`.
# - **d.** Whatever `model` has, now and later: they are one object.

# %%
answer_clone = "b"  # SOLUTION

# %% [markdown]
# ## Part 2. When one class is rare
#
# Fraud, faults and most diseases are rare. Suppose that 10 of your 100 rows are of the rare class. A plain shuffle leaves it to chance how many of them each fold gets, and a fold that gets none says nothing about them. A **stratified** split shuffles each class by itself, so that every part has nearly the same mixture as the whole.

# %%
figures.stratification()

# %% [markdown]
# ### Question 3: a test set ({{q3.points}})
#
# `train_test_split(X, y, ...)` shuffles the rows and returns `X_train, X_test, y_train, y_test`, in that order. Three of its keyword arguments matter here: `test_size` is the fraction of the rows to hold out, `random_state` is the seed, and `stratify` takes the labels whose mixture is to be kept.
#
# Return those four parts. The split is shuffled and stratified, the same seed gives the same split, and another seed gives another. With 90 rows of ham, 10 of spam and a `test_fraction` of 0.2, the test set has 18 of ham and 2 of spam. If the fraction gives no whole number of rows, the test set's size is rounded up, and each class gets about its share. The checks use no such case.


# %%
def hold_out(X: np.ndarray, y: np.ndarray, test_fraction: float, seed: int) -> Sequence:
    """Return (X_train, X_test, y_train, y_test)."""
    # BEGIN SOLUTION
    return train_test_split(X, y, test_size=test_fraction, stratify=y, random_state=seed)
    # END SOLUTION


# %%
grader.check("q3")

# %% [markdown]
# ### Question 4: stratified folds ({{q4.points}})
#
# `StratifiedKFold(n_splits=k, ...)` makes a splitter. Its method `split(X, y)` yields the `k` pairs `(train_idx, val_idx)`, and uses `X` only to count the rows, so `split(y, y)` will do. What it yields can be read only once, so put it in a `list`. By default it does not shuffle: see its arguments `shuffle` and `random_state`. Shuffling is right when the rows are independent. When they come in groups, such as several scans of one patient, it puts near copies on both sides, and the score flatters you. Then keep each group in one fold (`GroupKFold`). If the rows follow each other in time, validate on later ones than you train on (`TimeSeriesSplit`).
#
# Return a list of `k` such pairs, shuffled by `seed` as in question 3. Each row is validated once, each training set is all the other rows, and a class's counts in any two validation folds differ by at most 1. So 7 rows of spam in 3 folds go 3, 2 and 2. Every class has at least `k` rows.


# %%
def make_folds(y: np.ndarray, k: int, seed: int) -> list[tuple]:
    """Return k pairs (train_idx, val_idx)."""
    # BEGIN SOLUTION
    splitter = StratifiedKFold(n_splits=k, shuffle=True, random_state=seed)
    return list(splitter.split(np.zeros(len(y)), y))
    # END SOLUTION


# %%
grader.check("q4")

# %% [markdown]
# ### Question 5: what accuracy hides ({{q5.points}})
#
# When one class is rare, a model can be right nearly always by ignoring it. So look at each class by itself. A class's **recall** is the fraction of *its* rows that get the right label. The **balanced accuracy** is the plain mean of the classes' recalls, so a rare class counts as much as a common one.
#
# | | Predicted ham | Predicted spam | Recall |
# |---|---|---|---|
# | **8 rows of ham** | 6 | 2 | 6 / 8 = 0.75 |
# | **2 rows of spam** | 1 | 1 | 1 / 2 = 0.5 |
#
# Here the accuracy is 0.7, and the balanced accuracy 0.625.
#
# **Concept 13b.** One patient in 50 has a disease, and a model says "healthy" to everyone. What is its accuracy, as a number from 0 to 1?
#
# **Concept 13c.** And its balanced accuracy?

# %%
answer_lazy_accuracy = 0.98  # SOLUTION
answer_balanced = 0.5  # SOLUTION

# %% [markdown]
# Now write `recalls`. It returns a dict with the recall of each label that occurs in `y_true`, such as `{"ham": 0.75, "spam": 0.5}`. Both arguments are arrays of shape `(n,)`, and there may be any number of classes. Work it out yourself: **this question forbids** `recall_score`, `precision_recall_fscore_support` and `classification_report`.


# %%
def recalls(y_true: np.ndarray, y_pred: np.ndarray) -> dict[Any, float]:
    """Return {label: recall}, for each label in y_true."""
    # BEGIN SOLUTION
    return {label: np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)}
    # END SOLUTION


# %%
grader.check("q5")

# %% [markdown]
# Try it on real mail: 600 emails from *Spambase* (Hopkins, Reeber, Forman and Suermondt, 1999), of which one in ten is spam. Each has 57 features, such as how often it uses the word "free".


# %%
def two_filters() -> None:
    X_train, X_test, y_train, y_test = map(np.asarray, hold_out(*examples.rare_spam(), 0.5, 0))
    for C in (0.001, 1.0):
        model = LinearSVM(C).fit(X_train, y_train)
        recall = recalls(y_test, np.asarray(model.predict(X_test)))
        print(f"C = {C:<6g} accuracy {model.score(X_test, y_test):.2f}", end="   ")
        print(f"recall of ham {recall['ham']:.2f}, of spam {recall['spam']:.2f}")


if ready(1, 2, 3, 5):
    two_filters()

# %% [markdown]
# The first filter is right nine times in ten, and catches no spam, or next to none. Accuracy hides most of the difference.
#
# **From here on, every score is a balanced accuracy.** scikit-learn's tools call the model's own `score`, which is the plain accuracy, unless you pass them `scoring="balanced_accuracy"`.
#
# ## Part 3. Leaks
#
# A score is honest only if the rows that it was measured on had no say in the model. That includes every step before the classifier which learns from data: filling gaps, scaling, choosing features. When those rows do get a say, it is called a **leak**.
#
# ### Question 6: filling gaps ({{q6.points}})
#
# Real tables have gaps, which pandas shows as `NaN`. Here `train` and `test` are DataFrames with the same columns of floats, and each column has at least one value in `train`. Fill each gap, in both tables, with the median of that column's values **in `train`**. Return the two tables, with their row and column labels as they were.
#
# If a column is 1, 2, `NaN`, 9 in `train` and `NaN`, 50 in `test`, both gaps become 2. `table.median()` gives each column's median, skipping the gaps, and `table.fillna(values)` takes one value for each column. Tables can be large, so **this function may change its arguments**, as long as it also returns them.
#
# This serves for one split. To fill a table in this way and *then* cross-validate on it is a leak again, since each fold's validation rows have had a say in the medians. There, use `SimpleImputer(strategy="median")` as a step of a pipeline, which comes next.


# %%
def fill_missing(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return (train, test), without gaps."""
    # BEGIN SOLUTION
    medians = train.median()
    return train.fillna(medians), test.fillna(medians)
    # END SOLUTION


# %%
grader.check("q6")

# %% [markdown]
# ### Question 7: a pipeline ({{q7.points}})
#
# A median that has seen the test rows is a small leak. Here is a large one. The data is pure noise: 60 rows, 2,000 random features, and labels drawn by lot. On average, no model can do better than 0.5 on new rows. `SelectKBest(f_classif, k=20)` keeps the 20 features whose two class means lie furthest apart for their spread, and then we cross-validate.


# %%
def leaky_score(X: np.ndarray, y: np.ndarray, k: int, C: float, folds: list[tuple]) -> float:
    """What not to do."""
    X_best = SelectKBest(f_classif, k=k).fit_transform(StandardScaler().fit_transform(X), y)
    return cross_val_score(LinearSVM(C), X_best, y, cv=folds, scoring="balanced_accuracy").mean()


def a_discovery() -> None:
    X, y = examples.noise(seed=0)
    print(f"Cross-validated score on pure noise: {leaky_score(X, y, 20, 1.0, folds_of(y)):.2f}")


if ready(1, 2):
    a_discovery()

# %% [markdown]
# Among 2,000 random features, some match the labels by luck. They were chosen by looking at *all* the rows, so their luck holds on the validation rows too.
#
# The cure is to make the steps one estimator, which cross-validation clones and fits on each training set alone. `Pipeline([("a_name", a_step), ("another", another_step)])` does that. Its `fit` fits each step in turn, on what the step before puts out, and its `predict` sends new rows through the fitted steps.
#
# Return a new pipeline that has not been fitted, with these steps and names:
#
# | Name | Step |
# |---|---|
# | `"scale"` | a `StandardScaler`, which gives each feature mean 0 and standard deviation 1. An SVM needs that: its penalty treats all weights alike, and its kernels measure distances, so without scaling the features' units decide what counts |
# | `"select"` | a `SelectKBest` that keeps `k` features, by `f_classif` |
# | `"svm"` | your `LinearSVM`, with this `C` |
#
# The names matter: a search will reach your SVM's `C` as `svm__C`, with two underscores.


# %%
def make_model(k: int, C: float) -> Pipeline:
    """Return a pipeline that scales, keeps k features, and classifies."""
    # BEGIN SOLUTION
    return Pipeline(
        [
            ("scale", StandardScaler()),
            ("select", SelectKBest(f_classif, k=k)),
            ("svm", LinearSVM(C)),
        ]
    )
    # END SOLUTION


# %%
grader.check("q7")

# %% [markdown]
# ### Question 8: the honest score ({{q8.points}})
#
# `cross_val_score(model, X, y, cv=folds, scoring=...)` returns one score for each fold, and `model` may be any estimator. Write `leaky_score` without its leak. Return the mean, over the given folds, of the balanced accuracy that your pipeline gets on the validation rows when it is fitted to the training rows. If three folds score 0.5, 0.75 and 0.25, that is 0.5.


# %%
def honest_score(X: np.ndarray, y: np.ndarray, k: int, C: float, folds: list[tuple]) -> float:
    """Return the cross-validated balanced accuracy of make_model(k, C)."""
    # BEGIN SOLUTION
    scores = cross_val_score(make_model(k, C), X, y, cv=folds, scoring="balanced_accuracy")
    return scores.mean()
    # END SOLUTION


# %%
grader.check("q8")


# %%
def ten_discoveries() -> None:
    tasks = [(X, y, 20, 1.0, folds_of(y)) for X, y in map(examples.noise, range(10))]
    leaky, honest = ([score(*task) for task in tasks] for score in (leaky_score, honest_score))
    figures.dots({"selected on all rows": leaky, "selected in each fold": honest}, truth=0.5)


if ready(1, 2, 7, 8):
    ten_discoveries()

# %% [markdown]
# Each line is one data set of pure noise. The honest scores scatter around 0.5, and widely: with only 60 rows, one of them can be off by 0.1 or more.
#
# **Concept 13d.** Which of these is safe to do to *all* the rows, before you split them?
#
# - **a.** Keep the features that are most correlated with the label.
# - **b.** Copy the rows of the rare class until the classes are equally large.
# - **c.** Replace every value $x$ by $\log(1 + x)$.
# - **d.** Replace each gap by the mean of its column among the rows of the same class.

# %%
answer_leak = "c"  # SOLUTION

# %% [markdown]
# ## Part 4. Searching, and what the winner is worth
#
# In this part, `model` is any classifier or pipeline, not only yours.
#
# ### Question 9: a table of results ({{q9.points}})
#
# `GridSearchCV(model, grid, cv=folds, ...)` is itself an estimator. Its `fit(X, y)` cross-validates every combination in `grid`, which is a dict such as `{"select__k": [5, 20], "svm__C": [0.1, 1]}`. It leaves the results in the dict `cv_results_`, each of whose entries has one item for each combination. Among them are:
#
# - `"params"`: the combinations, as dicts. `pd.DataFrame` turns a list of dicts into a table, and `table["train"] = values` adds a column.
# - `"mean_test_score"` and `"std_test_score"`: over the folds. Despite their names, these are *validation* scores.
# - `"mean_train_score"`, if you pass `return_train_score=True`.
#
# Return a DataFrame with one row for each combination, in the search's own order and numbered from 0. (Unlike homework 3's, this search sorts the grid's keys by name, and the last of them changes fastest.) It has a column for each key of `grid`, and the columns `train`, `validation` and `spread`, which hold the mean training score, the mean validation score, and the standard deviation of the validation scores. For a grid `{"svm__C": [0.1, 1]}` it might be:
#
# | | svm__C | train | validation | spread |
# |---|---|---|---|---|
# | **0** | 0.1 | 0.91 | 0.86 | 0.04 |
# | **1** | 1.0 | 0.97 | 0.84 | 0.06 |


# %%
def search_table(
    model: Any, grid: dict[str, list], X: np.ndarray, y: np.ndarray, folds: list[tuple]
) -> pd.DataFrame:
    """Return the balanced accuracies of each combination in grid."""
    # BEGIN SOLUTION
    search = GridSearchCV(
        model, grid, cv=folds, scoring="balanced_accuracy", return_train_score=True
    )
    results = search.fit(X, y).cv_results_
    table = pd.DataFrame(results["params"])
    table["train"] = results["mean_train_score"]
    table["validation"] = results["mean_test_score"]
    table["spread"] = results["std_test_score"]
    return table
    # END SOLUTION


# %%
grader.check("q9")


# %%
def search_for_a_filter() -> None:
    X, y = examples.rare_spam()
    grid: dict[str, list] = {"select__k": [3, 10, 25, 50], "svm__C": [0.001, 0.01, 0.1, 1, 10]}
    table = search_table(make_model(10, 1.0), grid, X, y, folds_of(y))
    print(table.sort_values("validation", ascending=False).head().round(3))
    figures.heat_map(table)


if ready(1, 2, 7, 9):
    search_for_a_filter()

# %% [markdown]
# The training score rises towards the top right, where the model is most free. The validation score levels off. And the best few differ by less than their `spread`, so other folds could well crown another winner.
#
# ### Question 10: a validation curve ({{q10.points}})
#
# A **validation curve** shows both scores against one hyperparameter. Where both are low, the model *under-fits*. Where the training score is high and the validation score lies far below it, the model *over-fits*.
#
# `validation_curve(model, X, y, param_name=name, param_range=values, cv=folds, ...)` returns two arrays, the training and the validation scores, each with a row for each value and a column for each fold. Or use your `search_table`. `values` is a list of positive numbers in rising order.
#
# Draw two lines with `plt.plot(x, y, label=...)`: the mean training score at each value, labelled `train`, and the mean validation score, labelled `validation`. Keep the given lines, which label the axes and show the legend. The plot is graded on what it shows, not on its looks, and what the function returns does not matter.


# %%
def plot_validation_curve(
    model: Any, name: str, values: list[float], X: np.ndarray, y: np.ndarray, folds: list[tuple]
) -> None:
    """Plot the mean training and validation scores against the hyperparameter `name`."""
    # BEGIN SOLUTION
    train, validation = validation_curve(
        model, X, y, param_name=name, param_range=values, cv=folds, scoring="balanced_accuracy"
    )
    plt.plot(values, train.mean(axis=1), marker="o", label="train")
    plt.plot(values, validation.mean(axis=1), marker="s", label="validation")
    # END SOLUTION
    plt.xscale("log")
    plt.xlabel(name)
    plt.ylabel("balanced accuracy")
    plt.legend()


# %%
grader.check("q10")


# %%
def curve_of_the_filter() -> None:
    X, y = examples.rare_spam()
    Cs = [0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0]
    plot_validation_curve(make_model(50, 1.0), "svm__C", Cs, X, y, folds_of(y))
    plt.show()


if ready(1, 2, 7, 10):
    curve_of_the_filter()

# %% [markdown]
# Beyond $C = 0.01$, only the training score really rises. The validation score wiggles by less than it differs from fold to fold, so the growing gap buys nothing.
#
# **Concept 13e.** At some $C$, the training score is 0.56 and the validation score 0.55. What should you try first?
#
# - **a.** A smaller $C$, since the model over-fits.
# - **b.** A larger $C$, since the model under-fits.
# - **c.** Nothing: the two scores agree, so this $C$ is the best.
# - **d.** More folds, since the scores are too noisy.

# %%
answer_curve = "b"  # SOLUTION

# %% [markdown]
# ### Question 11: nested cross-validation ({{q11.points}})
#
# Even with a pipeline that leaks nothing, a search's best score is too hopeful. The winner of a search was chosen *for* its validation score, so that score holds some luck, just as the 20 best features did. The more combinations you try, the more luck the best of them has.
#
# The cure is the same too: treat the whole search as one estimator, and cross-validate *that*. After `fit`, a `GridSearchCV` has refitted its winner to all the rows that it was given, and its `predict` and `score` use that model. That `score` goes by the search's own `scoring`. For each **outer** fold, then:
#
# 1. search on the outer training rows alone, with **inner** folds made from those rows;
# 2. score the refitted winner on the outer fold's other rows, which the search never saw.

# %%
figures.nesting()

# %% [markdown]
# Return the outer scores, one for each pair in `folds`, in order. For the inner folds, pass the number `inner_k` as `GridSearchCV`'s `cv`: it then makes that many stratified folds by itself, without shuffling. Both the search and the outer scores use balanced accuracy.
#
# Different outer folds may pick different winners, and that is fine. You are measuring the *procedure*. The model that you then use comes from one last search, on all the rows.
#
# **Concept 13f.** With 5 outer folds, 3 inner folds and 4 combinations, how many times does `nested_scores` fit `model`? Count the refits.

# %%
answer_nested_fits = 65  # SOLUTION


# %%
def nested_scores(
    model: Any,
    grid: dict[str, list],
    X: np.ndarray,
    y: np.ndarray,
    folds: list[tuple],
    inner_k: int,
) -> np.ndarray:
    """Return the balanced accuracy of the whole search on each outer fold."""
    # BEGIN SOLUTION
    search = GridSearchCV(model, grid, cv=inner_k, scoring="balanced_accuracy")
    return cross_val_score(search, X, y, cv=folds, scoring="balanced_accuracy")
    # END SOLUTION


# %%
grader.check("q11")

# %% [markdown]
# Pure noise once more, now with no leak inside the pipeline. This cell fits about 1,500 models, so it can take a quarter of a minute.


# %%
def the_winners_curse() -> None:
    model = make_model(1, 1.0)
    grid: dict[str, list] = {"select__k": [1, 2, 4, 8, 16, 32], "svm__C": [0.01, 10]}
    best, nested = [], []
    for X, y in (examples.noise(seed, features=100) for seed in range(10)):
        best.append(search_table(model, grid, X, y, folds_of(y, 3))["validation"].max())
        nested.append(np.mean(list(nested_scores(model, grid, X, y, folds_of(y, 3), 3))))
    figures.dots({"the winner's own score": best, "nested": nested}, truth=0.5)


if ready(1, 2, 7, 9, 11):
    the_winners_curse()

# %% [markdown]
# On average the winner claims to beat guessing, and the nested score is back near 0.5. With more rows, or fewer combinations, the gap tends to be smaller.
#
# ## Part 5. Your advice
#
# ### Question 12: a recommendation ({{q12.points}})
#
# A clinic wants to flag a disease that 1 patient in 10 has. A colleague has tried three procedures on 400 patients, and hands you this table. (The numbers are invented.) The last column is the mean and the standard deviation over five outer folds.
#
# | | Procedure | Accuracy | Best balanced accuracy in the search | Nested balanced accuracy |
# |---|---|---|---|---|
# | **A** | Linear SVM on 12 features, chosen inside the pipeline; 6 combinations | 0.88 | 0.82 | 0.81 ± 0.08 |
# | **B** | A flexible, non-linear (RBF) SVM on all 900 features; 400 combinations | 0.92 | 0.87 | 0.79 ± 0.09 |
# | **C** | Linear SVM on 30 features, chosen from all 400 patients before any split; 6 combinations | 0.96 | 0.94 | 0.93 ± 0.05 |
#
# In one paragraph of at most {{q12.max_words}} words, recommend a procedure to the clinic. Say which score it should expect on new patients, why you do not go by the higher numbers in the table, and how sure you are of your ranking. Double-click the cell below, and type there.
#
# BEGIN SOLUTION
# I recommend A, and would expect a balanced accuracy of about 0.81 on new patients. C's numbers cannot be used: its features were chosen with the labels of all the patients, so even its outer folds had a say in the model. It must be run again with the selection inside the pipeline. B's 0.87 is the best of 400 tries and so partly luck, as its nested 0.79 shows. Accuracy says little here, because calling everyone healthy already gets 0.90. A's lead over B is smaller than the spread between folds, so I am not sure that it is really better, but it is simpler, and needs only 12 measurements.
# END SOLUTION
#
# ### Question 13: the concept questions ({{q13.points}})
#
# This checks that all six have an answer of the right form. It does not say whether they are right.

# %%
grader.check("q13")

# %% [markdown]
# ## Part 6. The whole job
#
# ### Question 14: from data to a tested model ({{q14.points}})
#
# In practice you will use scikit-learn's own SVM, `SVC`. By default it has the RBF kernel $\exp(-\gamma \lVert x - z \rVert^2)$, so there are two hyperparameters. `C` is the price of a margin violation, as before. A larger `gamma` lets each training point act only nearer to itself, so the boundary can bend more.
#
# So far you have only *measured* what a rare class does. `SVC(class_weight="balanced")` makes up for it: each class's `C` is multiplied by $n / (2\,n_\text{class})$, so that both classes have the same total weight.
#
# Build a spam filter from `X_mail` and `y_mail`. This time write no function, and set these variables:
#
# 1. `X_train`, `X_test`, `y_train` and `y_test`, by `train_test_split`: a stratified quarter is held out, with `random_state=1`.
# 2. `search`, a `GridSearchCV` that has been fitted. It tries every `C` in `C_VALUES` with every `gamma` in `GAMMA_VALUES`, for an `SVC` with balanced class weights, on features that a `StandardScaler` has scaled. Use `cv=3` and the balanced accuracy, and let nothing leak. After `fit`, `search.best_params_` names the winner, and `search.best_estimator_` is that model, refitted to all the rows that the search was given.
# 3. `test_score`, the balanced accuracy of that model on the test rows. Nothing else may touch those rows: if you changed anything after seeing this number, it would no longer be an honest one.
#
# Keep `grader.check("q14")` below your code, since the grader reads the variables there.

# %%
X_mail, y_mail = examples.rare_spam(rows=480, seed=3)
C_VALUES, GAMMA_VALUES = [0.1, 1, 10], [0.001, 0.01, 0.1]

# %%
# BEGIN SOLUTION
X_train, X_test, y_train, y_test = train_test_split(
    X_mail, y_mail, test_size=0.25, stratify=y_mail, random_state=1
)
spam_filter = Pipeline([("scale", StandardScaler()), ("svm", SVC(class_weight="balanced"))])
choices = {"svm__C": C_VALUES, "svm__gamma": GAMMA_VALUES}
search = GridSearchCV(spam_filter, choices, cv=3, scoring="balanced_accuracy")
search.fit(X_train, y_train)
test_score = search.score(X_test, y_test)
# END SOLUTION

# %%
grader.check("q14")

# %%
if ready(14):
    print("The winner:", search.best_params_)
    print(f"Its score in the search: {search.best_score_:.2f}. On the test rows: {test_score:.2f}.")

# %% [markdown]
# Report the second number. It has no luck from the search in it, but it has luck of its own: the test rows hold only 12 spam emails, so each of those moves it by 0.04, and it is easily off by 0.1. So do not read much into the gap between the two numbers: most of it is chance.
