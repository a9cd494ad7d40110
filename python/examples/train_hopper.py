"""Trains Stable-Baselines3's PPO to run, and measures how far it gets from starts it never saw.

python train_hopper.py [--id worldfork/Walker-v1] [--steps N] [--seed N] [--record hop.wfr]
"""

import argparse
import time
from typing import cast

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import worldfork
from worldfork.sb3 import VecEnv

TEST_SEEDS = range(10_000, 10_020)
GAMMA = 0.98


def run(name: str, model: PPO, scaler: VecNormalize, seed: int, record: str | None) -> list[float]:
    """The metres of one episode, and 1 if it ended in a fall."""
    with gymnasium.make(name) as wrapped:
        env = cast(worldfork.Env, wrapped.unwrapped)
        observation, _ = wrapped.reset(seed=seed)
        start, actions, is_over = env.batch.snapshot(), [], False
        while not is_over:
            action, _ = model.predict(scaler.normalize_obs(observation), deterministic=True)
            observation, _, terminated, truncated, _ = wrapped.step(action)
            actions.append(env.scene_action(action))
            is_over = terminated or truncated
        metrics = env.batch.inspect()["metrics"]
    if record:
        with worldfork.Run(env.batch.scene, "none", start=start, record=record) as replay:
            for action in actions:
                replay.step(action, env.frames)
    return [metrics["distance"], metrics["falls"]]


def describe(name: str, model: PPO, scaler: VecNormalize, record: str | None = None) -> str:
    last = TEST_SEEDS[-1]
    runs = [run(name, model, scaler, seed, record if seed == last else None) for seed in TEST_SEEDS]
    metres, falls = np.transpose(runs)
    spread = f"{metres.min():.1f} to {metres.max():.1f}"
    return f"a mean of {metres.mean():.1f} m ({spread}), and {falls.sum():.0f} of {len(runs)} fall."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--id", default="worldfork/Hopper-v1")
    parser.add_argument("--steps", type=int, default=500_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--record", help="a file for the last test run, which the Lab can play")
    options = parser.parse_args()
    torch.set_num_threads(1)
    envs = VecEnv(options.id, 64)
    scaler = VecNormalize(VecMonitor(envs), gamma=GAMMA)
    model = PPO(
        "MlpPolicy",
        scaler,
        n_steps=64,
        batch_size=512,
        n_epochs=5,
        gamma=GAMMA,
        learning_rate=1e-3,
        policy_kwargs={"log_std_init": -0.5},
        seed=options.seed,
        device="cpu",
        verbose=1,
    )
    print(f"Before: {describe(options.id, model, scaler)}")
    wall, cpu = time.perf_counter(), time.process_time()
    model.learn(options.steps, log_interval=25)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    engine = envs.env.batch.profile().engine_seconds
    print(
        f"Trained in {wall:.0f} s: {cpu:.0f} s of Python's CPU time, {engine:.0f} s in the engine."
    )
    print(f"After: {describe(options.id, model, scaler, options.record)}")


if __name__ == "__main__":
    main()
