import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self
from uuid import uuid4

import numpy as np

from ._arguments import Doubles, FilePath, Flags, Floats, Ints, Json
from ._batch import TRACE_WIDTH, Batch
from ._errors import InvalidInputError, WorldforkError

if TYPE_CHECKING:
    import networkx

FILE_VERSION = 1


class Move(NamedTuple):
    """An action and the frames to hold it for."""

    action: Floats
    frames: int


@dataclass(frozen=True, eq=False)
class Futures:
    """Sampled futures, one entry per node. Node 0 is the root; parents come before children."""

    #: -1 for the root.
    parent: Ints
    #: Summed from the root.
    reward: Doubles
    terminal: Flags
    #: [node, agent, (x, y, z, whether it carries something)].
    trace: Floats

    def __len__(self) -> int:
        return len(self.parent)

    def to_networkx(self) -> "networkx.DiGraph[int]":
        """Edges point away from the root, and a node has its entry of every other array."""
        import networkx

        names = [field.name for field in fields(self) if field.name not in ("parent", "root")]
        rows = zip(*(getattr(self, name).tolist() for name in names), strict=True)
        graph: networkx.DiGraph[int] = networkx.DiGraph()
        graph.add_nodes_from(enumerate(dict(zip(names, row, strict=True)) for row in rows))
        graph.add_edges_from(zip(self.parent[1:].tolist(), range(1, len(self)), strict=True))
        return graph


@dataclass(frozen=True, eq=False)
class SearchTree(Futures):
    """The history of a Wave or of `explore`. From `root`, the moves to a node reach it exactly."""

    #: A snapshot.
    root: bytes
    #: A node keeps its id when others are pruned, but not its index.
    id: Ints
    #: The move that led to each node: [node, channel], and the frames really run.
    actions: Floats
    frames: Ints
    #: The virtual reward of the walker that each node continued.
    fitness: Doubles

    def path(self, node: int) -> list[Move]:
        """The moves from the root to the node with this index."""
        if not -len(self) <= node < len(self):
            raise WorldforkError("NOT_FOUND", f"There is no node {node} among {len(self)}.")
        moves = []
        node %= len(self)
        while node > 0:
            moves.append(Move(self.actions[node].copy(), int(self.frames[node])))
            node = int(self.parent[node])
        return [move for move in reversed(moves) if move.frames > 0]

    def replay(self, node: int, batch: Batch) -> None:
        """Puts every world of the batch into the state of the node with this index."""
        path = self.path(node)
        batch.restore(self.root)
        for action, frames in path:
            batch.step(np.tile(action, (batch.worlds, 1)), frames)

    def save(self, path: FilePath) -> None:
        """As an .npz file that needs no pickle, written whole or not at all."""
        arrays = {**vars(self), "root": np.frombuffer(self.root, np.uint8), "version": FILE_VERSION}
        draft = Path(path).with_name(f".{uuid4()}.part")
        try:
            with draft.open("xb") as file:
                np.savez_compressed(file, **arrays)
            draft.replace(path)
        except OSError as error:
            message = f"Cannot write {path}: {error.strerror}."
            raise WorldforkError("STORAGE_FAILED", message) from None
        finally:
            draft.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        def refusal(fault: object) -> WorldforkError:
            return InvalidInputError("INVALID_FILE", f"{path} is not a search tree: {fault}.")

        try:
            with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
                if not np.array_equal(stored["version"], FILE_VERSION):
                    raise ValueError(f"this release reads version {FILE_VERSION} only")
                arrays = {field.name: stored[field.name] for field in fields(cls)}
        except OSError as error:
            raise WorldforkError("NOT_FOUND", f"Cannot read {path}: {error.strerror}.") from None
        except (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise refusal(error) from None
        root, parent = arrays.pop("root"), arrays["parent"]
        if parent.ndim != 1 or any(array.shape[:1] != parent.shape for array in arrays.values()):
            raise refusal("its arrays differ in length")
        nodes = np.arange(len(parent))
        if parent.dtype.kind != "i" or ((parent >= 0) & (parent < nodes)).sum() != len(nodes) - 1:
            raise refusal("a node does not come after its parent")
        return cls(root=root.tobytes(), **arrays)


def _read_columns(reply: Json) -> Json:
    return reply | {
        "terminal": reply["terminal"].view(np.bool_),
        "trace": reply["trace"].reshape(len(reply["parent"]), -1, TRACE_WIDTH),
    }


def read_tree(reply: Json) -> SearchTree:
    actions = reply["actions"].reshape(len(reply["parent"]), -1)
    return SearchTree(**(_read_columns(reply) | {"root": bytes(reply["root"]), "actions": actions}))


def read_futures(reply: Json) -> Futures:
    return read_tree(reply) if "root" in reply else Futures(**_read_columns(reply))
