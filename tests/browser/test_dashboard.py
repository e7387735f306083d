from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import mic_core as mc
from tests.browser.driver import (
    choose,
    open_page,
    see,
    upload,
)
from tests.browser.wire import visiting
from tests.support import SIMULATED, simulated
from tests.ui.analysing import csv, first_sentence, unstressed


def test_an_upload_is_not_written_to_disk_logged_or_put_in_the_url(browser, server, server_log):
    data = simulated(n=40_000, floor=0).assign(secret_name="Secret").to_csv(index=False).encode()
    assert len(data) > 2_000_000
    page = open_page(browser, f"{server}/analyse")
    before = server_log.read_text()
    upload(page, "secret.csv", data)
    choose(page, "Higher is better", "Which way is better?")
    see(page, "n = 40,000")
    assert page.url == f"{server}/analyse"
    assert server_log.read_text() == before


def test_ten_visitors_at_once_each_see_their_own_results(server):
    studies = [simulated(seed, n=200 + seed, gmic=10 + 3 * seed, floor=0) for seed in range(10)]
    together = Barrier(len(studies), timeout=120)

    def answer_for(study):
        with visiting(server, "analyse") as visitor:
            together.wait()
            visitor.upload("Upload your study", "study.csv", csv(study))
            together.wait()
            visitor.choose("Higher is better", "Which way is better?")
            together.wait()
            return unstressed(visitor.run().all_of("heading")[1].body)

    with ThreadPoolExecutor(len(studies)) as pool:
        answers = list(pool.map(answer_for, studies))
    assert answers == [first_sentence(mc.estimate_mic(study, **SIMULATED)) for study in studies]
    with visiting(server, "analyse") as newcomer:
        assert "study.csv" not in str(newcomer.elements)
