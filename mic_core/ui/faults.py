"""What happens when the dashboard itself fails."""

import logging
import traceback

UNEXPECTED = (
    "Something went wrong in the dashboard itself, so this result is not shown. Your file and choices are kept."
)
NO_CHOICES = "These choices could not be loaded. The file may have been edited. Your own choices are kept."
NO_FILE = "Something went wrong in the dashboard itself, so this file was not made. Your choices are kept."


def log(error: Exception) -> None:
    """The error's own message may quote a patient's data, so only its type and place are logged."""
    where = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("Unexpected %s\n%s", type(error).__name__, where)
