import runpy
from pathlib import Path

import pytest


def example(name):
    return runpy.run_path(str(Path(__file__).parents[2] / "examples" / "python" / f"{name}.py"))


def test_molten_salt_has_unlike_ions_as_nearest_neighbours(backend):
    r, unlike, like = example("molten_salt")["pair_distributions"](3, 200, backend)
    assert r[unlike.argmax()] == pytest.approx(2.8, abs=0.3)
    assert r[like.argmax()] > 3.5


@pytest.mark.cpu
def test_a_trained_policy_eats_three_times_as_much_as_random_actions():
    module = example("train_policy")
    policy = module["train"](count=1024, rounds=20)
    rates = module["compare"](policy, count=500, evolution_steps=500)
    assert rates["trained"] > 3 * rates["random"] > 0


@pytest.mark.cpu
def test_a_lineage_grows_from_one_founder():
    history = example("lineage")["history_of_largest_lineage"](count=200, steps=1500, every=500)
    assert history.index.tolist() == [0, 500, 1000, 1500]
    assert history["members"].iloc[0] == 1 < history["members"].iloc[-1]
