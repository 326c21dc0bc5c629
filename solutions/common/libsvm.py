"""scikit-learn's SVC and SVR, for hidden checks. Call this only from a @stored function."""

import warnings


def settles(model, X, y, tol=1e-9):
    """Fit `model` very exactly, and return whether that worked. If not, draw other data.

    Without a limit on its iterations, libsvm runs for ever on some small, degenerate problems.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return model.set_params(tol=tol, max_iter=5000).fit(X, y).fit_status_ == 0
