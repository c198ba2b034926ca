"""Finds the `forage` command, and writes its flags."""

import json
import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

_INSTALL_NODE = (
    "forage runs on Node 20.19 or later, and there is no `node` on PATH. Install it: https://nodejs.org"
)
_INSTALL_FORAGE = (
    "There is no `forage` command on PATH. In a checkout of forage, run\n"
    "    npm ci && npm pack && npm install -g ./forage-mcp-*.tgz\n"
    'or set FORAGE_COMMAND, as in FORAGE_COMMAND="node /path/to/forage/dist/forage.js".'
)


class ForageError(RuntimeError):
    """forage could not do what was asked. The message says why, and what to do."""


def find_forage() -> list[str]:
    """FORAGE_COMMAND, or `forage` on PATH, or the build in the checkout that this package came from."""
    if given := os.environ.get("FORAGE_COMMAND", "").strip():
        return _split(given)
    node = shutil.which("node")
    if node is None:
        raise ForageError(_INSTALL_NODE)
    if installed := shutil.which("forage"):
        return [installed]
    if built := _build_in_checkout():
        return [node, str(built)]
    raise ForageError(_INSTALL_FORAGE)


def flags_of(options: Mapping[str, object]) -> list[str]:
    """`max_batch=1` is `--max-batch 1`. True is a switch, a list repeats its flag, and None is left out."""
    flags = []
    for name, given in options.items():
        flag = f"--{name.replace('_', '-')}"
        values = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
        for value in values:
            if value is not None and value is not False:
                flags += [flag] if value is True else [flag, str(value)]
    return flags


def _split(command: str) -> list[str]:
    try:
        # On Windows a backslash belongs to a path.
        program, *arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise ForageError(f"FORAGE_COMMAND cannot be split into words ({error}). Check its quotes.") from None
    if found := shutil.which(program):
        return [found, *arguments]
    advice = _INSTALL_NODE if program == "node" else "Give its whole path, in quotes if it has spaces."
    raise ForageError(f"FORAGE_COMMAND starts with {program!r}, which cannot be run. {advice}")


def _build_in_checkout() -> Path | None:
    try:
        origin = json.loads(metadata.distribution("forage-mcp").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    url = urlsplit(origin.get("url", ""))
    if url.scheme != "file":
        return None
    package = Path(url2pathname(url.path), origin.get("subdirectory", ""))
    built = package.parent / "dist" / "forage.js"
    return built if built.is_file() else None
