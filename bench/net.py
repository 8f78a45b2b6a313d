"""The appendix networks beside PyTorch, and embedding through networks beside bare BLAS."""

import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from harness import Row, json_from


def bits(words: list[int], count: int) -> torch.Tensor:
    return ((torch.tensor(words)[:, None] >> torch.arange(count)) & 1).float()


def torch_network(run: dict[str, Any], parameters: list[float]) -> torch.nn.Sequential:
    layers: list[torch.nn.Module] = []
    rest = torch.tensor(parameters)
    for inputs, outputs in pairwise(run["widths"]):
        if layers and run["sigmoid"]:
            layers.append(torch.nn.Sigmoid())
        layer = torch.nn.Linear(inputs, outputs)
        layer.weight.data = rest[: inputs * outputs].reshape(inputs, outputs).T.contiguous()
        layer.bias.data = rest[inputs * outputs : (inputs + 1) * outputs].clone()
        rest = rest[(inputs + 1) * outputs :]
        layers.append(layer)
    return torch.nn.Sequential(*layers)


def torch_seconds(run: dict[str, Any]) -> float:
    """Repeats our updates one by one, and checks that they lead to our weights."""
    network = torch_network(run, run["before"])
    inputs = bits(run["cases"], run["widths"][0])
    targets = bits([run["answers"][case] for case in run["cases"]], run["widths"][-1])
    samples = list(zip(inputs, targets, strict=True))
    # Our loss is half the summed square.
    optimiser = torch.optim.SGD(network.parameters(), lr=run["rate"] / 2)
    loss = torch.nn.MSELoss(reduction="sum")
    start = time.perf_counter()
    for case, target in samples:
        optimiser.zero_grad()
        loss(network(case), target).backward()
        optimiser.step()
    seconds = time.perf_counter() - start
    ours = torch_network(run, run["after"])
    torch.testing.assert_close(network.state_dict(), ours.state_dict(), atol=1e-3, rtol=0)
    return seconds


def appendix_row(run: dict[str, Any]) -> Row:
    replayed = len(run["cases"])
    note = f"{run['steps']} updates"
    if replayed < run["steps"]:
        note += f"; PyTorch's time is scaled from the first {replayed}"
    theirs = min(torch_seconds(run) for _ in range(2)) * run["steps"] / replayed
    return Row(f"train {run['name']} to no error", run["seconds"], "PyTorch", theirs, note)


def rows(build: Path, data: Path | None) -> list[Row]:
    torch.set_num_threads(1)
    timed = json_from(build / "bench/bench_net")
    return [appendix_row(run) for run in timed["appendices"]] + [
        Row(
            f"embed {run['groups']} groups through {run['task']} networks",
            run["seconds"],
            "bare BLAS products",
            run["products"],
        )
        for run in timed["inference"]
    ]
