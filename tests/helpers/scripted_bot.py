"""A bot for any protocol that gives fixed replies.

    python scripted_bot.py REPLIES LOG

REPLIES is a JSON object. Its keys are whole lines or their first words. Unless LOG is empty, every line that the bot
reads is appended to that file.
"""

import json
import sys

replies = json.loads(sys.argv[1])
for line in sys.stdin:
    if sys.argv[2]:
        with open(sys.argv[2], "a") as log:  # noqa: PTH123
            log.write(line)
    if reply := replies.get(line.strip()) or replies.get(line.split()[0]):
        print(reply, flush=True)
