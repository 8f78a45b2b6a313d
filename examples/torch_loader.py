"""Trains on stego images that are made afresh at every step: python torch_loader.py COVERS"""

import sys
from pathlib import Path

import torch

import stegpool


class Pairs(torch.utils.data.Dataset):  # type: ignore[misc]
    """A cover and a new stego version of it, as 128x128 crops of unrounded pixels."""

    def __init__(self, folder: Path) -> None:
        self.paths = sorted(folder.rglob("*.jpg"))

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> torch.Tensor:
        cover = stegpool.read_luminance(self.paths[index])
        # PyTorch seeds each worker anew in every epoch, so no embedding repeats.
        seed = int(torch.randint(2**62, ()))
        stego = stegpool.simulate_image(cover, "0.4bpnzac", seed=seed)
        crops = [torch.from_numpy(plane.decompress()[:128, :128]) for plane in (cover, stego)]
        return torch.stack(crops) / 255


def main() -> None:
    loader = torch.utils.data.DataLoader(Pairs(Path(sys.argv[1])), 4, shuffle=True, num_workers=2)
    network = torch.nn.Sequential(
        torch.nn.Conv2d(1, 8, 4),
        torch.nn.ReLU(),
        torch.nn.AdaptiveAvgPool2d(1),
        torch.nn.Flatten(),
        torch.nn.Linear(8, 2),
    )
    optimiser = torch.optim.AdamW(network.parameters())
    for epoch in range(2):
        changed = 0.0
        for pairs in loader:
            labels = torch.tensor([0, 1]).repeat(len(pairs))
            loss = torch.nn.functional.cross_entropy(network(pairs.flatten(0, 1)[:, None]), labels)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            changed += float((pairs[:, 1] - pairs[:, 0]).abs().sum())
        print(f"epoch {epoch}: loss {loss.item():.3f}, total change {changed:.2f}")


if __name__ == "__main__":
    main()
