"""Several results from one file: a study's scores, anchors and visits, or a trial's visits and thresholds."""
