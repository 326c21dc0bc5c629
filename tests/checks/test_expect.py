"""Values cross to and from the worker whole, and are compared by their structure."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from svmkit.checks import Failure, expect, table
from svmkit.model.coerce import coerce
from svmkit.model.encoding import decode, encode
from svmkit.model.plain import plain

FRAME = pd.DataFrame({"mass": [1.5, np.nan], "kind": ["x", "y"]}, index=["a", "b"])

LEAVES = (
    st.none() | st.booleans() | st.integers(-(10**6), 10**6) | st.floats() | st.text(max_size=5)
)
VALUES = st.recursive(
    LEAVES
    | st.sets(st.integers(0, 9))
    | arrays.arrays(st.sampled_from(["u1", "i8", "f4", "?", "U3"]), 3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=2) | st.integers(0, 3), inner, max_size=3)
    ),
    max_leaves=6,
)


def returned(value):
    """As a check gets it from a worker."""
    return coerce(decode(json.loads(json.dumps(encode(plain(value))))))


@given(VALUES)
def test_a_value_that_has_crossed_is_as_expected(value):
    with np.errstate(all="ignore"):
        expect(returned(value), value)
        with pytest.raises(Failure):
            expect(returned({"in": value}), [value])


@pytest.mark.parametrize(
    ("got", "wanted"),
    [
        (FRAME[["kind", "mass"]], FRAME),
        (FRAME["mass"] + 1e-12, FRAME["mass"]),
        ({"w": np.ones(2) + 1e-12, 3: "x"}, {3: "x", "w": [1, 1]}),
        ([np.inf, -np.inf], [np.inf, -np.inf]),
        ([2, 1], {1, 2}),
    ],
)
def test_what_is_right_in_substance_agrees(got, wanted):
    with np.errstate(all="ignore"):
        expect(returned(got), wanted)
        with pytest.raises(Failure):
            expect(None, wanted)


@pytest.mark.parametrize(
    ("got", "wanted", "said"),
    [
        (FRAME.rename(columns={"mass": "Mass"}), FRAME, "no column 'mass'"),
        (FRAME.reset_index(drop=True), FRAME, "no row 'a'"),
        (FRAME[::-1], FRAME, "in the order"),
        (FRAME.fillna(0), FRAME, "row 'b', column 'mass'"),
        (FRAME[["mass"]].to_numpy(), FRAME[["mass"]], "to be a DataFrame"),
        ({"w": [1, 2]}, {"w": np.ones(2)}, "['w']"),
        ({"1": 0}, {1: 0}, "no key 1"),
        ({1, 2, 3}, {1, 2}, "element 3"),
        (np.inf, 1e308, "got inf"),
        (["a", "b"], np.array(["a", "c"]), "[1] = 'c'"),
    ],
)
def test_a_difference_is_named(got, wanted, said):
    with pytest.raises(Failure) as raised, np.errstate(all="ignore"):
        expect(returned(got), wanted)
    assert said in raised.value.message.replace('"', "'")


@given(st.integers(-(10**40), 10**40), st.sampled_from([int, lambda n: [0, n], lambda n: {"n": n}]))
def test_whole_numbers_are_compared_exactly(number, holding):
    expect(returned(holding(number)), holding(number))
    expect(returned(holding(float(number))), holding(number))
    with pytest.raises(Failure, match=str(number + 1)):
        expect(returned(holding(number + 1)), holding(number))


def test_a_large_whole_number_is_exact_in_any_form_unless_a_tolerance_is_given():
    table = pd.DataFrame({"n": [6227020800]})
    for got, wanted in [
        (6227020801.0, 6227020800),
        (table + 1, table),
        (table.n + 1, [6227020800]),
    ]:
        with pytest.raises(Failure, match="6227020801"):
            expect(returned(got), wanted)
    expect(returned(6227020801), 6227020800, tolerance=1e-6)
    expect(returned(6227020801.0), 6227020800.0)


def test_a_table_comes_back_as_pandas_made_it():
    pd.testing.assert_frame_equal(table(returned(FRAME)), FRAME, check_dtype=False)
