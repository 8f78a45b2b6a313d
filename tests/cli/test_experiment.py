import csv
import html
import json
import re
import shutil
import signal
import subprocess
import time
from xml.etree import ElementTree

import pytest
from conftest import ROOT, Program
from PIL import Image

SMALL = ROOT / "experiments/small.toml"


@pytest.fixture(scope="module")
def covers(samples, tmp_path_factory):
    """Enough small covers for three chunks of the score table."""
    folder = tmp_path_factory.mktemp("covers")
    for path in sorted(samples.iterdir()):
        for i in range(7):
            left, top = 32 * (i % 3), 32 * (i // 3)
            tile = Image.open(path).crop((left, top, left + 32, top + 32))
            tile.save(folder / f"{path.stem}-{i}.jpg")
    return folder


@pytest.fixture(scope="module")
def finished(covers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    Program(folder)("experiment", SMALL, "--covers", covers, "-o", "out")
    return folder / "out"


def outputs(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "cache" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def cache_entries(folder, kind="*"):
    """A file that is written again gets a new time."""
    return {path: path.stat().st_mtime_ns for path in folder.glob(f"cache/{kind}/*.safetensors")}


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def edited(tmp_path, old, new):
    assert old in SMALL.read_text()
    (tmp_path / "edited.toml").write_text(SMALL.read_text().replace(old, new))
    return "edited.toml"


def test_the_small_study_runs_on_the_samples(stegpool, samples, tmp_path):
    assert (
        "Used 20 covers" in stegpool("experiment", SMALL, "--covers", samples, "-o", "out").stdout
    )
    rows = rows_of(tmp_path / "out/results.csv")
    assert ",".join(rows[0]).startswith("detector,payload,bag_size,strategy,pooler,p_e,low,high")
    assert len({tuple(row.values())[:5] for row in rows}) == len(rows) == 2 * 2 * 6 * 4
    assert all(0 <= float(r["low"]) <= float(r["p_e"]) <= float(r["high"]) <= 1 for r in rows)
    record = json.loads((tmp_path / "out/experiment.json").read_text())
    assert record["configuration"] == SMALL.read_text()
    assert record["stegpool"] in stegpool("--version").stdout
    assert record["seed"] == 0


def test_the_three_tables_agree(finished):
    def mean(name, **wanted):
        rows = [row for row in rows_of(finished / name) if wanted.items() <= row.items()]
        return sum(float(row["p_e"]) for row in rows) / len(rows)

    for pooler in ("disc", "max"):
        wanted = {"detector": "ridge", "bag_size": "4", "pooler": pooler}
        assert mean("results.csv", **wanted) == pytest.approx(mean("runs.csv", **wanted), abs=1e-5)
        assert mean("averages.csv", **wanted) == pytest.approx(mean("runs.csv", **wanted), abs=1e-5)


def test_names_copies_strays_and_threads_change_nothing(stegpool, covers, finished, tmp_path):
    (tmp_path / "in").mkdir()
    for i, path in enumerate(sorted(covers.iterdir(), reverse=True)):
        shutil.copy(path, tmp_path / f"in/{i}.jpg")
    shutil.copy(tmp_path / "in/0.jpg", tmp_path / "in/copy.jpg")
    (tmp_path / "in/notes.txt").write_text("not an image")
    result = stegpool.json("experiment", SMALL, "--covers", "in", "-o", "out", "--threads", 3)
    assert outputs(tmp_path / "out") == outputs(finished)
    assert result["duplicates"] >= 1
    assert [file["path"] for file in result["skipped"]] == ["in/notes.txt"]


def test_shards_do_all_the_work_once_and_merge(stegpool, covers, finished, tmp_path):
    run = ("experiment", SMALL, "--covers", covers, "-o", "out")
    out = tmp_path / "out"
    stegpool(*run, "--shard", "2/2")
    assert len(cache_entries(out, "scores")) == 1
    stegpool(*run, "--shard", "1/2")
    assert len(cache_entries(out, "scores")) == 3
    for shard in ("1/3", "2/3", "3/3"):
        stegpool(*run, "--stage", "poolers", "--shard", shard)
    assert not (out / "results.csv").exists()
    before = cache_entries(out)
    stegpool(*run, "--shard", "1/2")
    stegpool(*run)
    assert cache_entries(out) == before
    assert outputs(out) == outputs(finished)
    assert "cannot be divided" in stegpool.error(*run, "--stage=report", "--shard=1/2", status=2)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_with_identical_results(stegpool, covers, finished, tmp_path, stop):
    run = ("experiment", SMALL, "--covers", covers, "-o", tmp_path / "out")
    with subprocess.Popen([stegpool.path, *run, "--threads=1"], stderr=subprocess.DEVNULL) as job:
        while job.poll() is None and not cache_entries(tmp_path / "out", "detectors"):
            time.sleep(0.002)
        job.send_signal(stop)
    before = cache_entries(tmp_path / "out")
    stegpool(*run)
    assert before.items() <= cache_entries(tmp_path / "out").items()
    assert outputs(tmp_path / "out") == outputs(finished)


def test_damaged_cache_entries_are_computed_again(stegpool, covers, finished, tmp_path):
    shutil.copytree(finished / "cache", tmp_path / "out/cache")
    flipped = min(cache_entries(tmp_path / "out", "scores"))
    content = bytearray(flipped.read_bytes())
    content[-7] ^= 0x10
    flipped.write_bytes(content)
    min(cache_entries(tmp_path / "out", "trials")).write_bytes(b"")
    stegpool("experiment", SMALL, "--covers", covers, "-o", "out")
    assert outputs(tmp_path / "out") == outputs(finished)
    assert flipped.read_bytes() != content


@pytest.mark.parametrize(
    ("old", "new", "redone"),
    [
        ("runs = 2", "runs = 3", {"trials": 2}),
        ("pairs = 200", "pairs = 100", {"trials": 4}),
        ('"0.05bpc"', '"0.04bpc"', {"scores": 3, "trials": 4}),
        ('"0.25bpc", ', "", {"detectors": 2, "scores": 3, "trials": 4}),
    ],
)
def test_a_change_redoes_only_what_depends_on_it(
    stegpool, covers, finished, tmp_path, old, new, redone
):
    shutil.copytree(finished / "cache", tmp_path / "cache")
    before = cache_entries(tmp_path).items()
    config = edited(tmp_path, old, new)
    stegpool("experiment", config, "--covers", covers, "-o", "out", "--cache", "cache")
    kinds = [path.parent.name for path, _ in cache_entries(tmp_path).items() - before]
    assert {kind: kinds.count(kind) for kind in kinds} == redone


def test_results_are_replaced_only_with_force(stegpool, covers, finished, tmp_path):
    shutil.copytree(finished, tmp_path / "out")
    where = ("--covers", covers, "-o", "out")
    stegpool("experiment", SMALL, *where)
    other = edited(tmp_path, "runs = 2", "runs = 1")
    assert "another configuration" in stegpool.error("experiment", other, *where)
    (tmp_path / "out/results.csv").write_text("my notes")
    assert "--force" in stegpool.error("experiment", SMALL, *where)
    assert (tmp_path / "out/results.csv").read_text() == "my notes"
    stegpool("experiment", SMALL, *where, "--force")
    assert outputs(tmp_path / "out") == outputs(finished)


def test_a_frozen_folder_is_recognised(stegpool, covers, finished, tmp_path):
    shutil.copytree(ROOT / "tests/frozen/experiment-v1", tmp_path / "out")
    shutil.copytree(finished / "cache", tmp_path / "out/cache")
    run = ("experiment", SMALL, "--covers", covers, "-o", "out")
    assert "holds the results of another" in stegpool.error(*run)
    stegpool(*run, "--force")
    assert outputs(tmp_path / "out") == outputs(finished)


def test_mistakes_stop_the_run_before_any_work(stegpool, samples, tmp_path):
    config = edited(tmp_path, "pairs", "pears")
    line = SMALL.read_text().splitlines().index("pairs = 200") + 1
    message = stegpool.error("experiment", config, "--covers", samples, "-o", "out")
    assert f"edited.toml:{line}: unknown key 'pears'; did you mean 'pairs'?" in message
    paper = ROOT / "experiments/pooled-2019.toml"
    assert "need 200" in stegpool.error("experiment", paper, "--covers", samples, "-o", "out")
    assert not (tmp_path / "out").exists()


def test_places_that_cannot_be_written_are_named(stegpool, samples, tmp_path):
    (tmp_path / "file").write_text("")
    run = ("experiment", SMALL, "--covers", samples)
    assert "file" in stegpool.error(*run, "-o", "file", "--cache", "cache")
    assert not (tmp_path / "cache").exists()
    assert "file/detectors" in stegpool.error(*run, "-o", "out", "--cache", "file")


def test_flat_colour_and_odd_sized_covers_mix(stegpool, samples, tmp_path):
    (tmp_path / "in").mkdir()
    for i, path in enumerate(sorted(samples.iterdir())):
        image = Image.open(path).crop((0, 0, 17 + 3 * i, 70 - 2 * i)).convert("RGB")
        image.save(tmp_path / f"in/{i}.jpg", quality=40 + 3 * i)
        Image.new("L", (32, 32), 12 * i).save(tmp_path / f"in/flat{i}.jpg")
    assert stegpool.json("experiment", SMALL, "--covers", "in", "-o", "out")["covers"] == 40


def test_each_figure_is_also_a_file(finished):
    page = (finished / "report.html").read_text()
    figures = sorted((finished / "figures").iterdir())
    assert len(figures) == page.count("<figure") == 15
    for figure in figures:
        assert ElementTree.parse(figure).getroot().tag == "{http://www.w3.org/2000/svg}svg"


INSPECT = """<script>onload = () => {
  const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 &&
                           a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const charts = [...document.querySelectorAll("figure > svg")];
  document.body.textContent = JSON.stringify({
    heading: document.querySelector("h1").textContent,
    fetched: performance.getEntriesByType("resource").length,
    scrolls: document.documentElement.scrollWidth > innerWidth,
    drawn: charts.filter(chart => chart.getBoundingClientRect().height > 100).length,
    cut: charts.flatMap(chart => [...chart.querySelectorAll("text")]
      .filter(text => !inside(text.getBoundingClientRect(), chart.getBoundingClientRect()))
      .map(text => text.textContent)),
  });
}</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_report_in_a_browser(stegpool, covers, finished, tmp_path):
    shutil.copytree(finished / "cache", tmp_path / "out/cache")
    title = "<img src=x> & </pre>"
    config = edited(tmp_path, "A small study", title)
    stegpool("experiment", config, "--covers", covers, "-o", "out")
    page = tmp_path / "out/report.html"
    # The page forbids scripts; the inspection is one.
    text = re.sub(r"<meta http-equiv[^>]*>", "", page.read_text())
    page.write_text(text + INSPECT)
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking"]
    browser += [f"--user-data-dir={tmp_path}/profile", "--dump-dom", page.as_uri()]
    dom = subprocess.run(browser, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert seen == {"heading": title, "fetched": 0, "scrolls": False, "drawn": 15, "cut": []}
