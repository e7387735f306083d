import pytest

from mic_core.ui.battery.rate_controls import TABS

RULES = "Choose a cutoff"


def test_the_answer_and_every_tab(visit, saved_charts):
    page = visit("base_rates")
    assert page.answer.startswith("41% of healthy people show at least one decline")
    assert page.click("90%").answer.startswith("23%")
    for name in TABS:
        assert not page.tab("base_rates show", name).errors
    assert len(saved_charts) == 5


def test_links_keep_their_names_and_settings_survive_another_page(visit):
    page = visit("base_rates", indices="9", correlation="0.2", z="1.282", at_least="1")
    assert "51.50%" in page.text
    assert "51.50%" in page.go("home").go("base_rates").text


def test_a_value_out_of_range_in_a_link_is_reported(visit):
    assert "The link gave “70” for Number of scores" in visit("base_rates", indices="70").text


def test_more_declines_than_indices(visit):
    for name in TABS:
        assert visit("base_rates", at_least="6", show=name).answer == "Nobody can show 6 declines among 5 scores."


def test_a_matrix_is_used_or_refused(visit):
    page = visit("base_rates").set("Correlations", "typed")
    assert "is 24.6" in page.set("Matrix", "1\n.61 1\n.64 .62 1\n.45 .52 .51 1").text
    assert "not symmetric" in page.set("Matrix", "1 .2\n.3 1").errors
    assert "among 2 scores" in page.set("Correlations", "file").upload(b"1,0.2\n0.2,1\n").answer


@pytest.mark.parametrize("source", ["typed", "file"])
def test_a_link_that_needs_a_matrix_gives_no_cutoff_without_it(visit, source):
    page = visit("base_rates", correlations=source, target="5", show=RULES)
    assert "not kept in the link" in page.text and not page.answer and not page.app.table


@pytest.mark.parametrize("typed", ["5", "5%", "5 %", "5,0"])
def test_a_target_is_a_percentage(visit, typed):
    # Šidák's cutoff for five independent indices is the normal quantile of 0.95 ** (1 / 5).
    assert "At least one decline,2.319" in visit("base_rates", show=RULES).set("Target", typed).text


def test_a_refused_target_gets_advice_that_works(visit):
    assert "such as 5 for 5%" in visit("base_rates", show=RULES, target="0.05").errors


def test_a_rule_that_cannot_reach_the_target_says_why(visit):
    text = visit("base_rates", show=RULES, indices="3", target="20").text
    assert "At least 3 declines,out of reach" in text and "flags only 12.5%" in text
