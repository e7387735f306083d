"""The downloaded script prints its report wherever it is run."""

import io
from contextlib import redirect_stdout

import mic_core as mc
from mic_core.examples import TRIAL
from mic_core.reports.render.script import script


def test_the_script_prints_to_an_output_that_has_no_encoding_as_in_a_notebook(tmp_path):
    data = tmp_path / "trial.csv"
    data.write_bytes(TRIAL.data)
    with redirect_stdout(io.StringIO()) as output:
        exec(script(TRIAL.spec, str(data)), {})
    assert output.getvalue() == mc.report_text(mc.run(TRIAL.spec, data)) + "\n"
