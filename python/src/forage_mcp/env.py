"""Gymnasium environments: one, or many on one server."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from forage_mcp._program import ForageError, flags_of
from forage_mcp._spaces import Observation, observation_of, observation_space_of
from forage_mcp._transport import Json
from forage_mcp.server import INTERRUPTED, Call, MapChoice, Reply, Server

Action = SupportsIndex | str
Maps = Mapping[str, Any] | Sequence[str] | str
Step = tuple[Observation, float, bool, bool, Json]

_MOST_DRAWS = 100
_LONGEST_LOGGED_ACTION = 200


class ForageEnv(gymnasium.Env[Observation, Action]):
    """A partly seen map, with a reward for each step. Only the observation is for the policy to see.

    Args:
        maps: What `reset` draws from: the levels of generated maps, such as `{"tasks": "easy"}`, or ids in
            the suite. By default all of the suite, or with no suite, generated maps of medium levels.
        server: A server to share, or the URL of one. By default the environment starts its own.
        options: Those of `Server`, such as `suite`, `exclude`, `memory`, `log_dir` and `agent_name`.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        maps: Maps | None = None,
        *,
        server: Server | str | None = None,
        world: str | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.server = _server_for(server, world, options)
        self._owns_server = self.server is not server
        self.session = self.server.session()
        self._maps = [maps] if isinstance(maps, str) else (self.server.maps or {}) if maps is None else maps
        self._seed: int | None = None
        self._drawn = 0
        self._is_open = self._has_moved = False
        self._shown: tuple[str, list[str]] | None = None

        #: The direction word of each action's number.
        self.actions = self.server.actions
        #: A system prompt for a language model.
        self.rules = f"{self.server.rules} Reply with one word, which is one of: {', '.join(self.actions)}."
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = observation_space_of(self.server)
        modes = ["ansi", "rgb_array"] if self.server.picture else ["ansi"]
        self.metadata = {**self.metadata, "render_modes": modes}
        self.render_mode = render_mode
        if render_mode not in (None, *modes):
            raise ValueError(
                f"render_mode cannot be {render_mode!r} in this world. Use {' or '.join(modes)}."
            )
        if self._maps == []:
            raise ValueError("maps is empty. Give some ids, or leave it out.")

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observation, Json]:
        """Opens the next map, or `options["map"]`: an id in the suite, or the options of a generated map."""
        [reply] = self.server.send([self._opening(seed, options)])
        return self._opened(reply, options)

    def step(self, action: Action) -> Step:
        """Plays an action's number, or a model's reply. Text that is no direction wastes a step."""
        [reply] = self.server.send([self._move(action)])
        return self._moved(reply)

    def give_up(self) -> Json:
        """Ends the episode as a failure. The `return` in its score is charged for the unspent steps."""
        self._require_open()
        score = self.session.end().score
        self._is_open = False
        assert score is not None
        return score

    def set_apart(self, fault: str = "provider_error") -> None:
        """Ends the episode through no doing of the agent's. It then counts in no figure."""
        self._require_open()
        self.session.end(fault)
        self._is_open = False

    def render(self) -> Any:
        if self.render_mode is None or self._shown is None:
            return None
        observation = observation_of(*self._shown) if self.render_mode == "rgb_array" else self._shown[0]
        return observation if isinstance(observation, str) else observation["image"]

    def close(self) -> None:
        """An episode in play is logged as interrupted, and so counts in no figure."""
        self._is_open = False
        self.server.interrupt([self.session])
        if self._owns_server:
            self.server.close()

    def _opening(self, seed: int | None, options: Json | None) -> Call:
        super().reset(seed=seed)
        if unknown := set(options or {}) - {"map"}:
            raise ValueError(f'reset has no option {unknown.pop()!r}. Its one option is "map".')
        if seed is not None:
            self._seed, self._drawn = seed, 0
        picked = (options or {}).get("map")
        # Wrappers and checkers reset twice in a row, and an agent that was never asked has given nothing up.
        ending = "gave_up" if self._has_moved else INTERRUPTED
        return self.session.opening(self._draw() if picked is None else picked, ending)

    def _draw(self) -> MapChoice:
        if not isinstance(self._maps, Mapping):
            return self._maps[int(self.np_random.integers(len(self._maps)))]
        if self._seed is None:
            self._seed = self.np_random_seed
        self._drawn += 1
        return {"seed": str(self._seed), "index": self._drawn - 1, **self._maps}

    def _opened(self, reply: Reply, options: Json | None = None) -> tuple[Observation, Json]:
        info = {"given_up": reply.score} if self._is_open and self._has_moved else {}
        self._is_open = self._has_moved = False
        draws_left = _MOST_DRAWS if (options or {}).get("map") is None else 0
        while (text := reply.first_observation()) is None:
            if draws_left == 0:
                raise ForageError("The map is won at its start, or has no steps to play. Choose another.")
            reply, draws_left = self.session.open(self._draw()), draws_left - 1
        assert reply.opened is not None
        self._is_open, self._shown = True, (text, reply.pictures)
        # Gymnasium's wrappers keep "episode" for their statistics.
        opened = {"episode_id" if key == "episode" else key: value for key, value in reply.opened.items()}
        return observation_of(text, reply.pictures), {**opened, **info}

    def _move(self, action: Action) -> Call:
        self._require_open()
        if isinstance(action, str):
            word = action.strip().lower()
            # The server would take "" or "null" for a missing argument, which costs no step.
            direction = word if word in self.actions else f"not a move: {action[:_LONGEST_LOGGED_ACTION]}"
        elif 0 <= operator.index(action) < len(self.actions):
            direction = self.actions[action]
        else:
            raise InvalidAction(
                f"The action cannot be {action}. Use 0 to {len(self.actions) - 1}, or a word."
            )
        return Call(self.session.name, "move", {"direction": direction}, {})

    def _moved(self, reply: Reply) -> Step:
        [verdict] = reply.steps
        reward = float(verdict.pop("reward"))
        self._has_moved, self._shown = True, (reply.text, reply.pictures)
        observation = observation_of(reply.text, reply.pictures)
        if reply.score is None:
            return observation, reward, False, False, {"verdict": verdict}
        self._is_open = False
        won = reply.score["success"]
        return observation, reward, won, not won, {"verdict": verdict, "score": reply.score}

    def _require_open(self) -> None:
        if not self._is_open:
            raise ResetNeeded("No episode is open. Call reset() first.")


class ForageVectorEnv(VectorEnv[Any, Any, Any]):
    """Many environments on one server, all stepped in one round trip. It takes the arguments of `ForageEnv`.

    An episode that ends is reset by the next step, whose action for it is ignored.
    """

    def __init__(
        self,
        num_envs: int = 1,
        maps: Maps | None = None,
        *,
        server: Server | str | None = None,
        world: str | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs cannot be {num_envs}. Use 1 or more.")
        self.server = _server_for(server, world, options)
        self._owns_server = self.server is not server
        self.envs = [ForageEnv(maps, server=self.server, render_mode=render_mode) for _ in range(num_envs)]
        first = self.envs[0]
        self.num_envs, self.render_mode = num_envs, render_mode
        self.actions, self.rules = first.actions, first.rules
        self.metadata = {**first.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_action_space = first.action_space
        self.single_observation_space = first.observation_space
        self.action_space = batch_space(first.action_space, num_envs)
        self.observation_space = batch_space(first.observation_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Any, Json]:
        """The seeds are `seed`, `seed + 1` and so on. `options["map"]` is one map for all, or a list."""
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        seeds = self._one_each("seed", [None] * self.num_envs if seed is None else seed)
        picked = (options or {}).get("map")
        maps = self._one_each("map", picked if isinstance(picked, list | tuple) else [picked] * self.num_envs)
        each = [{**(options or {}), "map": map} for map in maps]
        replies = self.server.send(list(map(ForageEnv._opening, self.envs, seeds, each)))
        observations, infos = zip(*map(ForageEnv._opened, self.envs, replies, each), strict=True)
        return _stacked(observations), _merged(infos)

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], NDArray[np.bool], NDArray[np.bool], Json]:
        if self.envs[0]._shown is None:
            raise ResetNeeded("No episode is open. Call reset() first.")
        actions = self._one_each("action", actions)
        calls = [
            env._move(action) if env._is_open else env._opening(None, None)
            for env, action in zip(self.envs, actions, strict=True)
        ]
        steps = map(_step_or_reset, self.envs, self.server.send(calls))
        observations, rewards, terminated, truncated, infos = zip(*steps, strict=True)
        return (
            _stacked(observations),
            np.array(rewards),
            np.array(terminated),
            np.array(truncated),
            _merged(infos),
        )

    def render(self) -> Any:
        return tuple(env.render() for env in self.envs)

    def close_extras(self, **_: Any) -> None:
        # Gymnasium also closes an environment whose __init__ has failed.
        if not hasattr(self, "envs"):
            return
        self.server.interrupt(env.session for env in self.envs)
        if self._owns_server:
            self.server.close()

    def _one_each(self, what: str, values: Sequence[Any]) -> Sequence[Any]:
        if len(values) != self.num_envs:
            raise ValueError(
                f"Give one {what} for each of the {self.num_envs} environments, not {len(values)}."
            )
        return values


def _server_for(given: Server | str | None, world: str | None, options: Json) -> Server:
    if given is None:
        # "fresh" has no maps of its own, and tells a reader of the results that these were generated.
        return Server(**{**options, "world": world, "suite": options.get("suite") or "fresh"})
    if isinstance(given, Server) and flags_of(options):
        raise ForageError(f"A shared server has its own flags. Pass {', '.join(options)} to Server().")
    server = Server(given, **options) if isinstance(given, str) else given
    if world not in (None, server.world):
        raise ForageError(
            f"The server plays the {server.world} world, not {world}. Start it with --world {world}."
        )
    return server


def _step_or_reset(env: ForageEnv, reply: Reply) -> Step:
    if reply.steps:
        return env._moved(reply)
    observation, info = env._opened(reply)
    return observation, 0.0, False, False, info


def _stacked(observations: tuple[Any, ...]) -> Any:
    if isinstance(observations[0], str):
        return observations
    return {
        "text": tuple(one["text"] for one in observations),
        "image": np.stack([one["image"] for one in observations]),
    }


def _merged(infos: Sequence[Json]) -> Json:
    """An array of objects for each key, and its mask under `_key`. Verdicts stay whole, for speed."""
    merged: Json = {}
    for index, info in enumerate(infos):
        for key, value in info.items():
            if key not in merged:
                merged[key], merged[f"_{key}"] = np.full(len(infos), None), np.zeros(len(infos), bool)
            merged[key][index], merged[f"_{key}"][index] = value, True
    return merged
