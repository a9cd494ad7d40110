import copy
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from support import KINDS, PLUGINS, ROOM, ROOT, hashes, random_actions, refused

from worldfork import Batch, Scene, WorldforkWarning


@pytest.fixture
def batch():
    with Batch("racing", 4, jitter=True) as batch:
        yield batch


def test_follows_a_known_trajectory():
    known = json.loads((ROOT / "test/fixtures/trajectories/kart-a.json").read_bytes())
    with Batch(known["scene"]) as batch:
        for action, expected in zip(known["actions"], known["expect"], strict=True):
            result = batch.step(action["action"], action["frames"])
            assert_allclose(result.reward, expected["reward"], rtol=1e-3, atol=1e-3)
            assert_allclose(batch.kinematics(batch.get_states())[0], expected["bodies"], atol=1e-3)


@pytest.mark.parametrize("name", KINDS)
def test_forks_restores_and_copies_every_kind(name):
    with Batch(name, 3, threads=2) as batch:
        actions = random_actions(batch.scene, 3)
        result = batch.step(actions, [4, 2, 3])
        assert result.frames.tolist() == [4, 2, 3]
        assert_allclose(result.terms.sum(axis=1), result.reward, rtol=1e-4, atol=1e-5)
        assert batch.observe().shape == (3, len(batch.observation_names))
        a, b, c = hashes(batch)
        assert len({a, b, c}) == 3
        for clone in (copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))):
            assert hashes(clone) == [a, b, c]
            clone.step(actions)
        snapshot = batch.snapshot(1)
        batch.gather([2, 2, 0])
        assert hashes(batch) == [c, c, a]
        batch.restore(snapshot, 0)
        assert hashes(batch) == [b, c, a]
        batch.step(actions, 1, sources=[1, 1, 0])
        assert [batch.inspect(world)["frame"] for world in range(3)] == [4, 4, 3]


def test_a_rollout_equals_its_steps(batch):
    twin, actions = copy.deepcopy(batch), random_actions(batch.scene, 4, 5)
    totals, rewards = batch.rollout(actions, 3)
    assert_array_equal(rewards.T, [twin.step(actions[:, step], 3).reward for step in range(5)])
    assert totals.frames.tolist() == [15] * 4
    assert hashes(batch) == hashes(twin)


def test_world_i_starts_from_the_seed_plus_i(batch):
    batch.reset(np.int64(20))
    batch.reset(23, world=0)
    assert batch.hash(0) == batch.hash(3) != batch.hash(1)


def test_states_go_out_and_back(batch):
    before, states, stored = hashes(batch), batch.get_states(), batch.serialize()
    for put_back in (lambda: batch.set_states(states), lambda: batch.deserialize(stored)):
        batch.step(random_actions(batch.scene, 4))
        put_back()
        assert hashes(batch) == before


def test_kinematics_edit_the_states(batch):
    states = batch.get_states()
    batch.kinematics(states)[2, 0] = [44, 9, 3, 0, 0.5, -1]
    batch.set_states(states)
    expected = {"x": 44, "y": 9, "vx": 3, "vy": 0, "angle": 0.5, "omega": -1}
    assert batch.inspect(2)["bodies"] == [expected]
    batch.kinematics(states)[2, 0, 2] = np.nan
    with refused("INVALID_ARGUMENT", "vx"):
        batch.set_states(states)


def test_locomotion_kinematics_are_fixed_point():
    with Batch("ladder") as batch:
        states = batch.get_states()
        batch.kinematics(states)[0, :, 2] = 2 * 65536
        batch.set_states(states)
        assert [link["vx"] for link in batch.inspect()["bodies"]] == [2] * 4
        assert batch.kinematics(states, stage=1).shape == (1, 7, 6)


def test_fills_the_callers_buffers(batch):
    actions = random_actions(batch.scene, 4)
    result, observations, states = batch.step(actions), batch.observe(), batch.get_states()
    expected = copy.deepcopy(batch).step(actions, 6)
    assert batch.step(actions, 6, out=result).reward is result.reward
    assert_equal(result, expected)
    assert batch.observe(observations) is observations
    assert batch.get_states(states) is states
    assert_equal((observations, states), (batch.observe(), batch.get_states()))
    with refused("INVALID_ARGUMENT", "float64"):
        batch.observe(observations.astype(float))
    with refused("INVALID_ARGUMENT", r"out\.terms"):
        batch.step(actions, out=result._replace(terms=result.reward))
    assert batch.inspect()["frame"] == 7


def test_arrays_outlive_later_steps_and_the_batch(batch):
    arrays = (*batch.step(random_actions(batch.scene, 4)), batch.observe(), batch.get_states())
    copies = copy.deepcopy(arrays)
    batch.step(random_actions(batch.scene, 4, seed=1), 5)
    batch.close()
    assert_equal(arrays, copies)
    assert all(array.flags.writeable and array.flags.aligned for array in arrays)
    with refused("DISPOSED"):
        batch.observe()


@pytest.mark.parametrize(
    "convert",
    [
        lambda a: a.astype(np.float64),
        lambda a: a.astype(">f4"),
        np.asfortranarray,
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
        np.ndarray.tolist,
    ],
)
def test_takes_any_array_of_numbers(batch, convert):
    twin, actions = copy.deepcopy(batch), random_actions(batch.scene, 4)
    assert_equal(batch.step(convert(actions), 6), twin.step(actions, 6))
    assert hashes(batch) == hashes(twin)


def test_clamps_an_action_beyond_float32(batch):
    twin = copy.deepcopy(batch)
    assert_equal(batch.step(np.full((4, 3), 1e300)), twin.step(np.ones((4, 3))))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([np.zeros((3, 4))], r"shape \(3, 4\); expected \(4, 3\)"),
        ([np.zeros(12)], "shape"),
        ([[[0, 0, 0]] * 3 + [[0, np.nan, 0]]], r"actions\[3, 1\]: found nan"),
        ([np.full((4, 3), np.inf)], "finite"),
        ([[[0, 0, 0], [0]]], "unequal"),
        ([np.zeros((4, 3), complex)], "complex"),
        ([np.zeros((4, 3)), 1.5], "frames"),
        ([np.zeros((4, 3)), -1], "frames"),
        ([np.zeros((4, 3)), 1, [0, 1, 2, 4]], r"sources\[3\]"),
        ([np.zeros((4, 3)), 1, [0, 1, 2, 2**32]], r"sources\[3\]"),
    ],
)
def test_refuses_a_bad_step_and_changes_nothing(batch, arguments, message):
    before = hashes(batch)
    with pytest.raises(ValueError, match=message):
        batch.step(*arguments)
    assert hashes(batch) == before


def test_refuses_states_that_are_not_its_own(batch):
    with refused("MISMATCH"):
        batch.restore(Batch(ROOM).snapshot())
    with refused("INVALID_FILE"):
        batch.restore(batch.snapshot()[:-1])
    with refused("INVALID_ARGUMENT", "snapshot and restore"):
        Batch("crane").get_states()


def test_counts_its_work(batch):
    batch.step(random_actions(batch.scene, 4), 6)
    profile = batch.profile(reset=True)
    assert (profile.calls, profile.frames) == (1, 24)
    assert profile.bytes_sent > 4 * 4 * 3
    assert profile.seconds > profile.engine_seconds > 0
    assert batch.profile().calls == 0


def test_a_3d_world_takes_commands():
    ray = {"type": "raycast", "origin": np.array([1.0, 5, 0]), "direction": (0, -1, 0)}
    slab = {"type": "fixed", "colliders": [{"shape": {"kind": "box", "size": [4, 2, 4]}}]}
    with Batch({"kind": "spatial", "bodies": [slab]}) as batch:
        assert batch.command(ray)["distance"] == pytest.approx(4)
        assert batch.step([]).frames == 1


def test_threads_share_the_engine():
    def drive(seed):
        with Batch("racing", 8) as batch:
            for actions in random_actions(batch.scene, 30, 8, seed=seed):
                batch.step(actions)
            return hashes(batch)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(drive, range(4))) == list(map(drive, range(4)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_a_scene_file_as_people_save_it(tmp_path, monkeypatch, encoding):
    text = json.dumps({**ROOM, "name": "Café"}, ensure_ascii=False)
    (tmp_path / "my café").write_text(f"// mine\r\n{text[:-1]},}}", encoding)
    monkeypatch.chdir(tmp_path)
    scene = Scene("my café")
    assert (scene.name, scene.fingerprint) == ("Café", Scene(ROOM).fingerprint)


def test_says_what_is_wrong_with_a_scene_and_where(tmp_path):
    (tmp_path / "bad.json").write_text('{\n"bodies": [{"position": [3, 3], "mass": -1}]}')
    with refused("INVALID_SCENE", r"bad.json:2:\d+: bodies\[0\].mass"):
        Scene(tmp_path / "bad.json")
    with refused("NOT_FOUND", 'nearest preset is "racing"'):
        Scene("racnig")
    with refused("INVALID_ARGUMENT", "finite"):
        Scene({**ROOM, "size": [np.nan, 1]})
    with pytest.warns(WorldforkWarning, match="phisics"):
        Scene({**ROOM, "size": np.array([6, 6]), "phisics": {}})


def test_plugins_load_and_travel_with_a_pickle():
    plugins = [PLUGINS / "turbine.js", PLUGINS / "top-speed.js"]
    with Batch(PLUGINS / "turbine.json", 64, threads=2, plugins=plugins) as batch:
        twin = pickle.loads(pickle.dumps(batch))
        actions = random_actions(batch.scene, 64)
        assert_equal(batch.step(actions, 30), twin.step(actions, 30))
        assert twin.inspect()["metrics"]["topSpeed"] > 0
