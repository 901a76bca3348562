"""Triptych as one more rival: a plan, called on the same arrays and timed by the same clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

import triptych
from triptych._request import PROGRAM

from .contest import Contest, Gpu, Problem, Rival, command_rival

FAST_VARIANTS = ("tuned", "half")
BY_ITS_OWN_CLOCK = "timed by its stage compute, since OpenGL takes no array that is on the GPU"


def fast_variants(contest: Contest, backends: list[str]) -> list[tuple[str, str]]:
    """As backend and name. A whole command enters only as it runs by default."""
    if contest.output:
        return [("cuda", "tuned")]
    return [
        (backend, name)
        for backend, name in triptych.variants(contest.problem.algorithm)
        if name in FAST_VARIANTS and backend in backends and not (contest.gpu and backend == "cpu")
    ]


def note_on(contest: Contest, backend: str) -> str:
    return BY_ITS_OWN_CLOCK if contest.gpu and backend == "gl" else ""


@contextmanager
def our_rival(contest: Contest, backend: str, variant: str) -> Iterator[Rival]:
    """Its first answer must pass Triptych's own check too."""
    problem = contest.problem
    if contest.output:
        yield as_command(problem, backend, variant, contest.output)
        return
    keywords: dict[str, Any] = {name.replace("-", "_"): it for name, it in problem.flags.items()}
    keywords |= {"backend": backend, "variant": variant}
    getattr(triptych, problem.algorithm)(**problem.inputs, **keywords, check=True)

    gpu = contest.gpu if backend == "cuda" else None
    inputs = {
        name: gpu.upload(values) if gpu and values.dtype.names is None else values
        for name, values in problem.inputs.items()
    }
    with triptych.plan(problem.algorithm, **inputs, **keywords) as plan:
        first = inputs[plan.inputs[0]]  # Any others, such as references, stay with the plan.
        if gpu:
            yield on_gpu(plan, first, gpu)
        elif contest.gpu:
            yield Rival(variant, plan.stages, lambda _: plan(), lambda stages: stages["compute"])
        else:
            yield Rival(variant, lambda: plan(first))


def as_command(problem: Problem, backend: str, variant: str, output: Path) -> Rival:
    flags = {**problem.flags, "backend": backend, "variant": variant, "output": output}
    arguments = [
        PROGRAM,
        "run",
        problem.algorithm,
        *(f"--{name}={it}" for name, it in flags.items()),
    ]
    return command_rival(variant, arguments, output)


def on_gpu(plan: triptych.Plan, first: Any, gpu: Gpu) -> Rival:
    """As for the peers, the result goes into an array that is there already."""
    out = plan()
    if isinstance(out, np.ndarray):
        out = gpu.upload(out)

    def solve() -> Any:
        plan(first, out=out)
        gpu.finish()
        return out

    return Rival(plan.variant, solve, gpu.download)
