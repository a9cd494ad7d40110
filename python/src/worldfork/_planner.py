from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ._arguments import FilePath, Floats, Json, given, plain
from ._engine import Remote, Resource, call
from ._errors import WorldforkError
from ._objective import Cost, Objective
from ._reach import Reach, read_reach
from ._scene import SceneSource, as_scene, reference_to
from ._tree import Futures, Move, SearchTree, read_futures


@dataclass(frozen=True, eq=False)
class Plan:
    """The outcome of one decision. `action` and `frames` are those of the path's first move."""

    action: Floats
    frames: int
    #: The moves to execute before the next decision.
    path: list[Move]
    #: Frames run in all planning worlds.
    simulated_frames: int
    #: The best future that the search holds, if it keeps one, and the sum of its rewards.
    best_path: list[Move] | None
    best_reward: float | None
    #: How `wave-jump` chose its path.
    execution_mode: str | None


def list_planners() -> list[Json]:
    """The `id`, `title`, `description` and `settings` of each built-in planner."""
    return list(call("listPlanners"))


def _moves(path: list[Json]) -> list[Move]:
    return [Move(move["action"], move["frames"]) for move in path]


class Planner(Resource):
    """Turns a snapshot into actions, deterministically.

    As on the command line, `id` and the settings default to those that the scene recommends.
    With a `cost` it maximises minus that, in place of the reward. With `models` it plans on those
    scenes, and the setting `risk` says how their scores become one.
    """

    def __init__(
        self,
        scene: SceneSource,
        id: str | None = None,
        *,
        cost: Cost | None = None,
        models: Iterable[SceneSource] = (),
        plugins: Iterable[FilePath] = (),
        **settings: Any,
    ) -> None:
        self.scene = as_scene(scene, plugins)
        aim = self._objective = Objective(self.scene, cost, models, settings)
        arguments = [reference_to(self.scene), id, plain(aim.settings), *aim.arguments()]
        self._remote = Remote("createPlanner", *arguments)
        self.id: str = self._remote.call("id")
        #: Every setting that shapes the search, defaults included.
        self.settings: Json = self._remote.call("settings")
        #: Threads really in use.
        self.threads: int = self._remote.call("threads")

    def plan(self, snapshot: bytes, *, seed: int | None = None, futures: bool = False) -> Plan:
        """`begin`, `advance` to the end, and `result`."""
        self.begin(snapshot, seed=seed, futures=futures)
        while not self._remote.apply("search"):
            pass
        return self.result()

    def begin(self, snapshot: bytes, *, seed: int | None = None, futures: bool = False) -> None:
        """Starts a decision. With `futures`, a shooting planner keeps where its samples went."""
        self._remote.call("begin", snapshot, given(seed=seed, futures=futures))

    def advance(self) -> bool:
        """Does a small piece of the search. True once the search is complete."""
        return bool(self._remote.call("advance"))

    @property
    def progress(self) -> float:
        """The share of this decision's budget that is spent."""
        return float(self._remote.call("progress"))

    def result(self) -> Plan:
        """The plan so far. The search can go on afterwards."""
        plan = self._remote.call("result")
        best = plan.get("best")
        return Plan(
            action=plan["action"],
            frames=plan["frames"],
            path=_moves(plan["path"]),
            simulated_frames=plan["simulatedFrames"],
            best_path=best and _moves(best["path"]),
            best_reward=best and best["reward"],
            execution_mode=plan.get("executionMode"),
        )

    def futures(self) -> Futures:
        return read_futures(self._remote.call("futures"))

    def risk(self) -> float:
        """The share of 16 worlds that end under the plan's first move and a random one after it."""
        return float(self._remote.call("risk"))

    def reset(self) -> None:
        """Forgets the warm start and the current decision."""
        self._remote.call("reset")

    def checkpoint(self) -> bytes:
        """The whole search, for a planner with the same scene and settings."""
        return bytes(self._remote.call("checkpoint"))

    def restore(self, checkpoint: bytes) -> None:
        self._remote.call("restore", checkpoint)

    def tree(self) -> SearchTree:
        """A copy of the search tree of a Wave or of `explore`."""
        reply = self._explorer("tree") if self.id == "explore" else self._wave("tree")
        tree = reply and read_futures(reply)
        if not isinstance(tree, SearchTree):
            raise WorldforkError("NOT_FOUND", "With recording=0 the planner keeps no search tree.")
        return tree

    def wave_step(self) -> None:
        """Runs one more iteration of the Wave, whatever the horizon."""
        self._wave("step")

    def wave_figures(self) -> Json:
        """`iterations`, `deadRatio`, `cloned` and `evaporated`."""
        return dict(self._wave("figures"))

    def flood(self, snapshot: bytes, *, seed: int | None = None) -> Reach:
        """Floods the whole level with `explore`, whatever it pays. It also resets the planner."""
        return read_reach(self._explorer("flood", snapshot, given(seed=seed)))

    def explorer_figures(self) -> Json:
        """`stage`, `cells` and, if the best path wins a prize, `prizeFrames`."""
        return dict(self._explorer("figures"))

    def _explorer(self, method: str, *args: Any) -> Any:
        if self.id != "explore":
            raise WorldforkError("NOT_FOUND", f"Only explore floods a level; this is {self.id}.")
        return self._remote.call(f"explorer.{method}", *args)

    def _wave(self, method: str) -> Any:
        if not self._remote.apply("hasWave"):
            message = f"Only fmc-warm, fmc and wave-jump have a Wave; this is {self.id}."
            hint = "Plan with futures=True, and read futures()."
            raise WorldforkError("NOT_FOUND", message, hint=hint)
        return self._remote.call(f"wave.{method}")
