"""The anchor's answers: their order, and the two that lie beside the cut."""
