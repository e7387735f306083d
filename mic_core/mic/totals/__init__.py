"""The model-based MIC and state threshold, from total scores alone. docs/model-based.md describes the model.

Everything here is oriented: a higher score lies in the direction of the changed, or acceptable, group.
"""

from mic_core.mic.totals.batch import Mixture, mics_of_mixtures, mics_of_samples
from mic_core.mic.totals.change import TotalsFit, fit_totals
from mic_core.mic.totals.draws import ASSUMED_RELIABILITY, RELIABILITY_RANGE, STATED_WITHIN
from mic_core.mic.totals.entry import Cutoff
from mic_core.mic.totals.model import LEAST_GROUP, Problem
from mic_core.mic.totals.state import StateFit, fit_state
