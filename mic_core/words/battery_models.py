"""What each model of reliable change is called, what it suits, and where it comes from."""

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
    "base_rate": "Nelson LD. False-positive rates of reliable change indices for concussion test batteries: "
    "a Monte Carlo simulation. J Athl Train 2015.",
    "jacobson_truax": "Jacobson NS, Truax P. J Consult Clin Psychol 1991;59:12–19.",
    "chelune": "Chelune GJ, et al. Neuropsychology 1993;7:41–52.",
    "iverson": "Iverson GL. Arch Clin Neuropsychol 2001;16:183–191.",
    "temkin": "Temkin NR, et al. J Int Neuropsychol Soc 1999;5:357–369.",
    "mcsweeny": "McSweeny AJ, et al. Clin Neuropsychol 1993;7:300–312.",
    "crawford": "Crawford JR, Howell DC. J Clin Exp Neuropsychol 1998;20:755–762.",
}
