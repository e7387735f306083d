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

REFERENCES = {
    "mean_change": "Jaeschke R, Singer J, Guyatt GH. Control Clin Trials 1989;10:407–415.",
    "roc": "Youden WJ. Cancer 1950;3:32–35.",
    "predictive": "Terluin B, et al. J Clin Epidemiol 2015. doi:10.1016/j.jclinepi.2015.03.015",
    "adjusted": "Terluin B, et al. J Clin Epidemiol 2017. doi:10.1016/j.jclinepi.2016.12.015",
    "reliability_adjusted": "Terluin B, et al. J Clin Epidemiol 2022. doi:10.1016/j.jclinepi.2022.04.018",
    "anchor_reliability": "Griffiths P, et al. J Clin Epidemiol 2022. doi:10.1016/j.jclinepi.2021.08.029",
    "latent": "Terluin B, et al. Qual Life Res 2024. doi:10.1007/s11136-023-03577-w",
    "alpha": "Cronbach LJ. Psychometrika 1951;16:297–334.",
}


def in_sentence(method: str) -> str:
    """A method's name in running text: "the adjusted MIC (2017)"."""
    name, bracket, rest = METHOD_NAMES[method].partition(" (")
    return f"{name if name.isupper() else name.lower()} MIC{bracket}{rest}"
