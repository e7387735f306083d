"""Published MICs, adjusted from the figures that their papers print."""
