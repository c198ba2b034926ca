"""A connection to `forage serve --trainer`, and the sessions that are played on it."""

import contextlib
import itertools
import json
import os
import secrets
import threading
import warnings
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, NamedTuple, Self

from forage_mcp._program import ForageError, find_forage, flags_of
from forage_mcp._transport import PROTOCOL_VERSION, HttpTransport, Json, StdioTransport, Transport

#: An id in the server's suite, or the options of a generated map, such as {"tasks": "hard", "seed": 7}.
MapChoice = str | Mapping[str, Any]

NEXT_BATCH = "request_next_batch"
INTERRUPTED = "interrupted"


class CallRefused(ForageError):
    """The server did not understand a call. No step was spent."""


class Call(NamedTuple):
    session: str
    tool: str
    arguments: Mapping[str, Any]
    meta: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Reply:
    """A tool's result. `text` and `pictures` are for the model, and the rest is for the harness alone."""

    text: str
    #: PNGs in base64.
    pictures: list[str]
    #: Each step's verdict, with its `reward`.
    steps: list[Json]
    #: Of the episode that the call ended, with its `return`.
    score: Json | None
    #: Of the episode that the call opened: its `episode` handle, `map_id` and `budget`.
    opened: Json | None

    def first_observation(self) -> str | None:
        """Of a reply to `Session.open`: the goal and the start. None if the map was over at its start."""
        for observation in json.loads(self.text)["episodes"]:
            del observation["episode"]
            return json.dumps(observation, ensure_ascii=False, separators=(",", ":"))
        return None


class Server:
    """Starts a server with these flags, or connects to the one at `url`. Threads may share it.

    >>> with Server(suite="standard", memory="none", log_dir="logs") as server:
    ...     reply = server.session().open(server.maps[0])
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        agent_name: str = "forage-python",
        token: str | None = None,
        **flags: object,
    ) -> None:
        self._transport = _connect(url, token, flags)
        self._client = _Client(self._transport)
        self._close = weakref.finalize(self, self._client.close)
        try:
            listing = self._greet(agent_name)
        except BaseException:
            self.close()
            raise
        description = listing["_meta"]["forage/trainer"]
        self.world: str = description["world"]
        #: The direction words.
        self.actions: list[str] = description["actions"]
        #: The rules of an episode, for a model. They say nothing of how moves are sent.
        self.rules: str = description["rules"]
        #: The ids of the suite's maps.
        self.maps: list[str] = description["maps"]
        #: The `width` and `height` of a picture, in a world that has them.
        self.picture: dict[str, int] | None = description["picture"]
        #: As MCP lists them.
        self.tools: list[Json] = listing["tools"]

    @property
    def pid(self) -> int | None:
        """The server's process, if it was started here."""
        return self._transport.pid if isinstance(self._transport, StdioTransport) else None

    def session(self, name: str | None = None) -> "Session":
        """A new session with a log of its own, or the one of this name."""
        return Session(self, name or f"py-{secrets.token_hex(8)}")

    def send(self, calls: Sequence[Call]) -> list[Reply]:
        """Makes the calls in one round trip."""
        return self._client.send(calls)

    def interrupt(self, sessions: Iterable["Session"]) -> None:
        """Sets apart the episodes that these sessions have in play. The server may have gone."""
        self._client.interrupt(session.name for session in sessions)

    def close(self) -> None:
        """Sets the episodes in play apart, so they count in no figure. It is also done when Python exits."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __deepcopy__(self, _: object) -> Self:
        # Gymnasium copies an environment's arguments, and the copies must share the one server.
        return self

    def _greet(self, agent_name: str) -> Json:
        client = {"name": agent_name, "version": version("forage-mcp")}
        self._client.request(
            "initialize", [{"protocolVersion": PROTOCOL_VERSION, "capabilities": {}, "clientInfo": client}]
        )
        self._transport.exchange([{"jsonrpc": "2.0", "method": "notifications/initialized"}])
        [listing] = self._client.request("tools/list", [{}])
        if "forage/trainer" not in listing.get("_meta", {}):
            raise ForageError("This server is not a trainer. Start it as: forage serve --trainer --http PORT")
        if isinstance(self._transport, StdioTransport) and (said := self._transport.said()):
            warnings.warn(f"forage: {said}", stacklevel=3)
        return listing


@dataclass(frozen=True)
class Session:
    """One log, in which episodes are played one after another."""

    server: Server
    name: str

    def open(self, map: MapChoice) -> Reply:
        """Opens a map. An episode that is still open is given up."""
        return self.server.send([self.opening(map)])[0]

    def call(self, tool: str, /, **arguments: Any) -> Reply:
        """Calls a tool, as in `call("move", direction="up")`."""
        return self.server.send([Call(self.name, tool, arguments, {})])[0]

    def end(self, reason: str = "gave_up") -> Reply:
        """Ends the open episode as a failure, such as `turn_limit`, or sets it apart as a fault."""
        return self.server.send([self.ending(reason)])[0]

    def opening(self, map: MapChoice, ending: str = "gave_up") -> Call:
        """The call that `open` makes, for `Server.send`. `ending` is that of an episode in play."""
        choice = dict(map) if isinstance(map, Mapping) else map
        return Call(self.name, NEXT_BATCH, {}, {"forage/map": choice, "forage/end": ending})

    def ending(self, reason: str) -> Call:
        """The call that `end` makes."""
        return _ending(self.name, reason)


class _Client:
    """The part of a `Server` that outlives it, to wind it up."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._owner = os.getpid()
        self._is_closed = False
        self._in_play: set[str] = set()

    def send(self, calls: Sequence[Call]) -> list[Reply]:
        results = self.request("tools/call", [self._params_of(call) for call in calls])
        # Before any refusal is raised, since the other calls were made all the same.
        for call, result in zip(calls, results, strict=True):
            meta = result.get("_meta", {})
            if "forage/opened" in meta:
                self._in_play.add(call.session)
            elif "forage/score" in meta:
                self._in_play.discard(call.session)
        return [_reply_of(result) for result in results]

    def request(self, method: str, params: list[Json]) -> list[Json]:
        with self._lock:
            if self._is_closed:
                raise ForageError("The server has been closed. Make another.")
            if os.getpid() != self._owner:
                raise ForageError("Processes cannot share a Server. Make one in each, or give each its url.")
            requests = [
                {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": one} for one in params
            ]
            responses = self._transport.exchange(requests)
        for response in responses.values():
            if "error" in response:
                raise ForageError(response["error"]["message"])
        return [responses[id]["result"] for id in sorted(responses)]

    def interrupt(self, sessions: Iterable[str]) -> None:
        in_play = self._in_play.intersection(sessions)
        self._in_play -= in_play
        # Closing must work when the server has gone, and not hide the error that told of it.
        with contextlib.suppress(ForageError):
            self.send([_ending(name, INTERRUPTED) for name in in_play])

    def close(self) -> None:
        self.interrupt(self._in_play)
        self._is_closed = True
        self._transport.close()

    def _params_of(self, call: Call) -> Json:
        meta = {"forage/session": call.session, **call.meta}
        if self._transport.resends:
            meta["forage/call"] = secrets.token_urlsafe(12)
        return {"name": call.tool, "arguments": call.arguments, "_meta": meta}


def _ending(session: str, reason: str) -> Call:
    return Call(session, NEXT_BATCH, {}, {"forage/end": reason})


def _connect(url: str | None, token: str | None, flags: Mapping[str, object]) -> Transport:
    if url is None:
        return StdioTransport([*find_forage(), "serve", "--trainer", *flags_of(flags)])
    if given := flags_of(flags):
        raise ForageError(f"The server at a url has its own flags. Start it with {' '.join(given)}.")
    return HttpTransport(url, token or os.environ.get("FORAGE_TOKEN", "").strip())


def _reply_of(result: Json) -> Reply:
    text, *pictures = result["content"]
    if result.get("isError"):
        raise CallRefused(text["text"])
    meta = result.get("_meta", {})
    return Reply(
        text["text"],
        [picture["data"] for picture in pictures],
        meta.get("forage/steps", []),
        meta.get("forage/score"),
        meta.get("forage/opened", [None])[-1],
    )
