"""What an environment shows: text, and in the voxel world a picture beside it."""

import base64
import io
import string
from typing import Any, NoReturn

import numpy as np
from gymnasium import spaces
from gymnasium.error import CustomSpaceError
from gymnasium.vector.utils import create_shared_memory
from PIL import Image

from forage_mcp.server import Server

Observation = str | dict[str, Any]


class AnyText(spaces.Text):
    """Text of any length and script: task names are the suite's, and a summary grows with the map."""

    def __init__(self) -> None:
        super().__init__(max_length=4096, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


@create_shared_memory.register(AnyText)
def _refuse_shared_memory(space: AnyText, *_: object, **__: object) -> NoReturn:
    # AsyncVectorEnv reads shared text only once, and would return that for ever. This makes it say so.
    raise CustomSpaceError("Text cannot be kept in shared memory.")


def observation_space_of(server: Server) -> spaces.Space[Any]:
    if server.picture is None:
        return AnyText()
    shape = (server.picture["height"], server.picture["width"], 3)
    return spaces.Dict(text=AnyText(), image=spaces.Box(0, 255, shape, np.uint8))


def observation_of(text: str, pictures: list[str]) -> Observation:
    if not pictures:
        return text
    with Image.open(io.BytesIO(base64.b64decode(pictures[0]))) as picture:
        return {"text": text, "image": np.array(picture.convert("RGB"))}
