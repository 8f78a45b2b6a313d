"""The library as a guest in a Python process: threads, signals and forks."""

import multiprocessing
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import stegpool


def test_other_threads_run_during_a_call(cover):
    # The call cannot return until this thread has written to the pipe.
    script = """
import os, sys, threading, stegpool
os.mkfifo("pipe")
reader = threading.Thread(target=lambda: print(stegpool.read_luminance("pipe").width))
reader.start()
with open("pipe", "wb") as pipe:
    pipe.write(open(sys.argv[1], "rb").read())
"""
    output = subprocess.check_output([sys.executable, "-c", script, cover], timeout=60)
    assert int(output) == stegpool.read_luminance(cover).width


@pytest.mark.parametrize(
    "call",
    [
        "stegpool.Detector.train(covers, payloads=[f'{i / 5000}bpc' for i in range(5000)])",
        "stegpool.ScoreTable(covers, lambda plane: 0, seeds=64, rates=range(1, 60))",
    ],
)
def test_ctrl_c_stops_a_call_and_not_the_next(samples, call):
    script = f"""
import os, pathlib, signal, sys, threading, time, stegpool
covers = sorted(pathlib.Path(sys.argv[1]).glob("*.jpg"))
def interrupt():
    global sent
    sent = time.process_time()
    os.kill(os.getpid(), signal.SIGINT)
threading.Timer(0.5, interrupt).start()
try:
    {call}
except KeyboardInterrupt:
    print(time.process_time() - sent, len(stegpool.features(covers[:2])))
"""
    output = subprocess.check_output([sys.executable, "-c", script, samples], timeout=120)
    # The whole call is minutes of work, so this bound says that it was abandoned.
    assert float(output.split()[0]) < 10
    assert int(output.split()[1]) == 2


def test_a_call_leaves_pythons_handler_in_place(cover):
    stegpool.features(cover)
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
    assert stegpool.features(cover).any()


def work(covers):
    detector = stegpool.Detector.train(covers, payloads=["0bpc", "1bpc"])
    return stegpool.features(covers), stegpool.scan(covers).p_value, detector.score(covers[0])


def test_works_after_a_fork_from_a_busy_parent(covers):
    expected = work(covers[:4])
    busy = threading.Thread(target=stegpool.features, args=[covers * 3])
    busy.start()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.map_async(work, [covers[:4]] * 2).get(timeout=120)
    busy.join()
    for result in results:
        assert np.array_equal(result[0], expected[0])
        assert result[1:] == expected[1:]
