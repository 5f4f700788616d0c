import os
import re
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pandas
import pytest

import biotope

SMALL = {
    "plasma": {"count": 512},
    "foragers": {"count": 200},
    "pond": {"count": 60},
    "jar": {"width": 32, "height": 32},
    "machines": {"count": 16},
}


@pytest.mark.parametrize("scene", SMALL)
def test_a_run_has_the_command_lines_digest_and_metrics(scene, simulation, command):
    sim = simulation(scene, seed=3, **SMALL[scene])
    sim.advance(5)
    sim.advance(7)
    keys = [f"--set={key}={value}" for key, value in SMALL[scene].items()]
    report = command(scene, "--seed=3", "--steps=12", *keys)
    assert (sim.step, sim.digest) == (12, report["digest"])
    assert sim.metrics == pytest.approx(report["metrics"])
    assert f"{scene}: {sim.world} at step 12" in repr(sim)


@pytest.mark.parametrize(
    "key, value", [("cuont", 5), ("dt", -1), ("cutoff", "ewalt"), ("seed", -1)]
)
def test_bad_input_has_the_command_lines_message(key, value, simulation, command):
    with pytest.raises(ValueError) as caught:
        simulation("plasma", {key: value})
    assert str(caught.value) in command("plasma", f"--set={key}={value}")


def test_bad_arguments_change_nothing(simulation):
    sim = simulation("plasma", count=512)
    digest = sim.digest
    for call, words in (
        (lambda: sim.advance(-1), "steps must be from 0"),
        (lambda: sim.set("count", 5), "count"),
        (lambda: sim.set("temperature", None), "cannot be None"),
        (lambda: sim.set("temperature", float("nan")), "temperature"),
        (lambda: sim.get("tempreature"), "temperature"),
        (lambda: sim.tables["particle"], "particles"),
        (lambda: sim.agents(), "no agents to drive"),
        (lambda: sim.export("a.doc"), r"\.xyz"),
        (lambda: simulation("plasm"), "plasma"),
    ):
        with pytest.raises(ValueError, match=words):
            call()
    assert sim.digest == digest


def test_values_keep_their_types_and_text_stays_text(simulation):
    text = 'a "b" \\ # é\n= 1'
    sim = simulation(
        "plasma",
        {"species": {"plus": {"mass": np.float32(2)}}},
        count=np.int64(512),
        seed=2**64 - 1,
    )
    sim.set("trap", np.array([1, 0.5, 0]))
    assert sim.get("trap") == [1, 0.5, 0]
    assert sim.get("species.plus.mass") == 2
    assert sim.get("seed") == 2**64 - 1
    assert sim.get("remove_drift") is False
    assert simulation("plasma", count=512, summary=text).get("summary") == text


def test_a_checkpoint_and_a_recording_resume(simulation, command):
    with simulation("foragers", count=100, log_every=5) as sim:
        sim.record("run")
        frame = sim.statistics(12, every=5)
        sim.save(Path("a.ckpt"))
    assert frame.index.tolist() == [0, 5, 10, 12]
    logged = pandas.read_csv("run/stats.csv", index_col="step")
    pandas.testing.assert_frame_equal(frame, logged, check_dtype=False)
    sim.advance(3)
    assert command("a.ckpt", "--steps=3")["digest"] == sim.digest
    assert command("run", "--steps=3")["digest"] == sim.digest


def test_a_failed_run_raises_and_can_still_be_read(simulation):
    sim = simulation("plasma", count=512, dt=0.5)
    with pytest.raises(biotope.RunError, match="dt"):
        sim.advance(2000)
    assert sim.tables["particles"].rows == 512


def test_notices_are_logged(simulation, caplog):
    simulation("ocp", count=64)
    assert "background" in caplog.text


@pytest.mark.cpu
def test_ctrl_c_stops_within_a_second_and_leaves_the_run_intact(simulation):
    sim = simulation("foragers", count=300, threads=1)
    # The timer's thread needs the GIL to send the signal.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        sim.advance(10**9)
    assert time.monotonic() - began < 1.3
    control = simulation("foragers", count=300, threads=1)
    control.advance(sim.step)
    assert sim.step > 0 and sim.digest == control.digest


@pytest.mark.cpu
def test_progress_is_told_the_steps_done(simulation, capsys):
    sim = simulation("foragers", count=300)

    def stop(done):
        assert done == sim.step
        raise InterruptedError

    with pytest.raises(InterruptedError):
        sim.advance(10**9, stop)
    sim.advance(1200, progress=True)
    assert "1,200 of 1,200 steps" in capsys.readouterr().err


def test_threads_share_a_simulation(simulation):
    sim, control = (simulation("foragers", count=100) for _ in range(2))
    threads = [threading.Thread(target=sim.advance, args=(4,)) for _ in range(3)]
    for thread in threads:
        thread.start()
    control.advance(12)
    for thread in threads:
        thread.join()
    assert sim.digest == control.digest


def test_a_simulation_shows_as_a_picture(simulation):
    sim = simulation("plasma", count=512)
    image = sim.render(96, 54, quality="light")
    assert image.shape == (54, 96, 3) and image.std() > 10
    image.save("a.png")
    import matplotlib.image

    assert np.array_equal(np.rint(matplotlib.image.imread("a.png") * 255), image)
    assert sim._repr_png_().startswith(b"\x89PNG")
    assert image[..., 0]._repr_png_() is None


@pytest.mark.cpu
def test_the_package_has_the_programs_version():
    project = (Path(__file__).parents[2] / "pyproject.toml").read_text()
    assert re.search(r'^version = "(.*)"', project, re.M)[1] == biotope.__version__
