"""Does a change in a health score mean anything? The minimal important change, reliable change and base rates.

docs/api.md describes these names. Everything else in the package is internal.
"""

from mic_core.battery.assessment import Assessment, assess_battery
from mic_core.battery.base_rates import base_rate, base_rates, decision_rules
from mic_core.battery.norms import Controls, Measure, estimate_norms, paired_scores
from mic_core.battery.pipeline import BatteryResult
from mic_core.battery.reliable_change import Norms, reliable_change
from mic_core.battery.single_score import compare_with_norms
from mic_core.errors import InputError, Remedy
from mic_core.intervals import Estimate
from mic_core.mic.api import compare_subgroups, estimate_latent_mic, estimate_mic, estimate_threshold
from mic_core.mic.details.reliability import Detectability
from mic_core.mic.findings import Finding, FindingCode
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.primary import Doubt
from mic_core.mic.result import Difference, Estimates, MicResult, ModelBased, Subgroups
from mic_core.patients.reshape import to_wide
from mic_core.reports import notebook as _notebook  # noqa: F401 (it gives the results their look in a notebook)
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.text import report_text
from mic_core.review.adjust import adjust_published
from mic_core.review.pipeline import Review, adjust_review
from mic_core.runner import run
from mic_core.several.results import Results
from mic_core.simulation.experiments import replicate
from mic_core.simulation.model import Patients, Settings, simulate
from mic_core.simulation.pilot import PilotPlan
from mic_core.simulation.plan import Plan, plan_study
from mic_core.simulation.repeat import repeat_study
from mic_core.specs.base import Spec
from mic_core.specs.battery import BatterySpec
from mic_core.specs.saving import load_specs, save_specs
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.tables.reader import read_file, read_table
from mic_core.tables.table import Table
from mic_core.trial.jacobson import Classification, classify_change
from mic_core.trial.pipeline import count_responders
from mic_core.trial.result import Caution, TrialResult
from mic_core.trial.shares import Tally
from mic_core.version import __version__

__all__ = [
    "Assessment",
    "BatteryResult",
    "BatterySpec",
    "Caution",
    "Classification",
    "Controls",
    "Detectability",
    "Difference",
    "Doubt",
    "Estimate",
    "Estimates",
    "Explanation",
    "Finding",
    "FindingCode",
    "InputError",
    "LatentResult",
    "Measure",
    "MicResult",
    "ModelBased",
    "Norms",
    "Patients",
    "PilotPlan",
    "Plan",
    "Remedy",
    "Results",
    "Review",
    "Settings",
    "Spec",
    "StudySpec",
    "Subgroups",
    "Table",
    "Tally",
    "TrialResult",
    "TrialSpec",
    "__version__",
    "adjust_published",
    "adjust_review",
    "assess_battery",
    "base_rate",
    "base_rates",
    "classify_change",
    "compare_subgroups",
    "compare_with_norms",
    "count_responders",
    "decision_rules",
    "estimate_latent_mic",
    "estimate_mic",
    "estimate_norms",
    "estimate_threshold",
    "explain",
    "load_specs",
    "paired_scores",
    "plan_study",
    "read_file",
    "read_table",
    "reliable_change",
    "repeat_study",
    "replicate",
    "report_text",
    "run",
    "save_specs",
    "simulate",
    "to_wide",
]
