import functools

import ase.build
import ase.units
import numpy as np
import pytest
from ase.calculators.morse import MorsePotential

import biotope


@pytest.fixture
def from_arrays(backend):
    return functools.partial(biotope.Simulation.from_arrays, backend=backend)


@pytest.fixture
def from_atoms(backend):
    return functools.partial(biotope.Simulation.from_atoms, backend=backend)


def test_rock_salt_from_atoms_has_madelungs_energy(from_atoms):
    atoms = ase.build.bulk("NaCl", "rocksalt", a=5.64, cubic=True).repeat(2)
    atoms.set_initial_charges([1, -1] * 32)
    atoms.set_velocities(np.random.default_rng(1).normal(0, 0.02, (64, 3)))
    metrics = from_atoms(atoms, cutoff="ewald", accuracy=1e-5).metrics
    expected = -32 * 1.747565 * ase.units.Hartree * ase.units.Bohr / 2.82
    assert metrics["coulomb_energy"] == pytest.approx(expected, rel=2e-5)
    assert metrics["kinetic_energy"] == pytest.approx(atoms.get_kinetic_energy(), rel=1e-5)


def test_a_pair_law_gives_ases_energy_and_conserves_it(from_atoms):
    atoms = ase.build.bulk("Cu", a=3.6, cubic=True).repeat(2)
    atoms.pbc = False
    atoms.rattle(0.05, seed=2)
    atoms.calc = MorsePotential(epsilon=0.3, r0=2.6, rho0=4, rcut1=50, rcut2=60)

    def morse(r):
        decay = np.exp(4 * (1 - r / 2.6))
        return 0.3 * decay * (decay - 2)

    law = biotope.pair_table(morse, 1, 14, between="Cu:Cu")
    sim = from_atoms(atoms, {"pair.morse": law}, temperature=0)
    start = sim.metrics["total_energy"]
    assert start == pytest.approx(atoms.get_potential_energy(), rel=1e-5)
    sim.advance(40)
    assert sim.metrics["kinetic_energy"] > 0.1
    assert sim.metrics["total_energy"] == pytest.approx(start, abs=1e-3)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_an_applied_force_follows_its_particle(dimensions, from_arrays):
    rng = np.random.default_rng(3)
    start = rng.uniform(0, 50, (40, dimensions))
    force, mass = rng.normal(size=start.shape), rng.uniform(1, 2, 40)
    sim = from_arrays(
        start, velocity=0, charge=0, diameter=0, mass=mass, applied_force=force, boundary="open"
    )
    sim.advance(100)
    rows = sim.tables["particles"].living()
    moved = 0.5 * force / mass[:, None] * sim.time**2
    assert rows["position"] == pytest.approx(start + moved, abs=2e-4)
    with sim.edit("particles") as table:
        table["applied_force"] = -table["applied_force"].numpy()
    sim.advance(100)
    assert sim.metrics["kinetic_energy"] < 1e-8


def test_species_take_their_keys_and_the_run_resumes_without_the_arrays(from_arrays, simulation):
    keys = {"species": {"A": {"charge": 2}, "B": {"charge": -1, "mass": 3}}}
    points = [[1, 1, 1], [3, 1, 1], [1, 3, 1]]
    sim = from_arrays(points, species=["B", "A", "B"], box=(12, 13, 14), settings=keys)
    frame = sim.tables["particles"].to_pandas()
    assert frame["charge"].tolist() == [-1, 2, -1] and frame["mass"].tolist() == [3, 1, 3]
    assert sim.get("depth") == 14
    sim.save("a.ckpt")
    resumed = simulation("a.ckpt")
    for one in sim, resumed:
        one.advance(5)
    assert resumed.digest == sim.digest


@pytest.mark.cpu
def test_bad_arrays_are_refused_by_name(from_arrays, from_atoms):
    points = np.arange(12.0).reshape(4, 3)
    for call, words in (
        (lambda: from_arrays(points.T), "position must have"),
        (lambda: from_arrays(points, charge=[1, 2]), r"charge must have the shape \(4\)"),
        (lambda: from_arrays(points, mass=0), "mass"),
        (lambda: from_arrays(points, velocity=np.nan), "velocity has nan in row 0"),
        (lambda: from_arrays(points, species=["A", "B"]), "species must have the shape"),
        (lambda: from_arrays(points, species="a.b"), "species"),
        (lambda: from_arrays(points, box=(1, 2)), "box must be"),
        (lambda: from_arrays(points, scene="foragers"), "cannot start from particles"),
        (lambda: from_atoms(ase.build.bulk("Cu")), "upright"),
        (lambda: from_atoms(ase.build.molecule("N2"), units="real"), "metal"),
        (lambda: biotope.pair_table(lambda r: np.inf, 1, 2), "energy is inf at r = 1"),
        (lambda: biotope.pair_table(abs, 2, 1), "r_min < r_max"),
    ):
        with pytest.raises(ValueError, match=words):
            call()
