"""The checks that carry the points of the concept questions."""

from svmkit.checks import check, expect_answer


@check(question=13)
def what_a_clone_has(student, reference):
    """13a: what a clone has."""
    why = {
        "a": "A clone has learnt nothing. Otherwise one fold's model would carry over to the next.",
        "c": "clone reads the model's hyperparameters, and passes them to __init__.",
        "d": "That is `other = model`. clone makes a new object.",
    }
    expect_answer(student, reference, "answer_clone", why)


@check(question=13)
def accuracy_of_a_lazy_model(student, reference):
    """13b: the accuracy of always saying healthy."""
    why = {
        0.02: "That is the fraction that it gets wrong.",
        "else": "It is right about every healthy patient, and 49 in 50 are healthy.",
    }
    expect_answer(student, reference, "answer_lazy_accuracy", why)


@check(question=13)
def balanced_accuracy_of_a_lazy_model(student, reference):
    """13c: the balanced accuracy of always saying healthy."""
    why = {"else": "The recall is 1 for the healthy and 0 for the ill, and each counts equally."}
    expect_answer(student, reference, "answer_balanced", why)


@check(question=13)
def what_does_not_leak(student, reference):
    """13d: what is safe before a split."""
    why = {
        "a": "The choice of features would depend on the labels of the test rows.",
        "b": "Copies of one row would land on both sides, and the model would be tested on it.",
        "d": "That writes each test row's label into its features.",
    }
    expect_answer(student, reference, "answer_leak", why)


@check(question=13)
def reading_a_curve(student, reference):
    """13e: two low scores."""
    why = {
        "a": "A model that over-fits does well on its training rows. This one does not.",
        "c": "They agree, but both are close to guessing. The aim is a high validation score.",
        "d": "More folds would measure the same poor model more exactly.",
    }
    expect_answer(student, reference, "answer_curve", why)


@check(question=13)
def counting_nested_fits(student, reference):
    """13f: the fits in a nested cross-validation."""
    why = {
        60: "Each of the five searches also refits its winner.",
        "else": "One search takes 3 × 4 fits and one refit, and each outer fold has its own.",
    }
    expect_answer(student, reference, "answer_nested_fits", why)
