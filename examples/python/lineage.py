"""Follows the foragers' most successful lineage through time, as a data frame."""

import pandas

import biotope


def history_of_largest_lineage(
    count: int = 2000, steps: int = 6000, every: int = 500
) -> pandas.DataFrame:
    sim = biotope.Simulation("foragers", count=count)
    samples = []
    for step in range(0, steps + 1, every):
        sim.advance(step - sim.step)
        creatures = sim.tables["creatures"].to_pandas()
        samples.append(creatures[["founder", "generation", "meals"]].assign(step=step))
    largest = samples[-1]["founder"].mode()[0]
    everyone = pandas.concat(samples)
    family = everyone[everyone["founder"] == largest].groupby("step")
    return family.agg(
        members=("founder", "size"), generation=("generation", "mean"), meals=("meals", "mean")
    )


if __name__ == "__main__":
    print(history_of_largest_lineage().round(1))
