"""hide, reveal and capacity on JPEG covers, as a user meets them."""

import os
import pty
import random
import re
import resource
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

KEY = ("--passphrase-file", "key.txt")


@pytest.fixture(autouse=True)
def _workplace(tmp_path, samples, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("key.txt").write_text("a long enough passphrase\n")
    Path("covers").mkdir()
    for cover in sorted(samples.iterdir())[:5]:
        shutil.copy(cover, "covers")


def secret(size, name="secret"):
    Path(name).write_bytes(random.Random(size).randbytes(size))
    return name


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_reveals(stegpool, *arguments, expected="secret"):
    result = stegpool.json("reveal", *arguments, "-o", "back", "--force", *KEY)
    assert Path("back").read_bytes() == Path(expected).read_bytes()
    return result


def refusal(stegpool, *arguments):
    error = stegpool.error("reveal", *arguments, "-o", "never", *KEY)
    assert not Path("never").exists()
    return error


@pytest.mark.parametrize("options", [(), ("--strategy", "greedy", "--max-rate", "2bpc")])
def test_capacity_is_exact(stegpool, options):
    most = stegpool.json("capacity", "covers", *options)["bytes"]
    error = stegpool.error("hide", secret(most + 1), "covers", "-o", "out", *KEY, *options)
    assert "1 byte too many" in error
    assert "add 1 more such cover" in error
    assert not Path("out").exists()
    result = stegpool.json("hide", secret(most), "covers", "-o", "out", *KEY, *options)
    assert sum(file["bytes"] for file in result["files"]) == most
    assert result["rate"] <= (2 if options else 0.1)
    assert_reveals(stegpool, "out")


def test_an_empty_file_takes_one_cover_and_the_rest_are_copied(stegpool):
    text = stegpool("hide", secret(0), "covers", "-o", "out", *KEY).stdout
    assert "not undetectable" in text
    before, after = contents("covers"), contents("out")
    assert before.keys() == after.keys()
    assert sum(before[name] != after[name] for name in before) == 1
    assert_reveals(stegpool, "out")


def test_odd_files_are_passed_over_by_name_and_secrets_stay_behind(stegpool):
    Image.new("L", (9, 9)).save("covers/tiny.jpg")
    Image.new("L", (400, 400), 90).save("covers/flat.jpg")
    Path("covers/cut.jpg").write_bytes(Path("covers/camera-left.jpg").read_bytes()[:5000])
    Path("covers/notes.txt").write_text("private")
    Image.new("1", (4, 4)).save("covers/private.png")
    shutil.copy("covers/cat-left.jpg", "covers/twin.jpg")
    result = stegpool.json(
        "hide", "covers/private.png", "covers", "-o", "out", "--strategy", "linear", *KEY
    )
    reasons = {Path(file["path"]).name: file["reason"] for file in result["skipped"]}
    assert reasons.keys() == {"tiny.jpg", "flat.jpg", "cut.jpg", "notes.txt"}
    assert "too small or flat" in reasons["tiny.jpg"]
    assert "too small or flat" in reasons["flat.jpg"]
    assert "truncated" in reasons["cut.jpg"]
    assert contents("covers").keys() - contents("out").keys() == {"notes.txt", "private.png"}
    assert_reveals(stegpool, "out", expected="covers/private.png")
    assert "too small" in stegpool.error("hide", secret(0), "covers/tiny.jpg", "-o", "o", *KEY)
    assert stegpool.json("capacity", "covers/tiny.jpg")["bytes"] == 0


def test_copies_of_one_cover_come_out_alike(stegpool):
    shutil.copy("covers/cat-left.jpg", "twin.jpg")
    stegpool("hide", secret(20), "covers/cat-left.jpg", "twin.jpg", "-o", "out", *KEY)
    assert contents("out")["twin.jpg"] == contents("out")["cat-left.jpg"]
    assert contents("out")["twin.jpg"] != Path("twin.jpg").read_bytes()


def test_names_order_copies_and_strangers_do_not_matter_but_a_lost_part_is_named(stegpool):
    result = stegpool.json("hide", secret(301), "covers", "-o", "out", "--strategy", "linear", *KEY)
    assert [file["part"] for file in result["files"]] == [1, 2, 3, 4, 5]
    Path("inbox").mkdir()
    for file in result["files"]:
        shutil.copy(file["output"], f"inbox/{9 - file['part']}")
    shutil.copy("inbox/8", "inbox/again.dat")
    assert_reveals(stegpool, "inbox", "covers", "key.txt")

    Path("inbox/7").unlink()
    assert "part 2 of 5 is missing" in refusal(stegpool, "inbox")
    with Image.open("inbox/6") as image:
        image.save("inbox/6", "JPEG", quality=70)
    Path("inbox/5").write_bytes(Path("inbox/5").read_bytes()[:-100])
    error = refusal(stegpool, "inbox")
    assert "parts 2, 3, 4 of 5 are missing" in error
    assert "inbox/5: the JPEG is truncated" in error


def test_two_messages_are_told_apart_and_hiding_twice_repeats_nothing(stegpool):
    first = stegpool.json("hide", secret(300), "covers", "-o", "mixed/a", *KEY)
    second = stegpool.json("hide", "secret", "covers", "-o", "mixed/b", *KEY)
    for file in first["files"]:
        name = Path(file["path"]).name
        assert not file["part"] or contents("mixed/a")[name] != contents("mixed/b")[name]
    error = refusal(stegpool, "mixed")
    assert all(words in error for words in (first["message"], second["message"], "--message"))
    chosen = assert_reveals(stegpool, "mixed", "--message", second["message"])
    assert all(path.startswith("mixed/b") for path in chosen["files"])


def test_a_wrong_passphrase_leaves_the_output_as_it_was(stegpool):
    stegpool("hide", secret(100), "covers", "-o", "out", *KEY)
    Path("key.txt").write_bytes(b"\xef\xbb\xbfa long enough passphrase\r\n")
    assert_reveals(stegpool, "out")
    Path("key.txt").write_text("another")
    assert "check the passphrase" in stegpool.error("reveal", "out", "-o", "back", "--force", *KEY)
    assert Path("back").read_bytes() == Path("secret").read_bytes()


def test_inputs_are_never_written_and_outputs_need_force(stegpool):
    before = contents("covers")
    assert "is an input" in stegpool.error(
        "hide", secret(9), "covers", "-o", "covers", "--force", *KEY
    )
    assert "is an input" in stegpool.error("reveal", "covers", "-o", "key.txt", "--force", *KEY)
    assert "--force" in stegpool.error("reveal", "covers", "-o", "secret", *KEY)
    Path("out").mkdir()
    Path("out/cat-left.jpg").write_text("mine")
    assert "--force" in stegpool.error("hide", "secret", "covers", "-o", "out", *KEY)
    assert contents("out") == {"cat-left.jpg": b"mine"}
    stegpool("hide", "secret", "covers", "-o", "out", "--force", *KEY)
    assert len(contents("out")) == 5
    assert contents("covers") == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--max-rate", "0.1"), "needs a unit"),
        (("--max-rate", "2kB"), "is a rate"),
        (("--method", "uniward"), "did you mean 'juniward'"),
        (("--passphrase", "typed"), "--passphrase"),
        ((), "use --passphrase-file"),
    ],
)
def test_wrong_usage(stegpool, options, words):
    hiding = ("hide", secret(1), "covers", "-o", "out", *options)
    assert words in stegpool.error(*hiding, status=2, start_new_session=True)


def limited(kind, value):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


def test_a_full_disk_leaves_nothing(stegpool):
    hiding = ("hide", secret(300), "covers", "-o", "new/out", *KEY)
    assert "cannot write" in stegpool.error(*hiding, **limited(resource.RLIMIT_FSIZE, 12_500))
    assert not Path("new").exists()
    stegpool(*hiding)
    revealing = ("reveal", "new", "-o", "back", *KEY)
    assert "cannot write" in stegpool.error(*revealing, **limited(resource.RLIMIT_FSIZE, 100))
    assert not Path("back").exists()


def test_more_images_than_descriptors(stegpool, samples):
    stegpool("hide", secret(900), samples, "-o", "out", *KEY, **limited(resource.RLIMIT_NOFILE, 20))
    assert contents("out").keys() == contents(samples).keys()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_leaves_no_file(stegpool, samples, stop):
    hiding = ("hide", secret(50_000), samples, "-o", "out", "--max-rate", "1bpc", "--threads", "1")
    with subprocess.Popen([stegpool.path, *hiding, *KEY], stderr=subprocess.DEVNULL) as process:
        while not Path("out").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(stop)
    assert process.returncode in {-signal.SIGKILL, 130}
    assert contents("out") == {}


def at_a_terminal(stegpool, arguments, answers):
    """Types each answer after a prompt; returns the exit status and all that was shown."""
    child, terminal = pty.fork()
    if child == 0:
        os.execv(stegpool.path, [stegpool.path, *arguments, "--quiet"])
    shown = b""
    try:
        while select.select([terminal], [], [], 60)[0]:
            shown += os.read(terminal, 4096)
            if answers and shown.endswith(b": "):
                os.write(terminal, answers.pop(0))
    except OSError:  # the program has closed the terminal
        pass
    os.close(terminal)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), shown.decode()


def test_the_prompt_hides_what_is_typed_and_offers_a_passphrase(stegpool):
    hiding = ["hide", secret(10), "covers", "-o", "out"]
    status, shown = at_a_terminal(stegpool, hiding, [b"first try\n", b"second try\n"])
    assert (status, "differ" in shown, "first try" in shown) == (1, True, False)
    assert at_a_terminal(stegpool, hiding, [b"\x03"])[0] == 130
    status, shown = at_a_terminal(stegpool, hiding, [b"\n"])
    generated = re.search(r"passphrase is (\S{29})", shown)[1]
    revealing = ["reveal", "out", "-o", "back"]
    assert at_a_terminal(stegpool, revealing, [generated.encode() + b"\n"])[0] == status == 0
    assert Path("back").read_bytes() == Path("secret").read_bytes()


def segments(data):
    """Each marker with its segment, then the trailer; without entropy-coded data or its tables."""
    found, at = [], 2
    while (match := re.compile(rb"\xff[^\x00\xd0-\xd7\xff]").search(data, at))[0] != b"\xff\xd9":
        at = match.end() + int.from_bytes(data[match.end() : match.end() + 2], "big")
        follows_the_data = match[0] == b"\xff\xc4" or data.startswith(b"MPF\0", match.end() + 2)
        found.append(match[0] if follows_the_data else data[match.start() : at])
    return [*found, data[match.end() :]]


def test_every_ordinary_jpeg_carries_data_in_its_own_container_or_is_named(stegpool, data):
    folder = data / "ordinary"
    options = ("--strategy", "linear", "--max-rate", "0.4bpnzac")
    result = stegpool.json("hide", secret(4000), folder, "-o", "out", *options, *KEY)
    assert_reveals(stegpool, "out")
    assert len(result["files"]) >= 27
    for file in result["files"]:
        cover, stego = Path(file["path"]).read_bytes(), Path(file["output"]).read_bytes()
        assert file["part"]
        assert cover != stego
        assert segments(cover) == segments(stego), file["path"]
        # djpeg exits with 2 after a warning.
        decoding = ["djpeg", "-scale", "1/8", "-outfile", os.devnull, file["output"]]
        subprocess.run(decoding, check=True)
    for file in result["skipped"]:
        assert re.match("too small or flat|not a JPEG|12-bit|lossless", file["reason"]), file
        assert Path("out", Path(file["path"]).name).read_bytes() == Path(file["path"]).read_bytes()
    with (
        Image.open("out/stereo_mpo_3ds.mpo") as ours,
        Image.open(folder / "stereo_mpo_3ds.mpo") as theirs,
    ):
        ours.seek(1)
        theirs.seek(1)
        assert ours.tobytes() == theirs.tobytes()
