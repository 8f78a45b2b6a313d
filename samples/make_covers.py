"""Cuts the sample covers from the photographs that scikit-image ships."""

from pathlib import Path

from PIL import Image
from skimage import data

SIDE = 256
PHOTOGRAPHS = (
    "astronaut",
    "camera",
    "cat",
    "coffee",
    "coins",
    "grass",
    "gravel",
    "hubble_deep_field",
    "immunohistochemistry",
    "rocket",
)


def main() -> None:
    for name in PHOTOGRAPHS:
        photograph = Image.fromarray(getattr(data, name)()).convert("L")
        width, height = photograph.size
        # Both views are shrunk, which wipes out any earlier JPEG grid.
        whole = min(width, height)
        detail = max(whole * 2 // 3, SIDE * 9 // 8)
        views = {
            "left": (0, 0, whole, whole),
            "right": (width - detail, height - detail, width, height),
        }
        for view, box in views.items():
            cover = photograph.resize((SIDE, SIDE), Image.Resampling.BICUBIC, box)
            cover.save(Path(__file__).parent / "covers" / f"{name}-{view}.jpg", quality=75)


if __name__ == "__main__":
    main()
