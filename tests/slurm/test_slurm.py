"""Real munged, slurmctld and slurmd on 127.0.0.1, with all of their files in a temporary folder."""

import contextlib
import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

STUDY = Path(__file__).parents[2] / "experiments/small.toml"

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ReturnToService=2
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=1000
PartitionName=unused Nodes=node Default=YES State=DOWN
PartitionName=cpu Nodes=node
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def wait_for(condition, seconds=120, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, run("squeue")
        time.sleep(pause)
    return found


def wait_for_empty_queue():
    wait_for(lambda: not run("squeue", "--noheader"), pause=0.3)


def free_ports():
    with socket.socket() as first, socket.socket() as second:
        for listener in (first, second):
            listener.bind(("127.0.0.1", 0))
        return first.getsockname()[1], second.getsockname()[1]


@contextlib.contextmanager
def daemon(name, *arguments):
    program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, f"{name} is not installed; `make test-slurm` installs it"
    with subprocess.Popen([program, *arguments]) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        (home / "munge.key").touch(0o600)
        (home / "munge.key").write_bytes(os.urandom(128))
        host = socket.gethostname().split(".")[0]
        (home / "slurm.conf").write_text(
            CONFIGURATION.format(host=host, ports=free_ports(), user=getpass.getuser(), home=home)
        )
        environment = stack.enter_context(pytest.MonkeyPatch.context())
        environment.setenv("SLURM_CONF", str(home / "slurm.conf"))
        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        stack.enter_context(daemon("munged", "-F", f"--socket={home}/munge.socket", *files))
        wait_for((home / "munge.socket").exists, 10)
        stack.enter_context(daemon("slurmctld", "-D"))
        stack.enter_context(daemon("slurmd", "-D", "-N", "node"))
        wait_for(lambda: "idle" in run("sinfo", "--noheader", "--partition=cpu"), 30)
        yield
        run("scancel", f"--user={getpass.getuser()}")
        wait_for_empty_queue()


def logs_of(folder):
    return "".join(path.read_text() for path in sorted(folder.glob("slurm-*.out")))


def process_of(folder, *arguments):
    """The program, if it is running in `folder` with these arguments."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            words = (process / "cmdline").read_text(errors="replace").split("\0")
            if set(arguments) <= set(words) and (process / "cwd").samefile(folder):
                return int(process.name)
    return None


def test_a_study_survives_a_killed_shard(stegpool, samples, tmp_path):
    # Enough bags that the second shard is still at work when it is found.
    study = STUDY.read_text().replace("pairs = 200", "pairs = 600")
    (tmp_path / "study.toml").write_text(study)
    output = 'it\'s $(a) 100% "study"'
    arguments = ["experiment", "study.toml", "--covers", samples, "-o"]
    stegpool(*arguments, "alone")
    submitted = stegpool.json(*arguments, output, "--slurm", 2, "--sbatch=-p cpu --time=5")
    steps = [job["step"] for job in submitted["jobs"]]
    assert steps == ["detector", "scores", "poolers", "report"]
    (tmp_path / "study.toml").write_text("edited while the jobs wait")

    os.kill(wait_for(lambda: process_of(tmp_path, "poolers", "2/2")), signal.SIGKILL)
    wait_for_empty_queue()

    folder = tmp_path / output / "slurm"
    assert "Part 2 of the step 'poolers' did not finish" in logs_of(folder)
    assert [len(list(folder.glob(f"slurm-*_{shard}.out"))) for shard in (1, 2)] == [2, 3]
    results = (tmp_path / output / "results.csv").read_bytes()
    assert results == (tmp_path / "alone/results.csv").read_bytes()


def test_features_survive_a_cancelled_shard(stegpool, samples, tmp_path):
    stegpool("features", samples, "-o", "alone.npy")
    options = ["--slurm", 3, "--sbatch=-p cpu", "--sbatch=--begin=now+2"]
    array, _ = stegpool.json("features", samples, "-o", "f.npy", *options)["jobs"]
    run("scancel", f"{array['id']}_3")
    wait_for_empty_queue()
    assert "Part 3 of the step 'features' did not finish" in logs_of(tmp_path / "f.slurm")
    for extension in ("npy", "names.txt"):
        ours, alone = tmp_path / f"f.{extension}", tmp_path / f"alone.{extension}"
        assert ours.read_bytes() == alone.read_bytes()


def test_a_shard_that_always_fails_ends_the_job(stegpool, samples, tmp_path):
    (tmp_path / "f.shards").write_text("a file where the shards need a folder")
    stegpool("features", samples, "-o", "f.npy", "--slurm", 1, "--sbatch=-p cpu")
    wait_for_empty_queue()
    assert "Giving up" in logs_of(tmp_path / "f.slurm")
    assert not (tmp_path / "f.npy").exists()


def test_sbatchs_refusal_is_passed_on(stegpool, samples):
    error = stegpool.error("features", samples, "-o", "f.npy", "--slurm", 2, "--sbatch=-p nowhere")
    assert "invalid partition" in error
    assert not run("squeue", "--noheader")
