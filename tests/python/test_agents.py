import numpy as np
import pytest

# With short lives and trials, so that slots change hands.
BUSY = {
    "predators": {"count": 100, "starvation": 400, "meals_per_child": 1, "floor": 50, "memory": 2},
    "commons": {"count": 100},
    "learners": {"count": 100},
    "pond": {"count": 40, "growth_steps": 4, "lifespan": 12, "mating_energy": 1, "floor": 20},
    "machines": {"count": 8, "trial_steps": 12},
}


@pytest.mark.parametrize("scene", BUSY)
def test_a_brains_own_outputs_give_the_ordinary_digest(scene, simulation):
    ordinary, echoed, swapped = (simulation(scene, BUSY[scene]) for _ in range(3))
    ordinary.advance(30)
    groups = [echoed.agents(name) for name in echoed.agent_groups]
    for _ in range(30):
        for agents in groups:
            agents.act(agents.brain_actions())
        echoed.advance()
    assert echoed.digest == ordinary.digest

    agents = swapped.agents()
    agents.act(agents.brain_actions().numpy()[:, ::-1])
    swapped.advance(30)
    assert swapped.digest != ordinary.digest


@pytest.mark.parametrize("scene", BUSY)
def test_observing_and_controlling_nobody_change_nothing(scene, simulation):
    ordinary, watched = (simulation(scene, BUSY[scene]) for _ in range(2))
    agents = watched.agents()
    for steps in 1, 5, 9:
        agents.act(np.ones((agents.slots, len(agents.actions))), agents.share(0))
        for sim in ordinary, watched:
            sim.advance(steps)
    assert watched.digest == ordinary.digest


def test_a_share_obeys_for_one_advance_and_the_rest_think(simulation):
    sim = simulation("foragers", count=200, capacity=200, density=0.002)
    agents = sim.agents()
    chosen = agents.share(0.25)
    agents.act(np.tile([5, 0], (200, 1)), chosen)
    sim.advance(20)
    velocity = sim.tables["creatures"]["velocity"].numpy()
    assert chosen.sum() == 50
    assert np.median(velocity[chosen, 0]) > 1 and np.median(abs(velocity[chosen, 1])) == 0
    assert np.median(abs(velocity[~chosen, 1])) > 0.05
    sim.advance(20)
    assert np.median(abs(sim.tables["creatures"]["velocity"].numpy()[chosen, 1])) > 0.05


def test_rewards_and_deaths_match_the_worlds_own_counts(simulation):
    weights = {"meal": 2, "step": 0.25, "death": -7}
    sim = simulation("foragers", {"reward": weights}, count=100, density=0.5, starvation=3000)
    agents = sim.agents()
    deaths = meals = 0
    for _ in range(40):
        before = {name: column.numpy() for name, column in agents.observe().items()}
        had = sim.tables["creatures"]["found"].numpy()
        sim.advance()
        seen = {name: column.numpy() for name, column in agents.observe().items()}
        died = seen["terminated"]
        lived = before["alive"] & ~died
        eaten = (sim.tables["creatures"]["found"].numpy() - had)[lived]
        assert np.array_equal(seen["reward"][lived], 0.25 + 2 * eaten)
        assert np.all(seen["reward"][died] == -7)
        assert np.array_equal(seen["final_observation"][died], before["observation"][died])
        assert seen["alive"].sum() == sim.metrics["population"]
        deaths, meals = deaths + died.sum(), meals + eaten.sum()
    assert meals > 0 and deaths == sim.metrics["deaths_starved"] > 0


def test_bad_actions_are_refused(simulation):
    sim = simulation("predators", count=50)
    agents = sim.agents("predators")
    digest = sim.digest
    for call, words in (
        (lambda: agents.act(np.zeros((agents.slots, 3))), "must have the shape"),
        (lambda: agents.act(np.zeros((agents.slots + 1, 2))), "must have the shape"),
        (lambda: agents.act(0), "must have the shape"),
        (lambda: agents.act([[0, np.nan]]), "nan in row 0"),
        (lambda: agents.act([[0, 0]], [True, True]), "controlled must have"),
        (lambda: agents.share(2), "from 0 to 1"),
        (lambda: sim.agents("predator"), "predators"),
    ):
        with pytest.raises(ValueError, match=words):
            call()
    assert sim.digest == digest
