"""The checks that carry the points of the concept questions."""

from svmkit.checks import check, expect_answer

# Question 13


@check(question=13)
def distance_by_hand(student, reference):
    """13a: a geometric margin by hand."""
    why = {
        16: "That is the functional margin. Divide it by the norm of w, which is 10.",
        -1.6: "The score is -16 and the label is -1, so the point is on its own side.",
        0.16: "Divide by the norm of w, which is 10, not by its square.",
        "else": "The score is 12 - 32 + 4 = -16, the functional margin 16, and the norm of w 10.",
    }
    expect_answer(student, reference, "answer_distance", why)


@check(question=13)
def rescaling(student, reference):
    """13b: multiplying w and b by 10."""
    why = {
        "a": "The norm of w grows tenfold too, so it cancels in the geometric margin.",
        "b": "A geometric margin is a distance, and neither the points nor the boundary moved.",
        "d": "The boundary stays, but every score is ten times as large.",
    }
    expect_answer(student, reference, "answer_rescaling", why)


@check(question=13)
def deleting_a_support_vector(student, reference):
    """13c: deleting a support vector."""
    why = {
        "a": "That is true of the other points. A support vector may be what holds the street in.",
        "b": "The old street is still empty, so the widest one is at least as wide.",
        "c": "The old w and b meet all the constraints that are left, so a solution exists.",
    }
    expect_answer(student, reference, "answer_deleting", why)


@check(question=13)
def meaning_of_slack(student, reference):
    """13d: a slack of 0.4."""
    why = {
        "b": "Its margin, 1 - 0.4 = 0.6, is positive. The wrong side needs a slack over 1.",
        "c": "A point outside the street on its own side needs no slack.",
        "d": "On the edge the margin is exactly 1, and the slack is 0.",
    }
    expect_answer(student, reference, "answer_slack", why)


@check(question=13)
def a_mislabelled_point(student, reference):
    """13e: a mislabelled point."""
    why = {
        "a": "That makes the wrong label more expensive to ignore, so it pulls harder.",
        "c": "The hard margin must please every point, and has no solution if it cannot.",
        "d": "Those points have no say, so deleting them changes nothing.",
    }
    expect_answer(student, reference, "answer_small_C", why)


@check(question=13)
def why_not_the_zero_one_loss(student, reference):
    """13f: why not train on the 0/1 loss."""
    why = {
        "a": "It fines every mistake 1, however far off. It is the other two that grow.",
        "b": "It is only ever 0 or 1, so nothing can overflow.",
        "c": "Its mean is the error rate, which is just what we want to be small.",
    }
    expect_answer(student, reference, "answer_zero_one", why)


@check(question=13)
def safe_points(student, reference):
    """13g: deleting safe points from logistic regression."""
    why = {
        "b": "L is a bowl with one lowest point. Deleting points changed the bowl.",
        "c": "The pull fades as the margin grows. But it never reaches 0, and they are many.",
        "d": "Both objectives have the same regulariser. They differ only in the loss.",
    }
    expect_answer(student, reference, "answer_safe_point", why)


@check(question=13)
def posterior_by_hand(student, reference):
    """13h: Bayes' rule by hand."""
    why = {
        0.06: "That is prior times density. Divide by the sum of that over both classes.",
        6 / 7: "That leaves out the priors, 0.2 and 0.8.",
        "else": "Prior times density is 0.06 for +1 and 0.04 for -1. Take the first one's share.",
    }
    expect_answer(student, reference, "answer_posterior", why)


@check(question=13)
def the_missing_tilt(student, reference):
    """13i: why the invented clouds are not tilted."""
    why = {
        "a": "No amount of data would help: the model has no number in which to keep a tilt.",
        "b": "Each class has its own variances. They set a cloud's width and height, not its tilt.",
        "d": "A Gaussian with a full covariance matrix can. Naive Bayes keeps only the diagonal.",
    }
    expect_answer(student, reference, "answer_naive", why)


@check(question=13)
def more_data(student, reference):
    """13j: naive Bayes with much more data."""
    why = {
        "a": "More data pins down the means and variances, but the story stays wrong.",
        "c": "Which words go together is a fact about emails, however many you collect.",
        "d": "The model keeps the same few parameters, and more data makes over-fitting less.",
    }
    expect_answer(student, reference, "answer_more_data", why)
