"""A light modulator that is connected as a monitor."""

import weakref
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Input, take_input
from ._libraries import library_of
from ._messages import warn
from ._plan import export, split_keywords
from ._settings import find_algorithm, is_path, one_of, whole_number
from ._thread import WorkThread


class Modulator:
    """Fills a monitor with the holograms of optical traps, pixel for pixel.

    Args:
        monitor: Its number, from 0.
        pitch: The modulator's pixel. Unit: µm.
        backend: Where the holograms are made. Default: the fastest.
        variant: One of the variants of `hologram`. Default: tuned.
        device: The GPU.
        settings: Further keywords of `hologram`, such as `wavelength`, `correction` or `lut`.
            `slm` is the monitor's size and `iterations` is 5, unless they are given.

    Example:
        with triptych.Modulator(monitor=1, pitch=19) as slm:
            for x in range(10):
                slm.show({"x": [x, -5], "y": [0, 0]})
    """

    def __init__(
        self,
        monitor: int,
        *,
        pitch: float,
        backend: str | None = None,
        variant: str | None = None,
        device: int | None = None,
        **settings: Any,
    ) -> None:
        if "traps" in settings:
            raise TypeError("the traps go to `show`")
        on_host = {key: to_host(value) for key, value in settings.items()}
        texts, self._inputs = split_keywords(find_algorithm("hologram"), on_host | {"pitch": pitch})
        scope = _core.Scope(
            "hologram", texts, one_of(backend), one_of(variant), whole_number("device", device)
        )
        core = self._core = _core.Modulator()
        self._thread = WorkThread(last_call=core.close)
        weakref.finalize(self, self._thread.close)  # at once, so that the next can open
        inputs = export(self._inputs)
        for text in self._thread.run(lambda _: core.open(monitor, scope, inputs)):
            warn(text)
        self.size: tuple[int, int] = core.size()

    def show(self, traps: Input) -> None:
        """Shows the hologram of these traps, which starts from the last one's weights and phases.

        It returns once the monitor has the hologram. A table with a column `frame` is played whole.

        Args:
            traps: Rows of x, y, and optionally z and power, or columns with those names. Unit: µm.
        """
        table = take_input("traps", traps, is_table=True).export()
        for text in self._thread.run(partial(self._core.show, table)):
            warn(text)

    def read(self) -> NDArray[np.float32]:
        """A copy of the phases that are shown, from 0 to 2π."""
        phases = np.empty(self.size[::-1], np.float32)
        self._thread.run(lambda _: self._core.read(phases))
        return phases

    @property
    def stayed_on_device(self) -> bool:
        """Whether the last hologram got to the monitor without passing through the host."""
        return self._thread.run(lambda _: self._core.stayed_on_device())

    def close(self) -> None:
        """Closes the window."""
        self._thread.close()

    def __enter__(self) -> "Modulator":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def to_host(value: Any) -> Any:
    """The beam and the correction are set up once, from the host."""
    library = library_of(value)
    return value if is_path(value) or library.gpu is None else library.to_numpy(value)
