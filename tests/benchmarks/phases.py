"""`phases.py WORDS...` runs sessionloop, and prints on stderr's last line the milliseconds of each phase, as JSON.

It imports nothing that sessionloop would, so that every import is timed. Only the main thread counts.
"""

import _thread
import os
import sys
import time

# The functions to time once their module is loaded, and the phase that each belongs to.
TIMED = {
    "re._compiler": [("compile", "patterns")],
    "subprocess": [(f"Popen.{name}", "programs") for name in ("__init__", "communicate", "wait")],
    "threading": [("Thread.join", "programs"), ("Condition.wait", "programs")],
}
MAIN_THREAD = _thread.get_ident()
milliseconds = dict.fromkeys(("libraries", "modules", "patterns", "programs", "rest"), 0.0)
running = ["rest"]
last_change = time.perf_counter()


def settle():
    global last_change
    now = time.perf_counter()
    milliseconds[running[-1]] += (now - last_change) * 1000
    last_change = now


def time_as(phase, function):
    def run(*args, **options):
        if _thread.get_ident() != MAIN_THREAD or (running[-1] == "libraries" and phase != "modules"):
            return function(*args, **options)
        settle()
        running.append(phase)
        try:
            return function(*args, **options)
        finally:
            settle()
            running.pop()

    return run


def load_timed(name, *args):
    phase = "libraries"
    if name.startswith("sessionloop"):
        phase = "modules"
    module = time_as(phase, load)(name, *args)
    for path, phase in TIMED.pop(name, ()):
        owner_name, _, function = path.rpartition(".")
        owner = getattr(module, owner_name, module)
        setattr(owner, function, time_as(phase, getattr(owner, function)))
    return module


bootstrap = sys.modules["_frozen_importlib"]
load = bootstrap._find_and_load
bootstrap._find_and_load = load_timed

from sessionloop.__main__ import main  # noqa: E402


def report(code, end=os._exit):
    settle()
    os.write(2, b"\n" + repr(milliseconds).replace("'", '"').encode())
    end(code)


os._exit = report
main()
