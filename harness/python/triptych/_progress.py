"""A progress bar for the runner's events."""

import queue
from typing import Any

from tqdm import tqdm

from ._messages import logger, warn

BAR = "{percentage:3.0f} %|{bar:20}| {elapsed}, {remaining} left  {desc}"
SECONDS_BEFORE_BAR = 1


class Progress:
    """Events arrive on the working thread, and are shown on the caller's."""

    def __init__(self, *, has_bar: bool) -> None:
        self._events: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
        self._weights: list[float] = []
        self._shares: dict[int, float] = {}
        self._bar = tqdm(
            total=1, bar_format=BAR, delay=SECONDS_BEFORE_BAR, miniters=0, disable=not has_bar
        )

    def listen(self, *event: Any) -> None:
        self._events.put(event)

    def show(self) -> None:
        while not self._events.empty():
            kind, *details = self._events.get()
            getattr(self, f"_on_{kind}")(*details)
        done = sum(self._weights[step] * share for step, share in self._shares.items())
        self._bar.update(min(done / (sum(self._weights) or 1), 1) - self._bar.n)

    def close(self) -> None:
        self._bar.close()

    def _on_remark(self, text: str) -> None:
        logger.info(text)

    def _on_warn(self, text: str) -> None:
        warn(text)

    def _on_plan(self, _: str, weights: list[float]) -> None:
        self._weights, self._shares = weights, {}

    def _on_start(self, label: str, step: int, share_done: float) -> None:
        self._shares[step] = share_done
        self._bar.set_description_str(label, refresh=False)

    def _on_finish(self, outcome: str, step: int) -> None:
        self._shares[step] = 1
        self._bar.set_description_str("", refresh=False)
        logger.info(outcome)
