from dataclasses import dataclass

import numpy as np

from ._arguments import Doubles, Ints, Json
from ._tree import Move, SearchTree, read_tree


@dataclass(frozen=True, eq=False)
class Reach:
    """The cells that a flood has reached, in the order in which it found them."""

    #: [cell, number]: x, y, z and the carrying flag of each agent, or the `cell_columns`.
    places: Doubles
    #: The side of a cell, for each number of a place.
    cell_size: Doubles
    #: The index in `tree` of the best way into each cell, and what that way takes and earns.
    nodes: Ints
    frames: Ints
    reward: Doubles
    #: True if new cells had long stopped coming; False if `flood_frames` or the memory ran out.
    complete: bool
    simulated_frames: int
    tree: SearchTree

    def __len__(self) -> int:
        return len(self.nodes)

    def path(self, cell: int) -> list[Move]:
        """The moves from the root into the cell with this index."""
        return self.tree.path(int(self.nodes[cell]))


def read_reach(reply: Json) -> Reach:
    cells, tree = reply["cells"], read_tree(reply["tree"])
    return Reach(
        places=np.array([cell["place"] for cell in cells], np.float64),
        cell_size=np.array(reply["cellSize"], np.float64),
        nodes=np.searchsorted(tree.id, [cell["id"] for cell in cells]).astype(np.int32),
        frames=np.array([cell["frames"] for cell in cells], np.int32),
        reward=np.array([cell["reward"] for cell in cells], np.float64),
        complete=reply["complete"],
        simulated_frames=reply["simulatedFrames"],
        tree=tree,
    )
