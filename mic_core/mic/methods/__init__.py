"""The estimators. Each file here defines one `METHOD`, and is found without being listed anywhere."""

import importlib
import pkgutil

from mic_core.mic.fitting.method import Method

_FOUND = (importlib.import_module(f"{__name__}.{module.name}").METHOD for module in pkgutil.iter_modules(__path__))

METHODS: dict[str, Method] = {method.key: method for method in sorted(_FOUND, key=lambda method: method.rank)}
