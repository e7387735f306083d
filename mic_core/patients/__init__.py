"""From a table and a spec to each patient's scores: filters, reshaping, scales, scoring and their questions."""
