from typing import NamedTuple

from ._arguments import Flags, Floats, Ints


class StepResult(NamedTuple):
    """One entry for each world."""

    reward: Floats
    #: Frames really run: fewer than asked for once a world has ended.
    frames: Ints
    terminal: Flags
    #: Contacts that involve an agent, counted in every substep.
    contacts: Ints
    #: The reward term by term, [world, term], in the order of `scene.reward_terms`.
    terms: Floats


class _Pair(NamedTuple):
    totals: StepResult
    #: [world, step].
    step_rewards: Floats


class Rollout(_Pair):
    """It unpacks into `totals` and `step_rewards`. What was not asked for is empty."""

    #: After each step: [world, step, column].
    observations: Floats
    #: Where the agents are after each step: [world, step, agent, (x, y, z, carrying)].
    trace: Floats
    #: For a robot, whether each world has ended otherwise than its task wants. Else None.
    failed: Flags | None
