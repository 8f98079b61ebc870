import pickle
import random

import pytest

from bounds.terms.binding import forall, instance, opened, substitute, summed
from bounds.terms.term import INT, MalformedError, number, variable
from tests.finite_spaces import Space, compare
from tests.random_terms import n, random_number, random_point, x, y


def test_terms_that_differ_in_a_bound_name_are_one_object():
    assert forall(x, x > n) is forall(y, y > n) is pickle.loads(pickle.dumps(forall(x, x > n)))


def test_substituting_a_term_is_substituting_its_value():
    rng, clashing = random.Random(12), variable("i3", INT)
    for _ in range(300):
        term, point = random_number(rng, 3), random_point(rng) | {"i3": 2}
        replacement = rng.choice([y - x, clashing * x, summed(n, 0, clashing, n * y)])
        world = Space().world(point, undefined=0)
        moved = Space().world(point | {"x": world.value(replacement)}, undefined=0)
        assert compare(world.value(substitute(term, {x.value: replacement})), moved.value(term)) == 0, term


def test_an_opened_variable_is_fresh():
    binder = substitute(forall(x, x > y), {y.value: x})
    index, body = opened(binder)
    assert index is not x
    assert body is (index > x)


def test_only_a_whole_binder_has_instances():
    for term in (x > 0, forall(x, forall(y, x > y)).args[0]):
        with pytest.raises(MalformedError):
            instance(term, 0)


def test_python_gives_a_term_no_float_and_no_truth_value():
    with pytest.raises(MalformedError):
        x + 0.1
    with pytest.raises(TypeError):
        bool(number(0) < x < 1)
