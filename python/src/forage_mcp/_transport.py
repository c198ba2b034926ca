"""JSON-RPC to a forage server, many requests at a time.

The MCP SDK for Python is asynchronous and checks each message against its models, which costs several
times what a step does. A trainer needs three methods of the protocol, so they are sent directly.
"""

import contextlib
import http.client
import json
import operator
import subprocess
import tempfile
import threading
import time
from typing import Any, Protocol
from urllib.parse import urlsplit

from forage_mcp._program import ForageError

Json = dict[str, Any]

# The last version in which one HTTP request may hold many calls.
PROTOCOL_VERSION = "2025-03-26"

_SMALLEST_PIPE_BYTES = 4096
_CALLS_IN_A_REQUEST = 64
_RETRY_SECONDS = (0, 0.5, 1, 2, 4)
_TIMEOUT_SECONDS = 120

# A seed is often one of NumPy's integers.
_encode = json.JSONEncoder(separators=(",", ":"), default=operator.index).encode


class Transport(Protocol):
    #: Whether a message may arrive twice.
    resends: bool

    def exchange(self, messages: list[Json]) -> dict[int, Json]:
        """Sends the messages, and returns the response to each that has an id, by that id."""

    def close(self) -> None: ...


class StdioTransport:
    """A server of our own. It exits when its stdin ends, so it cannot outlive this process."""

    resends = False

    def __init__(self, command: list[str]) -> None:
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        # In a session of its own, it is not stopped by the Ctrl-C that interrupts a notebook's cell.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._stdin, self._stdout = self._process.stdin, self._process.stdout
        self.pid = self._process.pid

    def exchange(self, messages: list[Json]) -> dict[int, Json]:
        lines = "".join([f"{_encode(message)}\n" for message in messages]).encode()
        if len(lines) <= _SMALLEST_PIPE_BYTES:
            self._write(lines)
        else:
            # The server stops reading while its answers are unread, so a long write must not hold us up.
            threading.Thread(target=self._write, args=(lines,), daemon=True).start()
        waiting = {message["id"] for message in messages if "id" in message}
        responses: dict[int, Json] = {}
        while len(responses) < len(waiting):
            line = self._stdout.readline()
            if not line:
                status = self._process.wait()
                raise ForageError(f"forage stopped with status {status}. {self.said()}".strip())
            try:
                response = json.loads(line)
            except ValueError:
                continue
            # Anything else answers a call that was interrupted.
            if response.get("id") in waiting:
                responses[response["id"]] = response
        return responses

    def said(self) -> str:
        """What the server has written to stderr."""
        self._stderr.seek(0)
        return self._stderr.read().decode(errors="replace").strip()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._stdin.close()
        self._stdout.close()
        # A forked child may hold the pipe open. A signal is safe: each call was logged before its answer.
        self._process.terminate()
        self._process.wait()
        self._stderr.close()

    def _write(self, lines: bytes) -> None:
        # The reader finds out why the server has gone.
        with contextlib.suppress(OSError, ValueError):
            self._stdin.write(lines)
            self._stdin.flush()


class HttpTransport:
    """A server that runs elsewhere. A broken connection is made again, so the server may be restarted."""

    resends = True

    def __init__(self, url: str, token: str | None) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ForageError('The url must be one such as "http://127.0.0.1:8080/mcp".')
        connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        self._connection = connect(parts.hostname, parts.port, timeout=_TIMEOUT_SECONDS)
        self._path = parts.path.rstrip("/") or "/mcp"
        self._is_known = False
        self._headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": PROTOCOL_VERSION,
        }
        if token:
            self._headers["Authorization"] = f"Bearer {token}"

    def exchange(self, messages: list[Json]) -> dict[int, Json]:
        responses: list[Json] = []
        for start in range(0, len(messages), _CALLS_IN_A_REQUEST):
            batch = messages[start : start + _CALLS_IN_A_REQUEST]
            answer = json.loads(self._post(_encode(batch if len(batch) > 1 else batch[0]).encode()) or "[]")
            responses += answer if isinstance(answer, list) else [answer]
        return {response["id"]: response for response in responses}

    def close(self) -> None:
        self._connection.close()

    def _post(self, body: bytes) -> bytes:
        # The path may hold the token, so errors name only the host.
        where = f"{self._connection.host}:{self._connection.port}"
        pauses = iter(_RETRY_SECONDS if self._is_known else ())
        while True:
            try:
                self._connection.request("POST", self._path, body, self._headers)
                response = self._connection.getresponse()
                answer = response.read()
                break
            except (OSError, http.client.HTTPException) as error:
                self._connection.close()
                if (pause := next(pauses, None)) is None:
                    raise ForageError(
                        f"No server answers at {where} ({error}). Run forage serve --trainer --http PORT"
                    ) from None
                time.sleep(pause)
        if response.status >= 300:
            raise ForageError(f"{where} answered {response.status}: {answer[:500].decode(errors='replace')}")
        self._is_known = True
        if session := response.getheader("Mcp-Session-Id"):
            self._headers["Mcp-Session-Id"] = session
        return answer
