import random

import pytest

from mic_core.patients.wording import ranks_by_meaning, say_no_change

WORST_FIRST = [
    "Very much worse, Much worse, Minimally worse, No change, Minimally improved, Much improved, Very much improved",
    "Worse than ever, Much worse, Slightly worse, Unchanged, Slightly improved, Much improved, Completely recovered",
    "A great deal worse, A good deal worse, Somewhat worse, A little worse, About the same, A little better",
    "I feel a lot worse, I feel worse, I feel the same, I feel a bit better, I feel better",
    "Very dissatisfied, Dissatisfied, Neither satisfied nor dissatisfied, Satisfied, Very satisfied",
    "Very severe, Severe, Moderate, Mild, None",
    "Poor, Fair, Good, Very good, Excellent",
    "Much worse than before my operation, The same as before my operation, Much better than before my operation",
    "Worse than at the start, No change, A little better than at the start, Much better than at the start",
    "The knee is worse since surgery, The knee is unchanged since surgery, The knee is better since surgery",
    "Severe difficulty, Moderate difficulty, Mild difficulty, No difficulty",
]


@pytest.mark.parametrize("scale", WORST_FIRST)
def test_usual_answers_are_ranked_by_their_meaning(scale):
    answers = scale.split(", ")
    shuffled = random.Random(0).sample(answers, len(answers))
    assert [answer for _, answer in sorted(zip(ranks_by_meaning(shuffled), shuffled, strict=True))] == answers


@pytest.mark.parametrize(
    ("answers", "understood"),
    [
        (["Schlechter", "Gleich", "Besser"], []),
        (["Worse", "Not better", "Better"], ["Worse", "Better"]),
        (["Worse", "No better", "Better"], ["Worse", "Better"]),
        (["Not worse", "Not better", "Same"], ["Same"]),
        (["Worse", "Same", "Better but not enough"], ["Worse", "Same"]),
    ],
)
def test_a_doubtful_answer_has_no_rank(answers, understood):
    ranks = zip(answers, ranks_by_meaning(answers), strict=True)
    assert [answer for answer, rank in ranks if rank is not None] == understood


def test_no_change_has_to_be_the_whole_answer():
    assert say_no_change(["4 - No change", "About the same"]) == [True, True]
    assert say_no_change(["Almost the same, hardly any better", "No change or worse"]) == [False, False]
