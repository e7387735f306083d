"""Which number to use for what, for Help and the manual."""

GUIDE = """\
- **To report what change patients find important,** use the MIC with its confidence interval, from *Analyse a study*.
  If the methods differ, report the one in the result's first sentence, and give the others beside it.
- **To count the patients who benefited in a group,** use the threshold for counting responders. It is the MIC, as a
  change that the score can show. *Count responders* applies it to a trial.
- **To judge one patient,** use the threshold for one patient, which also exceeds measurement error.
- **To compare the means of two groups, or to size a trial,** use the threshold between groups. The MIC is about change
  within a patient, and is not meant for this.
- **To use a MIC from a paper,** adjust it first, on *Adjust a published MIC*, and report its range.
- **To judge one person on several tests,** use *Assess reliable change*. Compare their number of declines with the base
  rate in healthy people."""
