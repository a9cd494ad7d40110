import importlib
import importlib.util
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import ROOM, random_actions, refused

from worldfork import Env


@pytest.fixture
def envs(monkeypatch):
    # The real base class needs no PyTorch, but the __init__.py of the packages above it do.
    for name in ("", ".common", ".common.vec_env"):
        spec = importlib.util.find_spec(f"stable_baselines3{name}")
        monkeypatch.setitem(sys.modules, spec.name, importlib.util.module_from_spec(spec))
    return importlib.import_module("worldfork.sb3").VecEnv(ROOM, 3, max_episode_steps=9)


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


def test_all_worlds_share_their_attributes(envs):
    assert envs.get_attr("frames", [0, 2]) == [6, 6]
    assert not envs.has_attr("action_masks")
    envs.set_attr("label", "mine")
    assert envs.env_method("__getattribute__", "label") == ["mine"] * 3
    with refused("INVALID_ARGUMENT", "indices"):
        envs.set_attr("label", "yours", 1)
