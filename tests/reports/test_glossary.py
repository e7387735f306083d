from mic_core.reports.blocks import Section, Text
from mic_core.reports.definitions import with_definitions
from mic_core.reports.glossary import ANCHOR, glossary_markdown
from mic_core.reports.guide import GUIDE
from mic_core.reports.render.word import word_report
from tests.support import ROOT, word_text


def test_the_manual_has_the_same_guide_and_glossary_as_help():
    guide, glossary = (ROOT / "docs" / "glossary.md").read_text("utf-8").split("## Glossary")
    assert glossary.split() == glossary_markdown().split()
    assert guide.split("## Which number to use")[1].split() == GUIDE.split()


def test_a_term_is_defined_once_after_our_first_use_of_it():
    first = Section("Answer", [Text("The column “anchor” was read."), Text("The anchor is weak."), Text("So it goes.")])
    second = Section("Methods", [Text("The anchor may have present-state bias.")])
    leads = [[block.lead for block in section.blocks] for section in with_definitions([first, second])]
    assert leads == [["", "", "Anchor.", ""], ["", "Present-state bias."]]
    assert word_text(word_report("A study", with_definitions([first, second]))).count(ANCHOR.definition) == 1
