from svmkit.checks import check, expect, expect_answer


@check(question=1)
def means(student, reference, rng):
    """The mean is right for short and long vectors."""
    for x in (rng.normal(size=n).round(1) for n in (3, 4, 50)):
        expect(student.mean(x), reference.mean(x))


@check(question=2)
def variances(student, reference, rng):
    """The variance is right for short and long vectors."""
    for x in (rng.normal(size=n).round(1) for n in (3, 4, 50)):
        expect(student.variance(x), reference.variance(x))


@check(question=3)
def shifting(student, reference):
    """Adding a constant."""
    why = "The mean moves by 5 as well, so the distances from it do not change."
    expect_answer(student, reference, "answer_shift", {"a": why, "b": why})
