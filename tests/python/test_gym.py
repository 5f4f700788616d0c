import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import biotope

SCENES = {
    "foragers": {"count": 20, "starvation": 3000},
    "predators": {"count": 20, "starvation": 3000},
    "pond": {"count": 10, "lifespan": 12},
    "machines": {"count": 4, "trial_steps": 12},
}


class FirstSlot(gymnasium.Env):
    """Gymnasium's checks are for single environments."""

    def __init__(self, envs):
        self.envs = envs
        self.observation_space = envs.single_observation_space
        self.action_space = envs.single_action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.envs.reset(seed=seed)[0][0], {}

    def step(self, action):
        observations, *others, _ = self.envs.step(np.tile(action, (self.envs.num_envs, 1)))
        return observations[0], *(other[0].item() for other in others), {}


@pytest.mark.filterwarnings("ignore:.*(infinity|normalized space)")
@pytest.mark.parametrize("scene", SCENES)
def test_a_slot_passes_gymnasiums_checks(scene, backend):
    envs = biotope.gym.VectorEnv(scene, SCENES[scene], backend=backend)
    check_env(FirstSlot(envs), skip_render_check=True)


@pytest.mark.parametrize("scene", SCENES)
def test_slots_are_refilled_in_the_step_of_a_death(scene, backend):
    envs = biotope.gym.VectorEnv(scene, SCENES[scene], backend=backend)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs, buffer_length=1000)
    envs = gymnasium.wrappers.vector.NormalizeReward(envs)
    envs.action_space.seed(1)
    envs.reset(seed=1)
    assert envs.num_envs == SCENES[scene]["count"]
    ended = 0
    for _ in range(40):
        observation, _, terminated, truncated, info = envs.step(envs.action_space.sample())
        assert observation in envs.observation_space
        assert np.array_equal(info["_final_obs"], terminated | truncated)
        assert scene == "machines" or info["alive"].all()
        ended += np.sum(terminated | truncated)
    assert envs.env.episode_count == ended >= envs.num_envs


def test_predators_can_be_the_environments(backend):
    envs = biotope.gym.VectorEnv("predators", group="predators", count=100, backend=backend)
    first, second, again = (envs.reset(seed=seed)[0] for seed in (1, None, 1))
    assert len(first) == envs.num_envs == 10
    assert np.array_equal(first, again) and not np.array_equal(first, second)


@pytest.mark.parametrize("scene", ["predators", "pond", "machines"])
def test_pettingzoos_own_checks_pass(scene, backend):
    make = functools.partial(biotope.gym.ParallelEnv, scene, SCENES[scene], backend=backend)
    parallel_api_test(make(), num_cycles=30)
    parallel_seed_test(make, num_cycles=15)


@pytest.mark.cuda
@pytest.mark.skipif("SOFTGPU_PATH" not in os.environ, reason="only the emulator counts bytes")
@pytest.mark.parametrize("scene", ["foragers", "pond", "machines"])
def test_nothing_crosses_to_the_host_in_a_step(scene):
    def bytes_copied(steps):
        program = f"""import biotope
envs = biotope.gym.VectorEnv("{scene}", count=32, backend="cuda", convert=lambda column: column)
envs.reset(seed=1)
for _ in range({steps}):
    envs.step(envs.agents.brain_actions())"""
        launcher = [os.environ["SOFTGPU_PATH"], "--report", "counts.json", "--"]
        subprocess.run([*launcher, sys.executable, "-c", program], check=True)
        counts = json.loads(Path("counts.json").read_text())
        return counts["device_to_host_bytes"], counts["host_to_device_bytes"]

    assert bytes_copied(2) == bytes_copied(8)
