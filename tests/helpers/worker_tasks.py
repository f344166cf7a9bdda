"""Tasks that kill the Dask worker which runs them. They have their own module so that a worker can import them."""

import os
import signal


def rounds_or_die_once(marker, batch):
    """Return the batch's Round tags. The first worker to get round 450 kills itself instead."""
    if "450" in batch.tag("Round").to_pylist() and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return batch.tag("Round").to_pylist()


def kill_worker(batch):
    os.kill(os.getpid(), signal.SIGKILL)
