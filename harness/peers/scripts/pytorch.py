"""Alignment, GSW and GRAPPA as one would write them in PyTorch, with matrix products."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

from ..contest import Contest, Gpu, Rival, Setup
from ..problems import alignment, holograms, mri
from ..problems.alignment import RING_SAMPLES, Search

Tensor = Any


class Graph:
    """Work as one CUDA graph, so that Python takes no time."""

    def __init__(self, work: Callable[[], Tensor]) -> None:
        self.work = work  # It owns the tensors that the graph reads.
        work()  # Plans and handles cannot be made inside a graph.
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph):
            self.result = work()

    def replay(self) -> Tensor:
        self.graph.replay()
        torch.cuda.synchronize()
        return self.result


def gpu_of(device: str) -> Gpu | None:
    if device == "cpu":
        return None
    return Gpu(
        upload=lambda values: torch.as_tensor(values, device=device),
        download=lambda tensor: tensor.cpu().numpy(),
        finish=torch.cuda.synchronize,
    )


def rival(work: Callable[[], Tensor], device: str) -> Rival:
    name = f"PyTorch {torch.__version__}"
    if device == "cpu":
        return Rival(name, work)
    return Rival(f"{name}, as a graph", Graph(work).replay, lambda result: result.cpu().numpy())


def gsw(bench: holograms.Bench, device: str) -> Contest:
    across, down = (
        torch.tensor(bench.phasors(axis), dtype=torch.complex64, device=device) for axis in "xy"
    )
    torch.manual_seed(1)
    start = torch.exp(2j * torch.pi * torch.rand(len(bench.traps), device=device))

    def work() -> Tensor:
        weights = torch.ones_like(start.real)
        light = (down * start) @ across.T
        for _ in range(holograms.ITERATIONS):
            fields = (light.sgn() @ across.conj() * down.conj()).sum(0)
            weights = weights * fields.abs().mean() / fields.abs()
            light = (down * (weights * fields.sgn())) @ across.T
        return light.angle()

    return Contest(bench.problem(), [rival(work, device)], gpu_of(device))


class Aligner:
    def __init__(self, search: Search, device: str) -> None:
        radii = np.arange(1, search.rings + 1)[:, None]
        rings = radii * np.exp(2j * np.pi * np.arange(RING_SAMPLES) / RING_SAMPLES)
        centres = (search.offsets + 1j * search.offsets[:, None]).reshape(-1, 1, 1)

        def grid(places: Any) -> Tensor:
            pixels = np.stack([places.real, places.imag], axis=-1) + search.side // 2
            values = (2 * pixels / (search.side - 1) - 1).reshape(1, -1, RING_SAMPLES, 2)
            return torch.tensor(values, dtype=torch.float32, device=device)

        self.centred, self.shifted = grid(rings), grid(rings + centres)
        self.weights = torch.tensor(radii / radii.sum(), dtype=torch.float32, device=device)

    def spectra(self, images: Tensor, grid: Tensor) -> Tensor:
        """As [frequency][polar image][ring]."""
        polar = torch.nn.functional.grid_sample(images[None], grid, align_corners=True)
        polar = polar.reshape(-1, len(self.weights), RING_SAMPLES)
        polar = polar - (polar.mean(2, keepdim=True) * self.weights).sum(1, keepdim=True)
        polar = polar * self.weights.sqrt()
        polar = polar / polar.norm(dim=(1, 2), keepdim=True)
        return torch.fft.rfft(polar).permute(2, 0, 1).contiguous()

    def match(self, particle: Tensor, references: Tensor) -> Tensor:
        """A row of Triptych's table, up to the angle, which is not refined."""
        straight = self.spectra(particle[None], self.shifted)
        products = torch.cat([straight, straight.conj()], 1) @ references.mH
        scores = torch.fft.irfft(products, RING_SAMPLES, dim=0)
        best = scores.argmax()
        mirror = best // scores.shape[2] % scores.shape[1] // straight.shape[1]
        turn = best // scores[0].numel() * 360 / RING_SAMPLES
        angle = torch.where(mirror == 1, 180 - turn, turn)
        return torch.stack([0 * best, best % scores.shape[2], mirror, angle])


def align(search: Search, device: str) -> Contest:
    problem = alignment.problem(search)
    particles, references = (
        torch.tensor(problem.inputs[name], device=device) for name in ("particles", "references")
    )
    aligner = Aligner(search, device)

    def work() -> Tensor:
        spectra = aligner.spectra(references, aligner.centred)
        return torch.stack([aligner.match(particle, spectra) for particle in particles])

    return Contest(problem, [rival(work, device)], gpu_of(device))


def grappa(side: int, coils: int, device: str) -> Contest:
    """One set of weights for a kernel of 5 points by 4 lines, which is solved for in float64."""
    problem = mri.problem(side, coils)
    kspace = torch.tensor(problem.inputs["kspace"], device=device)
    step, block = mri.ACCELERATION, mri.calibration_block(side)

    def sources_of(lines: Tensor, stride: int) -> Tensor:
        """As [line][point][source]."""
        windows = lines.unfold(1, 3 * step + 1, stride)[..., ::step].unfold(2, 5, 1)
        return windows.permute(1, 2, 0, 3, 4).flatten(2)

    def weights() -> Tensor:
        calibration = kspace[:, block].to(torch.complex128)
        sources = sources_of(calibration, 1).flatten(0, 1)
        gaps = calibration.unfold(1, 3 * step + 1, 1)[:, :, 2:-2, step + 1 : 2 * step]
        targets = gaps.permute(1, 2, 3, 0).reshape(len(sources), -1)
        matrix = sources.mH @ sources
        matrix.diagonal().add_(mri.REGULARIZATION * matrix.diagonal().real.mean())
        factor = torch.linalg.cholesky_ex(matrix).L
        halfway = torch.linalg.solve_triangular(factor, sources.mH @ targets, upper=False)
        return torch.linalg.solve_triangular(factor.mH, halfway, upper=True).to(torch.complex64)

    def work() -> Tensor:
        padded = torch.nn.functional.pad(kspace, (2, 2, step, 2 * step))
        gaps = (sources_of(padded, step) @ weights()).unflatten(2, (step - 1, coils))
        filled = kspace.clone()
        filled.unflatten(1, (-1, step))[:, :, 1:] = gaps.permute(3, 0, 2, 1)
        filled[:, block] = kspace[:, block]
        torch.fft.ifft2(filled).norm(dim=0)  # Triptych makes the image too.
        return filled

    return Contest(problem, [rival(work, device)], gpu_of(device))


def contests(setup: Setup) -> Iterator[Contest]:
    device = "cuda" if setup.gpu and torch.cuda.is_available() else "cpu"
    yield align(alignment.search_for(setup), device)
    yield gsw(holograms.bench_for(setup), device)
    yield grappa(setup.pick(64, 256, 256), setup.pick(8, 8, 32), device)
