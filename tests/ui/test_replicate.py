from mic_core.ui.replicate import views as replication_views


def test_the_papers_are_replicated(visit, saved_charts):
    page = visit("replicate")
    assert "18,588 samples of 2,000" in page.text and "0.994,0.994,agrees" in page.text
    for name in replication_views.VIEWS:
        assert page.tab("part", name).answer
    page.tab("part", "Terluin's figures")
    for name in page.widget("Figure").options:
        page.widget("Figure").set_value(name)
        page.tab("part", "Terluin's figures")
    assert len(saved_charts) == 15
