"""The methods' names by key."""

from mic_core.words.methods import MODEL_BASED_CAUTION, PRESENTATION, in_sentence

__all__ = ["METHOD_NAMES", "MODEL_BASED_CAUTION", "in_sentence"]

METHOD_NAMES = {key: shown.name for key, shown in PRESENTATION.items()}
