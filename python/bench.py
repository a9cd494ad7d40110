"""The Python side of bench/peers/python.js. Each line of input asks for one sample."""

import functools
import importlib
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import worldfork

#: Does some work, and returns how much.
Work = Callable[[], float]


def rollouts(scene: str, worlds: int, frames: int, actions: str) -> Work:
    """In frames. `actions` is a file of float32, [step][world][channel]."""
    batch = worldfork.Batch(json.loads(scene), worlds)
    steps = np.fromfile(actions, np.float32).reshape(-1, worlds, len(batch.scene.channels))

    def run() -> float:
        batch.reset()
        return sum(int(batch.step(held, frames).frames.sum()) for held in steps)

    return run


def stepping(envs: gymnasium.vector.VectorEnv[Any, Any, Any], step_seconds: float) -> Work:
    """In simulated seconds, under uniform actions. A step that only restarts a world counts 0."""
    envs.reset(seed=1)
    envs.action_space.seed(1)
    steps = [envs.action_space.sample() for _ in range(25)]

    def run() -> float:
        total = 0
        for actions in steps:
            _, _, terminated, truncated, _ = envs.step(actions)
            total += envs.num_envs - int((terminated | truncated).sum())
        return total * step_seconds

    return run


def cheetah(worlds: int) -> Work:
    """One frame to a step, which is a little shorter than a step of HalfCheetah."""
    envs = worldfork.VectorEnv("cheetah", worlds, frames=1)
    return stepping(envs, envs.batch.scene.dt)


def half_cheetah(worlds: int) -> Work:
    # Else each world warns of a deprecated key in Gymnasium's model, and leaves a log file here.
    importlib.import_module("mujoco").set_mju_user_warning(lambda _: None)
    envs = gymnasium.make_vec("HalfCheetah-v5", worlds, vectorization_mode="sync")
    assert isinstance(envs, gymnasium.vector.SyncVectorEnv)
    return stepping(envs, envs.get_attr("dt")[0])


def native(path: str, keyframe: int, steps: int, controls: str) -> Work:
    """In time steps, by `mujoco.rollout` on one thread. `controls` is a file of float32."""
    mujoco = importlib.import_module("mujoco")
    rollout = importlib.import_module("mujoco.rollout").rollout
    mujoco.set_mju_user_warning(lambda _: None)
    model = mujoco.MjModel.from_xml_path(path)
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, keyframe)
    fields = mujoco.mjtState.mjSTATE_FULLPHYSICS
    start = np.empty(mujoco.mj_stateSize(model, fields))
    mujoco.mj_getState(model, data, start, fields)
    control = np.fromfile(controls, np.float32).astype(float).reshape(-1, steps, model.nu)

    def run() -> float:
        states, _ = rollout(model, data, start, control)
        return len(states) * steps

    return run


def planning(planner: str, has_cost: bool) -> Work:
    """In frames simulated. The cost is a user's usual one: the reward, and a term of their own."""

    def cost(observations: Any, rewards: Any) -> Any:
        return 0.1 * np.square(observations[..., 6]) - rewards

    world = worldfork.Batch("racing")
    world.step([1, 0, 0], 60)
    start = world.snapshot()
    search = worldfork.Planner(world.scene, planner, walkers=256, cost=cost if has_cost else None)

    def run() -> float:
        search.reset()
        return search.plan(start).simulated_frames

    return run


@functools.cache
def prepare(name: str, *args: object) -> Work:
    workloads: list[Callable[..., Work]] = [rollouts, cheetah, half_cheetah, native, planning]
    return next(workload for workload in workloads if workload.__name__ == name)(*args)


for line in sys.stdin:
    milliseconds, *workload = json.loads(line)
    run = prepare(*workload)
    start, units = time.perf_counter(), 0.0
    while (seconds := time.perf_counter() - start) < milliseconds / 1000:
        units += run()
    print(units / seconds, flush=True)
