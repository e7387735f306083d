"""What a report shows beside the estimates: descriptive statistics, curves, other cuts and subgroups."""
