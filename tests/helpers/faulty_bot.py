"""A CodinGame bot that plays its lowest legal move and misbehaves on purpose, usually at its second turn.

    python faulty_bot.py FAULT [FILE]

FAULT is a key of FAULTS or of `replies` below, or "unflushed". With any other word the bot plays properly.
The bot appends its process id to FILE, and the ids of the processes that it starts.
"""

import os
import subprocess
import sys
import time

fault = sys.argv[1]
SLEEPER = [sys.executable, "-S", "-c", "import time; time.sleep(300)"]


def record_pids(*pids):
    if sys.argv[2:]:
        with open(sys.argv[2], "a") as file:  # noqa: PTH123
            print(*pids, file=file)


def write_forever(stream, text):
    while True:
        stream.write(text)


def start_children():
    """Start two sleeping processes. The second leaves the process group, which makes it harder to find."""
    record_pids(subprocess.Popen(SLEEPER).pid, subprocess.Popen(SLEEPER, start_new_session=True).pid)


def hang():
    start_children()
    time.sleep(300)


FAULTS = {
    "crash": lambda: sys.exit("out of\nideas \x1b[31m"),
    "signal": os.abort,
    "hang": hang,
    "children": start_children,
    "orphans": lambda: (start_children(), os._exit(0)),
    "lines": lambda: write_forever(sys.stdout, "thinking\n"),
    "line": lambda: write_forever(sys.stdout, "x" * 1000),
    "errors": lambda: write_forever(sys.stderr, "x" * 1000),
    "slow": lambda: time.sleep(0.132),
    "chatty": lambda: print("x" * 500_000, file=sys.stderr),
    "bytes": lambda: os.write(1, b"\xff\0 } [X\n"),
}

record_pids(os.getpid())
for turn, _ in enumerate(sys.stdin, 1):
    row, column = min(tuple(map(int, input().split())) for _ in range(int(input())))
    if turn == 2 and fault in FAULTS:
        FAULTS[fault]()
    replies = {
        "exchanged": f"{column} {row}",
        "centre": "4 4" if turn == 1 else f"{row} {column}",
        "indented": f" {row} {column}",
        "spaced": f"{row}  {column}",
        "talker": f"{row} {column} good luck }} [X",
        "twice": f"{row} {column}\n{row} {column}",
    }
    print(replies.get(fault, f"{row} {column}"), flush=fault != "unflushed")
