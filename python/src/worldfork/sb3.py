"""Stable-Baselines3 takes no Gymnasium `VectorEnv`, so here is its own. Needs the extra `sb3`."""

import re
from dataclasses import replace
from typing import Any, NoReturn, Unpack, cast

import gymnasium
import numpy as np
from gymnasium import Wrapper
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

try:
    from stable_baselines3.common.vec_env import base_vec_env as base
except ModuleNotFoundError as error:
    error.add_note("worldfork.sb3 needs Stable-Baselines3: pip install stable-baselines3")
    raise

from ._arguments import Bytes, Floats, Json
from ._episodes import NO_LIMIT, EnvOptions, reset_options
from ._errors import invalid_argument
from ._scene import SceneSource
from ._vector import VectorEnv

__all__ = ["VecEnv"]

ID = r"worldfork/\w+(-v\d+)?"


class VecEnv(base.VecEnv):
    """One call into the engine for each step. `scene` may also be an id: `worldfork/Hopper-v1`.

    It answers as Stable-Baselines3's `DummyVecEnv` does over as many `Env`s.
    """

    def __init__(
        self, scene: SceneSource, num_envs: int = 1, **options: Unpack[EnvOptions]
    ) -> None:
        mode, spec = AutoresetMode.SAME_STEP, None
        if isinstance(scene, str) and re.fullmatch(ID, scene):
            made = gymnasium.make_vec(scene, num_envs, autoreset_mode=mode, **options)
            self.env, spec = cast(VectorEnv, made), _single_spec(made, options)
        else:
            self.env = VectorEnv(scene, num_envs, autoreset_mode=mode, **options)
        self._worlds = [_World(self.env, world, spec) for world in range(num_envs)]
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)
        self.metadata = self._worlds[0].metadata

    def set_options(self, options: list[Json] | Json | None = None) -> None:
        """The options of `Env.reset`, for the next `reset`: one dict for all, or one for each."""
        each = options if isinstance(options, list | tuple) else [options] * self.num_envs
        if len(each) != self.num_envs:
            raise invalid_argument("options", f"{len(each)} of them", f"one, or {self.num_envs}")
        checked = [dict(reset_options(one)) for one in each]
        self.env._episodes.check_snapshots([one.get("snapshot") for one in checked])
        super().set_options(checked)

    def reset(self) -> Floats:
        snapshots = [options.get("snapshot") for options in self._options]
        observations, _ = self.env.reset(seed=self._seeds, options={"snapshot": snapshots})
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
        return (
            self.env_method("render") if self.render_mode == "rgb_array" else [None] * self.num_envs
        )

    def get_attr(self, attr_name: str, indices: base.VecEnvIndices = None) -> list[Any]:
        """What a world lacks is looked up in `env`, which they share."""
        worlds = self._chosen(indices)
        return [getattr(one if hasattr(one, attr_name) else self.env, attr_name) for one in worlds]

    def set_attr(self, attr_name: str, value: Any, indices: base.VecEnvIndices = None) -> None:
        for world in self._chosen(indices):
            setattr(world, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: base.VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        worlds = self._chosen(indices)
        if method_name == "close" and len(set(worlds)) < self.num_envs:
            raise invalid_argument("indices", indices, "all the worlds, which close together")
        methods = self.get_attr(method_name, [world.index for world in worlds])
        return [method(*args, **kwargs) for method in methods]

    def env_is_wrapped(
        self, wrapper_class: type[Wrapper[Any, Any, Any, Any]], indices: base.VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._chosen(indices)]

    def _chosen(self, indices: base.VecEnvIndices) -> list["_World"]:
        return [self._worlds[index] for index in self._get_indices(indices)]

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


def _single_spec(envs: gymnasium.vector.VectorEnv[Any, Any, Any], options: EnvOptions) -> EnvSpec:
    """The spec from which `gymnasium.make` gives one of the worlds of `envs`."""
    assert envs.spec
    spec = gymnasium.spec(envs.spec.id)
    kwargs = {**spec.kwargs, **options}
    limit = kwargs.pop("max_episode_steps", spec.max_episode_steps)
    return replace(spec, kwargs=kwargs, max_episode_steps=None if limit == NO_LIMIT else limit)


class _World(gymnasium.Env[Floats, ArrayLike]):
    """One world as a single environment: what `get_attr`, `set_attr` and `env_method` reach."""

    def __init__(self, envs: VectorEnv, index: int, spec: EnvSpec | None) -> None:
        self._envs, self.index, self.spec = envs, index, spec
        self.batch, self.frames, self.render_mode = envs.batch, envs.frames, envs.render_mode
        self.observation_space = envs.single_observation_space
        self.action_space = envs.single_action_space
        self.metadata = envs._episodes.display.metadata()

    @property
    def np_random(self) -> np.random.Generator:
        return self._envs._generator(self.index)

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._envs._set_generator(self.index, value)

    @property
    def np_random_seed(self) -> int:
        # -1 is Gymnasium's word for a seed that it does not know.
        return getattr(self.np_random.bit_generator.seed_seq, "entropy", -1)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Floats, Json]:
        mask = np.arange(self._envs.num_envs) == self.index
        if not self._envs._episodes.has_begun:
            self._envs.reset()
        observations, info = self._envs.reset(
            seed=[seed if chosen else None for chosen in mask],
            options={**reset_options(options), "reset_mask": mask},
        )
        return observations[self.index], info

    def step(self, action: ArrayLike) -> NoReturn:
        raise invalid_argument("method_name", "step", "VecEnv.step: the worlds step together")

    def scene_action(self, action: ArrayLike) -> Floats:
        return self._envs._episodes.scene_action(action)

    def render(self) -> Any:
        return self._envs._episodes.display.render(self.index)

    def close(self) -> None:
        self._envs.close()
