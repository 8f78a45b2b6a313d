"""A pooled study in miniature: python pooled_study.py COVERS OUTPUT.png

With thousands of covers it draws the paper's figure 5. With a handful, it only runs.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import stegpool

SIZES = [2, 4, 10]
PAYLOAD = "0.1bpc"
STRATEGIES = stegpool.names().strategies

# Half of the covers train the detector. The others are scored once, over a grid of payloads.
covers = sorted(Path(sys.argv[1]).rglob("*.jpg"))
detector = stegpool.Detector.train(covers[0::2], "ridge")
table = stegpool.ScoreTable(covers[1::2], detector)
learn, test = np.array_split(np.arange(len(table.covers)), 2)

errors: dict[str, list[float]] = {strategy: [] for strategy in STRATEGIES}
for size in SIZES:
    fitted, held_out = (
        table.bags(size, PAYLOAD, STRATEGIES, count=300, rows=rows)
        for rows in np.array_split(learn, 2)
    )
    pooler = stegpool.Pooler("disc", fitted, held_out)
    for strategy in STRATEGIES:
        cover, stego = table.bags(size, PAYLOAD, strategy, count=300, rows=test, seed=1)
        errors[strategy].append(float(np.mean(pooler(cover) > 0) + np.mean(pooler(stego) <= 0)) / 2)

for strategy, curve in errors.items():
    plt.plot(SIZES, curve, marker="o", label=strategy)
plt.xlabel("images in a bag")
plt.ylabel(f"probability of error at {PAYLOAD}")
plt.legend()
plt.savefig(sys.argv[2])
