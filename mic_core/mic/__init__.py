"""One study's MIC. This level is the path from spec to result: api, pipeline, study, evidence, analysis, result."""
