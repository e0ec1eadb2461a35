"""The expected draws come from plain generators. The seeds that they are given must not change between releases."""

import builtins
import os
import random
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
import warm

from arena.seat.random_seeding import OWN_GENERATORS, Generators, global_generators, private_random, route_to_copies

NUMPY = ("numpy.random",)
DRAWS = [
    "random.random()",
    "random.Random().random()",
    "random.seed() or random.random()",
    "random.SystemRandom().random()",
    "os.urandom(8)",
    "secrets.token_hex(8)",
    "uuid.uuid4()",
    "np.random.rand()",
    "np.random.default_rng().random()",
]
IMPORTS = "import os, random, secrets, uuid, numpy as np, numpy.random"


@pytest.fixture(autouse=True)
def _global_generators_are_put_back():
    python, numpy = random.getstate(), np.random.get_state()
    yield
    random.setstate(python)
    np.random.set_state(numpy)


@pytest.fixture
def routed():
    with ExitStack() as undo:
        route_to_copies(undo)
        yield


def new_copy(seed):
    """A function that evaluates an expression as one copy of a bot would."""
    names = {"__builtins__": vars(builtins) | {OWN_GENERATORS: Generators(seed, NUMPY)}}
    exec(IMPORTS, names)
    return lambda expression: eval(expression, names)


def test_a_private_random_module_draws_as_a_generator_with_its_seed_and_leaves_the_real_one_alone():
    before = random.getstate()
    module, plain = private_random(42), random.Random(42)
    assert module.random() == plain.random() == 0.6394267984578837
    assert module.sample(range(99), 5) == plain.sample(range(99), 5)
    assert module.Random is random.Random
    assert random.getstate() == before


def test_a_private_random_module_obeys_a_seed_and_repeats_without_one():
    first, again, other = private_random(1), private_random(1), private_random(2)
    for module in (first, again, other):
        module.seed()
    assert first.random() == again.random() != other.random()
    first.seed(42)
    assert first.random() == 0.6394267984578837


def test_the_global_generators_are_seeded_by_the_first_draws_of_the_entropy(monkeypatch):
    torch_seeds = []
    torch = SimpleNamespace(default_generator=SimpleNamespace(manual_seed=torch_seeds.append))
    monkeypatch.setitem(sys.modules, "torch", torch)
    generators, entropy = Generators(7, (*NUMPY, "torch")), random.Random(8)
    generators.seed_globals()
    assert random.random() == generators.python.random() == random.Random(entropy.getrandbits(128)).random()
    assert np.random.rand() == generators.numpy.rand() == np.random.RandomState(entropy.getrandbits(32)).rand()
    assert torch_seeds == [entropy.getrandbits(63)]
    assert generators.entropy.random() == entropy.random()


def test_a_library_that_the_bot_does_not_import_is_not_seeded_and_takes_no_entropy():
    np.random.seed(3)
    generators, entropy = Generators(7, ()), random.Random(8)
    generators.seed_globals()
    entropy.getrandbits(128)
    assert np.random.rand() == np.random.RandomState(3).rand()
    assert generators.entropy.random() == entropy.random()


def test_the_state_of_each_global_generator_can_be_saved_and_put_back():
    saved = [(put_back, save()) for save, put_back in global_generators()]
    drawn = random.random(), np.random.rand()
    for put_back, state in saved:
        put_back(state)
    assert (random.random(), np.random.rand()) == drawn


@pytest.mark.usefixtures("routed")
@pytest.mark.parametrize("draw", DRAWS)
def test_a_copys_draws_follow_its_own_seed_whatever_other_copies_draw(draw):
    alone, beside, other = new_copy(1), new_copy(1), new_copy(2)
    expected = [alone(draw) for _ in range(3)]
    pairs = [(beside(draw), other(draw)) for _ in range(3)]
    assert [mine for mine, _ in pairs] == expected
    assert len({value for pair in pairs for value in pair}) == 6


@pytest.mark.usefixtures("routed")
def test_a_copy_that_gives_a_seed_gets_the_usual_draws():
    copy = new_copy(1)
    assert copy("random.seed(42) or random.random()") == copy("random.Random(42).random()") == 0.6394267984578837
    assert copy("np.random.seed(0) or np.random.rand()") == 0.5488135039273248


@pytest.mark.usefixtures("routed")
def test_other_callers_keep_the_shared_generators():
    random.seed(42)
    np.random.seed(0)
    new_copy(1)("random.seed(5), random.random(), np.random.seed(5), np.random.rand()")
    assert (random.random(), np.random.rand()) == (0.6394267984578837, 0.5488135039273248)


def test_routing_is_undone():
    def functions():
        return dict(vars(random)), dict(vars(np.random)), random.Random.seed, os.urandom

    before = functions()
    with ExitStack() as undo:
        route_to_copies(undo)
        assert functions() != before
    assert functions() == before


@pytest.mark.usefixtures("routed")
def test_a_bot_with_its_own_process_draws_what_a_copy_with_its_seed_draws():
    everything = f"[{', '.join(DRAWS)}]"
    take_over = f"from arena.seat.random_seeding import Generators\nGenerators(1, {NUMPY}).take_over_process()"
    alone = warm.python(f"{IMPORTS}\n{take_over}\nprint({everything})")
    assert alone.stdout == f"{new_copy(1)(everything)}\n", alone.stderr
