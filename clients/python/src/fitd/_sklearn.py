"""scikit-learn's base classes where it is installed, since its tools test for them, and stand-ins where it is not."""

import inspect
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

__all__ = ["BaseEstimator", "ConvergenceWarning", "DataConversionWarning", "NotFittedError", "Self"]

Self = TypeVar("Self", bound="BaseEstimator")

if not TYPE_CHECKING and find_spec("sklearn"):
    from sklearn.base import BaseEstimator
    from sklearn.exceptions import ConvergenceWarning, DataConversionWarning, NotFittedError
else:

    class BaseEstimator:
        def get_params(self, deep: bool = True) -> dict[str, Any]:
            return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

        def set_params(self: Self, **params: Any) -> Self:
            for name, value in params.items():
                if name not in self.get_params():
                    raise ValueError(f"{type(self).__name__} has no parameter {name!r}")
                setattr(self, name, value)
            return self

    class ConvergenceWarning(UserWarning):
        pass

    class DataConversionWarning(UserWarning):
        pass

    class NotFittedError(ValueError, AttributeError):
        pass
