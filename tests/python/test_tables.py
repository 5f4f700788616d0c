import gc

import cuda_memory
import numpy as np
import pandas
import pytest


@pytest.fixture
def plasma(simulation):
    sim = simulation("plasma", count=500)
    sim.advance(40)
    return sim


@pytest.fixture
def cuda():
    if cuda_memory.runtime() is None:
        pytest.skip("CUDA's runtime is linked in")
    return cuda_memory


def test_columns_agree_with_the_metrics_and_the_export(plasma):
    table = plasma.tables["particles"]
    rows = table.living()
    assert rows["id"].tolist() == list(range(500))
    kinetic = 0.5 * np.sum(rows["mass"][:, None] * rows["velocity"].astype(float) ** 2)
    assert kinetic == pytest.approx(plasma.metrics["kinetic_energy"])
    plasma.export("a.csv")
    exported, frame = pandas.read_csv("a.csv", index_col="id").sort_index(), table.to_pandas()
    assert np.array_equal(exported["position_1"].astype(np.float32), frame["position_1"])
    assert exported["species"].tolist() == frame["species"].tolist()
    assert "position" in table and "place" not in table


@pytest.mark.parametrize("scene", ["predators", "pond", "jar", "machines", "soup"])
def test_every_table_of_every_world_becomes_a_frame(scene, simulation):
    sim = simulation(scene, {"width": 32, "height": 32} if scene == "jar" else {"count": 70})
    sim.advance(2)
    frames = {name: table.to_pandas() for name, table in sim.tables.items()}
    assert len(next(iter(frames.values()))) > 0
    if "population" in sim.metrics:
        assert len(frames[sim.agent_groups[0]]) == sim.metrics["population"]


@pytest.mark.cpu
def test_numpy_shares_the_memory_and_cannot_write_to_it(plasma):
    column = plasma.tables["particles"]["position"]
    shared, buffered = np.from_dlpack(column), np.asarray(column)
    assert shared.ctypes.data == buffered.ctypes.data
    assert np.shares_memory(shared, np.from_dlpack(plasma.tables["particles"]["position"]))
    assert np.array_equal(shared, column.numpy()) and not np.shares_memory(shared, column.numpy())
    assert not np.shares_memory(shared, np.from_dlpack(column, copy=True))
    assert not shared.flags.writeable and memoryview(column).readonly
    padded = np.from_dlpack(column.padded())
    assert padded.flags.f_contiguous and np.array_equal(padded[:500], shared)
    assert not hasattr(column, "__cuda_array_interface__")


@pytest.mark.cuda
def test_both_protocols_point_at_the_gpus_memory(plasma, cuda):
    column = plasma.tables["particles"]["position"]
    interface = column.__cuda_array_interface__
    pointer, read_only = interface["data"]
    assert read_only and interface["typestr"] == "<f4"
    values = cuda.download(pointer, interface["shape"], interface["strides"])
    assert np.array_equal(values, column.numpy())
    capsule = column.__dlpack__()
    tensor = cuda.tensor_in(capsule)
    assert (tensor.data, tuple(tensor.device)) == (pointer, (2, 0))
    assert tuple(4 * stride for stride in tensor.strides[:2]) == interface["strides"]
    assert np.array_equal(np.from_dlpack(column, device="cpu"), values)
    with pytest.raises(TypeError, match=r"\.numpy\(\)"):
        np.asarray(column)
    del plasma, column
    gc.collect()
    assert np.array_equal(cuda.download(pointer, values.shape, values.strides), values)


@pytest.mark.cuda
def test_an_edit_waits_for_the_consumers_stream(plasma, cuda):
    stream = cuda.new_stream()
    with plasma.edit("particles") as table:
        capsule = table["velocity"].padded().__dlpack__(stream=stream)
        tensor = cuda.tensor_in(capsule)
        cuda.call("cudaMemsetAsync", tensor.data, 0, 12 * tensor.shape[0], stream)
    assert plasma.metrics["kinetic_energy"] == 0


def test_a_stale_column_says_so(plasma):
    column = plasma.tables["particles"]["position"]
    plasma.advance()
    assert column.stale
    for use in np.from_dlpack, np.asarray, type(column).numpy:
        with pytest.raises(ValueError, match="stale"):
            use(column)


@pytest.mark.cpu
def test_an_array_outlives_its_simulation(simulation):
    sim = simulation("plasma", count=100_000)
    shared = np.from_dlpack(sim.tables["particles"]["position"])
    copy = shared.copy()
    del sim
    gc.collect()
    simulation("plasma", count=100_000, layout="random")
    assert np.array_equal(shared, copy)


def test_an_edit_refreshes_forces(plasma):
    before = plasma.metrics["coulomb_energy"]
    with plasma.edit("particles") as table:
        table["velocity"] = 0
        table["charge"] = 0
    assert before < 0
    assert (plasma.metrics["kinetic_energy"], plasma.metrics["coulomb_energy"]) == (0, 0)


@pytest.mark.cpu
def test_a_write_after_an_edit_reaches_nothing(plasma):
    with plasma.edit("particles") as table:
        velocity = np.from_dlpack(table["velocity"])
        velocity[:] = 0
    velocity[:] = np.nan
    assert plasma.metrics["kinetic_energy"] == 0


@pytest.mark.parametrize(
    "name, value, words",
    [
        ("position", np.nan, "position"),
        ("velocity", 1e300, "velocity"),
        ("mass", -1, "mass"),
        ("species", 7, "species"),
        ("species", -1, "do not fit"),
        ("id", 3, "id"),
        ("charge", [1, 2], "shape"),
    ],
)
def test_a_refused_edit_changes_nothing(plasma, name, value, words):
    digest = plasma.digest
    with pytest.raises(ValueError, match=words), plasma.edit("particles") as table:
        table["velocity"] = 0
        table[name] = value
    assert plasma.digest == digest
    plasma.advance(2)


def test_nothing_is_written_outside_an_edit(plasma):
    with pytest.raises(ValueError, match="only in an edit"):
        plasma.tables["particles"]["velocity"] = 0
