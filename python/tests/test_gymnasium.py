import copy
import json
import math
import multiprocessing
import pickle
import re
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.error import DependencyNotInstalled
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from numpy.testing import assert_array_equal
from support import ROOM, random_actions, refused

import worldfork
from worldfork import Env, VectorEnv

#: For each id: the return of 20 seeded steps, and the sum of the last observation. If these must
#: change, results under the old id no longer hold: add a new version in _ids.py instead.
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
    "worldfork/Hopper-v1": [-1.1729, 7.9956],
    "worldfork/Cheetah-v1": [-0.1884, -1.2581],
    "worldfork/Walker-v1": [-2.1594, -11.1168],
}


def future(env, steps=20):
    """Goes through a reset, so the generator of the seeds counts too."""
    is_vector = isinstance(env, gymnasium.vector.VectorEnv)
    shape = (steps, env.num_envs) if is_vector else (steps,)
    space = env.single_action_space if is_vector else env.action_space
    uniform = np.random.default_rng(0).uniform(space.low, space.high, (*shape, *space.shape))
    actions = uniform.astype(np.float32)
    return [*map(env.step, actions), env.reset()]


def put_future(env, queue):
    queue.put(future(env))


def same(a, b):
    return data_equivalence(tuple(a), tuple(b), exact=True)


@pytest.mark.filterwarnings("ignore:.*-v0 is out of date")
def test_each_2d_and_robot_preset_has_an_id_whose_meaning_is_pinned():
    found = {}
    presets = [one["name"] for one in worldfork.list_presets() if one["kind"] != "spatial"]
    names = [f"worldfork/{preset.title().replace('-', '')}-v0" for preset in presets]
    for name in [
        *names,
        *(name for name in gymnasium.registry if re.match("worldfork/.*v1", name)),
    ]:
        with gymnasium.make(name) as env:
            scene = env.unwrapped.batch.scene
            allowed = math.ceil(scene.allowed_frames / env.unwrapped.frames)
            assert env.spec.max_episode_steps == allowed
            env.reset(seed=1)
            *steps, _ = future(env)
            totals = sum(step[1] for step in steps), steps[-1][0].sum(dtype=float)
            found[name] = [round(float(total), 4) for total in totals]
    assert found == PINNED


@pytest.mark.filterwarnings("ignore:.*Box (observation|action) space")
@pytest.mark.parametrize(
    "name", ["Racing-v0", "Mining-v0", "Ants-v0", "Cheetah-v1", "Ladder-v0", "Hopper-v1"]
)
def test_passes_check_env(name):
    with gymnasium.make(f"worldfork/{name}", width=64, height=48) as env:
        check_env(env.unwrapped)


@pytest.mark.filterwarnings("ignore:.*Box (observation|action) space")
def test_any_scene_file_passes_check_env(tmp_path):
    (tmp_path / "room.json").write_text(json.dumps(ROOM))
    with gymnasium.make("worldfork/Scene-v0", scene=tmp_path / "room.json") as env:
        check_env(env.unwrapped)
    with gymnasium.make("worldfork/Scene-v0", scene="crane", width=64, height=48) as env:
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


SMALL = {"scene": ROOM, "width": 48, "height": 32}


def test_rgb_array_list_gives_what_gymnasiums_collection_does():
    ours = gymnasium.make("worldfork/Scene-v0", render_mode="rgb_array_list", **SMALL)
    theirs = gymnasium.wrappers.RenderCollection(Env(render_mode="rgb_array", **SMALL))
    for steps in (2, 3):
        for env in (ours, theirs):
            env.reset(seed=steps)
            future(env, steps)
            for _ in range(steps):
                env.step([1, 1])
        pictures = ours.render()
        assert len(pictures) == 1 + steps
        assert same(pictures, theirs.render())
        assert ours.render() == []


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_each_world_collects_the_pictures_of_its_own_episode(mode):
    options = {"render_mode": "rgb_array_list", "max_episode_steps": 3, **SMALL}
    ours = gymnasium.make_vec("worldfork/Scene-v0", 2, autoreset_mode=mode, **options)
    single = Env(**options | {"render_mode": "rgb_array"})
    singles = [partial(gymnasium.wrappers.RenderCollection, copy.deepcopy(single)) for _ in "ab"]
    theirs = SyncVectorEnv(singles, autoreset_mode=mode)
    for envs in (ours, theirs):
        envs.reset(seed=0)
        envs.step(np.ones((2, 2)))
        envs.reset(options={"reset_mask": np.array([False, True])})
        for _ in range(3):
            envs.step(np.ones((2, 2)))
    pictures = ours.render()
    assert [len(its) for its in pictures] == ([1, 4] if mode is AutoresetMode.NEXT_STEP else [2, 1])
    assert same(pictures, theirs.render())


def test_human_shows_each_step_in_a_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")

    def window():
        return pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)

    with gymnasium.make("worldfork/Scene-v0", render_mode="human", **SMALL) as env:
        env.reset(seed=0)
        env.step([1, 1])
        assert_array_equal(window(), env.unwrapped.batch.render(width=48, height=32))
        assert env.render() is None
        assert copy.deepcopy(env).step([1, 1])[1] == env.step([1, 1])[1]
    assert not pygame.display.get_init()
    envs = VectorEnv(num_envs=3, render_mode="human", **SMALL)
    envs.reset(seed=0)
    assert_array_equal(window()[16:, :24], envs.batch.render(2, width=24, height=16))
    envs.close()
    monkeypatch.setitem(sys.modules, "pygame", None)
    with pytest.raises(DependencyNotInstalled, match="pip install pygame-ce"):
        Env(ROOM, render_mode="human")


@pytest.mark.parametrize("scene", ["racing", "cartpole"])
def test_an_episode_starts_from_a_snapshot(scene):
    env = Env(scene, max_episode_steps=3)
    push = env.action_space.high
    env.reset(seed=1)
    observation, *_ = env.step(push)
    snapshot, following = env.batch.snapshot(), env.step(push)
    assert_array_equal(env.reset(seed=2, options={"snapshot": snapshot})[0], observation)
    assert same(env.step(push), following)

    envs = VectorEnv(scene, 3)
    seeded, _ = envs.reset(seed=0)
    each, _ = envs.reset(seed=0, options={"snapshot": [None, snapshot, None]})
    assert_array_equal(each, [seeded[0], observation, seeded[2]])
    masked, _ = envs.reset(options={"snapshot": snapshot, "reset_mask": [True, False, False]})
    assert_array_equal(masked, [observation, observation, seeded[2]])


@pytest.mark.parametrize("make", [partial(Env, ROOM), partial(VectorEnv, ROOM, 2)])
def test_a_refused_reset_changes_nothing(make):
    ended = worldfork.Batch(ROOM)
    assert ended.step([1, 0], frames=600).terminal
    env, untouched = make(), make()
    assert same(env.reset(seed=0, options={}), untouched.reset(seed=0))
    for options, code, text in [
        ({"snapshots": b""}, "INVALID_ARGUMENT", "'snapshots'"),
        (["snapshot"], "INVALID_ARGUMENT", "a dict"),
        ({"snapshot": "start.bin"}, "INVALID_ARGUMENT", "a str"),
        ({"snapshot": [None] * 3}, "INVALID_ARGUMENT", "snapshot"),
        ({"snapshot": ended.snapshot()}, "INVALID_ARGUMENT", "ended"),
        ({"snapshot": worldfork.Batch("racing").snapshot()}, "MISMATCH", None),
    ]:
        with refused(code, text):
            env.reset(seed=1, options=options)
    assert env.np_random_seed == 0
    assert same(future(env), future(untouched))


def test_a_vector_environment_seeds_its_own_generator_which_moves_no_world():
    envs, untouched = VectorEnv(ROOM, 2), VectorEnv(ROOM, 2)
    envs.reset(seed=5)
    untouched.reset(seed=5)
    assert envs.np_random_seed == 5
    assert envs.np_random.random() == np.random.default_rng(5).random()
    assert same(envs.reset(), untouched.reset())
    assert envs.np_random_seed == 5


def test_scaled_actions_are_about_the_neutral_action():
    scaled, plain = Env("arm", action_scale=[0.5, 0.25, 0.25, 1]), Env("arm")
    assert scaled.action_space == gymnasium.spaces.Box(-1, 1, (4,))
    action = scaled.scene_action([-1, 0, 7, 0.5])
    # The arm starts in the pose -0.75, 0.8, 1, 0.2.
    assert action == pytest.approx([-1.25, 0.8, 1.25, 0.7])
    assert same(scaled.reset(seed=0), plain.reset(seed=0))
    assert same(scaled.step([-1, 0, 7, 0.5]), plain.step(action))


@pytest.mark.parametrize("name", ["Hopper", "Walker"])
def test_random_actions_leave_a_v1_body_standing_for_a_while(name):
    envs = gymnasium.make_vec(f"worldfork/{name}-v1", 100)
    envs.reset(seed=0)
    *steps, _ = future(envs, 3)
    fallen = np.cumsum([terminated.sum() for _, _, terminated, *_ in steps])
    assert fallen[0] < 5
    assert fallen[2] < 40


def test_refuses_misuse():
    with refused("INVALID_ARGUMENT", "ansi"):
        Env("racing", render_mode="ansi")
    for scale in (0, np.nan, [1, 1], "wide"):
        with refused("INVALID_ARGUMENT", "action_scale"):
            Env("racing", action_scale=scale)
    with refused("INVALID_ARGUMENT", "reset_mask"):
        Env("racing").reset(options={"reset_mask": [True]})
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
