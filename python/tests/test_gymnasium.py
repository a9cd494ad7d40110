import copy
import json
import math
import multiprocessing
import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from support import ROOM, random_actions, refused

import worldfork
from worldfork import Env, VectorEnv

#: For each id: the return of 20 seeded steps, and the sum of the last observation. If these must
#: change, results under the old id no longer hold: raise VERSION in _env.py too.
PINNED = {
    "worldfork/Ants-v0": [-0.0026, 49.1945],
    "worldfork/Bipeds-v0": [7.5501, 3.944],
    "worldfork/Caves-v0": [-96.7057, 2.39],
    "worldfork/Maze-v0": [0.0, 3.5546],
    "worldfork/Cheetah-v0": [-17.6221, 15.5941],
    "worldfork/Harvest-v0": [-2.6792, 6.4001],
    "worldfork/Hopper-v0": [-50.376, -12.0915],
    "worldfork/Ladder-v0": [10.2902, 5.159],
    "worldfork/Mining-v0": [1.0083, 10.7428],
    "worldfork/Rocket-v0": [0.0338, 6.8827],
    "worldfork/Tandem-v0": [156.2911, 6.9216],
    "worldfork/Walker-v0": [-51.4247, -42.2088],
    "worldfork/Racing-v0": [0.0864, 6.6411],
    "worldfork/RacingDelta-v0": [0.0867, 4.767],
    "worldfork/RacingHarbour-v0": [0.0864, 6.3454],
    "worldfork/RacingOrchard-v0": [0.0864, 7.3005],
    "worldfork/RacingQuarry-v0": [0.0864, 6.2542],
    "worldfork/RacingSerpent-v0": [0.0867, 3.5638],
    "worldfork/Acrobot-v0": [-101.2797, 3.8126],
    "worldfork/Arm-v0": [-4.9799, 15.8793],
    "worldfork/Cartpole-v0": [-12.1801, 1.7394],
    "worldfork/PushT-v0": [-46.5121, 1.1629],
    "worldfork/Quadruped-v0": [-1.4345, -22.4724],
}


def future(env, steps=20):
    """Goes through a reset, so the generator of the seeds counts too."""
    is_vector = isinstance(env, gymnasium.vector.VectorEnv)
    shape = (steps, env.num_envs) if is_vector else (steps,)
    actions = random_actions(env.unwrapped.batch.scene, *shape)
    return [*map(env.step, actions), env.reset()]


def put_future(env, queue):
    queue.put(future(env))


def same(a, b):
    return data_equivalence(tuple(a), tuple(b), exact=True)


def test_each_2d_and_robot_preset_has_an_id_whose_meaning_is_pinned():
    found = {}
    for preset in [one for one in worldfork.list_presets() if one["kind"] != "spatial"]:
        name = f"worldfork/{preset['name'].title().replace('-', '')}-v0"
        with gymnasium.make(name) as env:
            scene = env.unwrapped.batch.scene
            allowed = math.ceil(scene.allowed_frames / scene.action_frames)
            assert env.spec.max_episode_steps == allowed
            env.reset(seed=1)
            *steps, _ = future(env)
            totals = sum(step[1] for step in steps), steps[-1][0].sum(dtype=float)
            found[name] = [round(float(total), 4) for total in totals]
    assert found == PINNED


@pytest.mark.filterwarnings("ignore:.*Box (observation|action) space")
@pytest.mark.parametrize("name", ["Racing", "Mining", "Ants", "Cheetah", "Ladder"])
def test_passes_check_env(name):
    with gymnasium.make(f"worldfork/{name}-v0", width=64, height=48) as env:
        check_env(env.unwrapped)


@pytest.mark.filterwarnings("ignore:.*Box (observation|action) space")
def test_any_scene_file_passes_check_env(tmp_path):
    (tmp_path / "room.json").write_text(json.dumps(ROOM))
    with gymnasium.make("worldfork/Scene-v0", scene=tmp_path / "room.json") as env:
        check_env(env.unwrapped)
    with gymnasium.make("worldfork/Scene-v0", scene="crane") as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("scene", "limit"), [(ROOM, 14), ("hopper", 5)])
def test_the_vector_environment_equals_single_ones(scene, limit, mode):
    options = {"scene": scene, "max_episode_steps": limit}
    ours = gymnasium.make_vec("worldfork/Scene-v0", 5, autoreset_mode=mode, **options)
    singles = [partial(gymnasium.make, "worldfork/Scene-v0", **options)] * 5
    theirs = SyncVectorEnv(singles, autoreset_mode=mode)
    assert isinstance(ours, VectorEnv)
    assert ours.metadata["autoreset_mode"] == mode
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    assert same(ours.reset(seed=3), theirs.reset(seed=3))
    endings = set()
    # World 0 does nothing and so runs into the time limit. The others end sooner or later.
    efforts = np.array([[0], [1], [1], [1], [1]], np.float32)
    for step, actions in enumerate(efforts * random_actions(ours.batch.scene, 60, 5)):
        result = ours.step(actions)
        assert same(result, theirs.step(actions))
        _, _, terminated, truncated, _ = result
        endings |= set(zip(terminated, truncated, strict=True))
        if mode is AutoresetMode.DISABLED and (terminated | truncated).any():
            resets = [
                env.reset(options={"reset_mask": terminated | truncated}) for env in (ours, theirs)
            ]
            assert same(*resets)
        if step == 30:
            seeds = [None, 1, None, 8, 8]
            assert same(ours.reset(seed=seeds), theirs.reset(seed=seeds))
    assert endings >= {(True, False), (False, True)}


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_each_step_is_one_call_and_each_episode_starts_elsewhere(mode):
    envs = VectorEnv("racing", 6, max_episode_steps=1, autoreset_mode=mode)
    starts = [envs.reset(seed=0)[0]]
    envs.batch.profile(reset=True)
    steps = [envs.step(np.zeros((6, 3)))[0] for _ in range(8)]
    assert envs.batch.profile().calls == 8
    assert len(np.unique(np.concatenate(starts + steps[1::2]), axis=0)) == 6 * 5


def test_steps_report_sensors_and_reward_terms():
    with Env("racing") as env:
        env.reset(seed=0)
        observation, reward, *_, info = env.step([1, 0, 0])
        assert observation[env.batch.observation_names.index("vehicles[0].velocity.forward")] > 0
        assert info["reward_terms"]["progress"] == pytest.approx(reward)
        assert reward > 0


def test_the_end_of_a_scenes_time_is_a_truncation():
    brief = {"kind": "locomotion", "stages": ["cheetah"], "stage_ticks": 6, "hold_ticks": 0}
    brief["evaluation"] = {"metric": "distance", "target": 1}
    racing = worldfork.Scene("racing").source | {
        "evaluation": {"metric": "gates", "target": 1, "seconds": 0.3}
    }
    for env in (Env(brief, max_episode_steps=-1), Env(racing)):
        env.reset()
        flags = [env.step(np.zeros(env.action_space.shape))[2:4] for _ in range(3)]
        assert flags == [(False, False), (False, False), (False, True)]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    "make",
    [
        partial(gymnasium.make, "worldfork/Ants-v0", max_episode_steps=60),
        partial(Env, "cheetah", max_episode_steps=60),
        partial(VectorEnv, ROOM, 4, max_episode_steps=9),
    ],
)
def test_a_copy_has_the_same_future_and_leaves_its_parent_alone(make, clone):
    parent, untouched = make(), make()
    for env in (parent, untouched):
        env.reset(seed=2)
        env.action_space.seed(2)
        for _ in range(50):
            env.step(env.action_space.sample())
    child = clone(parent)
    expected = future(untouched)
    assert same(future(child), expected)
    child.close()
    assert same(future(parent), expected)


@pytest.mark.filterwarnings("ignore:.*use of fork")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_another_process_goes_on_with_an_environment(method):
    context = multiprocessing.get_context(method)
    with Env("racing") as env:
        env.reset(seed=4)
        env.step([1, 0, 0])
        queue = context.Queue()
        process = context.Process(target=put_future, args=(env, queue))
        process.start()
        assert same(future(env), queue.get(timeout=120))
        process.join()


def test_draws_the_vehicle_where_it_is():
    with Env("racing", render_mode="rgb_array", width=440, height=280) as env:
        env.reset(seed=0)
        env.step([1, 0, 0])
        picture, [kart] = env.render(), env.batch.inspect()["bodies"]
    row, column = np.argwhere((picture == [0xFF, 0x4D, 0x6D]).all(axis=2)).mean(axis=0)
    # The scene is 88 m × 56 m: five pixels to a metre.
    assert (column / 5, 56 - row / 5) == pytest.approx((kart["x"], kart["y"]), abs=0.4)
    envs = VectorEnv("walker", 2, render_mode="rgb_array", width=160, height=120)
    envs.reset(seed=0)
    first, second = envs.render()
    assert first.shape == (120, 160, 3)
    assert (first != second).any()


def test_refuses_misuse():
    with refused("INVALID_ARGUMENT", "frame_skip"):
        Env("racing", frame_skip=4)
    with refused("INVALID_ARGUMENT", "frames"):
        Env("racing", frames=0)
    envs = VectorEnv("racing", 2, max_episode_steps=1, autoreset_mode="Disabled")
    with refused("WRONG_ORDER", "reset"):
        envs.step(np.zeros((2, 3)))
    envs.reset()
    with refused("INVALID_ARGUMENT", "nan"):
        envs.step(np.full((2, 3), np.nan))
    with refused("INVALID_ARGUMENT", "shape"):
        envs.step(np.zeros((3, 2)))
    envs.step(np.zeros((2, 3)))
    with refused("WRONG_ORDER", "reset_mask"):
        envs.step(np.zeros((2, 3)))
