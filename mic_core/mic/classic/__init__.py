"""The formulas behind the ROC, predictive and adjusted MICs. They work on tables of counts, many at once."""
