import json
from pathlib import Path

import networkx
import numpy as np
import pandas
import pytest
from numpy.testing import assert_array_equal, assert_equal
from support import KINDS, PLUGINS, ROOM, cli, random_actions, refused

import worldfork
from worldfork import Batch, Planner, Recording, Run, SearchTree

SMALL = {"walkers": 8, "horizon": 4}
SMALL_FLAGS = ["--set", "walkers=8", "--set", "horizon=4"]
STORED_TREE = Path(__file__).with_name("tree.v1.npz")


@pytest.fixture
def world():
    with Batch(ROOM) as batch:
        yield batch


@pytest.fixture
def tree(world):
    with Planner(ROOM, "fmc", recording=2, **SMALL) as planner:
        planner.plan(world.snapshot())
        return planner.tree()


@pytest.mark.parametrize("name", KINDS)
def test_a_run_has_the_hash_of_the_command_line(name):
    expected = cli("run", name, "--seconds", 0.5, "--seed", 3, "--threads", 1, *SMALL_FLAGS)
    with Run(name, seed=3, **SMALL) as run:
        assert run.play(0.5) | {"planningMs": 0} == expected | {"planningMs": 0}


def test_a_loop_of_your_own_has_the_hash_of_the_command_line():
    expected = cli("run", "harvest", "--seconds", 1, "--planner", "mppi", *SMALL_FLAGS)
    with Batch("harvest") as batch, Planner(batch.scene, "mppi", **SMALL) as planner:
        for decision in range(expected["decisions"]):
            for action, frames in planner.plan(batch.snapshot(), seed=7 + decision).path:
                batch.step(action, min(frames, 60 - batch.inspect()["frame"]))
        assert batch.hash() == expected["hash"]


def test_every_planner_plans_in_pieces_and_from_a_checkpoint(world):
    for name in [planner["id"] for planner in worldfork.list_planners()]:
        whole, first, second = (Planner(world.scene, name, **SMALL) for _ in range(3))
        expected = whole.plan(world.snapshot(), seed=5)
        first.begin(world.snapshot(), seed=5)
        is_done = first.advance()
        second.restore(first.checkpoint())
        while not is_done:
            is_done = second.advance()
        assert second.progress == 1
        assert_equal(vars(second.result()), vars(expected))


def test_a_plugin_brings_a_planner():
    with Planner("racing", "hill-climber", plugins=[PLUGINS / "hill-climber.js"]) as planner:
        assert planner.plan(Batch("racing").snapshot()).action[0] > 0


def test_refuses_what_a_planner_cannot_do(world):
    with refused("INVALID_SETTINGS", "walkers"):
        Planner(ROOM, "fmc", walkrs=8)
    planner = Planner(ROOM, "mppi", **SMALL)
    with refused("WRONG_ORDER"):
        planner.result()
    planner.plan(world.snapshot(), futures=True)
    assert networkx.is_arborescence(planner.futures().to_networkx())
    assert len(planner.futures()) > 8
    with refused("NOT_FOUND", "fmc and wave-jump"):
        planner.tree()


def test_explore_gives_the_cells_of_a_level_with_paths_that_replay():
    world = Batch("maze")
    root = world.snapshot()
    planner = Planner(world.scene)
    reach = planner.flood(root, seed=1)
    assert reach.complete
    assert np.hypot(*(reach.places[:, :2] - [37.5, 4.5]).T).min() < reach.cell_size[0]
    for cell in range(0, len(reach), 50):
        assert sum(move.frames for move in reach.path(cell)) == reach.frames[cell]
        reach.tree.replay(reach.nodes[cell], world)
        assert_array_equal(world.kinematics(world.get_states())[0, 0, :2], reach.places[cell, :2])

    assert planner.plan(root).best_reward == 100
    assert planner.explorer_figures()["stage"] == "shortening"
    assert planner.tree().reward.max() == 100
    with refused("NOT_FOUND", "Only explore"):
        Planner(world.scene, "mppi").flood(root)


def test_the_wave_goes_on_past_its_horizon(world):
    planner = Planner(ROOM, "fmc", **SMALL)
    planner.plan(world.snapshot())
    planner.wave_step()
    assert planner.wave_figures()["iterations"] == 5


def test_replay_reaches_each_node(tree, world):
    assert len(tree) > 30
    for node in range(len(tree)):
        tree.replay(node, world)
        assert_array_equal(world.kinematics(world.get_states())[0, 0, :2], tree.trace[node, 0, :2])


def test_a_tree_becomes_a_graph(tree):
    graph, leaf = tree.to_networkx(), len(tree) - 1
    assert networkx.is_arborescence(graph)
    branch = networkx.shortest_path(graph, 0, leaf)[1:]
    assert_equal(
        [(graph.nodes[n]["actions"], graph.nodes[n]["frames"]) for n in branch], tree.path(leaf)
    )
    assert graph.nodes[leaf]["reward"] == tree.reward[leaf]


def test_a_tree_survives_its_file(tree, tmp_path):
    tree.save(tmp_path / "search.npz")
    assert_equal(vars(SearchTree.load(tmp_path / "search.npz")), vars(tree))
    assert [path.name for path in tmp_path.iterdir()] == ["search.npz"]


def test_reads_a_tree_of_the_first_format(world):
    stored = SearchTree.load(STORED_TREE)
    stored.replay(-1, world)
    assert world.inspect()["bodies"][0]["x"] == pytest.approx(stored.trace[-1, 0, 0], abs=0.01)


def test_refuses_a_file_that_is_no_tree(tmp_path):
    file = tmp_path / "tree.npz"
    with np.load(STORED_TREE) as stored:
        arrays = dict(stored)
    faults = [{"version": 2}, {"frames": [1]}, {"parent": np.abs(arrays["parent"][::-1])}]
    for fault, message in zip(faults, ["version 1", "length", "its parent"], strict=True):
        np.savez(file, **arrays | fault)
        with refused("INVALID_FILE", message):
            SearchTree.load(file)
    file.write_bytes(STORED_TREE.read_bytes()[:-40])
    with refused("INVALID_FILE"):
        SearchTree.load(file)


def test_a_run_goes_on_from_its_checkpoint():
    with Run("racing", **SMALL) as run:
        run.play(0.25)
        with Run("racing", start=run.checkpoint()) as second:
            assert second.play(0.5)["hash"] == run.play(0.5)["hash"]


@pytest.mark.parametrize("name", KINDS)
def test_records_your_actions_as_the_command_line_verifies_them(name, tmp_path):
    file = tmp_path / "mine.wfr"
    with Run(name, "none", record=file) as run:
        actions = random_actions(run.scene, 3)
        rewards = [run.step(action, 2) for action in actions]
        run.note("Last")
        last = run.summary()["hash"]
    assert cli("verify", file)["verified"]
    with Recording(file) as recording:
        assert (recording.frames, recording.loss) == (7, None)
        assert recording.frame(-1)["hash"] == last
        assert {"frame": 6, "type": "note", "label": "Last"} in recording.markers()
        rows = recording.transitions()
    assert_array_equal(rows["actions"], np.repeat(actions, 2, axis=0))
    assert rows["rewards"].sum() == pytest.approx(sum(rewards), abs=1e-4)


def test_reads_a_recording_of_the_command_line(tmp_path):
    flags = ["--planner", "fmc", "--seconds", 0.5, "--trees", "--set", "recording=1", *SMALL_FLAGS]
    summary = cli("run", "racing", "--record", tmp_path / "run.wfr", *flags)
    with Recording(tmp_path / "run.wfr") as recording, Batch(recording.setup["scene"]) as batch:
        assert recording.verify()["hash"] == summary["hash"]
        assert recording.decisions == summary["decisions"]
        recording.tree(2).replay(0, batch)
        assert batch.hash() == recording.frame(recording.decision(2)["frame"])["hash"]


def test_an_experiment_gives_the_trials_of_the_command_line(tmp_path):
    variants = [{"algorithm": name, **SMALL} for name in ("mppi", "cem")]
    spec = {"seeds": [1, 2], "maxFrames": 12, "scenes": ["room.json"], "variants": variants}
    (tmp_path / "spec.json").write_text(f"// A comment.\n{json.dumps(spec)}")
    (tmp_path / "room.json").write_text(json.dumps(ROOM))
    cli("experiment", tmp_path / "spec.json", "--out", tmp_path / "out", "--jobs", 1)
    expected = pandas.read_csv(tmp_path / "out/trials.csv", dtype={"hash": str})
    columns = ["scene", "variant", "seed", "hash", "frames", "metrics.gates", "settings.walkers"]
    heard = []
    for report in (
        worldfork.run_experiment(tmp_path / "spec.json", jobs=1),
        worldfork.run_experiment(spec, scenes=[ROOM], jobs=1, progress=lambda *n: heard.append(n)),
    ):
        pandas.testing.assert_frame_equal(
            pandas.DataFrame(report.trials)[columns], expected[columns]
        )
        assert [summary["episodes"] for summary in report.summaries] == [2, 2]
    assert heard[-1] == (4, 4)
    with refused("INVALID_SETTINGS", "seeds"):
        worldfork.run_experiment(spec | {"seeds": "many"})
