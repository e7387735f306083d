"""The paper's experiments take seconds, and a seed always gives the same samples. So tests share each run."""

from functools import cache

import mic_core as mc


@cache
def _samples(experiment, seed):
    return mc.replicate(experiment, seed=seed)


def replicate(experiment, *, seed=0, progress=None):
    """Takes the place of `mic_core.replicate`."""
    return _samples(experiment, seed).copy()
