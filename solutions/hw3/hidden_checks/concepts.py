"""The checks that carry the points of the concept questions."""

from svmkit.checks import check, expect_answer

# Question 12


@check(question=12)
def feature_count(student, reference):
    """12a: the number of quadratic features."""
    why = {
        65: "You left out the constant feature, 1.",
        111: "Each pair of coordinates gives one feature, not two: there are 45 pairs.",
        21: "You left out the products of two different coordinates: there are 45 pairs.",
        "else": "There are 1 constant, 10 coordinates, 10 squares and 10 * 9 / 2 = 45 pairs.",
    }
    expect_answer(student, reference, "answer_feature_count", why)


@check(question=12)
def kernel_trick(student, reference):
    """12b: a kernel in place of its features."""
    why = {
        "a": "The identity is exact, so the SVM sees the very same inner products.",
        "b": "This kernel stands for just those features, so it allows the same curves.",
        "d": "The boundary is straight in the features, which makes it curved in x.",
    }
    expect_answer(student, reference, "answer_kernel_trick", why)


@check(question=12)
def rbf_by_hand(student, reference):
    """12c: an RBF kernel by hand."""
    why = {
        0.4931: "That uses the distance. The kernel uses its square, which is 8.",
        7.389: "The exponent has a minus sign, so the kernel is never above 1.",
        "else": "The squared distance is 4 + 4 = 8, so the kernel is exp(-0.25 * 8).",
    }
    expect_answer(student, reference, "answer_rbf", why)


@check(question=12)
def huge_gamma(student, reference):
    """12d: the kernel matrix as gamma grows."""
    why = {
        "b": "That is the limit as gamma shrinks to 0, when no distance matters.",
        "c": "A point's distance from itself is 0, so the diagonal stays 1 for every gamma.",
        "d": "The RBF kernel depends only on distances, and its values stay between 0 and 1.",
    }
    expect_answer(student, reference, "answer_huge_gamma", why)


@check(question=12)
def alpha_at_C(student, reference):
    """12e: a capped support vector."""
    why = {
        "a": "A margin between 0 and 1 is on the right side, and still pays the full price.",
        "b": "That is certain only of a free support vector. A capped one may be well inside.",
        "c": "That is a point with alpha = 0. A capped point has the largest weight possible.",
    }
    expect_answer(student, reference, "answer_alpha_at_C", why)


@check(question=12)
def kernel_values(student, reference):
    """12f: the cost of predicting."""
    why = {
        15_000: "The 460 points with alpha = 0 drop out of the sum.",
        450: "Capped support vectors have alpha = C, so they are in the sum too.",
        "else": "Each of the 30 new points meets each of the 15 + 25 support vectors.",
    }
    expect_answer(student, reference, "answer_kernel_values", why)


@check(question=12)
def over_fitting(student, reference):
    """12g: a model that over-fits."""
    why = {
        "a": "That makes the bumps narrower still, so the model memorises even more.",
        "c": "That presses it harder to fit the training rows, which it already gets right.",
        "d": "Training has done what it was asked. The fault is in the hyperparameters.",
    }
    expect_answer(student, reference, "answer_over_fitting", why)


@check(question=12)
def edge_of_the_grid(student, reference):
    """12h: a winner on the edge of the grid."""
    why = {
        "a": "It finds only the best of the values listed, and the scores were still rising.",
        "b": "The test rows must not help to choose, or their score is no longer honest.",
        "c": "The scores rise towards the limit, so the peak is probably beyond it.",
    }
    expect_answer(student, reference, "answer_edge_of_grid", why)


@check(question=12)
def tube_by_hand(student, reference):
    """12i: epsilon-insensitive losses by hand."""
    why = {
        3.5: "A point outside pays its distance from the tube's edge, not from the line.",
        2.95: "The first point is inside the tube, so it pays 0, not -0.05.",
        1.75: "A point below the tube pays too: the loss uses the residual's absolute value.",
        "else": "The residuals are 0.2, -1.5 and 2, so the losses are 0, 1.25 and 1.75.",
    }
    expect_answer(student, reference, "answer_tube", why)


@check(question=12)
def moving_an_outlier(student, reference):
    """12j: moving a point that is outside the tube."""
    why = {
        "b": "It is the other way round: a squared residual pulls harder the larger it is.",
        "c": "Outside the tube the loss is a straight line, so the move only adds a constant "
        "to SVR's objective near its minimum.",
        "d": "SVR stays, but a squared residual pulls harder the larger it is.",
    }
    expect_answer(student, reference, "answer_outlier", why)
