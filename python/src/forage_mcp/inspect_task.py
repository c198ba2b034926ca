"""forage as a task for Inspect: `inspect eval forage_mcp/forage --model MODEL -T suite=standard`."""

import functools
import math
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.event import SampleLimitEvent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams
from inspect_ai.util import StoreModel

from forage_mcp._transport import Json
from forage_mcp.server import NEXT_BATCH, CallRefused, Reply, Server, Session

_HOW_TO_PLAY = "Play by calling the tools, until the episode's status is no longer open."
_NO_CALL = "That reply called no tool, so nothing happened. The episode is still open: make a move."
_MOST_TURNS_WITHOUT_CALL = 5
_STOPS = {"model_length": "context_overflow", "max_tokens": "output_limit"}
_LIMITS = {"time": "timeout", "working": "timeout"}
_COUNTS = [
    "exploration_errors",
    "exploration_eligible_steps",
    "exploitation_errors",
    "exploitation_eligible_steps",
]


class Episode(StoreModel):
    """What a sample keeps of its episode. It is in Inspect's log, so `inspect score` needs no server."""

    session: str = ""
    handle: str = ""
    log: str = ""
    calls_without_step: int = 0
    failure: str | None = None
    score: Json | None = None


# The session of each sample in play. A scorer must be made of plain values, so it finds it here.
_sessions: dict[str, Session] = {}


@task
def forage(
    suite: str | None = None,
    world: str = "grid",
    log_dir: str | None = None,
    max_calls: int = 1000,
    **flags: Any,
) -> Task:
    """One sample for each map of a suite.

    Args:
        suite: A shipped suite's name, or a file. By default the world's own.
        world: "grid" or "voxel".
        log_dir: Where forage's logs go. By default a new folder in `logs/forage`.
        max_calls: An episode fails after this many calls that cost no step.
        flags: Other flags of `forage serve`, such as `memory="none"`, `limit=50` or `agent_name`.
    """
    logs = Path(log_dir or f"logs/forage/{datetime.now():%Y-%m-%dT%H-%M-%S}").expanduser().resolve()
    flags = {**flags, "suite": suite, "world": world, "log_dir": logs}
    with Server(**flags) as server:
        maps = server.maps
    if not maps:
        raise ValueError(f'The suite {suite!r} has no end. Write one with "forage generate".')

    @functools.cache
    def server_for(model: str) -> Server:
        return Server(**{"agent_name": f"inspect:{model}", **flags})

    return Task(
        dataset=[Sample(input="The first observation goes here.", id=map_id) for map_id in maps],
        setup=_setup(server_for, logs),
        solver=play(max_calls),
        cleanup=_set_apart,
        scorer=episode_score(),
        metadata={"forage_logs": str(logs)},
    )


def _setup(server_for: Callable[[str], Server], logs: Path) -> Solver:
    @solver
    def open_episode() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            server = server_for(str(state.model))
            session, episode = server.session(), state.store_as(Episode)
            reply = session.open(str(state.sample_id))
            assert reply.opened is not None
            episode.session, episode.handle = session.name, reply.opened["episode"]
            episode.log, episode.score = str(logs / f"{session.name}.jsonl"), reply.score
            if (text := reply.first_observation()) is None:
                state.completed = True
                return state
            _sessions[session.name] = session
            state.messages = [
                ChatMessageSystem(content=f"{server.rules} {_HOW_TO_PLAY}"),
                ChatMessageUser(content=[*_content_of(text, reply)]),
            ]
            state.tools = [_tool(one, session, state) for one in server.tools if one["name"] != NEXT_BATCH]
            return state

        return solve

    return open_episode()


def _content_of(text: str, reply: Reply) -> list[ContentText | ContentImage]:
    return [
        ContentText(text=text),
        *(ContentImage(image=f"data:image/png;base64,{png}") for png in reply.pictures),
    ]


def _tool(listing: Json, session: Session, state: TaskState) -> Tool:
    episode = state.store_as(Episode)

    async def execute(**kwargs: Any) -> str | list[ContentText | ContentImage]:
        if episode.score is not None:
            raise ToolError("The episode has ended.")
        try:
            reply = session.call(listing["name"], **kwargs)
        except CallRefused as refusal:
            raise ToolError(str(refusal)) from None
        if reply.steps:
            episode.calls_without_step -= 1
        if reply.score is not None:
            episode.score, state.completed = reply.score, True
        return _content_of(reply.text, reply) if reply.pictures else reply.text

    # The sample has one episode, so the model is offered no way to name it.
    schema = listing["inputSchema"]
    properties = {name: value for name, value in schema["properties"].items() if name != "episode"}
    parameters = ToolParams.model_validate({**schema, "properties": properties})
    return ToolDef(
        execute, listing["name"], listing["description"], parameters, parallel=False, max_output=0
    ).as_tool()


@solver
def play(max_calls: int = 1000) -> Solver:
    """Asks the model for moves until the episode ends, or the model cannot go on."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode, silent_turns = state.store_as(Episode), 0
        while episode.score is None and episode.failure is None and not state.completed:
            state = await generate(state, tool_calls="single")
            calls = (state.output.choices and state.output.message.tool_calls) or []
            # Counted here, since Inspect refuses some calls before they reach a tool.
            episode.calls_without_step += len(calls)
            silent_turns = 0 if calls else silent_turns + 1
            if episode.score is not None:
                break
            if state.output.choices and state.output.stop_reason == "content_filter":
                raise RuntimeError(
                    "The provider's content filter stopped the model, so this sample has no score."
                )
            if state.output.choices and state.output.stop_reason in _STOPS:
                episode.failure = _STOPS[state.output.stop_reason]
            elif silent_turns == _MOST_TURNS_WITHOUT_CALL:
                episode.failure = "no_action"
            elif episode.calls_without_step >= max_calls:
                episode.failure = "max_calls"
            elif not calls:
                state.messages.append(ChatMessageUser(content=_NO_CALL))
        return state

    return solve


async def _set_apart(state: TaskState) -> None:
    """Runs after the scorer. A sample with an error has no score, and must not count in forage either."""
    episode = state.store_as(Episode)
    session = _sessions.pop(episode.session, None)
    if episode.score is None and session is not None:
        session.server.interrupt([session])


def _pooled(part: str, whole: str | None = None) -> Metric:
    def pool(scores: list[SampleScore]) -> float:
        values = [cast(dict[str, float], sample.score.value) for sample in scores]
        total = sum(value[whole] for value in values) if whole else len(values)
        return sum(value[part] for value in values) / total if total else math.nan

    return pool


@metric(scores="unreduced")
def success() -> Metric:
    return _pooled("success")


@metric(scores="unreduced")
def exploration_error_rate() -> Metric:
    return _pooled("exploration_errors", "exploration_eligible_steps")


@metric(scores="unreduced")
def exploitation_error_rate() -> Metric:
    return _pooled("exploitation_errors", "exploitation_eligible_steps")


@scorer(metrics=[success(), exploration_error_rate(), exploitation_error_rate()])
def episode_score() -> Scorer:
    """The server's score of the sample's episode. One that the solver left open is the model's failure."""

    async def score(state: TaskState, target: Target) -> Score:
        episode = state.store_as(Episode)
        session = _sessions.get(episode.session)
        if episode.score is None and session is not None:
            episode.failure = episode.failure or _why_stopped()
            episode.score = session.end(episode.failure).score
        if episode.score is None:
            raise RuntimeError(f"The episode {episode.handle} was cut short by a fault, and has no score.")
        ending = episode.failure or episode.score["terminated_reason"]
        return Score(
            value={key: int(episode.score[key]) for key in ["success", *_COUNTS]},
            answer=ending,
            explanation=f'To watch it: forage replay "{episode.log}"',
            metadata={"episode": episode.handle, "log": episode.log, **episode.score},
        )

    return score


def _why_stopped() -> str:
    limits = [event.type for event in transcript().events if isinstance(event, SampleLimitEvent)]
    if limits[-1:] == ["operator"]:
        raise RuntimeError("An operator stopped the sample, which is no failure of the model's.")
    return _LIMITS.get(limits[-1], "turn_limit") if limits else "stopped_early"
