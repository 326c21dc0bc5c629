# %% [markdown]
# # Homework 1: train an SVM and choose C
#
# You will build a spam filter from nothing but numpy. First you write a support vector machine (SVM): its loss, its gradient and its training loop. Then you meet the one number that training cannot choose, $C$, and choose it honestly, by cross-validation. You need to know numpy and what a gradient is. The rest is explained here.
#
# **How it is graded.** There are {{total}} points. After each question, `grader.check` runs the *public checks*, which carry no points and tell you what is wrong. The points come from *hidden checks*, which try the same things on other inputs. One mistake costs once: if a later function fails only because it calls a wrong earlier one, it keeps its marks. Question 11 is ten short concept questions, placed where each idea comes up ({{q11.points}}).
#
# **The rules.**
#
# - Keep each function's name and the order of its arguments. Helpers, constants, classes, printing and extra optional parameters are fine, and so is calling your earlier functions. If you import a file of your own, upload it too.
# - A function must work from its arguments, not from notebook variables or files. It must not change its arguments, or round its result.
# - Graded functions may use the standard library, numpy, scipy, pandas, matplotlib and tqdm, and threads but not new processes. **scikit-learn is for the experiments only:** a graded function that uses it gets no marks.
# - `train_svm` has {{q4.seconds}} s of CPU time for all its checks together, and each other function {{q1.seconds}} s. Plain Python loops are fast enough.
# - The grader runs all your cells from top to bottom, as Restart and Run All does. Add as many experiments as you like: it goes on after an error, and stops a statement that takes more than a few seconds.
#
# **Notation.** `X` is a float array of shape `(n, d)` whose rows are the points $x_i$. `y` has shape `(n,)` and holds their labels $y_i$, each −1 or +1, as integers or floats. `w` has shape `(d,)`. `b` and `C` are floats.

# %%
from collections.abc import Callable, Sequence

import examples
import figures
import numpy as np
from sklearn.svm import SVC
from tqdm import tqdm

# %% [markdown]
# ## Part 1. The widest street
#
# A linear classifier gives a point the **score** $w \cdot x + b$, and predicts +1 or −1 by the score's sign. The points with score 0 form its boundary, which in two dimensions is a line.
#
# Many lines may separate the same data, but a line that brushes past a point will misclassify that point's near neighbours. So the SVM picks the line with the widest empty street around it. We scale $w$ and $b$ so that the street's edges are where the score is +1 and −1. Moving a distance $t$ in the direction of $w$ raises the score by $t\,\lVert w \rVert$, so
#
# $$\text{width of the street} = \frac{2}{\lVert w \rVert}.$$
#
# Below, $w = (-0.5, 0.5)$, so the width is $2 / 0.707 = 2.83$. The three points that touch the street hold it in place. They are the **support vectors**.

# %%
figures.margin()

# %% [markdown]
# **Concept 11a.** An SVM has $w = (3, 4)$ and $b = 7$. How wide is its street? Replace the `...` with a number.
#
# **Concept 11b.** In the right-hand picture you delete the blue point at (0.5, 4), which is not a support vector, and train again. What happens to the boundary? Answer with a letter in quotes, such as `"a"`.
#
# - **a.** It moves towards the blue points.
# - **b.** It moves towards the orange points.
# - **c.** It stays exactly where it is.
# - **d.** It stays, but the street gets wider.

# %%
answer_margin_width = 0.4  # SOLUTION
answer_support_vectors = "c"  # SOLUTION

# %% [markdown]
# ### Question 1: the hinge loss ({{q1.points}})
#
# Real classes overlap, so we cannot forbid points to enter the street. We fine them instead. A point's **margin** is its score times its label, $m_i = y_i\,(w \cdot x_i + b)$. It is positive when the point is on the right side of the boundary, and at least 1 when it is also clear of the street. The fine is the amount by which the margin falls short of 1:
#
# $$\ell_i = \max\bigl(0,\; 1 - y_i\,(w \cdot x_i + b)\bigr).$$
#
# This **hinge loss** is zero for a safe point, and grows with the distance that a point has strayed. With $w = (1, -1)$ and $b = 0.5$:
#
# | Point | $x$ | $y$ | Score | Margin | Loss |
# |---|---|---|---|---|---|
# | P | (2.5, 1) | +1 | 2 | 2 | 0 |
# | Q | (0, 1) | −1 | −0.5 | 0.5 | 0.5 |
# | R | (1.5, 1) | −1 | 1 | −1 | 2 |

# %%
figures.hinge()

# %% [markdown]
# **Concept 11c.** With pencil first: $w = (2, -1)$ and $b = 1$. What is the hinge loss of the point $x = (2, 1.5)$ with label $y = -1$?

# %%
answer_hinge = 4.5  # SOLUTION


# %%
def hinge_loss(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each point's hinge loss, as an array of shape (n,)."""
    # BEGIN SOLUTION
    margins = y * (X @ w + b)
    return np.maximum(0, 1 - margins)
    # END SOLUTION


# %%
grader.check("q1")

# %% [markdown]
# ### Question 2: the objective ({{q2.points}})
#
# We now want two things that pull against each other: a wide street, which means a small $\lVert w \rVert$, and small fines. The SVM adds them up, and looks for the $w$ and $b$ that minimise
#
# $$J(w, b) = \tfrac{1}{2} \lVert w \rVert^2 + C \sum_{i=1}^{n} \ell_i .$$
#
# $C$ is the price of one unit of hinge loss. The first term is called the **regulariser**. It leaves $b$ out, because $b$ only shifts the street and does not change its width. This is exactly the objective of scikit-learn's `SVC(kernel="linear")`, so you will be able to compare your results with it.
#
# For the three points above, with $C = 2$: $\;J = \tfrac12 (1 + 1) + 2\,(0 + 0.5 + 2) = 6$.
#
# Here is the best street for the same data at three prices. Points inside the street, or beyond it on the wrong side, count as support vectors too, and are circled.

# %%
figures.price()

# %% [markdown]
# **Concept 11d.** You raise $C$ from 0.01 to 10 and train again. What do you expect?
#
# - **a.** A wider street, and a larger total hinge loss on the training points.
# - **b.** A narrower street, and a smaller total hinge loss on the training points.
# - **c.** A narrower street, and certainly a higher accuracy on new points.
# - **d.** The same street, since scaling an objective does not move its minimum.

# %%
answer_large_C = "b"  # SOLUTION


# %%
def svm_objective(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float) -> float:
    """Return J(w, b)."""
    # BEGIN SOLUTION
    return 0.5 * (w @ w) + C * np.sum(hinge_loss(w, b, X, y))
    # END SOLUTION


# %%
grader.check("q2")

# %% [markdown]
# ## Part 2. Walking downhill
#
# ### Question 3: a subgradient ({{q3.points}})
#
# To minimise $J$ we want its gradient, but the hinge has a kink at margin 1, where it has no slope. A **subgradient** fills the gap: it is the slope of any line that touches the function there and never rises above it. Where the function is smooth, only the tangent does that. At the kink, every slope from −1 to 0 does.

# %%
figures.kink()

# %% [markdown]
# Take $J$ term by term. The regulariser $\tfrac12 \lVert w \rVert^2$ has gradient $w$, and does not depend on $b$. For point $i$ there are three cases:
#
# - **$m_i > 1$.** The loss is 0 here and nearby, so the point contributes nothing.
# - **$m_i < 1$.** The loss is $1 - y_i\,(w \cdot x_i + b)$. Its gradient is $-y_i x_i$ with respect to $w$, and $-y_i$ with respect to $b$.
# - **$m_i = 1$.** Treat it as either of the two. Both are valid, and both get full marks.
#
# Adding up, with $V$ for the set of points whose margin is below 1:
#
# $$g_w = w - C \sum_{i \in V} y_i x_i, \qquad g_b = -C \sum_{i \in V} y_i .$$
#
# In our example $V$ holds Q and R. Q is classified correctly, but it is inside the street, so it counts. With $C = 2$:
#
# $$g_w = (1, -1) - 2\,\bigl[-(0, 1) - (1.5, 1)\bigr] = (4, 3), \qquad g_b = -2\,(-1 - 1) = 4 .$$


# %%
def svm_subgradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """Return (g_w, g_b), a subgradient of J at (w, b). g_w has shape (d,)."""
    # BEGIN SOLUTION
    violates = y * (X @ w + b) < 1
    g_w = w - C * (y[violates] @ X[violates])
    g_b = -C * y[violates].sum()
    return g_w, g_b
    # END SOLUTION


# %%
grader.check("q3")

# %% [markdown]
# ### Question 4: training ({{q4.points}})
#
# The textbook rule is to move by $-g / t$ at step $t$. It gets there in the end, but watch it try, with your subgradient, on the sixty points from question 2 with $C = 10$.


# %%
def textbook_descent(X: np.ndarray, y: np.ndarray, C: float, steps: int) -> list[float]:
    """The objective at the start, and after each step of -g / t."""
    w, b = np.zeros(X.shape[1]), 0.0
    objectives = [svm_objective(w, b, X, y, C)]
    for t in range(1, steps + 1):
        for_w, for_b = svm_subgradient(w, b, X, y, C)
        w, b = w - np.asarray(for_w) / t, b - for_b / t
        objectives.append(svm_objective(w, b, X, y, C))
    return objectives


def race(train: Callable | None = None) -> None:
    (X, y), C = examples.overlapping_blobs(), 10.0
    steps = [1, 3, 10, 30, 100, 300, 1000]
    textbook = textbook_descent(X, y, C, steps[-1])
    print(
        f"J is {np.sum(textbook[0]):,.0f} at the start, and {np.sum(textbook[1]):,.0f} after one textbook step."
    )
    curves = {"textbook steps": [min(textbook[: n + 1]) for n in steps]}
    if train:
        models = [train(X, y, C, np.geomspace(1, 1e-3, n)) for n in steps]
        curves["your train_svm"] = [svm_objective(w, b, X, y, C) for w, b in models]
    exact = SVC(kernel="linear", C=C, tol=1e-8).fit(X, y)
    figures.descent(steps, curves, svm_objective(exact.coef_[0], exact.intercept_[0], X, y, C))


if ready(2, 3):
    race()

# %% [markdown]
# After a thousand steps it is still far above the optimum. The subgradient is a sum over many points, so the first step is enormous, and the later ones are too timid to undo it. While the curve is flat, the method has not yet got back down to where it started.
#
# The remedy is to take only the *direction* from $g$, and to choose each step's *length* ourselves. The lengths must shrink, because near a kink the slope does not fade as it does at the bottom of a smooth bowl. Even then a step can overshoot and end higher than it began, so we remember the best point that we have seen.

# %%
figures.bouncing()

# %% [markdown]
# Implement exactly this method:
#
# ```text
# start at w = 0, b = 0
# for each length s in step_sizes:
#     (g_w, g_b) = a subgradient at (w, b)
#     norm = sqrt(‖g_w‖² + g_b²)               one norm for w and b together
#     if norm is 0: stop                       this point is the minimum
#     move w by −s · g_w / norm, and b by −s · g_b / norm
# return the visited point with the lowest J   the start and the last point both count
# ```
#
# `step_sizes` is a list or an array, and may be empty. When it is `None`, use `np.geomspace(1, 1e-3, 1000)`. Here and later, no check depends on rounding: a norm below `1e-12` may count as 0, and of two points with the same $J$ you may keep either.
#
# One step by hand: take the single point $x = (2, 2)$ with $y = +1$, $C = 1$ and $s = 0.3$. At the start $J = 1$, $g_w = (-2, -2)$ and $g_b = -1$, so the norm is 3. The step leads to $w = (0.2, 0.2)$ and $b = 0.1$, where $J = 0.04 + 0.1 = 0.14$.
#
# **Concept 11e.** Why does the method return the best point, and not simply the last?
#
# - **a.** $J$ has many local minima, and the last point may be in a bad one.
# - **b.** The last point over-fits the training data.
# - **c.** The steps are random, so the last point differs from run to run.
# - **d.** A step against a subgradient can raise $J$.

# %%
answer_best_point = "d"  # SOLUTION


# %%
def train_svm(
    X: np.ndarray, y: np.ndarray, C: float, step_sizes: Sequence[float] | np.ndarray | None = None
) -> tuple[np.ndarray, float]:
    """Return (w, b): of the points that the handout's method visits, the one with the lowest J."""
    # BEGIN SOLUTION
    if step_sizes is None:
        step_sizes = np.geomspace(1, 1e-3, 1000)
    w, b = np.zeros(X.shape[1]), 0.0
    best, lowest = (w, b), svm_objective(w, b, X, y, C)
    for s in step_sizes:
        g_w, g_b = svm_subgradient(w, b, X, y, C)
        norm = np.sqrt(g_w @ g_w + g_b**2)
        if norm == 0:
            break
        w, b = w - s * g_w / norm, b - s * g_b / norm
        objective = svm_objective(w, b, X, y, C)
        if objective < lowest:
            best, lowest = (w, b), objective
    return best
    # END SOLUTION


# %%
grader.check("q4")

# %% [markdown]
# Now the same race, with your trainer in it. Each of its dots is a separate run, whose lengths shrink from 1 to 0.001 over that many steps. With a thousand steps, it ends within 0.1% of the optimum.

# %%
if ready(2, 3, 4):
    race(train_svm)

# %% [markdown]
# ### Question 5: predicting ({{q5.points}})
#
# The street matters only in training. To predict, look at the side of the boundary:
#
# $$\hat y_i = \begin{cases} +1 & \text{if } w \cdot x_i + b \ge 0 \\ -1 & \text{otherwise.} \end{cases}$$
#
# A score of exactly 0 gives +1. The **accuracy** is the fraction of predictions that are right. If the three points below really have the labels +1, −1 and −1, the predictions +1, +1 and −1 have accuracy 2/3.

# %%
figures.regions()


# %%
def predict(w: np.ndarray, b: float, X: np.ndarray) -> np.ndarray:
    """Return each point's predicted label, -1 or +1, as an array of shape (n,)."""
    # BEGIN SOLUTION
    return np.where(X @ w + b >= 0, 1, -1)
    # END SOLUTION


def accuracy(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the fraction, from 0 to 1, of places where the two arrays of labels agree."""
    # BEGIN SOLUTION
    return np.mean(y_true == y_pred)
    # END SOLUTION


# %%
grader.check("q5")

# %% [markdown]
# ## Part 3. Choosing C
#
# Training chooses $w$ and $b$, the **parameters**. It cannot choose $C$, which is part of what training *means*: $J$ would be smallest at $C = 0$, with nothing learned. A setting like this, fixed before training, is a **hyperparameter**. Most models have both kinds. A Gaussian mixture, for instance, describes data as $K$ bell-shaped clouds, and training fits each cloud's centre, shape and weight.
#
# Below, mixtures are fitted to 40 points that really come from two clouds. The numbers are mean log-likelihoods: the logarithm of the density that the mixture gives a point, averaged over the points. Higher is better. On the points that it was trained on, $K = 8$ looks best. On new points from the same source it is the worst of the three, and $K = 2$ wins.

# %%
figures.mixtures()

# %% [markdown]
# **Concept 11f.** Which pair holds hyperparameters only?
#
# - **a.** The SVM's $C$, and the mixture's $K$.
# - **b.** The SVM's $b$, and the mixture's $K$.
# - **c.** The SVM's $C$, and the centres of the mixture's clouds.
# - **d.** The SVM's $w$, and the weights of the mixture's clouds.
#
# **Concept 11g.** Why not choose the $C$ that has the highest accuracy on the training points?
#
# - **a.** Training accuracy is the same for every $C$.
# - **b.** It would always choose the smallest $C$.
# - **c.** It rewards fitting the accidents of these very points, so it favours a large $C$ whether or not that helps on new ones.
# - **d.** Accuracy has no gradient, so it cannot be used to compare models.

# %%
answer_hyperparameter = "a"  # SOLUTION
answer_training_accuracy = "c"  # SOLUTION

# %% [markdown]
# ### Question 6: holding rows out ({{q6.points}})
#
# So a hyperparameter must be judged on rows that training has not seen. We hold some out as a **validation set**. Data files are often sorted (our spam file has all its spam first), so shuffle the row numbers before you cut. The `seed`, an integer from 0 to $2^{32} - 1$, makes the shuffle repeatable: the same seed must give the same split, and another seed another. `np.random.default_rng(seed)` is a good source of randomness, but any way of shuffling is right.
#
# $$\text{number of validation rows} = \lceil \texttt{val\_fraction} \cdot n \rceil$$
#
# The brackets mean rounding *up*. With $n = 10$ and a fraction of 0.25, that is $\lceil 2.5 \rceil = 3$ rows, and the other 7 are for training. You may assume that neither part comes out empty.

# %%
figures.splits([[2, 4, 9]], n=10)


# %%
def train_val_split(n: int, val_fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (train_idx, val_idx): integer arrays that share out the rows 0, ..., n - 1."""
    # BEGIN SOLUTION
    rows = np.random.default_rng(seed).permutation(n)
    n_val = int(np.ceil(val_fraction * n))
    return rows[n_val:], rows[:n_val]
    # END SOLUTION


# %%
grader.check("q6")

# %% [markdown]
# Let us try it where we know the truth: two blobs of 16 points, drawn as $0.5\,N(0, I) \pm 0.8\,(-1, 1)$ plus noise $N(0, I)/6$, where $N(0, I)$ is a pair of standard normal numbers. By symmetry the true boundary is the line $x_2 = x_1$, with slope 1 and intercept 0. Holding out 40% leaves 19 rows for training and 13 for validation. (The points are already shuffled, so this first run takes the last 13, and everyone sees the same picture.)

# %%
figures.true_boundary()


# %%
def try_each_C(Cs: list[float], train_idx: np.ndarray, val_idx: np.ndarray) -> tuple[list, list]:
    """A model for each C, and its validation accuracy."""
    X, y = examples.blobs()
    models = [train_svm(X[train_idx], y[train_idx], C) for C in Cs]
    return models, [accuracy(y[val_idx], predict(w, b, X[val_idx])) for w, b in models]


C_GRID = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0]

if ready(4, 5):
    figures.hold_out(C_GRID, *try_each_C(C_GRID, np.arange(19), np.arange(19, 32)))

# %% [markdown]
# At the smallest values of $C$ the model **under-fits**. Fines are so cheap that $w$ stays tiny, the boundary has about the right slope but lies far from the data (see the intercept), and every point is given the label that was more common in training. The validation accuracy is then below one half. From $C = 0.1$ on, the intercept is near the true one and the accuracy is above 0.9, though 19 points pin the slope down only roughly.
#
# But we had only 13 validation rows, so one row is worth 8 points of accuracy. Would another split choose the same $C$? Here are twenty splits from your function, each choosing the smallest $C$ with the best accuracy.


# %%
def choose_on_many_splits() -> None:
    chosen = []
    for seed in tqdm(range(20), desc="splits"):
        train_idx, val_idx = train_val_split(32, 0.4, seed)
        _, accuracies = try_each_C(C_GRID, np.array(list(train_idx)), np.array(list(val_idx)))
        chosen.append(C_GRID[np.argmax(accuracies)])
    figures.choices(C_GRID, chosen)


if ready(4, 5, 6):
    choose_on_many_splits()

# %% [markdown]
# The data never changed, and yet the chosen $C$ jumps about. Much of the choice was the luck of the split.
#
# ### Question 7: k folds ({{q7.points}})
#
# **Cross-validation** averages some of that luck away by letting every row take one turn at being validated. Shuffle the rows once, and cut them into $k$ **folds**. Each fold in turn is the validation set, and all the other rows are its training set.
#
# When $k$ does not divide $n$, no row may be left out, and the folds' sizes may differ by at most 1:
#
# $$\lfloor n / k \rfloor \;\le\; \text{size of a fold} \;\le\; \lceil n / k \rceil .$$
#
# So 11 rows in 3 folds have sizes 4, 4 and 3, in any order. The seed works as in question 6. One fold would leave nothing to train on, and more folds than rows would leave one empty, so raise a `ValueError` if $k < 2$ or $k > n$.
#
# Five or ten folds are usual. That is a habit that works, not a theorem: more folds train on more of the data, and take longer.

# %%
figures.splits([[1, 4, 6, 10], [0, 3, 7, 8], [2, 5, 9]], n=11, notes=["fold 1", "fold 2", "fold 3"])


# %%
def kfold_split(n: int, k: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return k pairs (train_idx, val_idx) of integer arrays. Raise ValueError for a bad k."""
    # BEGIN SOLUTION
    if not 2 <= k <= n:
        raise ValueError(f"k must be between 2 and n = {n}, not {k}")
    rows = np.random.default_rng(seed).permutation(n)
    folds = np.array_split(rows, k)
    return [(np.concatenate(folds[:j] + folds[j + 1 :]), folds[j]) for j in range(k)]
    # END SOLUTION


# %%
grader.check("q7")

# %% [markdown]
# ### Question 8: the cross-validated score ({{q8.points}})
#
# For each fold, train a new model on its training rows, and measure that model's accuracy $a_j$ on its validation rows. The score is the plain mean, in which every fold counts the same whatever its size:
#
# $$\text{score}(C) = \frac{1}{k} \sum_{j=1}^{k} a_j .$$
#
# Below are ten points in five folds. Three of the models get both of their validation points right, and two get one wrong. The errors are 0, 0, 50, 0 and 50%, so the cross-validated error is 20%, and the score is 0.8.

# %%
figures.splits(
    [[3, 7], [0, 5], [2, 9], [4, 6], [1, 8]],
    n=10,
    notes=["error 0%", "error 0%", "error 50%", "error 0%", "error 50%"],
)

# %% [markdown]
# **Concept 11h.** Eleven points lie in three folds of sizes 4, 4 and 3. The three models get 1, 2 and 0 of their validation points wrong. What is the cross-validated *error*, as a number from 0 to 1?

# %%
answer_cv_error = 0.25  # SOLUTION

# %% [markdown]
# Your function is handed the trainer as an argument: `train(X, y, C)` returns `(w, b)`. Call that, not `train_svm`, because the checks pass in a simpler trainer of their own. Use `folds` exactly as given, and do not assume that a fold's training rows are all the others.


# %%
def cross_val_score(
    train: Callable, X: np.ndarray, y: np.ndarray, C: float, folds: list[tuple]
) -> float:
    """Return the mean validation accuracy over `folds`, a list of (train_idx, val_idx)."""
    # BEGIN SOLUTION
    accuracies = []
    for train_idx, val_idx in folds:
        w, b = train(X[train_idx], y[train_idx], C)
        accuracies.append(accuracy(y[val_idx], predict(w, b, X[val_idx])))
    return sum(accuracies) / len(accuracies)
    # END SOLUTION


# %%
grader.check("q8")

# %% [markdown]
# ### Question 9: selecting C ({{q9.points}})
#
# Score every candidate on the *same* folds, so that none is luckier than another, and take the best:
#
# $$C^* = \operatorname*{arg\,max}_{C \,\in\, \texttt{Cs}} \; \text{score}(C).$$
#
# Small data sets often give exact ties. A tie goes to the **smallest** $C$, which has the widest street. `Cs` is a list or an array of distinct values, and need not be sorted. For `Cs = [10, 0.01, 1, 0.1]` with scores `[0.9, 0.6, 0.9, 0.8]`, the answer is $C = 1$, and the scores are returned in that same order.

# %%
figures.selection([0.01, 0.1, 1, 10], [0.6, 0.8, 0.9, 0.9], best=1)


# %%
def select_C(
    train: Callable,
    X: np.ndarray,
    y: np.ndarray,
    Cs: Sequence[float] | np.ndarray,
    folds: list[tuple],
) -> tuple[float, list[float]]:
    """Return (best_C, scores), where scores[i] is the cross-validated score of Cs[i]."""
    # BEGIN SOLUTION
    scores = [cross_val_score(train, X, y, C, folds) for C in Cs]
    best_C = min(C for C, score in zip(Cs, scores, strict=True) if score == max(scores))
    return best_C, scores
    # END SOLUTION


# %%
grader.check("q9")

# %% [markdown]
# ### Question 10: the whole procedure ({{q10.points}})
#
# The winner's score is a little too good, since it won partly by luck on those folds. An honest figure needs rows that had no say in anything. So data plays three roles:
#
# | Rows | Are used to |
# |---|---|
# | Training | fit the parameters $w$ and $b$ |
# | Validation | choose the hyperparameter $C$ |
# | Test | measure the finished model, once |
#
# With cross-validation, the same rows take turns at the first two. Choose $C$ as in question 9, where `folds` holds row numbers of `X_train`. Then train once more with that $C$ on *all* of `X_train`, since there is no longer a reason to hold any back. Last, measure that model's accuracy on the test rows, which must affect nothing else.
#
# With 600 training rows and five folds, for example, each model in the search sees 480 rows, and the final one sees all 600.

# %%
figures.roles()

# %% [markdown]
# **Concept 11i.** With 7 values of $C$ and 5 folds, how many models does the whole procedure train?
#
# **Concept 11j.** A friend tries 50 values of $C$, keeps the one with the best *test* accuracy, and reports that accuracy. What is true of the reported number?
#
# - **a.** It is a fair estimate, because $w$ and $b$ were not fitted to the test rows.
# - **b.** It tends to be too high, because the test rows helped to choose the model.
# - **c.** It tends to be too low, because the test rows were not trained on.
# - **d.** It is a fair estimate, as long as the rows were shuffled.

# %%
answer_fits = 36  # SOLUTION
answer_test_set = "b"  # SOLUTION


# %%
def fit_and_test(
    train: Callable,
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
    Cs: Sequence[float] | np.ndarray,
    folds: list[tuple],
) -> tuple[float, np.ndarray, float, float]:
    """Return (best_C, w, b, test_accuracy)."""
    # BEGIN SOLUTION
    best_C, _ = select_C(train, X_train, y_train, Cs, folds)
    w, b = train(X_train, y_train, best_C)
    return best_C, w, b, accuracy(y_test, predict(w, b, X_test))
    # END SOLUTION


# %%
grader.check("q10")

# %% [markdown]
# ## Part 4. A spam filter
#
# *Spambase* (Hopkins, Reeber, Forman and Suermondt, 1999) describes each email by 57 numbers: how often certain words and characters occur, and how long its runs of capitals are. We drop repeated emails, tame the huge values with $\log(1 + x)$, and standardise each feature with the mean and spread of the training rows alone. Your functions then learn from 600 emails, and are tested on 1,000 others. (If your trainer is slow, the cell says so and uses fewer.)


# %%
def spam_filter() -> None:
    Cs = [0.0001, 0.001, 0.01, 0.1, 1.0, 10.0]
    fits = 5 * len(Cs) + 1
    X, y, X_test, y_test, names = examples.spam(examples.affordable_rows(train_svm, 2 * fits))
    folds = [(np.array(list(a)), np.array(list(b))) for a, b in kfold_split(len(y), 5, 0)]

    with tqdm(total=2 * fits - 1, desc="models") as bar:

        def train(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
            bar.update()
            return train_svm(X, y, C)

        _, scores = select_C(train, X, y, Cs, folds)  # only to draw the curve
        C, w, _, test_accuracy = fit_and_test(train, X, y, X_test, y_test, Cs, folds)

    exact = SVC(kernel="linear", C=C).fit(X, y)
    print(f"Test accuracy with C = {C:g}")
    print(f"  your filter:      {test_accuracy:.1%}")
    print(f"  scikit-learn:     {exact.score(X_test, y_test):.1%}")
    print(f"  never says spam:  {np.mean(y_test == -1):.1%}")
    figures.selection(Cs, list(scores), C)
    figures.weights(names, w, exact.coef_)


if ready(4, 7, 9, 10):
    spam_filter()

# %% [markdown]
# With all 600 emails, your filter gets more than nine in ten right, within a point of scikit-learn. The smallest $C$ under-fits badly, and the top of the curve is shallow, so a neighbouring $C$ would have done almost as well.
#
# Look at the weights before you trust it. Words such as `hp` and `george` count against spam because the real mail was donated by a George at Hewlett-Packard. A test set speaks only for data like itself: in your own inbox, this filter would do worse.
#
# ### Question 11: the concept questions ({{q11.points}})
#
# This checks that all ten have an answer of the right form. It does not say whether they are right.

# %%
grader.check("q11")
