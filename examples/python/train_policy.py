"""Trains a foraging policy from scratch by REINFORCE, and sets it against evolved brains."""

from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

import biotope

Array = npt.NDArray[Any]
Policy = Callable[[Array], Array]

NOISE, DISCOUNT, LEARNING_RATE, HORIZON = 0.7, 0.97, 0.15, 100


def train(count: int = 4096, rounds: int = 60) -> Policy:
    """The policy is linear in the senses, and explores by Gaussian noise."""
    envs = biotope.gym.VectorEnv("foragers", count=count, reward={"death": 0})
    rng = np.random.default_rng(1)
    senses, _ = envs.reset(seed=1)
    weights = np.zeros((len(envs.agents.senses), len(envs.agents.actions)))
    for _ in range(rounds):
        steps = []
        for _ in range(HORIZON):
            noise = rng.normal(0, NOISE, (count, weights.shape[1]))
            following, reward, died, _, _ = envs.step(senses @ weights + noise)
            steps.append((senses, noise, reward, died))
            senses = following
        gradient, returns = np.zeros_like(weights), np.zeros(count)
        for seen, noise, reward, died in reversed(steps):
            returns = reward + DISCOUNT * returns * ~died
            gradient += seen.T @ (noise * (returns - returns.mean())[:, None])
        weights += LEARNING_RATE * gradient / np.linalg.norm(gradient)
    return lambda senses: senses @ weights


def compare(policy: Policy, count: int = 2000, evolution_steps: int = 10000) -> dict[str, float]:
    """Meals a second when thirds of one evolved population are steered in three ways."""
    sim = biotope.Simulation("foragers", count=count, seed=2, reward={"death": 0})
    sim.advance(evolution_steps)
    agents = sim.agents()
    team = np.arange(agents.slots) % 3
    rng = np.random.default_rng(2)
    meals, lived = np.zeros(3), np.zeros(3)
    for _ in range(1000):
        actions = policy(agents.observe()["observation"].numpy())
        actions[team == 1] = rng.uniform(-1, 1, actions[team == 1].shape)
        agents.act(actions, controlled=team < 2)
        lived += np.bincount(team, agents.observe()["alive"].numpy()) * sim.get("dt")
        sim.advance()
        meals += np.bincount(team, agents.observe()["reward"].numpy())
    return dict(zip(("trained", "random", "evolved"), meals / lived, strict=True))


if __name__ == "__main__":
    for name, rate in compare(train()).items():
        print(f"{name:8} {rate:.3f} meals a second")
