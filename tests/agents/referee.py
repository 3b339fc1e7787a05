"""Plays `python referee.py WHITE BLACK`, and prints what happened. It needs only Python 3.8.

The tests replay the actions through the engine's rules.
"""

import importlib
import json
import os
import random
import sys
import threading
import time

sys.path.insert(0, os.environ["AGENTS"])
random.seed(1)
modules = [importlib.import_module(name) for name in sys.argv[1:3]]
seconds = [0.0, 0.0]


def timed(side, call, argument):
    started = time.process_time()
    result = call(argument)
    seconds[side] += time.process_time() - started
    return result


players = [timed(side, modules[side].Player, name) for side, name in enumerate(("white", "black"))]
actions = []
for ply in range(int(sys.argv[3])):
    action = timed(ply % 2, players[ply % 2].action, ply if ply < 24 else ply - 24)
    actions.append(action)
    timed(1 - ply % 2, players[1 - ply % 2].update, json.loads(json.dumps(action)))
loaded = sorted({name.partition(".")[0] for name in sys.modules})
report = {"actions": actions, "seconds": seconds, "modules": loaded}
print(json.dumps({**report, "threads": threading.active_count()}))
