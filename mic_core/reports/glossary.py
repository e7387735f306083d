"""The product's terms, each defined once for the pages, the Word reports and the manual."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    """A word of the field, in words for a clinician."""

    name: str
    definition: str
    pattern: str = ""
    """How running text spells it. Only the terms that have one are explained where they first appear."""
    is_in_methods: bool = False
    """Whether the Methods of a review or a battery already say what it is. Manuscripts have no notes at all."""


ADJUSTED_MIC = Term(
    "Adjusted MIC",
    "The predictive MIC, corrected for the proportion of patients who changed. The 2017 formula is the usual primary "
    "method, and assumes that the anchor's ratings hold no error. The 2022 formula allows for error, but needs the "
    "anchor's reliability.",
    r"\b[Aa]djusted MIC|\b20(?:17|22) formula",
    is_in_methods=True,
)
ANCHOR = Term(
    "Anchor",
    "A separate rating that says who has changed, or who is well, such as a patient's answer to the question: "
    "how are you now, compared with before treatment?",
    r"\b[Aa]nchors?\b",
)
ANCHOR_RELIABILITY = Term(
    "Anchor reliability",
    "How much of the variation in the anchor's ratings is not noise, from 0 to 1. At 1, patients judge without error.",
    r"\b[Aa]nchor(?:'s|s')? reliability",
)
BASE_RATE = Term(
    "Base rate",
    "The proportion of healthy people who show a result by chance alone, such as a decline on one test of five.",
    r"\b[Bb]ase rates?\b",
)
CONFIDENCE_INTERVAL = Term(
    "Confidence interval (CI)",
    "The range of values that fit the data. Of many such 95% intervals, 95 in 100 hold the true value.",
    r"% CI\b",
    is_in_methods=True,
)
ENTRY_RULE = Term(
    "Entry rule",
    "A study's rule to admit only patients with certain baseline scores, such as pain of 4 or more. Part of their "
    "change is then regression to the mean.",
    r"\b[Ee]ntry rule",
)
GENUINE_MIC = Term(
    "Genuine MIC",
    "The mean of the patients' own thresholds for an important change. Every method tries to estimate it, and only a "
    "simulation knows it.",
    r"\b[Gg]enuine MIC",
)
INDEX = Term(
    "Index",
    "One test's result in standard units. A reliable change index is the retest score less the predicted one, divided "
    "by its standard error (SE). A healthy person's is usually near 0.",
    r"\b[Ii]nd(?:ex|ices)\b",
    is_in_methods=True,
)
LOG_ODDS = Term(
    "Log-odds",
    "A proportion p on another scale: ln(p / (1 − p)). It is 0 when half of the patients changed.",
    r"\b[Ll]og-odds",
)
MCID = Term(
    "MCID",
    "Minimal clinically important difference: another name for the minimal important change. Some papers also use it "
    "for a difference between groups, so check which they mean.",
)
MIC = Term(
    "Minimal important change (MIC)",
    "The smallest change in a score that patients, on average, find important. It is also called the minimal "
    "clinically important difference (MCID) or the minimal important difference (MID).",
    r"\bMICs?\b",
    is_in_methods=True,
)
MODEL_BASED_MIC = Term(
    "Model-based MIC",
    "An estimate from a model of both visits' scores and the anchor, which allows for error in each and for "
    "present-state bias. The model was published for a questionnaire's items. This software adapts it to total "
    "scores, and no journal has reviewed that adaptation, so it serves as a sensitivity analysis.",
    r"\b[Mm]odel-based (?:MIC|estimate)",
)
NELSON = Term(
    "Nelson 2015",
    "The paper that showed by simulation how often healthy people seem to decline on at least one test of a battery.",
    r"\bNelson\b",
    is_in_methods=True,
)
NUMBER_NEEDED_TO_TREAT = Term(
    "Number needed to treat",
    "How many patients must have the treatment, in place of the comparison, for one more of them to respond.",
    r"\b[Nn]umber needed to treat",
)
PREDICTIVE_MIC = Term(
    "Predictive MIC",
    "The change that is as likely in the changed group as in the others, by logistic regression. It is biased unless "
    "about half of the patients changed.",
    r"\b[Pp]redictive MIC",
    is_in_methods=True,
)
PRESENT_STATE_BIAS = Term(
    "Present-state bias",
    "The tendency to rate how one feels now, when asked how much one has changed. At 0 patients rate only their "
    "change, and at 1 only their present state.",
    r"\b[Pp]resent-state bias",
)
PRIMARY_METHOD = Term(
    "Primary method",
    "The method whose estimate a study reports as its MIC. It is the adjusted MIC (2017), unless you choose another.",
    r"\b[Pp]rimary (?:method|estimate)",
    is_in_methods=True,
)
RELIABLE_CHANGE = Term(
    "Reliable change",
    "A change in one person's score that is larger than measurement error is likely to produce. It need not be an "
    "important one.",
    r"\b[Rr]eliable changes?\b",
)
RESPONDER = Term(
    "Responder",
    "A patient whose change, or whose score at follow-up, reaches a chosen threshold.",
    r"\b[Rr]esponders?\b",
)
ROC_MIC = Term(
    "ROC MIC",
    "The cutoff that best separates the changed group from the others on a receiver operating characteristic (ROC) "
    "curve. It has the predictive MIC's bias, and is less precise.",
    r"\bROC\b",
    is_in_methods=True,
)
SCORE_RELIABILITY = Term(
    "Score reliability",
    "How much of the variation between people's scores is not measurement error, from 0 to 1. A test-retest "
    "correlation in stable people estimates it.",
    r"\b[Ss]core(?:'s)? reliability",
)
SENSITIVITY_ANALYSIS = Term(
    "Sensitivity analysis",
    "A second estimate under other assumptions, which shows how much the answer depends on them. For a MIC it allows "
    "for error in the anchor, which the 2017 formula does not. It has nothing to do with a threshold's sensitivity.",
    r"\b[Ss]ensitivity analys[ie]s",
    is_in_methods=True,
)
SENSITIVITY_AND_SPECIFICITY = Term(
    "Sensitivity and specificity",
    "A threshold's sensitivity is the proportion of the changed group who reach it. Its specificity is the proportion "
    "of the others who do not.",
)
SMALLEST_DETECTABLE_CHANGE = Term(
    "Smallest detectable change",
    "The smallest change in one patient's score that measurement error alone is unlikely to produce.",
    r"\b[Dd]etectable change",
)
TERLUIN = Term(
    "Terluin 2017",
    "The paper that showed that the usual MICs are too large when most patients improve, and too small when few do. "
    "It gave the formula for the adjusted MIC.",
    r"\bTerluin\b",
    is_in_methods=True,
)
THRESHOLD_BETWEEN_GROUPS = Term(
    "Threshold between groups",
    "The smallest difference between two groups' mean changes that matters. It is how far patients who changed a "
    "little lie, on average, from those who did not change.",
)
THRESHOLD_FOR_ONE_PATIENT = Term(
    "Threshold for one patient",
    "The smallest change that reaches both the threshold for responders and the smallest detectable change.",
)
THRESHOLD_FOR_RESPONDERS = Term(
    "Threshold for responders",
    "The change from which a patient counts as a responder. It starts as the MIC, rounded to a change that the score "
    "can show, and you can move it.",
)

GLOSSARY = (
    ADJUSTED_MIC,
    ANCHOR,
    ANCHOR_RELIABILITY,
    BASE_RATE,
    CONFIDENCE_INTERVAL,
    ENTRY_RULE,
    GENUINE_MIC,
    INDEX,
    LOG_ODDS,
    MCID,
    MIC,
    MODEL_BASED_MIC,
    NELSON,
    NUMBER_NEEDED_TO_TREAT,
    PREDICTIVE_MIC,
    PRESENT_STATE_BIAS,
    PRIMARY_METHOD,
    RELIABLE_CHANGE,
    RESPONDER,
    ROC_MIC,
    SCORE_RELIABILITY,
    SENSITIVITY_ANALYSIS,
    SENSITIVITY_AND_SPECIFICITY,
    SMALLEST_DETECTABLE_CHANGE,
    TERLUIN,
    THRESHOLD_BETWEEN_GROUPS,
    THRESHOLD_FOR_ONE_PATIENT,
    THRESHOLD_FOR_RESPONDERS,
)


def glossary_markdown(terms: Sequence[Term] = GLOSSARY) -> str:
    """A paragraph for each term."""
    return "\n\n".join(f"**{term.name}.** {term.definition}" for term in terms)
