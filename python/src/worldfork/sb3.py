"""Stable-Baselines3 takes no Gymnasium `VectorEnv`, so here is its own. Needs the extra `sb3`."""

from typing import Any, Unpack

import numpy as np
from gymnasium import Wrapper
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

try:
    from stable_baselines3.common.vec_env import base_vec_env as base
except ModuleNotFoundError as error:
    error.add_note("worldfork.sb3 needs Stable-Baselines3: pip install stable-baselines3")
    raise

from ._arguments import Bytes, Floats, Json
from ._episodes import EnvOptions
from ._errors import invalid_argument
from ._scene import SceneSource
from ._vector import VectorEnv

__all__ = ["VecEnv"]


class VecEnv(base.VecEnv):
    """One call into the engine for each step. All worlds share the attributes of `env`."""

    def __init__(
        self, scene: SceneSource, num_envs: int = 1, **options: Unpack[EnvOptions]
    ) -> None:
        self.env = VectorEnv(scene, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)
        self.metadata = self.env.metadata

    def reset(self) -> Floats:
        observations, _ = self.env.reset(seed=self._seeds)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> base.VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self.env.step(self._actions)
        dones = terminated | truncated
        infos = self._each_info(info)
        if dones.any():
            finals = self._each_info(info["final_info"])
            for world in np.flatnonzero(dones).tolist():
                infos[world] = finals[world] | {
                    "terminal_observation": info["final_obs"][world],
                    "TimeLimit.truncated": not terminated[world],
                }
        return observations, rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> list[Bytes | None]:
        return list(self.env.render() or [None] * self.num_envs)

    def get_attr(self, attr_name: str, indices: base.VecEnvIndices = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: base.VecEnvIndices = None) -> None:
        self._check_all(indices)
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: base.VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        self._check_all(indices)
        return [getattr(self.env, method_name)(*args, **kwargs)] * self.num_envs

    def env_is_wrapped(
        self, wrapper_class: type[Wrapper[Any, Any, Any, Any]], indices: base.VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _check_all(self, indices: base.VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise invalid_argument(
                "indices", indices, "all the worlds, which share one environment"
            )

    def _each_info(self, info: Json) -> list[Json]:
        """From a dict of columns to a dict for each world."""
        if "contacts" not in info:
            return [{} for _ in range(self.num_envs)]
        names = self.env.batch.scene.reward_terms
        rows = np.column_stack([info["contacts"], *(info["reward_terms"][name] for name in names)])
        return [
            {
                "reward_terms": dict(zip(names, terms, strict=True)),
                "contacts": int(contacts),
                "TimeLimit.truncated": False,
            }
            for contacts, *terms in rows.tolist()
        ]
