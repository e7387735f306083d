"""Which number to use for what, for Help and the manual."""

GUIDE = """\
- **To report what change patients find important,** use the first sentence of *Analyse a study*, whole. It gives the
  MIC by the primary method, and a sensitivity analysis that allows for error in the anchor. The primary method is the
  adjusted MIC (2017) unless you choose another. Choose before you see the results, and report both figures.
- **To count responders** in a group, use the threshold for responders. It starts as the primary estimate, rounded to a
  change that the score can show. It is yours to move: judge it by its sensitivity and specificity, and by how many
  patients with each answer reach it. *Count responders* applies it to a trial.
- **To judge one patient,** use the threshold for one patient, which also exceeds measurement error.
- **To compare two means,** or to size a trial, use the threshold between groups. The MIC is about change within a
  patient, and is not meant for this.
- **To use a MIC from a paper,** adjust it first, on *Adjust a published MIC*. Report the adjusted MIC with its
  sensitivity analysis, which is a range if the anchor's reliability is unknown.
- **To judge one person on several tests,** use *Assess reliable change*. Compare their number of declines with the base
  rate in healthy people."""
