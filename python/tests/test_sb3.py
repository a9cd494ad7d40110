import importlib
import importlib.util
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import ROOM, random_actions, refused

from worldfork import Env


@pytest.fixture
def vec_env(monkeypatch):
    # The real base class needs no PyTorch, but the __init__.py of the packages above it do.
    for name in ("", ".common", ".common.vec_env"):
        spec = importlib.util.find_spec(f"stable_baselines3{name}")
        monkeypatch.setitem(sys.modules, spec.name, importlib.util.module_from_spec(spec))
    return importlib.import_module("worldfork.sb3").VecEnv


@pytest.fixture
def envs(vec_env):
    return vec_env(ROOM, 3, max_episode_steps=9)


def test_equals_single_environments_that_restart_at_once(envs):
    singles = [Env(ROOM, max_episode_steps=9) for _ in range(3)]
    envs.seed(5)
    assert_array_equal(envs.reset(), [env.reset(seed=5 + i)[0] for i, env in enumerate(singles)])
    endings = set()
    for actions in random_actions(singles[0].batch.scene, 60, 3):
        for env, action, *ours, info in zip(singles, actions, *envs.step(actions), strict=True):
            observation, reward, terminated, truncated, expected = env.step(action)
            if terminated or truncated:
                assert_array_equal(info.pop("terminal_observation"), observation)
                observation, _ = env.reset()
                endings.add(terminated)
            np.testing.assert_equal(ours, [observation, reward, terminated or truncated])
            assert info == expected | {"TimeLimit.truncated": truncated and not terminated}
    assert endings == {True, False}


def test_each_world_has_the_attributes_of_a_single_environment(envs):
    single = Env(ROOM)
    for name in ("action_space", "observation_space", "metadata", "render_mode", "spec", "frames"):
        assert envs.get_attr(name, [0, 2]) == [getattr(single, name)] * 2
    assert not envs.has_attr("action_masks")
    envs.seed(5)
    envs.reset()
    assert envs.get_attr("np_random_seed") == [5, 6, 7]
    envs.set_attr("label", "mine")
    envs.set_attr("label", "yours", 1)
    assert envs.env_method("get_wrapper_attr", "label") == ["mine", "yours", "mine"]


def test_a_method_acts_on_the_chosen_worlds(vec_env):
    options = {"render_mode": "rgb_array", "width": 48, "height": 32}
    envs, single = vec_env(ROOM, 4, **options), Env(ROOM, **options)
    before = envs.reset()
    [(observation, _)] = envs.env_method("reset", seed=9, indices=1)
    assert_array_equal(observation, single.reset(seed=9)[0])
    assert_array_equal(envs.env.batch.observe(), [before[0], observation, *before[2:]])
    assert_array_equal(envs.env_method("render", indices=[1]), [single.render()])
    assert_array_equal(envs.render()[:32, 48:], single.render())
    with refused("INVALID_ARGUMENT", "step together"):
        envs.env_method("step", [0, 0])
    with refused("INVALID_ARGUMENT", "close together"):
        envs.env_method("close", indices=0)


def test_options_hold_for_one_reset(envs):
    single = Env(ROOM)
    single.reset(seed=0)
    observation, *_ = single.step([1, 1])
    envs.set_options([{}, {"snapshot": single.batch.snapshot()}, {}])
    with refused("INVALID_ARGUMENT", "'difficulty'"):
        envs.set_options({"difficulty": 2})
    with refused("INVALID_ARGUMENT", "one, or 3"):
        envs.set_options([{}])
    assert (envs.reset() == observation).all(axis=1).tolist() == [False, True, False]
    assert not (envs.reset() == observation).all(axis=1).any()


def test_an_id_gives_that_environment(vec_env):
    envs = vec_env("worldfork/Hopper-v1", 2, max_episode_steps=7)
    [spec] = envs.get_attr("spec", 1)
    assert (spec.id, spec.max_episode_steps) == ("worldfork/Hopper-v1", 7)
    single = spec.make()
    envs.seed(3)
    assert_array_equal(envs.reset()[1], single.reset(seed=4)[0])
    assert_array_equal(envs.step(np.ones((2, 3)))[0][1], single.step(np.ones(3))[0])
