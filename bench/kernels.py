"""GFR and J-UNIWARD beside sealwatch and conseal, and how they scale with threads and size."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import conseal
import jpeglib
import sealwatch
from harness import Row, json_from, median_seconds, peak_megabytes
from PIL import Image
from skimage.data import camera

TASKS = {"gfr": "GFR", "simulate": "J-UNIWARD simulation"}
PEERS = {"gfr": "sealwatch", "simulate": "conseal"}
FOLDER_SIZE = 300


def images(data: Path | None, scratch: Path) -> tuple[Path, Path]:
    """A 512x512 grey image at quality 75, and a 12-megapixel colour photo."""
    if data:
        photo = data / "ordinary/phone_iphone11_12mp_restart_orient6.jpeg"
        return data / "reference/seal1.jpg", photo
    small, large = scratch / "small.jpg", scratch / "large.jpg"
    picture = Image.fromarray(camera())
    picture.save(small, quality=75)
    picture.resize((4032, 3024)).convert("RGB").save(large, quality=92)
    return small, large


def conseal_simulation(image: Path, output: Path) -> None:
    jpeg = jpeglib.read_dct(image)
    pixels = jpeglib.read_spatial(image).spatial[..., 0]
    jpeg.Y = conseal.juniward.simulate_single_channel(pixels, jpeg.Y, jpeg.qt[0], 0.4, seed=1)
    jpeg.write_dct(output)


def command(build: Path, task: str, images: Path, scratch: Path, threads: int) -> list[str | Path]:
    job: list[str | Path] = (
        ["features", "-o", scratch / "rows.npy"]
        if task == "gfr"
        else ["simulate", "-o", scratch / "stego", "--payload", "0.4bpnzac"]
    )
    return [build / "stegpool", *job, images, "--force", "--quiet", f"--threads={threads}"]


def command_seconds(arguments: list[str | Path]) -> float:
    return median_seconds(lambda: subprocess.run(arguments, check=True))


def rows(build: Path, data: Path | None) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        small, large = images(data, scratch)
        folder = scratch / "folder"
        folder.mkdir()
        for number in range(FOLDER_SIZE):
            shutil.copy(small, folder / f"{number}.jpg")

        ours = json_from(build / "bench/bench_kernels", small, large, scratch / "stego.jpg")
        theirs = {
            "gfr": median_seconds(lambda: sealwatch.gfr.extract_from_file(small, qf=75)),
            "simulate": median_seconds(lambda: conseal_simulation(small, scratch / "stego.jpg")),
        }
        found = []
        for task, title in TASKS.items():
            peer = PEERS[task], theirs[task]
            for target, seconds in ours["small"].items():
                found.append(Row(f"{title}, 512x512, {target}", seconds[task], *peer))
            one, two = (
                command_seconds(command(build, task, folder, scratch, threads)) / FOLDER_SIZE
                for threads in (1, 2)
            )
            best = next(iter(ours["small"].values()))[task]
            memory = peak_megabytes(*command(build, task, large, scratch, 2))
            found += [
                Row(f"{title}, command line, each of {FOLDER_SIZE}", one, *peer),
                Row(f"{title}, that folder, two threads", two, "one thread", one),
                Row(
                    f"{title}, 12 MP, two threads, no entropy coding",
                    ours["large, two threads"][task],
                    "one thread",
                    ours["large, one thread"][task],
                ),
                Row(
                    f"{title}, 12 MP, for each 512x512 pixels",
                    ours["large"][task] * 512**2 / (4032 * 3024),
                    "the 512x512 image",
                    best,
                    f"{memory:.0f} MB at most",
                ),
            ]
        return found
