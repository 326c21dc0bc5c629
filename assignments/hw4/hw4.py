"""hw4: The same in scikit-learn

The questions are explained in hw4.ipynb. Work there or here, as you prefer.
To check this file, run `pytest` in its folder.
"""

from collections.abc import Sequence
from typing import Any
import examples
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.base import ClassifierMixin
from sklearn.feature_selection import SelectKBest
from sklearn.feature_selection import f_classif
from sklearn.model_selection import GridSearchCV
from sklearn.model_selection import StratifiedKFold
from sklearn.model_selection import cross_val_score
from sklearn.model_selection import train_test_split
from sklearn.model_selection import validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from trainer import train_linear


class grader:
    """Leave each grader.check where it is: its question's variables are read there."""

    def check(question):
        pass


class LinearSVM(ClassifierMixin, BaseEstimator):
    """A linear SVM for two classes."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: np.ndarray, y: np.ndarray) -> "LinearSVM":
        """Set classes_, coef_ and intercept_, and return self."""
        raise NotImplementedError

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Return each row's decision value, as an array of shape (n,)."""
        raise NotImplementedError

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return each row's label, as an array of shape (n,)."""
        raise NotImplementedError

    def score(self, X: np.ndarray, y: np.ndarray) -> float:
        """Return the accuracy on these rows."""
        raise NotImplementedError


def hold_out(X: np.ndarray, y: np.ndarray, test_fraction: float, seed: int) -> Sequence:
    """Return (X_train, X_test, y_train, y_test)."""
    raise NotImplementedError


def make_folds(y: np.ndarray, k: int, seed: int) -> list[tuple]:
    """Return k pairs (train_idx, val_idx)."""
    raise NotImplementedError


def recalls(y_true: np.ndarray, y_pred: np.ndarray) -> dict[Any, float]:
    """Return {label: recall}, for each label in y_true."""
    raise NotImplementedError


def fill_missing(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return (train, test), without gaps."""
    raise NotImplementedError


def make_model(k: int, C: float) -> Pipeline:
    """Return a pipeline that scales, keeps k features, and classifies."""
    raise NotImplementedError


def honest_score(X: np.ndarray, y: np.ndarray, k: int, C: float, folds: list[tuple]) -> float:
    """Return the cross-validated balanced accuracy of make_model(k, C)."""
    raise NotImplementedError


def search_table(
    model: Any, grid: dict[str, list], X: np.ndarray, y: np.ndarray, folds: list[tuple]
) -> pd.DataFrame:
    """Return the balanced accuracies of each combination in grid."""
    raise NotImplementedError


def plot_validation_curve(
    model: Any, name: str, values: list[float], X: np.ndarray, y: np.ndarray, folds: list[tuple]
) -> None:
    """Plot the mean training and validation scores against the hyperparameter `name`."""
    raise NotImplementedError
    plt.xscale("log")
    plt.xlabel(name)
    plt.ylabel("balanced accuracy")
    plt.legend()


def nested_scores(
    model: Any,
    grid: dict[str, list],
    X: np.ndarray,
    y: np.ndarray,
    folds: list[tuple],
    inner_k: int,
) -> np.ndarray:
    """Return the balanced accuracy of the whole search on each outer fold."""
    raise NotImplementedError


X_mail, y_mail = examples.rare_spam(rows=480, seed=3)
C_VALUES, GAMMA_VALUES = [0.1, 1, 10], [0.001, 0.01, 0.1]


X_train = ...
X_test = ...
y_train = ...
y_test = ...
search = ...
test_score = ...


grader.check("q14")


# Read the concept questions in the notebook, and answer them here.
answer_clone = ...
answer_lazy_accuracy = ...
answer_balanced = ...
answer_leak = ...
answer_curve = ...
answer_nested_fits = ...


# Your answer to question 12:
"""
Type your answer here, in place of this line.
"""
# End of your answer to question 12.
