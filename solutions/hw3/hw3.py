# %% [markdown]
# # Homework 3: kernels, and tuning any model
#
# A straight line cannot separate everything. You will teach the support vector machine (SVM) to draw curves, by a trick that lets it use millions of features without computing any of them. That brings a second hyperparameter, so you then write a search that tunes any model at all. Last, you carry the SVM's ideas over from predicting labels to predicting numbers. You need numpy and the ideas of homework 1, which are recalled where they come up. You need none of its code.
#
# **How it is graded.** There are {{total}} points. After each question, `grader.check` runs the *public checks*, which carry no points and tell you what is wrong. The points come from *hidden checks*, which try the same things on other inputs. One mistake costs once: if a later function fails only because it calls a wrong earlier one, it keeps its marks. Question 12 is ten short concept questions, placed where each idea comes up ({{q12.points}}).
#
# **The rules.**
#
# - Keep each function's name and the order of its arguments. Helpers, constants, classes, printing and extra optional parameters are fine, and so is calling your earlier functions. If you import a file of your own, upload it too.
# - A function must work from its arguments, not from notebook variables or files. It must not change its arguments, or round its result.
# - Graded functions may use the standard library, numpy, scipy, pandas, matplotlib, tqdm and the provided `solve_qp`, and threads but not new processes. **scikit-learn is for the experiments only:** a graded function that uses it gets no marks.
# - `solve_dual` has {{q4.seconds}} s of CPU time for all its checks together, `fit_svr` {{q11.seconds}} s, and each other function {{q1.seconds}} s. Plain Python loops are fast enough.
# - Questions 4 and 11 say how exact a result must be, and there one that only comes near earns part of the points. Every other function's numbers must be right to within $10^{-8}$, or that share of their size if that is more.
# - The grader runs all your cells from top to bottom, as Restart and Run All does. Add as many experiments as you like: it goes on after an error, and stops a statement that takes more than a few seconds.
#
# **Notation.** `X` is a float array of shape `(n, d)` whose rows are the points $x_i$, and `Z`, of shape `(m, d)`, holds other points $z_j$. `y` has shape `(n,)` and holds integers or floats. In parts 1 and 2 these are labels, each −1 or +1, and both labels occur. `w` has shape `(d,)`. `b` and `C` are floats, and $C > 0$.

# %%
import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

import examples
import figures
import numpy as np
from qp import solve_qp
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

# %% [markdown]
# ## Part 1. Curves from straight lines
#
# On the left below, the blue points lie on both sides of the orange ones, so no threshold on $x$ separates them. Now give each point a second coordinate, $x^2$. The points rise onto a parabola, and a straight line does the job.

# %%
figures.lift()

# %% [markdown]
# ### Question 1: a feature map ({{q1.points}})
#
# A function $\varphi$ that turns a point into a longer vector is a **feature map**. A classifier that is linear in $\varphi(x)$ can be curved in $x$. To get circles, ellipses, parabolas and hyperbolas, we take every product of at most two coordinates:
#
# $$\varphi(x) = \bigl(\;1,\quad \text{each } \sqrt2\,x_j,\quad \text{each } x_j^2,\quad \text{each } \sqrt2\,x_j x_k \text{ with } j < k\;\bigr).$$
#
# The factors $\sqrt2$ do not change which curves are possible. They are there to make this identity true, as you can see by multiplying out its right-hand side:
#
# $$\varphi(x) \cdot \varphi(z) = (x \cdot z + 1)^2 .$$
#
# | | $1$ | $\sqrt2\,x_1$ | $\sqrt2\,x_2$ | $x_1^2$ | $x_2^2$ | $\sqrt2\,x_1 x_2$ |
# |---|---|---|---|---|---|---|
# | $\varphi(1, 2)$ | 1 | $\sqrt2$ | $2\sqrt2$ | 1 | 4 | $2\sqrt2$ |
# | $\varphi(3, 1)$ | 1 | $3\sqrt2$ | $\sqrt2$ | 9 | 1 | $3\sqrt2$ |
# | product | 1 | 6 | 4 | 9 | 4 | 12 |
#
# The products add up to 36, which is $(1 \cdot 3 + 2 \cdot 1 + 1)^2$. Your function must work for any $d \ge 1$. The checks test only the identity, also between the results of separate calls, so the columns may come in any fixed order.
#
# **Concept 12a.** How many features does the $\varphi$ above have when $d = 10$? Replace the `...` with a number.

# %%
answer_feature_count = 66  # SOLUTION


# %%
def quadratic_features(X: np.ndarray) -> np.ndarray:
    """Return a 2-D array whose row i is phi(X[i])."""
    # BEGIN SOLUTION
    n, d = X.shape
    pairs = [np.sqrt(2) * X[:, j] * X[:, k] for j in range(d) for k in range(j + 1, d)]
    return np.column_stack([np.ones(n), np.sqrt(2) * X, X**2, *pairs])
    # END SOLUTION


# %%
grader.check("q1")

# %% [markdown]
# Here is scikit-learn's *linear* SVM, twice: on two rings of points, and on your features of them. No line separates the rings, and on the left it gives up and calls every point orange. On the right, the solid line is the boundary, where the score is 0. The dashed lines, where it is ±1, are the edges of the "street" that an SVM tries to keep empty.


# %%
def separate_the_rings() -> None:
    X, y = examples.rings()
    straight = SVC(kernel="linear").fit(X, y)
    lifted = SVC(kernel="linear").fit(quadratic_features(X), y)
    scorers = {
        "Linear in x": straight.decision_function,
        "Linear in your φ(x)": lambda Z: lifted.decision_function(quadratic_features(Z)),
    }
    figures.boundaries(X, y, scorers)


if ready(1):
    separate_the_rings()

# %% [markdown]
# ### Question 2: the polynomial kernel ({{q2.points}})
#
# Feature maps grow fast. The emails that you will meet in part 3 have 57 coordinates, and the products of at most five of them number 6,471,002. But look at the identity again. Its right-hand side gives the inner product of two long vectors *without building either*. A function that does this for some feature map, $k(x, z) = \varphi(x) \cdot \varphi(z)$, is a **kernel**. In part 2 you will see that an SVM needs nothing from its points but inner products, so it can use $k$ and never meet $\varphi$. That is the **kernel trick**.
#
# The **polynomial kernel** of degree $p$, with a constant $c \ge 0$, is
#
# $$k(x, z) = (x \cdot z + c)^p .$$
#
# For $c > 0$ its features are all the products of at most $p$ coordinates, each with some weight. We always want it for many pairs at once, as the **kernel matrix** $K_{ij} = k(x_i, z_j)$, which has a row for each row of `X` and a column for each row of `Z`. With $p = 2$ and $c = 1$:
#
# | | $z = (3, 1)$ | $z = (0, 1)$ | $z = (-1, -1)$ |
# |---|---|---|---|
# | $x = (1, 2)$ | 36 | 9 | 4 |
# | $x = (2, 0)$ | 49 | 1 | 1 |

# %%
figures.feature_counts()

# %% [markdown]
# **Concept 12b.** You replace the features of question 1 by the kernel $(x \cdot z + 1)^2$, and train an SVM with the same $C$. What changes? Answer with a letter in quotes, such as `"a"`.
#
# - **a.** The boundary becomes an approximation of the earlier one.
# - **b.** The boundary can take shapes that it could not take before.
# - **c.** Only the computation. The boundary is the same.
# - **d.** The boundary becomes a straight line in $x$.

# %%
answer_kernel_trick = "c"  # SOLUTION


# %%
def polynomial_kernel(X: np.ndarray, Z: np.ndarray, degree: int, c: float) -> np.ndarray:
    """Return the kernel matrix, of shape (n, m). degree is p, an integer of at least 1."""
    # BEGIN SOLUTION
    return (X @ Z.T + c) ** degree
    # END SOLUTION


# %%
grader.check("q2")

# %% [markdown]
# ### Question 3: the RBF kernel ({{q3.points}})
#
# You can also read a kernel as a measure of how alike two points are. The most used one says that points are alike when they are near. It is the **radial basis function** (RBF) or Gaussian kernel:
#
# $$k(x, z) = \exp\bigl(-\gamma\,\lVert x - z \rVert^2\bigr), \qquad \gamma > 0 .$$
#
# It is 1 when $x = z$, and fades towards 0 with the distance, faster when $\gamma$ is larger. The power series of $\exp$ has terms of every degree, so this kernel's feature map is infinitely long. Nobody could write it out, and with the trick nobody needs to.
#
# For $x = (1, 2)$ and $z = (3, 1)$ the squared distance is $2^2 + 1^2 = 5$. With $\gamma = 0.1$, the kernel is $e^{-0.5} = 0.607$.

# %%
figures.bumps()

# %% [markdown]
# **Concept 12c.** With pencil first: what is $k(x, z)$ for $x = (1, -1)$, $z = (-1, 1)$ and $\gamma = 0.25$? Give at least three decimals.
#
# **Concept 12d.** All the rows of `X` are different. As $\gamma$ grows without limit, what does the kernel matrix of `X` with itself approach?
#
# - **a.** The identity matrix: each point is like itself, and like no other.
# - **b.** A matrix of ones: all the points are alike.
# - **c.** A matrix of zeros.
# - **d.** The matrix of inner products $x_i \cdot x_j$.

# %%
answer_rbf = 0.1353  # SOLUTION
answer_huge_gamma = "a"  # SOLUTION


# %%
def rbf_kernel(X: np.ndarray, Z: np.ndarray, gamma: float) -> np.ndarray:
    """Return the kernel matrix, of shape (n, m)."""
    # BEGIN SOLUTION
    differences = X[:, None, :] - Z[None, :, :]
    return np.exp(-gamma * (differences**2).sum(axis=2))
    # END SOLUTION


# %%
grader.check("q3")

# %% [markdown]
# ### Which functions are kernels?
#
# Not every measure of likeness has a feature map. Let $K$ be the kernel matrix of some points with themselves, their **Gram matrix**. For any vector $v$, the number $v^\top K v$ is the squared length of $\sum_i v_i\,\varphi(x_i)$, so it is never negative: $K$ is **positive semidefinite**. The converse is a theorem: a symmetric $k$ is a kernel if all its Gram matrices are positive semidefinite. The rule "1 if the points are at most 1 apart, and 0 if not" fails the test. For the points 0, 1 and 2,
#
# $$K = \begin{pmatrix} 1 & 1 & 0 \\ 1 & 1 & 1 \\ 0 & 1 & 1 \end{pmatrix}, \quad v = \begin{pmatrix} 1 \\ -1 \\ 1 \end{pmatrix}, \quad v^\top K v = -1 .$$
#
# The safe way to a new kernel is to build it from old ones. A **sum** of two kernels is a kernel: put their features side by side. So is a **product**: multiply each feature of one by each of the other. That is how $(x \cdot z + c)^p$ grows out of $x \cdot z$ and the constant $c$.
#
# ## Part 2. An SVM that sees only the kernel
#
# ### Question 4: the dual problem ({{q4.points}})
#
# An SVM gives a point the score $w \cdot \varphi(x) + b$. A training point's **margin** $m_i$ is its score times its label, and training minimises
#
# $$J(w, b) = \tfrac12 \lVert w \rVert^2 + C \sum_i \max(0,\; 1 - m_i) .$$
#
# But $w$ is as long as $\varphi(x)$, so we must get rid of it. Imagine an opponent who sets a price $\alpha_i$, from 0 to $C$, for each point, and charges you $\alpha_i\,(1 - m_i)$. The opponent will choose $C$ when $m_i < 1$ and 0 when $m_i > 1$, which gives exactly the hinge losses in $J$. So training is a game, in which you minimise and the opponent maximises the **Lagrangian**
#
# $$\tfrac12 \lVert w \rVert^2 + \sum_i \alpha_i \bigl(1 - y_i\,(w \cdot \varphi(x_i) + b)\bigr) .$$
#
# The prices are called **Lagrange multipliers**. Because the problem is convex, it makes no difference who moves first (a theorem that we take on trust). So let the opponent fix $\alpha$. In $w$ the Lagrangian is a bowl, and your best reply is where its gradient is zero:
#
# $$w = \sum_i \alpha_i y_i\,\varphi(x_i) .$$
#
# In $b$ it is a straight line with the slope $-\sum_i \alpha_i y_i$, down which you could slide for ever. So the opponent must make that slope 0, and then $b$ drops out. Put your $w$ in, and $\varphi$ survives only in inner products, $K_{ij} = k(x_i, x_j)$. What is left is the **dual problem**:
#
# $$\text{maximise} \quad D(\alpha) = \sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j\, y_i y_j\, K_{ij}$$
#
# $$\text{subject to} \quad 0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0 .$$
#
# By hand: take $x_1 = 1$ with label −1, $x_2 = 3$ with label +1, and the plain kernel $k(x, z) = xz$. The equality makes $\alpha_1 = \alpha_2 = a$, so $D = 2a - \tfrac12 a^2 (1 - 3 - 3 + 9) = 2a - 2a^2$. With $C = 2$ the best is $a = 0.5$. With $C = 0.25$ that is out of bounds, and the best is $a = 0.25$.

# %%
figures.dual()

# %% [markdown]
# A quadratic objective with linear constraints is a **quadratic program**. You state it, and the provided `solve_qp(P, q, G, h, A, c)` finds the vector $z$ that
#
# $$\text{minimises} \quad \tfrac12 z^\top P z + q^\top z \qquad \text{subject to} \quad Gz \le h, \quad Az = c .$$
#
# Each row of $G$ is one inequality, and each row of $A$ one equality. Leave out `A` and `c` if there is none. $P$ must be positive semidefinite, or `solve_qp` refuses it. A kernel's Gram matrix is, and that carries over to the dual's $P$.
#
# For example, to *maximise* $4 z_1 - \tfrac12 (z_1^2 + 3 z_2^2)$ subject to $z_2 \ge 1$ and $z_1 + z_2 = 2$, minimise the negative, $\tfrac12 (z_1^2 + 3 z_2^2) - 4 z_1$, and turn the $\ge$ round. The solver supplies the ½, so $P$ holds only what is inside the bracket. The answer is $z = (1, 1)$:

# %%
solve_qp(P=[[1, 0], [0, 3]], q=[-4, 0], G=[[0, -1]], h=[-1], A=[[1, 1]], c=[2])

# %% [markdown]
# Now state the dual in that form. `K` is a kernel matrix of the training points with themselves, and it may be singular. Then several $\alpha$ can be best, and any of them is right: the checks ask that each constraint holds to within 0.0001, and that $D(\alpha)$ is within 0.1% of its maximum. That is enough for the marks, with any solver, but it is too rough for questions 5 and 6, which must tell 0 from $10^{-6}\,C$. Their checks bring their own $\alpha$. The experiments use yours, so they need a solver as exact as `solve_qp`.
#
# The dual trades the number of features for the number of points, since $K$ has $n^2$ entries of 8 bytes. For 1,000 points that is 8 MB, but for 100,000 it is 80 GB. Libraries therefore compute rows of $K$ as they need them, and on very large data people go back to linear models.


# %%
def solve_dual(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """Return the alpha, of shape (n,), that maximises D. K has shape (n, n)."""
    # BEGIN SOLUTION
    n = len(y)
    G = np.vstack([-np.eye(n), np.eye(n)])
    h = np.concatenate([np.zeros(n), np.full(n, C)])
    return solve_qp(np.outer(y, y) * K, -np.ones(n), G, h, [y], [0])
    # END SOLUTION


# %%
grader.check("q4")

# %% [markdown]
# ### Question 5: finding b ({{q5.points}})
#
# The opponent's prices tell you where each point lies: a margin above 1 forces the price to 0, and a margin below 1 forces it to $C$. This link is called **complementary slackness**. With the dual's constraints and the formula for $w$, it makes up the **KKT conditions** (after Karush, Kuhn and Tucker), which hold at the optimum and only there. Points with $\alpha_i > 0$ are the **support vectors**, and they come in two kinds.
#
# | Price | Margin | The point is |
# |---|---|---|
# | $\alpha_i = 0$ | $m_i \ge 1$ | not a support vector |
# | $0 < \alpha_i < C$ | $m_i = 1$ | a **free** support vector, exactly on the street's edge |
# | $\alpha_i = C$ | $m_i \le 1$ | a **capped** support vector |
#
# Homeworks 1 and 2 called every point with $m_i \le 1$ a support vector. The two definitions differ only for a point that touches the edge at a price of 0. Give (0, 0) the label −1, and (2, 0) and (2, 1) the label +1. With the kernel $x \cdot z$ and $C = 1$, all three have margin 1, but $\alpha = (0.5, 0.5, 0)$.
#
# A solver may return $10^{-12}$ or $-10^{-12}$ where it means 0. So, here and in question 6, **count $\alpha_i$ as 0 if it is at most $10^{-6}\,C$, and as $C$ if it is at least $(1 - 10^{-6})\,C$.**

# %%
figures.kinds()

# %% [markdown]
# The dual has lost $b$, but the table brings it back. The value of $b$ that would put point $i$ exactly on its edge, where its score equals its label, is
#
# $$r_i = y_i - \sum_{j=1}^{n} \alpha_j y_j K_{ij} .$$
#
# A free support vector *is* on its edge, so $b = r_i$ for each of them. Take their mean, which evens out the solver's rounding. For our two points with $C = 2$, both are free: $r_1 = -1 - (-0.5 \cdot 1 + 0.5 \cdot 3) = -2$ and $r_2 = 1 - (-0.5 \cdot 3 + 0.5 \cdot 9) = -2$.
#
# There may be **no free support vector**. That is commonest when $C$ is small, but it can happen at any $C$. Then each point gives only a limit on $b$:
#
# | | $y_i = +1$ | $y_i = -1$ |
# |---|---|---|
# | $\alpha_i = 0$ | $b \ge r_i$ | $b \le r_i$ |
# | $\alpha_i = C$ | $b \le r_i$ | $b \ge r_i$ |
#
# Every $b$ that meets all these limits is optimal, and gets full marks. scikit-learn takes the middle one. With $C = 0.25$ both our points are capped and $r = (-1.5, -0.5)$, so $-1.5 \le b \le -0.5$.
#
# **Concept 12e.** A training point has $\alpha_i = C$. What do you know about it for certain?
#
# - **a.** It is misclassified.
# - **b.** It lies exactly on the edge of the street.
# - **c.** It has no influence on the boundary.
# - **d.** Its margin is at most 1, but it may be classified correctly.

# %%
answer_alpha_at_C = "d"  # SOLUTION


# %%
def dual_bias(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, C: float) -> float:
    """Return b, given an alpha that solves the dual problem for K, y and C."""
    # BEGIN SOLUTION
    r = y - K @ (alpha * y)
    is_zero, is_capped = alpha <= 1e-6 * C, alpha >= (1 - 1e-6) * C
    is_free = ~is_zero & ~is_capped
    if is_free.any():
        return r[is_free].mean()
    is_lower_limit = np.where(is_zero, y > 0, y < 0)
    return (r[is_lower_limit].max() + r[~is_lower_limit].min()) / 2
    # END SOLUTION


# %%
grader.check("q5")

# %% [markdown]
# ### Question 6: predicting from the support vectors ({{q6.points}})
#
# Put $w = \sum_i \alpha_i y_i\,\varphi(x_i)$ into the score of a new point $z$, and again only the kernel is left. Points with $\alpha_i = 0$ drop out of the sum, so a trained model need keep only its support vectors, and a **coefficient** $\alpha_i y_i$ for each:
#
# $$f(z) = \sum_{i \,\in\, \text{support vectors}} \alpha_i y_i\; k(x_i, z) \;+\; b .$$
#
# The sign of $f$ is the prediction. Our two points, at $C = 2$, have the coefficients −0.5 and 0.5, so $f(4) = -0.5 \cdot 4 + 0.5 \cdot 12 - 2 = 2$. With the RBF kernel, $f$ is $b$ plus a sum of bumps. Each support vector votes for its own label, more loudly the nearer it is to $z$:

# %%
figures.votes()

# %% [markdown]
# **Concept 12f.** An SVM was trained on 500 points, of which 15 are free support vectors and 25 are capped. How many values of $k$ does it need to score 30 new points?

# %%
answer_kernel_values = 1200  # SOLUTION

# %% [markdown]
# `support_set` keeps the support vectors, in their original order, by the threshold of question 5. `kernel_scores` computes $f$. It is handed the kernel as an argument: `kernel(A, B)` takes two 2-D arrays of points and returns their kernel matrix. Call that, not `rbf_kernel`, because the checks pass in kernels of their own.


# %%
def support_set(
    alpha: np.ndarray, X: np.ndarray, y: np.ndarray, C: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return (X_sv, coef): the s support vectors, shape (s, d), and their coefficients, (s,)."""
    # BEGIN SOLUTION
    is_support = alpha > 1e-6 * C
    return X[is_support], (alpha * y)[is_support]
    # END SOLUTION


def kernel_scores(
    kernel: Callable, X_sv: np.ndarray, coef: np.ndarray, b: float, Z: np.ndarray
) -> np.ndarray:
    """Return the score f(z) of each row of Z, as an array of shape (m,)."""
    # BEGIN SOLUTION
    return coef @ kernel(X_sv, Z) + b
    # END SOLUTION


# %%
grader.check("q6")

# %% [markdown]
# Your pieces now make a whole SVM. Its task is to tell Chinstrap penguins from Adelie and Gentoo penguins by the length and depth of their bills (data of Horst, Hill and Gorman, 2020). It learns from 60 birds, and the other 282 are held back. Both measurements are standardised, because the RBF kernel works on distances, and would otherwise listen mostly to the one with the larger numbers.


# %%
def fit_kernel_svm(kernel: Callable, X: np.ndarray, y: np.ndarray, C: float) -> examples.Model:
    def matrix(A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return np.asarray(kernel(A, B))

    K, y = matrix(X, X), np.asarray(y)
    alpha = np.asarray(solve_dual(K, y, C))
    X_sv, coef = map(np.asarray, support_set(alpha, X, y, C))
    b = np.asarray(dual_bias(alpha, K, y, C)).item()
    return examples.Model(lambda Z: kernel_scores(matrix, X_sv, coef, b, Z), X_sv)


def fit_rbf_svm(X: np.ndarray, y: np.ndarray, C: float, gamma: float) -> examples.Model:
    return fit_kernel_svm(lambda A, B: rbf_kernel(A, B, gamma), X, y, C)


def try_kernels() -> None:
    X, y, X_test, y_test = examples.chinstraps()
    models = {
        "degree 1": fit_kernel_svm(lambda A, B: polynomial_kernel(A, B, 1, 1.0), X, y, 10.0),
        "degree 2": fit_kernel_svm(lambda A, B: polynomial_kernel(A, B, 2, 1.0), X, y, 10.0),
        "RBF, γ = 0.5": fit_rbf_svm(X, y, 10.0, 0.5),
        "RBF, γ = 30": fit_rbf_svm(X, y, 10.0, 30.0),
    }
    figures.classifiers(models, X, y, X_test, y_test)
    exact = SVC(C=10.0, gamma=0.5, tol=1e-8).fit(X, y).decision_function(X_test)
    gap = np.abs(models["RBF, γ = 0.5"].scores(X_test) - exact).max()
    print(f"At γ = 0.5, your scores differ from scikit-learn's by at most {gap:.1e}.")


if ready(2, 3, 4, 5, 6):
    try_kernels()

# %% [markdown]
# Degree 1 gives a straight line, and the next two bend. At $\gamma = 30$ the bumps are so narrow that the model builds small islands round the training Chinstraps, and keeps most of the 60 birds as support vectors. It gets all 60 right, and yet on the birds held back it is hardly better than the straight line. It **over-fits**.
#
# **Concept 12g.** Your RBF SVM is right on all its training rows, and on only 70% of its validation rows. Which change is most likely to help?
#
# - **a.** Raise $\gamma$.
# - **b.** Lower $\gamma$.
# - **c.** Raise $C$.
# - **d.** Solve the dual more exactly.

# %%
answer_over_fitting = "b"  # SOLUTION

# %% [markdown]
# ## Part 3. Tuning any model
#
# ### Question 7: every combination ({{q7.points}})
#
# $C$ and $\gamma$ are **hyperparameters**: training cannot choose them. Nor should they be tuned one at a time, because the best $C$ depends on $\gamma$. So we list some values for each, usually in equal ratios, and try every combination.
#
# A **grid** is a dict that gives each hyperparameter's name a non-empty list, tuple or array of values. It may have any number of names. With $n_1, n_2, \dots$ values, there are $n_1 \cdot n_2 \cdots$ combinations, each a dict with one value for each name. For example, `{"C": [1, 10], "gamma": [0.1, 0.5, 2]}` has $2 \cdot 3 = 6$:
#
# ```text
# [{"C": 1,  "gamma": 0.1}, {"C": 1,  "gamma": 0.5}, {"C": 1,  "gamma": 2},
#  {"C": 10, "gamma": 0.1}, {"C": 10, "gamma": 0.5}, {"C": 10, "gamma": 2}]
# ```
#
# - Count like a car's odometer: the **last name changes fastest**. Names and values keep the order that they have in the grid.
# - Values stay what they are. They may be text or `None`, and an integer must stay an integer.
# - A grid with no names has one combination, the empty dict.
#
# The module `itertools` is worth a look.

# %%
figures.odometer()


# %%
def combinations_of(grid: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a list with a dict for each combination of the grid's values."""
    # BEGIN SOLUTION
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    # END SOLUTION


# %%
grader.check("q7")

# %% [markdown]
# ### Question 8: grid search ({{q8.points}})
#
# A search need not know what it is tuning. Two functions tell it enough:
#
# - `fit(X, y, **params)` trains a model and returns it. The two stars pass a dict's entries by name: with `params = {"C": 1, "gamma": 0.5}`, this is `fit(X, y, C=1, gamma=0.5)`.
# - `score(model, X, y)` says how good that model is on these rows. **Higher is better.** A score may be negative: an error, for instance, is passed with a minus sign. The model may be any object, so do nothing with it but hand it to `score`.
#
# Judge each combination by cross-validation. `folds` is a list of $k$ pairs `(train_idx, val_idx)` of integer arrays, to be used exactly as given. For each pair, fit a model to the training rows and score it on the validation rows. Then take the plain mean, in which every fold counts the same whatever its size:
#
# $$\text{mean score}(\texttt{params}) = \frac1k \sum_{j=1}^{k} \text{score of model } j \text{ on its validation rows} .$$
#
# Return the best combination, and all the mean scores in the order of question 7. An exact tie goes to the **earliest** combination. If the six above have the mean scores `[0.6, 0.7, 0.9, 0.8, 0.9, 0.7]`, the winner is `{"C": 1, "gamma": 2}`. A **heat map** shows such scores at a glance:

# %%
figures.heat_map({"C": [1, 10], "gamma": [0.1, 0.5, 2]}, [0.6, 0.7, 0.9, 0.8, 0.9, 0.7])

# %% [markdown]
# **Concept 12h.** In another search, the scores rise steadily with $C$, and the best is at the largest $C$ of the grid. What is the sensible next step?
#
# - **a.** Stop, since a grid search finds the best of all possible values.
# - **b.** Choose between the two largest values of $C$ by their test scores.
# - **c.** Search again with finer steps between the same limits.
# - **d.** Search again with the grid extended to larger values of $C$.

# %%
answer_edge_of_grid = "d"  # SOLUTION


# %%
def grid_search(
    fit: Callable,
    score: Callable,
    X: np.ndarray,
    y: np.ndarray,
    grid: dict[str, Any],
    folds: list[tuple],
) -> tuple[dict[str, Any], list[float]]:
    """Return (best_params, scores): the winning dict, and a mean score for each combination."""
    # BEGIN SOLUTION
    candidates = list(combinations_of(grid))
    scores = []
    for params in candidates:
        fold_scores = []
        for train_idx, val_idx in folds:
            model = fit(X[train_idx], y[train_idx], **params)
            fold_scores.append(score(model, X[val_idx], y[val_idx]))
        scores.append(float(np.mean(fold_scores)))
    return candidates[np.argmax(scores)], scores
    # END SOLUTION


# %%
grader.check("q8")

# %% [markdown]
# First, your search tunes your own SVM on the 60 penguins, with five folds. That is 100 quadratic programs. The birds that were held back have no say in the choice.


# %%
def tune_on_penguins() -> None:
    X, y, X_test, y_test = examples.chinstraps()
    grid = {"C": [0.1, 1.0, 10.0, 100.0], "gamma": [0.003, 0.03, 0.3, 3.0, 30.0]}
    best, scores = grid_search(
        fit_rbf_svm, examples.Model.score, X, y, grid, examples.five_folds(X)
    )
    figures.heat_map(grid, scores, title="Your SVM on 60 penguins")
    held_back = fit_rbf_svm(X, y, **best).score(X_test, y_test)
    print(f"{examples.spell(best)}: {held_back:.1%} right on the birds held back")
    print(f"never says Chinstrap: {np.mean(y_test == -1):.1%}")


if ready(3, 4, 5, 6, 8):
    tune_on_penguins()

# %% [markdown]
# At the smallest $C$ the model **under-fits** whatever $\gamma$ is, and at the largest $\gamma$ it does poorly whatever $C$ is. In between, look at where the good scores begin in each column: a small $\gamma$ needs a large $C$. That is why the two are tuned together.
#
# Now models that you did not write. *Spambase* (Hopkins, Reeber, Forman and Suermondt, 1999) describes each email by 57 numbers, which we tame with $\log(1 + x)$. The same `grid_search` tunes scikit-learn's SVM, and then a nearest-neighbours classifier, whose hyperparameters are an integer and a word. Standardising happens *inside* `fit`, so that the validation rows have no part in it.


# %%
def fit_scaled(kind: type, X: np.ndarray, y: np.ndarray, **params: Any) -> Any:
    return make_pipeline(StandardScaler(), kind(**params)).fit(X, y)


def tune_on_spam(kind: type, grid: dict[str, Any]) -> None:
    X, y, X_test, y_test = examples.emails()
    fit, folds = partial(fit_scaled, kind), examples.five_folds(X)
    best, scores = grid_search(fit, lambda model, X, y: model.score(X, y), X, y, grid, folds)
    figures.heat_map(grid, scores, title=f"{kind.__name__} on {len(y)} emails")
    tested = fit(X, y, **best).score(X_test, y_test)
    print(f"{examples.spell(best)}: {tested:.1%} right on {len(y_test):,} test emails")


if ready(8):
    tune_on_spam(SVC, {"C": [0.1, 1, 10, 100, 1000], "gamma": [1e-5, 1e-4, 1e-3, 1e-2, 1e-1]})
    tune_on_spam(
        KNeighborsClassifier, {"weights": ["uniform", "distance"], "n_neighbors": [1, 3, 9, 27, 81]}
    )

# %% [markdown]
# The SVM's good scores run along a diagonal ridge, on which a tenth of the $\gamma$ needs ten times the $C$. Many cells there are within a point or two of the winner, so do not make much of which one won. Report the test score, not the winner's mean score, which was picked for being high.
#
# ## Part 4. Predicting numbers
#
# ### Question 9: least squares ({{q9.points}})
#
# In **regression** $y_i$ is any number, and the prediction is $w \cdot x_i + b$ itself. What it misses by, $e_i = y_i - (w \cdot x_i + b)$, is the **residual**. The best-known method minimises the sum of the squared residuals, $\sum_i e_i^2$, with no regulariser.
#
# Treat $b$ as one more weight, on a feature that is always 1. Let $\tilde X$ be $X$ with a column of ones added, and let $\theta$ hold $w$ and $b$. The gradient of $\lVert y - \tilde X \theta \rVert^2$ is zero when
#
# $$\tilde X^\top \tilde X\, \theta = \tilde X^\top y .$$
#
# You may assume that these **normal equations** have just one solution, and use anything in `np.linalg`. For $x = 0, 1, 2$ and $y = 1, 3, 2$ they read $5w + 3b = 7$ and $3w + 3b = 6$, so $w = 0.5$ and $b = 1.5$.

# %%
figures.residuals()


# %%
def fit_least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) with the smallest sum of squared residuals. w has shape (d,)."""
    # BEGIN SOLUTION
    with_ones = np.column_stack([X, np.ones(len(y))])
    theta = np.linalg.solve(with_ones.T @ with_ones, with_ones.T @ y)
    return theta[:-1], theta[-1]
    # END SOLUTION


# %%
grader.check("q9")

# %% [markdown]
# ### Question 10: the ε-insensitive loss ({{q10.points}})
#
# Squaring lets one wild point outvote many: a residual of 10 costs as much as a hundred residuals of 1. **Support vector regression** (SVR) borrows the SVM's attitude. It lays a **tube** round the line, reaching $\varepsilon \ge 0$ above it and below it. A point inside pays nothing, and a point outside pays its vertical distance from the tube:
#
# $$\ell_i = \max\bigl(0,\; \lvert e_i \rvert - \varepsilon\bigr) .$$
#
# With $\varepsilon = 0.5$, the residuals 0.25, 1.5 and −2 have the losses 0, 1 and 1.5.

# %%
figures.tube()

# %% [markdown]
# **Concept 12i.** A model predicts 3, 5 and 4 where the true values are 3.2, 3.5 and 6. With $\varepsilon = 0.25$, what is the sum of the three losses?

# %%
answer_tube = 3  # SOLUTION


# %%
def epsilon_loss(y_true: np.ndarray, y_pred: np.ndarray, epsilon: float) -> np.ndarray:
    """Return the loss of each prediction. All three arrays have shape (n,)."""
    # BEGIN SOLUTION
    return np.maximum(0, np.abs(y_true - y_pred) - epsilon)
    # END SOLUTION


# %%
grader.check("q10")

# %% [markdown]
# ### Question 11: support vector regression ({{q11.points}})
#
# SVR minimises $\tfrac12 \lVert w \rVert^2 + C \sum_i \ell_i$, where $b$ is not regularised. This is the objective of scikit-learn's `SVR(kernel="linear")`. (Its dual takes kernels just as in part 2, but we stay with lines.)
#
# A quadratic program may hold no max and no absolute value. So give each point one more unknown, a **slack** $\xi_i$, and forbid it to be less than the point's loss. Minimising then presses each slack down onto that loss:
#
# $$\text{minimise} \quad \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i$$
#
# $$\text{subject to} \quad e_i \le \varepsilon + \xi_i, \quad -e_i \le \varepsilon + \xi_i, \quad \xi_i \ge 0 .$$
#
# There are $d + 1 + n$ unknowns, $w$, $b$ and $\xi$, and $3n$ inequalities. With pencil first, write out $e_i$ in each, and bring all the unknowns to the left.
#
# By hand: take $x = 0, 2$ and $y = 1, 5$, with $\varepsilon = 0.5$ and $C = 10$. Least squares would give $w = 2$. SVR gives the flattest line whose tube still holds both points, which runs through $(0, 1.5)$ and $(2, 4.5)$: $w = 1.5$ and $b = 1.5$. At $C = 0.25$ fines are cheap, so it settles for $w = 0.5$, and every $b$ from 1.5 to 3.5 is equally good.

# %%
figures.flattest()

# %% [markdown]
# Any minimiser is right, from any solver. The checks accept a $w$ and a $b$ whose entries are within 0.01 of a minimiser's.
#
# **Concept 12j.** One training point lies far above the tube. You double its height above the tube, and fit both models again. What happens?
#
# - **a.** The least-squares line moves, and the SVR line stays where it is.
# - **b.** The SVR line moves, and the least-squares line stays where it is.
# - **c.** Both move, the SVR line by less.
# - **d.** Neither moves.

# %%
answer_outlier = "a"  # SOLUTION


# %%
def fit_svr(X: np.ndarray, y: np.ndarray, C: float, epsilon: float) -> tuple[np.ndarray, float]:
    """Return a (w, b) that minimises the SVR objective. w has shape (d,)."""
    # BEGIN SOLUTION
    n, d = X.shape
    line, slack = np.column_stack([X, np.ones(n)]), np.eye(n)  # the unknowns are (w, b), then xi
    P = np.diag(np.concatenate([np.ones(d), np.zeros(1 + n)]))
    q = np.concatenate([np.zeros(d + 1), np.full(n, C)])
    G = np.block([[-line, -slack], [line, -slack], [np.zeros_like(line), -slack]])
    h = np.concatenate([epsilon - y, epsilon + y, np.zeros(n)])
    z = solve_qp(P, q, G, h)
    return z[:d], z[d]
    # END SOLUTION


# %%
grader.check("q11")

# %% [markdown]
# Let us predict a penguin's mass from the length of its flipper, learning from 40 birds. Then we spoil the data on purpose, as a careless typist might: the three birds with the shortest flippers get their mass in pounds instead of kilograms. The flipper lengths are standardised, and both methods are judged by their mean absolute error on the 302 other birds, whose records are right.


# %%
def weigh_penguins() -> None:
    X, y, X_test, y_test = examples.masses()
    C, epsilon = 1.0, 0.3
    spoiled = examples.in_pounds(X, y)
    fits = {
        title: (masses, fit_least_squares(X, masses), fit_svr(X, masses, C, epsilon))
        for title, masses in [("As measured", y), ("Three masses in pounds", spoiled)]
    }
    figures.regressions(X, fits, epsilon, X_test, y_test)
    _, (w_squares, _), (w, _) = fits["As measured"]
    print(f"On the left, the slopes are {w_squares[0]:.3f} (least squares) and {w[0]:.3f} (SVR).")
    _, (w_squares, _), (w, b) = fits["Three masses in pounds"]
    paying = np.sum(np.asarray(epsilon_loss(spoiled, X @ w + b, epsilon)) > 0.001)
    print(f"On the right, {paying} of the 40 birds lie outside the tube. The slopes there are:")
    for name, yours, theirs in [
        ("least squares", w_squares, LinearRegression()),
        ("SVR", w, SVR(kernel="linear", C=C, epsilon=epsilon, tol=1e-8)),
    ]:
        print(
            f"  {name}: yours {yours[0]:.3f}, scikit-learn {theirs.fit(X, spoiled).coef_.item():.3f}"
        )


if ready(9, 10, 11):
    weigh_penguins()

# %% [markdown]
# On clean data there is little to choose between the two. Three bad records in forty take away more than half of the least-squares slope, while the SVR line moves only a little. Those three birds now pull it upwards, but a point above the tube pulls with the same force however high it is. Had they been ten times as wrong, it would have moved no further.
#
# That protects SVR from wild values of $y$ only. A point that is far out in $x$ pulls on a long lever. In the clean data, change the shortest flipper from −1.4 to 30, and both slopes fall from 0.62 to about 0.
#
# We picked $C$ and $\varepsilon$ by eye. To check that choice you need nothing new, since `fit_svr` is already a `fit` that your `grid_search` can tune. Try it on the clean masses, with minus the mean absolute error as the score.
#
# ### Question 12: the concept questions ({{q12.points}})
#
# This checks that all ten have an answer of the right form. It does not say whether they are right.

# %%
grader.check("q12")
