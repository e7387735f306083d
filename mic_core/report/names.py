"""What each method is called, what it does, and where it comes from."""

METHOD_NAMES = {
    "mean_change": "Mean change",
    "roc": "ROC",
    "predictive": "Predictive",
    "adjusted": "Adjusted (2017)",
    "reliability_adjusted": "Reliability-adjusted (2022)",
    "model_based": "Model-based (not peer reviewed)",
    "latent": "Latent (2024)",
}

METHOD_NOTES = {
    "mean_change": "Mean change of the changed group. For comparison only.",
    "roc": "The cutoff with the best sensitivity plus specificity.",
    "predictive": "From logistic regression. Biased unless half changed.",
    "adjusted": "Corrects for the proportion changed. Assumes a perfect anchor.",
    "reliability_adjusted": "Also corrects for error in the anchor.",
    "model_based": "Derived in this project. Allows for a noisy, biased anchor.",
    "latent": "From a factor model of the items.",
}

MODEL_BASED_CAUTION = "The model-based MIC was derived in this project and is not peer reviewed."

MODEL_NAMES = {
    "jacobson_truax": "Jacobson–Truax",
    "chelune": "Chelune",
    "iverson": "Iverson",
    "temkin": "Temkin",
    "mcsweeny": "McSweeny",
    "crawford": "Crawford",
}

MODEL_NOTES = {
    "jacobson_truax": "Suits tests without a practice effect, when only an SD and a reliability are published.",
    "chelune": "Subtracts the mean practice effect. Suits norms that give both means but one SD.",
    "iverson": "As Chelune, with both SDs. Suits norms whose spread changes at retest.",
    "temkin": "Uses the SD of the reference group's own changes. Suits people with ordinary baselines.",
    "mcsweeny": "Predicts the retest from the baseline. Suits very high or low baselines, given large norms.",
    "crawford": "As McSweeny, and allows for the size of the reference group. Suits norms of any size.",
}

REFERENCES = {
    "mean_change": "Jaeschke R, Singer J, Guyatt GH. Control Clin Trials 1989;10:407–415.",
    "roc": "Youden WJ. Cancer 1950;3:32–35.",
    "predictive": "Terluin B, et al. J Clin Epidemiol 2015. doi:10.1016/j.jclinepi.2015.03.015",
    "adjusted": "Terluin B, et al. J Clin Epidemiol 2017. doi:10.1016/j.jclinepi.2016.12.015",
    "reliability_adjusted": "Terluin B, et al. J Clin Epidemiol 2022. doi:10.1016/j.jclinepi.2022.04.018",
    "anchor_reliability": "Griffiths P, et al. J Clin Epidemiol 2022. doi:10.1016/j.jclinepi.2021.08.029",
    "latent": "Terluin B, et al. Qual Life Res 2024. doi:10.1007/s11136-023-03577-w",
    "alpha": "Cronbach LJ. Psychometrika 1951;16:297–334.",
    "base_rate": "Nelson LD. False-positive rates of reliable change indices for concussion test batteries: "
    "a Monte Carlo simulation. J Athl Train 2015.",
    "jacobson_truax": "Jacobson NS, Truax P. J Consult Clin Psychol 1991;59:12–19.",
    "chelune": "Chelune GJ, et al. Neuropsychology 1993;7:41–52.",
    "iverson": "Iverson GL. Arch Clin Neuropsychol 2001;16:183–191.",
    "temkin": "Temkin NR, et al. J Int Neuropsychol Soc 1999;5:357–369.",
    "mcsweeny": "McSweeny AJ, et al. Clin Neuropsychol 1993;7:300–312.",
    "crawford": "Crawford JR, Howell DC. J Clin Exp Neuropsychol 1998;20:755–762.",
}


def in_sentence(method: str) -> str:
    """A method's name in running text: "the adjusted MIC (2017)"."""
    name, bracket, rest = METHOD_NAMES[method].partition(" (")
    return f"{name if name.isupper() else name.lower()} MIC{bracket}{rest}"


class Citations:
    """Numbers the sources in the order that a text cites them, so that only those are listed."""

    def __init__(self) -> None:
        self._keys: list[str] = []

    def __call__(self, key: str) -> str:
        if key not in self._keys:
            self._keys.append(key)
        return f"[{self._keys.index(key) + 1}]"

    @property
    def references(self) -> list[str]:
        return [f"[{number}] {REFERENCES[key]}" for number, key in enumerate(self._keys, 1)]
