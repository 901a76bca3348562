"""Warnings go through `warnings`, and remarks through the logger `triptych`."""

import logging
import sys
import warnings
from types import FrameType

logger = logging.getLogger("triptych")


class TriptychWarning(UserWarning):
    """A sign that a setting or an input is not what was meant."""


def warn(text: str) -> None:
    """The warning names the line that called into the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(text, TriptychWarning, stacklevel=level)
