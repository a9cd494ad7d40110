import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import FilePath, absolute, given, plain
from ._engine import Remote, call
from ._objective import Cost, Objective
from ._scene import SceneSource, as_scene, reference_to


def make_dataset(
    scene: SceneSource,
    planner: str | None = None,
    *,
    episodes: int = 20,
    seconds: float | None = None,
    out: FilePath | None = None,
    cost: Cost | None = None,
    models: Iterable[SceneSource] = (),
    plugins: Iterable[FilePath] = (),
    **settings: Any,
) -> dict[str, NDArray[Any]]:
    """The arrays that `worldfork dataset` writes: runs from varied starts, with a row per frame.

    Episode i is the `Run` with `seed + i`, in the rows from `episode_starts[i]` up to
    `episode_ends[i]`. `out` is an .npz file to keep them in.
    """
    world = as_scene(scene, plugins)
    objective = Objective(world, cost, models, settings)
    options = given(
        planner=planner, episodes=episodes, seconds=seconds, settings=plain(objective.settings)
    )
    with tempfile.TemporaryDirectory() as folder:
        path = absolute(Path(folder, "episodes.npz") if out is None else out)
        call("checkWritable", path)
        arguments = [reference_to(world), options, *objective.arguments()]
        with closing(Remote("startDataset", *arguments)) as dataset:
            while not dataset.apply("advanceDataset"):
                pass
            dataset.apply("writeDataset", path)
        with np.load(path) as arrays:
            return dict(arrays)
