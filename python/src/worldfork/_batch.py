import dataclasses
import os
import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import (
    Bytes,
    FilePath,
    Floats,
    Ints,
    Json,
    as_actions,
    check_out,
    check_shape,
    fill,
    given,
    numbers,
    per_world,
    plain,
)
from ._engine import Profile, Remote, Resource
from ._errors import InvalidInputError, WorldforkError, invalid_argument
from ._results import Rollout, StepResult
from ._scene import SceneSource, as_scene, reference_to

Observation: TypeAlias = Literal["state", "sensors"]

TRACE_WIDTH = 4
#: The first fields of a block of a row that holds bodies.
MOTION_FIELDS = ["x", "y", "vx", "vy", "angle", "omega"]


class Batch(Resource):
    """Many worlds of one scene, stepped together. World i starts from `seed + i`."""

    #: The worlds at the moment when this process was forked.
    _inherited: Json | None = None

    def __init__(
        self,
        scene: SceneSource,
        worlds: int = 1,
        *,
        threads: int = 1,
        seed: int = 7,
        observation: Observation = "state",
        jitter: bool | None = None,
        plugins: Iterable[FilePath] = (),
    ) -> None:
        self.scene = as_scene(scene, plugins)
        self._options = given(
            worlds=worlds, threads=threads, seed=seed, observation=observation, jitter=jitter
        )
        self._open()

    def step(
        self,
        actions: ArrayLike,
        frames: ArrayLike = 1,
        sources: ArrayLike | None = None,
        *,
        out: StepResult | None = None,
    ) -> StepResult:
        """Holds `actions` ([world, channel]) for `frames`: one count for all, or one for each.

        With `sources` it forks and steps at once: world i continues old world `sources[i]`.
        A batch of one world also takes a bare action. `out` is an earlier result to overwrite.
        """
        held = numbers("actions", actions)
        if self.worlds == 1 and held.ndim == 1:
            held = held[np.newaxis]
        held = as_actions(held, (self.worlds, len(self.scene.channels)), "worlds × channels")
        if out is not None:
            self._check_result(out)
        reply = self._live.call("step", held, self._frames(frames), self._sources(sources))
        result = self._result(reply)
        return result if out is None else StepResult._make(map(fill, out, result))

    def rollout(
        self,
        actions: ArrayLike,
        frames: ArrayLike = 1,
        sources: ArrayLike | None = None,
        *,
        observe: bool | Observation = False,
        trace: bool = False,
    ) -> Rollout:
        """Runs `actions` ([world, step, channel]) in one call.

        Returns the totals, and the reward of each step as [world, step]. `observe` and `trace`
        add what those methods would give after each step; `observe` may name the other set.
        """
        held = numbers("actions", actions)
        steps = held.shape[1] if held.ndim == 3 else 1
        shape = (self.worlds, steps, len(self.scene.channels))
        held = as_actions(held, shape, "worlds × steps × channels")
        options = given(steps=steps, frames=self._frames(frames), sources=self._sources(sources))
        reply = self._live.call("rollout", held, options | {"observe": observe, "trace": trace})
        rollout = Rollout(self._result(reply), reply["stepRewards"].reshape(self.worlds, steps))
        rollout.observations = reply["observations"].reshape(self.worlds, steps, -1)
        rollout.trace = reply["trace"].reshape(self.worlds, steps, -1, TRACE_WIDTH)
        rollout.failed = reply["failed"].view(np.bool_) if "failed" in reply else None
        return rollout

    def gather(self, sources: ArrayLike) -> None:
        """World i becomes a copy of old world `sources[i]`, all at once."""
        self._live.call("gather", per_world("sources", sources, self.worlds))

    def reset(self, seed: int | None = None, world: int | None = None) -> None:
        """Starts world i from `seed + i`, or only `world` from `seed`."""
        self._live.call("reset", seed, world)

    def observe(self, out: Floats | None = None) -> Floats:
        """[world, column], with the columns named in `observation_names`."""
        return fill(out, self._live.call("observe").reshape(self.worlds, -1))

    def trace(self, out: Floats | None = None) -> Floats:
        """Where the agents are, for drawing: [world, agent, (x, y, z, carrying)]."""
        return fill(out, self._live.call("trace").reshape(self.worlds, -1, TRACE_WIDTH))

    def snapshot(self, world: int = 0) -> bytes:
        """One world as self-checking bytes."""
        return bytes(self._live.call("snapshot", world))

    def restore(self, snapshot: bytes, world: int | None = None) -> None:
        """Puts a snapshot into every world, or only into `world`."""
        self._live.call("restore", snapshot, world)

    def adopt(self, snapshot: bytes, world: int | None = None) -> None:
        """Like `restore`, from a scene of this structure with other numbers, rewards or engine."""
        self._live.call("adopt", snapshot, world)

    def hash(self, world: int = 0) -> str:
        return str(self._live.call("hash", world))

    def inspect(self, world: int = 0) -> Json:
        """`frame`, `terminal`, `bodies`, `metrics`, and the kind's own fields."""
        return dict(self._live.call("inspect", world))

    def command(self, command: Mapping[str, Any], world: int = 0) -> Any:
        """Sends a push, a query or the like to one world, and returns its answer."""
        return self._live.call("command", plain(command), world)

    def render(self, world: int = 0, *, width: int = 640, height: int = 480) -> Bytes:
        """A plain picture of one world, as [row, column, RGB]."""
        scene = reference_to(self.scene)
        pixels: Bytes = self._live.apply("render", scene, world, [width, height])
        return pixels.reshape(height, width, 3)

    def get_states(self, out: Bytes | None = None) -> Bytes:
        """A copy of the raw rows, [world, byte]. Their layout may differ between releases."""
        return fill(out, self._packed.call("getStates").reshape(self.worlds, -1))

    def set_states(self, states: Bytes) -> None:
        """Refuses a value that the engine could not have written, such as NaN."""
        self._packed.call("setStates", self._rows(states))

    def kinematics(self, states: Bytes, stage: int = 0) -> Floats | Ints:
        """An editable view of `states`: [world, body, (x, y, vx, vy, angle, omega)].

        In locomotion these are the links of one stage, as int32 in units of 1/65536.
        """
        rows = self._rows(states)
        start = found = 0
        for block in self._layout:
            fields = block["fields"]
            end = start + 4 * block["count"] * len(fields)
            if [field["name"] for field in fields[:6]] == MOTION_FIELDS:
                if found == stage:
                    words = rows[:, start:end].view(f"{fields[0]['type'][0]}4")
                    return words.reshape(self.worlds, block["count"], len(fields))[..., :6]
                found += 1
            start = end
        raise invalid_argument("stage", stage, "the index of one of the scene's stages")

    def serialize(self) -> bytes:
        """All worlds as self-checking bytes that later releases can read."""
        return bytes(self._packed.call("serialize"))

    def deserialize(self, data: bytes) -> None:
        self._packed.call("deserialize", data)

    def profile(self, *, reset: bool = False) -> Profile:
        """What the calls so far have cost. `reset` starts the counters again."""
        counters = dataclasses.replace(self._remote.profile)
        if reset:
            self._remote.profile = Profile()
        return counters

    def close(self) -> None:
        self._inherited = None
        _open_batches.discard(self)
        super().close()

    def __repr__(self) -> str:
        return f"<Batch of {self.worlds} × {self.scene.name!r}>"

    def __getstate__(self) -> Json:
        saved = self._live.apply("saveWorlds")
        return {"scene": self.scene, "options": self._options, "worlds": list(map(bytes, saved))}

    def __setstate__(self, state: Json) -> None:
        self.scene, self._options = state["scene"], state["options"]
        self._open()
        self._remote.apply("loadWorlds", state["worlds"])

    def _open(self) -> None:
        self._remote = Remote("createBatch", reference_to(self.scene), self._options)
        self._inherited = None
        facts = self._remote.apply("describeBatch")
        self.worlds: int = facts["worlds"]
        #: Threads really in use.
        self.threads: int = facts["threads"]
        self.observation_names: tuple[str, ...] = tuple(facts["observationNames"])
        self._row_bytes: int = facts.get("rowBytes", 0)
        self._layout: list[Json] = facts.get("rowLayout", [])
        self._remote.profile = Profile()
        _open_batches.add(self)

    @property
    def _live(self) -> Remote:
        if self._inherited and self._remote.engine.end:
            self.__setstate__(self._inherited)
        return self._remote

    @property
    def _packed(self) -> Remote:
        self._check_packed()
        return self._live

    def _check_packed(self) -> None:
        if not self._row_bytes:
            message = f"The worlds of a {self.scene.kind} scene are not rows of a fixed size."
            raise InvalidInputError("INVALID_ARGUMENT", message, hint="Use snapshot and restore.")

    def _rows(self, states: Bytes) -> Bytes:
        self._check_packed()
        if not isinstance(states, np.ndarray) or states.dtype != np.uint8:
            found = getattr(states, "dtype", type(states).__name__)
            raise invalid_argument("states", found, "the uint8 array that get_states gives")
        check_shape("states", states, (self.worlds, self._row_bytes), "worlds × bytes")
        return states

    def _frames(self, frames: ArrayLike) -> object:
        counts = numbers("frames", frames, "iu")
        return per_world("frames", counts, self.worlds) if counts.ndim else int(counts)

    def _sources(self, sources: ArrayLike | None) -> object:
        return None if sources is None else per_world("sources", sources, self.worlds)

    def _check_result(self, out: StepResult) -> None:
        if not isinstance(out, StepResult):
            raise invalid_argument("out", f"a {type(out).__name__}", "an earlier step's result")
        types = (np.float32, np.int32, np.bool_, np.int32, np.float32)
        shapes = [(self.worlds,)] * 4 + [(self.worlds, len(self.scene.reward_terms))]
        for name, array, dtype, shape in zip(out._fields, out, types, shapes, strict=True):
            check_out(f"out.{name}", array, dtype, shape)

    def _result(self, reply: Json) -> StepResult:
        self._remote.profile.frames += int(reply["frames"].sum())
        terminal, terms = reply["terminal"].view(np.bool_), reply["terms"].reshape(self.worlds, -1)
        return StepResult(reply["reward"], reply["frames"], terminal, reply["contacts"], terms)


_open_batches = weakref.WeakSet[Batch]()


def _before_fork() -> None:
    """A fork copies Python's memory but not the engine's, so the worlds cross over in the first."""
    for batch in list(_open_batches):
        if not batch._remote.engine.end:
            with suppress(WorldforkError):
                batch._inherited = batch.__getstate__()


def _after_fork_in_parent() -> None:
    for batch in list(_open_batches):
        if not batch._remote.engine.end:
            batch._inherited = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork_in_parent)
