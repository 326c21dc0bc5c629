# %% [markdown]
# # Homework 2: margins, losses and other linear classifiers
#
# In homework 1 you walked downhill until you were near the best SVM. Now you will find it exactly, and see which points hold it in place. Then you change its loss and get logistic regression, and change the question altogether and get naive Bayes, a model that can invent penguins. At the end the last two compete on spam. You need numpy, gradients and Bayes' rule. You need none of your code from homework 1.
#
# **How it is graded.** There are {{total}} points. After each question, `grader.check` runs the *public checks*, which carry no points and tell you what is wrong. The points come from *hidden checks*, which try the same things on other inputs. One mistake costs once: if a later function fails only because it calls a wrong one from an earlier question, it keeps its marks. Question 13 is ten short concept questions, placed where each idea comes up ({{q13.points}}).
#
# **The rules.**
#
# - Keep each function's name and the order of its arguments. Helpers, constants, classes, printing and extra optional parameters are fine, and so is calling your earlier functions. If you import a file of your own, upload it too.
# - A function must work from its arguments, not from notebook variables or files. It must not change its arguments, or round its result.
# - Graded functions may use the standard library, numpy, scipy, pandas, matplotlib, tqdm and the provided `solve_qp`, and threads but not new processes. **scikit-learn is for the experiments only:** a graded function that uses it gets no marks.
# - `hard_margin_svm` has {{q3.seconds}} s of CPU time for all its checks together, `soft_margin_svm` {{q5.seconds}} s, `train_logistic` {{q9.seconds}} s, and each other function {{q1.seconds}} s. Plain Python loops are fast enough.
# - Questions 3, 5 and 9 ask for a minimum. Any method that finds it is right, and each number that you return may be off by 0.01, or by 1% if that is more. In questions 3 and 5, a result that only comes near earns part of the points. Question 12 is judged by statistics. Every other function's numbers must be right to within $10^{-8}$, or that share of their size if that is more.
# - The grader runs all your cells from top to bottom, as Restart and Run All does. Add as many experiments as you like: it goes on after an error, and stops a statement that takes more than a few seconds.
#
# **Notation.** `X` is a float array of shape `(n, d)` whose rows are the points $x_i$. `y` has shape `(n,)` and holds their labels $y_i$, each −1 or +1, as integers or floats. Training data always has both labels. `w` has shape `(d,)`. `b` and `C` are floats, and $C > 0$. $\log$ is the natural logarithm.

# %%
from collections.abc import Callable

import examples
import figures
import numpy as np
from qp import solve_qp
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from tqdm import tqdm

# %% [markdown]
# ## Part 1. Two kinds of margin
#
# ### Question 1: the functional margin ({{q1.points}})
#
# A linear classifier gives a point the **score** $w \cdot x + b$, and predicts +1 or −1 by the score's sign. Multiplying the score by the true label folds the two classes into one number, which is positive when the point is on its own side of the boundary and negative on the wrong side. This is the **functional margin**, which homework 1 simply called the margin:
#
# $$m_i = y_i\,(w \cdot x_i + b).$$
#
# With $w = (3, 4)$ and $b = -5$ (the last column is for question 2):
#
# | Point | $x$ | $y$ | Score | Functional margin | Geometric margin |
# |---|---|---|---|---|---|
# | A | (3, 1.5) | +1 | 10 | 10 | 2 |
# | B | (1, 1) | −1 | 2 | −2 | −0.4 |
# | C | (−1, 0.75) | −1 | −5 | 5 | 1 |

# %%
figures.distances()


# %%
def functional_margins(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each point's functional margin, as an array of shape (n,)."""
    # BEGIN SOLUTION
    return y * (X @ w + b)
    # END SOLUTION


# %%
grader.check("q1")

# %% [markdown]
# ### Question 2: the geometric margin ({{q2.points}})
#
# A margin of 10 sounds safe, but 10 of what? The two pictures above show the same boundary, and yet every functional margin on the right is a fifth of that on the left. To compare classifiers we need a distance. Moving a distance $t$ in the direction of $w$ raises the score by $t\,\lVert w \rVert$, so the signed distance from the boundary, the **geometric margin**, is
#
# $$\gamma_i = \frac{m_i}{\lVert w \rVert}, \qquad \lVert w \rVert = \sqrt{w_1^2 + \dots + w_d^2}\,.$$
#
# In the table $\lVert w \rVert = 5$. So A lies 2 from the boundary, and B lies 0.4 from it on the wrong side: these are the lengths of the green lines. You may assume that $w$ is not zero.
#
# **Concept 13a.** With pencil first: $w = (6, -8)$ and $b = 4$. What is the geometric margin of the point $x = (2, 4)$ with label $y = -1$? Replace the `...` with a number.
#
# **Concept 13b.** You multiply both $w$ and $b$ by 10. What is multiplied by 10? Answer with a letter in quotes, such as `"a"`.
#
# - **a.** Both kinds of margin.
# - **b.** The geometric margins only.
# - **c.** The functional margins only.
# - **d.** Neither kind, since the boundary has not moved.

# %%
answer_distance = 1.6  # SOLUTION
answer_rescaling = "c"  # SOLUTION


# %%
def geometric_margins(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each point's geometric margin, as an array of shape (n,)."""
    # BEGIN SOLUTION
    return functional_margins(w, b, X, y) / np.linalg.norm(w)
    # END SOLUTION


# %%
grader.check("q2")

# %% [markdown]
# ## Part 2. The SVM as a quadratic program
#
# ### Question 3: the hard margin ({{q3.points}})
#
# Suppose that some line separates the classes. The SVM wants the one whose *smallest* geometric margin is largest, which leaves the widest empty **street** around the boundary. The scale of $(w, b)$ is ours to choose, so we choose it to make the smallest functional margin 1: the street's edges, dashed in the pictures, are then where the score is ±1. The smallest geometric margin is then $1 / \lVert w \rVert$, and the way to make that large is to make $\lVert w \rVert$ small:
#
# $$\min_{w,\,b} \; \tfrac12 \lVert w \rVert^2 \qquad \text{subject to} \qquad y_i\,(w \cdot x_i + b) \ge 1 \;\text{ for every } i.$$
#
# This is the **hard-margin SVM**. A quadratic objective with linear constraints is called a **quadratic program**, and there are solvers that need only be told its coefficients. Ours is `solve_qp(P, q, G, h)`. It returns the vector $z$ that solves
#
# $$\min_z \; \tfrac12\, z^\top P z + q^\top z \qquad \text{subject to} \qquad G z \le h .$$
#
# $P$ must be **positive semidefinite**: $z^\top P z \ge 0$ for every $z$, so that the objective never curves downwards. For a diagonal $P$, that means no negative entry. The diagonal $(1, -1)$ gives $z^\top P z = -1$ at $z = (0, 1)$, so `solve_qp` refuses it.
#
# Each row of $G$ and $h$ is one constraint, and it says *at most*, so an *at least* must be multiplied by −1. Here is the point nearest the origin that has $z_1 + 2 z_2 \ge 5$:

# %%
solve_qp(P=[[1, 0], [0, 1]], q=[0, 0], G=[[-1, -2]], h=[-5])

# %% [markdown]
# Now an SVM by hand, with one feature. The point $x = 1$ has label −1, and $x = 3$ and $x = 6$ have +1. The unknowns are $z = (w, b)$, and the constraints are $-(w + b) \ge 1$, $\;3w + b \ge 1$ and $6w + b \ge 1$. So
#
# $$P = \begin{pmatrix} 1 & 0 \\ 0 & 0 \end{pmatrix}, \quad q = \begin{pmatrix} 0 \\ 0 \end{pmatrix}, \quad G = \begin{pmatrix} 1 & 1 \\ -3 & -1 \\ -6 & -1 \end{pmatrix}, \quad h = \begin{pmatrix} -1 \\ -1 \\ -1 \end{pmatrix}.$$
#
# Each point rules out half of the $(w, b)$ plane. In what is left, the smallest $|w|$ is at the corner $w = 1$, $b = -2$, which puts the boundary at $x = 2$.

# %%
figures.program()

# %% [markdown]
# Build the four arrays for any $n$ and $d$. If no line separates the classes, your function must raise a `ValueError`. `solve_qp` raises one when no $z$ meets the constraints, so just let it through.


# %%
def hard_margin_svm(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return (w, b) of the widest empty street. Raise ValueError if there is none."""
    # BEGIN SOLUTION
    n, d = X.shape
    P = np.diag([1] * d + [0])  # z = (w, b)
    G = -y[:, None] * np.column_stack([X, np.ones(n)])
    z = solve_qp(P, np.zeros(d + 1), G, -np.ones(n))
    return z[:d], z[d]
    # END SOLUTION


# %%
grader.check("q3")

# %% [markdown]
# ### Question 4: support vectors ({{q4.points}})
#
# In the picture above, the line of $x = 6$ does not touch the corner. Rub it out, and the corner stays where it is. Only the points with a functional margin of exactly 1 hold the solution in place. They are the **support vectors**. In question 5 points may enter the street or cross it, and those count too. (Homework 3 and scikit-learn use a narrower definition, which leaves out a point that touches the edge without pushing on it. On most data the two agree.)
#
# A solver may return 1.0000003 where the truth is 1, so never test its numbers with `==`. We allow a small positive tolerance:
#
# $$\text{point } i \text{ is a support vector if } \; m_i \le 1 + \texttt{tol}.$$
#
# With margins 1.0000003, 4, 0.9999998 and −0.5, and `tol = 0.001`, the support vectors are rows 0, 2 and 3. Return the row numbers in any order. There may be none.


# %%
def find_support_vectors(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, tol: float
) -> np.ndarray:
    """Return the row numbers of the support vectors, as a one-dimensional integer array."""
    # BEGIN SOLUTION
    margins = np.asarray(functional_margins(w, b, X, y))
    return np.flatnonzero(margins <= 1 + tol)
    # END SOLUTION


# %%
grader.check("q4")

# %% [markdown]
# Time for real data: penguins measured near Palmer Station, Antarctica (Horst, Hill and Gorman, 2020). Gentoos tend to be heavier than Adelies and to have shallower bills, and a line separates the two. We standardise both features, and train three times: on all 274 birds, on the support vectors alone, and on everything but the support vectors.


# %%
def delete_points() -> None:
    X, y = examples.SEPARABLE.load()
    rows = examples.vector(find_support_vectors(*hard_margin_svm(X, y), X, y, 0.01))
    is_support = np.isin(np.arange(len(y)), rows)
    choices = {
        "all": np.full(len(y), True),
        "support only": is_support,
        "all the others": ~is_support,
    }
    streets = {}
    for name, kept in choices.items():
        w, b = hard_margin_svm(X[kept], y[kept])
        gap = min(examples.vector(geometric_margins(w, b, X[kept], y[kept])))
        print(f"{name:15} {examples.spell(w, b)}   smallest geometric margin {gap:.3f}")
        support = find_support_vectors(w, b, X[kept], y[kept], 0.01)
        streets[f"{name}: {kept.sum()} birds"] = X[kept], y[kept], w, b, support
    exact = SVC(kernel="linear", C=1e6, tol=1e-8).fit(X, y)
    print(f"{'SVC, on all':15} {examples.spell(exact.coef_, exact.intercept_)}")
    figures.streets(examples.SEPARABLE, streets)


if ready(2, 3, 4):
    delete_points()

# %% [markdown]
# Three birds give the same classifier as all 274. The other 271 could have stayed at sea. Take away those three, and the street widens until it meets new support vectors.
#
# **Concept 13c.** You delete one support vector of a hard-margin SVM, on any data, and train again. Both classes still have points. What happens to the street?
#
# - **a.** It always stays the same.
# - **b.** It may get narrower, because there is less data.
# - **c.** It may vanish, so that the program has no solution.
# - **d.** It gets wider or keeps its width, but never narrows.

# %%
answer_deleting = "d"  # SOLUTION

# %% [markdown]
# ### Question 5: the soft margin ({{q5.points}})
#
# Adelies and Chinstraps overlap, as these 80 birds show, and then the hard margin has nothing to offer.


# %%
def try_the_hard_margin() -> None:
    figures.birds(examples.OVERLAPPING)
    try:
        hard_margin_svm(*examples.OVERLAPPING.load())
    except ValueError as error:
        print("hard_margin_svm gives up:", error)


if ready(3):
    try_the_hard_margin()

# %% [markdown]
# So we let each point fall short of margin 1 by an amount $\xi_i$ ("xi"), its **slack**, and charge $C$ for each unit. The slacks are unknowns, like $w$ and $b$. This is the **soft-margin SVM**:
#
# $$\min_{w,\,b,\,\xi} \; \tfrac12 \lVert w \rVert^2 + C \sum_{i=1}^n \xi_i$$
#
# $$\text{subject to} \quad y_i\,(w \cdot x_i + b) \ge 1 - \xi_i \;\text{ and }\; \xi_i \ge 0 \;\text{ for every } i.$$
#
# The solver buys no more slack than it must, so at the minimum $\xi_i = \max(0, 1 - m_i)$. That is the hinge loss: this is homework 1's problem, with the kink traded for constraints.
#
# Take $x = 0, 2.5, 3, 4$ with labels −1, +1, −1, +1, and $C = 1$. There are six unknowns, $z = (w, b, \xi_1, \xi_2, \xi_3, \xi_4)$, and eight constraints, two for each point. The third point's are $-(3w + b) \ge 1 - \xi_3$ and $\xi_3 \ge 0$, which become
#
# $$\begin{pmatrix} 3 & 1 & 0 & 0 & -1 & 0 \\ 0 & 0 & 0 & 0 & -1 & 0 \end{pmatrix} z \le \begin{pmatrix} -1 \\ 0 \end{pmatrix}.$$
#
# The solution is $w = 0.5$, $b = -1$ and $\xi = (0, 0.75, 1.5, 0)$, at a cost of $0.125 + 2.25 = 2.375$.

# %%
figures.slack()

# %% [markdown]
# The best $w$ is unique, but several values of $b$ can be equally good. That is commonest when $C$ is small, but it can happen at any $C$: for $x = 0, 1, 2, 3$ with labels −1, +1, +1, −1, the best $w$ is always 0, and every $b$ from −1 to 1 needs a total slack of 4. Any best $b$ is right, with the slacks that belong to it. `np.eye`, `np.zeros` and `np.block` are useful here.
#
# **Concept 13d.** At the minimum, a point has slack $\xi_i = 0.4$. Where is it?
#
# - **a.** Inside the street, on its own side of the boundary.
# - **b.** Inside the street, on the wrong side of the boundary.
# - **c.** Outside the street, on its own side.
# - **d.** Exactly on the street's edge.

# %%
answer_slack = "a"  # SOLUTION


# %%
def soft_margin_svm(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float, np.ndarray]:
    """Return (w, b, xi) at the minimum of the soft-margin program. xi has shape (n,)."""
    # BEGIN SOLUTION
    n, d = X.shape
    P = np.diag([1] * d + [0] * (1 + n))  # z = (w, b, xi)
    q = np.concatenate([np.zeros(d + 1), np.full(n, C)])
    signed = y[:, None] * np.column_stack([X, np.ones(n)])
    G = -np.block([[signed, np.eye(n)], [np.zeros((n, d + 1)), np.eye(n)]])
    h = np.concatenate([-np.ones(n), np.zeros(n)])
    z = solve_qp(P, q, G, h)
    return z[:d], z[d], z[d + 1 :]
    # END SOLUTION


# %%
grader.check("q5")

# %% [markdown]
# Here are the same birds at three prices.


# %%
def three_prices() -> None:
    X, y = examples.OVERLAPPING.load()
    streets = {}
    for C in (0.1, 1.0, 10.0):
        w, b, xi = soft_margin_svm(X, y, C)
        support = examples.vector(find_support_vectors(w, b, X, y, 0.01))
        exact = SVC(kernel="linear", C=C, tol=1e-8).fit(X, y)
        print(f"C = {C:<4g} yours: {examples.spell(w, b)}", end="   ")
        print(f"SVC: {examples.spell(exact.coef_, exact.intercept_)}")
        title = f"C = {C:g}: total slack {sum(examples.vector(xi)):.1f}"
        streets[f"{title}\n{len(support)} support vectors"] = X, y, w, b, support
    figures.streets(examples.OVERLAPPING, streets)


if ready(4, 5):
    three_prices()

# %% [markdown]
# When slack is cheap, the SVM buys a lot of it to pay for a wide street, and many birds have a say in where that lies. As $C$ grows, the street narrows, the total slack falls, and a few awkward birds decide everything. On separable data, a large enough $C$ gives the hard margin back.
#
# **Concept 13e.** One mislabelled bird lies near the boundary, and the boundary swings round to please it. What is the most likely remedy?
#
# - **a.** Raise $C$, so that mistakes are taken more seriously.
# - **b.** Lower $C$, so that no single point can pull hard.
# - **c.** Use the hard margin, which has no slack to give it.
# - **d.** Delete the points that are not support vectors.

# %%
answer_small_C = "b"  # SOLUTION

# %% [markdown]
# ## Part 3. Another loss
#
# ### Question 6: two more losses ({{q6.points}})
#
# A **loss** turns a point's functional margin $m$ into a fine. The one that we really care about is the **0/1 loss**, which counts mistakes. (A point exactly on the boundary counts as one. Otherwise $w = 0$, $b = 0$ would be perfect.) The SVM's **hinge** is one substitute for it, and the smooth **logistic loss** is another:
#
# $$\ell_{0/1}(m) = \begin{cases} 1 & \text{if } m \le 0 \\ 0 & \text{otherwise,} \end{cases}$$
#
# $$\ell_\text{hinge}(m) = \max(0, 1 - m), \qquad \ell_\text{log}(m) = \log\bigl(1 + e^{-m}\bigr).$$
#
# | $m$ | −1000 | −2 | 0 | 0.5 | 3 |
# |---|---|---|---|---|---|
# | 0/1 | 1 | 1 | 1 | 0 | 0 |
# | hinge | 1001 | 3 | 1 | 0.5 | 0 |
# | logistic | 1000 | 2.127 | 0.693 | 0.474 | 0.049 |

# %%
figures.losses()

# %% [markdown]
# Type the logistic formula as it stands, and the first column goes wrong. Floats end near $e^{709}$, so $e^{1000}$ overflows, although the answer is a harmless 1000. The remedy is never to raise $e$ to a large positive power. Taking the factor $e^{-m}$ out of the bracket gives a second form, which is safe where the first is not:
#
# $$\log\bigl(1 + e^{-m}\bigr) = -m + \log\bigl(1 + e^{m}\bigr).$$
#
# Use each form where it is safe, or find the numpy function that computes $\log(e^a + e^b)$ with this care. **In questions 6, 7, 8 and 11, your functions must also be right for extreme inputs,** such as margins of ±5000. A warning from numpy costs nothing. `m` is a float array of shape `(n,)`.
#
# **Concept 13f.** Why do we not train by gradient descent on the 0/1 loss itself?
#
# - **a.** It fines a far-off mistake too heavily.
# - **b.** It overflows for large margins.
# - **c.** It is not what we want to be small on new data.
# - **d.** Its slope is zero wherever it has one, so it shows no way downhill.

# %%
answer_zero_one = "d"  # SOLUTION


# %%
def zero_one_loss(m: np.ndarray) -> np.ndarray:
    """Return the 0/1 loss of each margin, as an array of shape (n,)."""
    # BEGIN SOLUTION
    return np.where(m <= 0, 1, 0)
    # END SOLUTION


def logistic_loss(m: np.ndarray) -> np.ndarray:
    """Return the logistic loss of each margin, as an array of shape (n,)."""
    # BEGIN SOLUTION
    return np.logaddexp(0, -m)
    # END SOLUTION


# %%
grader.check("q6")

# %% [markdown]
# ### Question 7: from scores to probabilities ({{q7.points}})
#
# An SVM says which side a point is on, but not how sure it is. **Logistic regression** squeezes the score $s = w \cdot x + b$ into a probability with the **sigmoid**:
#
# $$P(y = +1 \mid x) = \sigma(s) = \frac{1}{1 + e^{-s}} = \frac{e^{s}}{1 + e^{s}} .$$
#
# So $\sigma(0) = 0.5$, $\;\sigma(2) = 0.881$ and $\sigma(-2) = 0.119$. Again each form is safe on one side. Since $1 - \sigma(s) = \sigma(-s)$, the probability given to a point's *true* label is $\sigma(m)$, and $-\log \sigma(m)$ is the logistic loss. To make that loss small is to make the observed labels likely.

# %%
figures.squeeze()


# %%
def sigmoid(s: np.ndarray) -> np.ndarray:
    """Return the sigmoid of each entry of the float array s, as an array of shape (n,)."""
    # BEGIN SOLUTION
    small = np.exp(-np.abs(s))
    return np.where(s >= 0, 1, small) / (1 + small)
    # END SOLUTION


# %%
grader.check("q7")

# %% [markdown]
# ### Question 8: the objective and its gradient ({{q8.points}})
#
# Put the logistic loss where the SVM has the hinge, and you have the objective of scikit-learn's `LogisticRegression`. As before, $b$ is not regularised:
#
# $$L(w, b) = \tfrac12 \lVert w \rVert^2 + C \sum_{i=1}^n \log\bigl(1 + e^{-m_i}\bigr).$$
#
# The slope of the loss is $-\sigma(-m)$. Call $p_i = \sigma(-m_i)$ the point's **pull**: it is the probability that the model gives to the *wrong* label. The gradient of $m_i$ is $y_i x_i$ with respect to $w$ and $y_i$ with respect to $b$, so by the chain rule
#
# $$g_w = w - C \sum_{i=1}^n p_i\, y_i\, x_i, \qquad g_b = -C \sum_{i=1}^n p_i\, y_i .$$
#
# With $w = (1, 0.5)$, $b = -1$ and $C = 2$:
#
# | $x$ | $y$ | Margin | Loss | Pull |
# |---|---|---|---|---|
# | (1, 2) | +1 | 1 | 0.3133 | 0.2689 |
# | (3, 0) | −1 | −2 | 2.1269 | 0.8808 |
#
# $$L = 0.625 + 2\,(0.3133 + 2.1269) = 5.505,$$
#
# $$g_w = (1, 0.5) - 2\,\bigl[0.2689\,(1, 2) - 0.8808\,(3, 0)\bigr] = (5.747, -0.576),$$
#
# $$g_b = -2\,(0.2689 - 0.8808) = 1.224 .$$
#
# Both functions must work at $w = 0$, where training starts. Under the hinge a point pulls with full force while its margin is below 1, and not at all once it is above. Here the pull fades.

# %%
figures.pulls()


# %%
def logistic_objective(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float) -> float:
    """Return L(w, b)."""
    # BEGIN SOLUTION
    margins = np.asarray(functional_margins(w, b, X, y))
    return 0.5 * (w @ w) + C * np.sum(logistic_loss(margins))
    # END SOLUTION


def logistic_gradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """Return (g_w, g_b), the gradient of L at (w, b). g_w has shape (d,)."""
    # BEGIN SOLUTION
    margins = np.asarray(functional_margins(w, b, X, y))
    signed_pulls = y * sigmoid(-margins)
    return w - C * (signed_pulls @ X), -C * signed_pulls.sum()
    # END SOLUTION


# %%
grader.check("q8")

# %% [markdown]
# ### Question 9: training ({{q9.points}})
#
# $L$ is a smooth bowl with one lowest point. Here is yours, for the four points of question 5 and $C = 1$. Its minimum is at $w = 0.600$, $b = -1.463$.

# %%
if ready(8):
    figures.bowl(logistic_objective)

# %% [markdown]
# The regulariser makes sure that there is a bottom. Without it, separable data would have no best $w$, because doubling a separating $(w, b)$ doubles every margin and lowers every loss. Take $x = -1$ and $1$ with labels −1 and +1, and $b = 0$. The two losses add up to 0.627 at $w = 1$, to 0.013 at $w = 5$ and to 0.00009 at $w = 10$, and training would run off towards infinity. With $\tfrac12 w^2$ added, it stops at $w = 0.675$.
#
# A bowl like this needs none of homework 1's tricks, and scipy's `minimize` finds the bottom quickly. It takes a function of *one* vector, a starting point and, as `jac`, a function that gives the gradient as one vector. It returns a report, whose attribute `.x` is the minimiser. This minimises $(z_1 - 3)^2 + (z_2 + 1)^2$:

# %%
minimize(
    lambda z: (z[0] - 3) ** 2 + (z[1] + 1) ** 2,
    np.zeros(2),
    jac=lambda z: np.array([2 * (z[0] - 3), 2 * (z[1] + 1)]),
    method="L-BFGS-B",
).x.round(3)

# %% [markdown]
# So pack $w$ and $b$ into one vector, as in question 3. You may write your own descent instead, but the bowl can be a long, narrow valley, so run it until the gradient is tiny and not for a fixed number of steps.


# %%
def train_logistic(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimises L."""

    # BEGIN SOLUTION
    def objective(z: np.ndarray) -> float:
        return logistic_objective(z[:-1], z[-1], X, y, C)

    def gradient(z: np.ndarray) -> np.ndarray:
        return np.append(*logistic_gradient(z[:-1], z[-1], X, y, C))

    z = minimize(objective, np.zeros(X.shape[1] + 1), jac=gradient, method="L-BFGS-B").x
    return z[:-1], z[-1]
    # END SOLUTION


# %%
grader.check("q9")

# %% [markdown]
# Back to the 80 birds, with $C = 1$. We train both models, then delete every bird that is not a support vector of the SVM, and train both again.


# %%
def hinge_against_logistic() -> None:
    (X, y), C = examples.OVERLAPPING.load(), 1.0
    w, b, _ = soft_margin_svm(X, y, C)
    kept = examples.vector(find_support_vectors(w, b, X, y, 0.01)).astype(int)
    w_kept, b_kept, _ = soft_margin_svm(X[kept], y[kept], C)
    logistic, exact = train_logistic(X, y, C), LogisticRegression(tol=1e-8).fit(X, y)
    for name, model in {
        "SVM, all birds": (w, b),
        f"SVM, {len(kept)} birds": (w_kept, b_kept),
        "logistic, all birds": logistic,
        "  scikit-learn's": (exact.coef_, exact.intercept_),
        f"logistic, {len(kept)} birds": train_logistic(X[kept], y[kept], C),
    }.items():
        print(f"{name:21} {examples.spell(*model)}")
    figures.probabilities(w, b, *logistic)


if ready(4, 5, 9):
    hinge_against_logistic()

# %% [markdown]
# The two boundaries are close, as their losses are alike, and logistic regression adds a probability for every place on the map. But only the SVM is unmoved by the deletion.
#
# **Concept 13g.** Why did deleting birds that were safely on their own side change logistic regression?
#
# - **a.** Its loss has a slope at every margin, so every point pulls a little.
# - **b.** Its objective has several local minima.
# - **c.** The safest points are the ones that pull hardest.
# - **d.** It is not regularised, and the SVM is.

# %%
answer_safe_point = "a"  # SOLUTION

# %% [markdown]
# ## Part 4. Modelling the data itself
#
# ### Question 10: Gaussian naive Bayes ({{q10.points}})
#
# The models so far are **discriminative**: they learn to tell the classes apart, and nothing about what a penguin is like. A **generative** model tells a story of how the data came about. In the story of **Gaussian naive Bayes**, nature first picks a class $k$ with probability $\pi_k$, the **prior**. Then it draws each feature $j$ from that class's own bell curve, with mean $\mu_{kj}$ and variance $v_{kj}$, *independently of the other features*. That is the naive part.

# %%
figures.bells()

# %% [markdown]
# Training needs no search, only counting and averaging. If $n_k$ of the $n$ points are in class $k$,
#
# $$\pi_k = \frac{n_k}{n}, \qquad \mu_{kj} = \frac{1}{n_k} \sum_{i \text{ in class } k} x_{ij},$$
#
# $$v_{kj} = \frac{1}{n_k} \sum_{i \text{ in class } k} (x_{ij} - \mu_{kj})^2 + \texttt{smoothing}.$$
#
# The divisor is $n_k$, not $n_k - 1$. A feature that never varies within a class would get a bell of no width, which calls every other value impossible. So the number `smoothing`, which is at least 0, is added to *every* variance. **Index 0 is the class −1, and index 1 the class +1.** With `smoothing = 0.5`:
#
# | Index | Class | Points | Prior | Means | Variances |
# |---|---|---|---|---|---|
# | 0 | −1 | (1, 2), (3, 2) | 0.4 | (2, 2) | (1.5, 0.5) |
# | 1 | +1 | (4, 1), (4, 4), (7, 7) | 0.6 | (5, 4) | (2.5, 6.5) |


# %%
def fit_naive_bayes(
    X: np.ndarray, y: np.ndarray, smoothing: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (priors, means, variances), of shapes (2,), (2, d) and (2, d)."""
    # BEGIN SOLUTION
    classes = [X[y == -1], X[y == 1]]
    priors = np.array([len(rows) / len(X) for rows in classes])
    means = np.array([rows.mean(axis=0) for rows in classes])
    variances = np.array([rows.var(axis=0) for rows in classes]) + smoothing
    return priors, means, variances
    # END SOLUTION


# %%
grader.check("q10")

# %% [markdown]
# ### Question 11: classifying by Bayes' rule ({{q11.points}})
#
# To classify $x$, ask which class's story explains it better. By Bayes' rule, $P(k \mid x)$ is proportional to the prior times the density of $x$ in that class, and by independence that density is a product over the features. But a product of hundreds of small numbers **underflows** to 0, and so does a single bell far from its centre. So never form the densities. Add up their logarithms:
#
# $$a_k(x) = \log \pi_k + \sum_{j=1}^d \left[ -\tfrac12 \log(2\pi\, v_{kj}) - \frac{(x_j - \mu_{kj})^2}{2\, v_{kj}} \right].$$
#
# (The $\pi$ without an index is 3.14….) The difference between the two classes is the **log-odds**:
#
# $$s(x) = a_1(x) - a_0(x) = \log \frac{P(y = +1 \mid x)}{P(y = -1 \mid x)}.$$
#
# It plays the part of the score: its sign is the prediction, and $\sigma(s)$ is the probability of +1. With one feature, priors (0.75, 0.25), means 0 and 3 and variances 1 and 4, the point $x = 2$ has
#
# $$a_0 = -0.288 - 0.919 - 2 = -3.207,$$
#
# $$a_1 = -1.386 - 1.612 - 0.125 = -3.123,$$
#
# so $s \approx 0.08$, and +1 wins narrowly, with probability 0.52. You may assume that all priors and variances are positive.

# %%
figures.bayes()

# %% [markdown]
# **Concept 13h.** Class +1 has prior 0.2. At some point $x$ its density is 0.3, and that of class −1 is 0.05. What is $P(y = +1 \mid x)$, as a number from 0 to 1?

# %%
answer_posterior = 0.6  # SOLUTION


# %%
def log_odds(
    priors: np.ndarray, means: np.ndarray, variances: np.ndarray, X: np.ndarray
) -> np.ndarray:
    """Return the log-odds of +1 against -1 for each row of X, as an array of shape (n,)."""
    # BEGIN SOLUTION
    a = []
    for prior, mean, variance in zip(priors, means, variances, strict=True):
        log_densities = -0.5 * np.log(2 * np.pi * variance) - (X - mean) ** 2 / (2 * variance)
        a.append(np.log(prior) + log_densities.sum(axis=1))
    return a[1] - a[0]
    # END SOLUTION


# %%
grader.check("q11")

# %% [markdown]
# If both classes had the same variances, the terms in $x_j^2$ would cancel, and the log-odds would be $w \cdot x + b$: a linear classifier again. With different variances the boundary bends, if only gently for our 80 birds.


# %%
def naive_bayes_boundary() -> None:
    X, y = examples.OVERLAPPING.load()
    priors, means, variances = examples.arrays(fit_naive_bayes(X, y, 0.0))
    yours = examples.vector(sigmoid(examples.vector(log_odds(priors, means, variances, X))))
    exact = GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X)[:, 1]
    print(f"Largest difference from scikit-learn's probabilities: {abs(yours - exact).max():.6f}")
    figures.curved(lambda places: log_odds(priors, means, variances, places))


if ready(7, 10, 11):
    naive_bayes_boundary()

# %% [markdown]
# ### Question 12: inventing data ({{q12.points}})
#
# A generative model can be run forwards. To make one new point, follow its story: draw a class at random by the priors, and then each feature from that class's bell:
#
# $$x_j = \mu_{kj} + \sqrt{v_{kj}}\;\varepsilon_j, \qquad \varepsilon_j \sim N(0, 1).$$
#
# Every point draws its own class, so the classes' counts vary from sample to sample. Every feature of every point draws its own $\varepsilon$. If the class has means (5, 4) and variances (4, 0.25), the noise $\varepsilon = (1, -2)$ gives the point $(5 + 2 \cdot 1,\; 4 - 0.5 \cdot 2) = (7, 3)$.

# %%
figures.stretch()

# %% [markdown]
# Return `n` points, where $n \ge 1$, with their labels, −1 or +1. The `seed` is an integer from 0 to $2^{32} - 1$: the same seed must give the same sample, and another seed another. `np.random.default_rng(seed)` is a good source of randomness, but any is right, and so is any order of the rows. The checks look at your sample's statistics, with bounds so wide that bad luck will not fail you.


# %%
def sample_naive_bayes(
    priors: np.ndarray, means: np.ndarray, variances: np.ndarray, n: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return (X, y), of shapes (n, d) and (n,): n independent draws from the model."""
    # BEGIN SOLUTION
    rng = np.random.default_rng(seed)
    k = rng.choice(2, size=n, p=priors)
    return rng.normal(means[k], np.sqrt(variances[k])), 2 * k - 1
    # END SOLUTION


# %%
grader.check("q12")

# %% [markdown]
# Sampling shows what a model believes. Here are the real Adelies and Gentoos, and as many invented ones.


# %%
def invent_penguins() -> None:
    X, y = examples.MEASURED.load()
    priors, means, variances = examples.arrays(fit_naive_bayes(X, y, 0.0))
    invented = sample_naive_bayes(priors, means, variances, len(y), 0)
    figures.real_and_invented(*examples.arrays(invented))


if ready(10, 12):
    invent_penguins()

# %% [markdown]
# Each invented cloud has about the right centre, width and height. But among real Gentoos, a bird with longer flippers tends to be heavier, so their cloud is tilted. The invented clouds are not.
#
# **Concept 13i.** Why is the tilt missing?
#
# - **a.** There were too few real birds to learn it from.
# - **b.** The model gives both classes the same variances.
# - **c.** The model takes the features to be independent within a class.
# - **d.** No Gaussian distribution of any kind can be tilted.

# %%
answer_naive = "c"  # SOLUTION

# %% [markdown]
# ## Part 5. Generative against discriminative
#
# Which kind of model is better? For a fair contest, both must choose among the same boundaries, and logistic regression's are linear. So we give naive Bayes's two classes the same variances, as after question 11: the mean of their own, weighted by the priors. In question 10's table, the first feature would get $0.4 \cdot 1.5 + 0.6 \cdot 2.5 = 2.1$. Now the models differ only in how they choose $w$ and $b$.
#
# A **learning curve** shows the error on test data against the number of training points. We draw it for *Spambase* (Hopkins, Reeber, Forman and Suermondt, 1999), which describes each email by 57 numbers, mostly how often certain words occur. We take $\log(1 + x)$ of each, and standardise.
#
# We draw it again for emails that your sampler invents, from such a naive Bayes model of the real ones. In that world the naive story is exactly true. Each dot is the mean over several training sets, and is tested on 1,000 other emails.


# %%
def fit_linear_bayes(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Naive Bayes, with the same variances for both classes."""
    priors, means, variances = examples.arrays(fit_naive_bayes(X, y, 0.1))
    return priors, means, np.tile(priors @ variances, (2, 1))


def errors_of_both(
    train: Callable, X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> list[float]:
    """The test errors of naive Bayes and of logistic regression, both trained on (X, y)."""
    priors, means, variances = fit_linear_bayes(X, y)
    w, b = train(X, y, 1.0)
    margins = [
        y_test * examples.vector(log_odds(priors, means, variances, X_test)),
        examples.vector(functional_margins(examples.vector(w), b, X_test, y_test)),
    ]
    return [examples.vector(zero_one_loss(m)).mean() for m in margins]


def learning_curves() -> dict[str, np.ndarray]:
    """For each world, the two models' mean errors at each size."""
    real, train = examples.spam(), examples.affordable(train_logistic)
    priors, means, variances = fit_linear_bayes(*real)
    invented = examples.arrays(sample_naive_bayes(priors, means, variances, 3000, 0))
    curves = {}
    for world, (X, y) in {"invented emails": invented, "real emails": real}.items():
        errors = [
            np.mean([errors_of_both(train, *data) for data in examples.trials(X, y, size)], axis=0)
            for size in tqdm(examples.SIZES, desc=world)
        ]
        curves[world] = np.array(errors)
    return curves


if ready(1, 6, 9, 10, 11, 12):
    figures.learning(learning_curves())

# %% [markdown]
# Where its story is true, naive Bayes does about as well with 80 emails as logistic regression does with 640. Both are on their way to the best boundary there is, but a right assumption is worth a great deal of data.
#
# Real emails do not follow the story. Words come in company, so naive Bayes counts the same evidence several times, and a word's frequency, which is usually 0, is nothing like a bell. It leads at first, but its curve levels off near 9%. Logistic regression assumes nothing about how the features are distributed and spends all its effort on the boundary, so it catches up at about 160 emails, and goes on improving. That is the bargain that Ng and Jordan found for such matched pairs ("On discriminative vs. generative classifiers", NIPS 2001): the generative model can get near its best sooner, and the discriminative one tends to end with the lower error.
#
# **Concept 13j.** You get a hundred times as many real emails to train on. What do you expect of naive Bayes?
#
# - **a.** Its error falls to zero, as that of any model does with enough data.
# - **b.** Its error stays about where it is, because more data does not mend a wrong assumption.
# - **c.** It catches up with logistic regression, because the features become independent.
# - **d.** Its error rises a lot, because it over-fits the extra emails.

# %%
answer_more_data = "b"  # SOLUTION

# %% [markdown]
# ### Question 13: the concept questions ({{q13.points}})
#
# This checks that all ten have an answer of the right form. It does not say whether they are right.

# %%
grader.check("q13")
