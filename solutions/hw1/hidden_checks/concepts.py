"""The checks that carry the points of the concept questions."""

from svmkit.checks import check, expect_answer

# Question 11


@check(question=11)
def margin_width(student, reference):
    """11a: the width of the street."""
    why = {
        0.2: "That is from the boundary to one edge. The street has two sides.",
        0.08: "The width is 2 over the norm of w, not over its square.",
        "else": "The norm of (3, 4) is 5, the width is 2 over the norm, and b plays no part.",
    }
    expect_answer(student, reference, "answer_margin_width", why)


@check(question=11)
def support_vectors(student, reference):
    """11b: deleting a point that is not a support vector."""
    why = {
        "a": "The blue support vectors are still there, so the boundary has no room to move.",
        "b": "An SVM does not balance the classes' averages. Only support vectors hold it.",
        "d": "The street's edges rest on the support vectors, and those have not changed.",
    }
    expect_answer(student, reference, "answer_support_vectors", why)


@check(question=11)
def hinge_by_hand(student, reference):
    """11c: a hinge loss by hand."""
    why = {
        0: "The score is 3.5, but the label is -1, so the margin is -3.5.",
        3.5: "The score, with b, is 3.5. The loss is 1 minus the margin of -3.5.",
        "else": "The score is 4 - 1.5 + 1 = 3.5, the margin is -3.5, and the loss is 1 minus that.",
    }
    expect_answer(student, reference, "answer_hinge", why)


@check(question=11)
def large_C(student, reference):
    """11d: raising C."""
    why = {
        "a": "That is what lowering C does. A large C makes hinge loss expensive.",
        "c": "A large C fits the training points more closely. New points may gain or lose.",
        "d": "C scales only one of J's two terms, so it shifts the balance between them.",
    }
    expect_answer(student, reference, "answer_large_C", why)


@check(question=11)
def why_the_best_point(student, reference):
    """11e: why the best point is kept."""
    why = {
        "a": "J is convex, so it has no bad local minima. But a step can overshoot.",
        "b": "The best point fits J at least as closely as the last. C controls over-fitting.",
        "c": "Nothing in the method is random: each step uses all the points.",
    }
    expect_answer(student, reference, "answer_best_point", why)


@check(question=11)
def hyperparameters(student, reference):
    """11f: which are hyperparameters."""
    why = {
        "b": "b is fitted by training, just as w is, so it is a parameter.",
        "c": "The centres are fitted by training, so they are parameters.",
        "d": "Both of these are fitted by training, so both are parameters.",
    }
    expect_answer(student, reference, "answer_hyperparameter", why)


@check(question=11)
def training_accuracy(student, reference):
    """11g: choosing C by training accuracy."""
    why = {
        "a": "It does change with C: a very small C gets many training points wrong.",
        "b": "It leans the other way: a large C fits the training points more closely.",
        "d": "Comparing a few numbers needs no gradient. Validation uses accuracy too.",
    }
    expect_answer(student, reference, "answer_training_accuracy", why)


@check(question=11)
def cross_validated_error(student, reference):
    """11h: a cross-validated error by hand."""
    why = {
        3
        / 11: "That pools all the points. Here each fold counts the same: average 1/4, 2/4 and 0.",
        0.75: "That is the accuracy. The question asks for the error.",
        "else": "The folds' errors are 1/4, 2/4 and 0. Take their plain mean.",
    }
    expect_answer(student, reference, "answer_cv_error", why)


@check(question=11)
def number_of_fits(student, reference):
    """11i: how many models are trained."""
    why = {
        35: "That is the search alone. The final model, on all the training rows, is one more.",
        "else": "Each of the 7 values is trained on each of the 5 folds, then one final model.",
    }
    expect_answer(student, reference, "answer_fits", why)


@check(question=11)
def choosing_on_the_test_set(student, reference):
    """11j: choosing C on the test rows."""
    why = {
        "a": "C was fitted to them, by the search. The best of 50 scores is partly luck.",
        "c": "New emails are not trained on either. Picking the best of 50 pushes the number up.",
        "d": "Shuffling does not undo picking the luckiest of 50 scores on the same rows.",
    }
    expect_answer(student, reference, "answer_test_set", why)
