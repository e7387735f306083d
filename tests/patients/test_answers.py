import random

import pytest

from mic_core.patients.wording import ranks_by_meaning, says_no_change

WORST_FIRST = [
    "Very much worse, Much worse, Minimally worse, No change, Minimally improved, Much improved, Very much improved",
    "Worse than ever, Much worse, Slightly worse, Unchanged, Slightly improved, Much improved, Completely recovered",
    "A great deal worse, A good deal worse, Somewhat worse, A little worse, About the same, A little better",
    "I feel a lot worse, I feel worse, I feel the same, I feel a bit better, I feel better",
    "Very dissatisfied, Dissatisfied, Neither satisfied nor dissatisfied, Satisfied, Very satisfied",
    "Very severe, Severe, Moderate, Mild, None",
    "Poor, Fair, Good, Very good, Excellent",
]


@pytest.mark.parametrize("scale", WORST_FIRST)
def test_usual_answers_are_ranked_by_their_meaning(scale):
    answers = scale.split(", ")
    shuffled = random.Random(0).sample(answers, len(answers))
    assert [answer for _, answer in sorted(zip(ranks_by_meaning(shuffled), shuffled, strict=True))] == answers


@pytest.mark.parametrize(
    "answers",
    [
        ["Schlechter", "Gleich", "Besser"],
        ["Worse", "Not better", "Better"],
        ["Worse", "No better", "Better"],
        ["Same", "A little better", "Slightly better"],
        ["Worse", "Same", "Better but not enough"],
    ],
)
def test_one_doubtful_answer_leaves_the_order_unknown(answers):
    assert ranks_by_meaning(answers) is None


def test_no_change_has_to_be_the_whole_answer():
    assert says_no_change("4 - No change") and says_no_change("About the same")
    assert not says_no_change("Almost the same, hardly any better") and not says_no_change("No change or worse")
