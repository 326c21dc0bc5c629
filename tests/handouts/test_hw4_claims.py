"""hw4's supplied trainer finds the minimum that the handout says it does."""

import runpy

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.svm import LinearSVC
from support import ROOT

train_linear = runpy.run_path(str(ROOT / "solutions/hw4/trainer.py"))["train_linear"]


@settings(max_examples=30)
@given(
    st.integers(0, 1000), st.integers(4, 60), st.integers(1, 40), st.sampled_from([0.01, 1, 100])
)
def test_the_trainer_is_as_low_as_scikit_learn(seed, n, d, C):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 2 * 2 - 1
    X = rng.normal(size=(n, d)) + y[:, None] / 2 + 1

    def objective(w, b):
        return w @ w / 2 + C * np.sum(np.maximum(0, 1 - y * (X @ w + b)) ** 2)

    theirs = LinearSVC(C=C, dual=False, tol=1e-10, intercept_scaling=100, max_iter=10**5).fit(X, y)
    assert (
        objective(*train_linear(X, y, C)) <= objective(theirs.coef_[0], theirs.intercept_[0]) + 1e-9
    )


def test_the_handouts_two_rows():
    w, b = train_linear([[0], [2]], [1, -1], 1.0)
    assert (w[0], b) == approx((-0.8, 0.8))
