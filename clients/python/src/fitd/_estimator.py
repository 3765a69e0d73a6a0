"""What the estimators share: where fitd is, their table's columns, and their place among scikit-learn's."""

import inspect
import os
import re
import sys
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from fitd._command import call_command
from fitd._errors import FitdWarning, NotConvergedWarning, Refusal, warn
from fitd._service import call_service
from fitd._sklearn import BaseEstimator, NotFittedError
from fitd._tables import Columns, as_numbers, learn_table, match_table
from fitd._wire import Call, Reply, Rows

SEEDS = 2**31


class Estimator(BaseEstimator):
    _estimator_type: str
    _family: str  # the first word of its routes

    categorical: Sequence[int | str] | None
    input_transform: str | Mapping[int | str, str] | None
    random_state: Any
    verbose: int
    options: Mapping[str, Any] | None
    url: str | None
    token: str | None

    def _fit(self, X: Any, sample_weight: Any, options: Mapping[str, Any]) -> Reply:
        """Sets the attributes that all estimators have, unless the fit fails."""
        columns, matrix = learn_table(X, self.categorical)
        transform: Any = self.input_transform
        if isinstance(transform, Mapping):
            transform = {str(columns.index_of(column)): word for column, word in transform.items()}
        parts = {
            "data": Rows(matrix),
            "columns": range(columns.count),
            "categorical": list(columns.levels) or None,
            "transform": transform,
            "row_weights": None if sample_weight is None else Rows(as_numbers(sample_weight, "sample_weight")),
            "seed": self._seed(),
            **options,
            **(self.options or {}),
        }
        reply = self._call(Call(f"{self._family}/fit", parts, on_progress=_show if self.verbose else None), columns)
        self._columns = columns
        self.n_features_in_ = columns.count
        vars(self).pop("feature_names_in_", None)
        if columns.names:
            self.feature_names_in_ = np.array(columns.names, dtype=object)
        self.categories_ = columns.levels
        self.reply_ = reply
        self.model_: Reply = reply["model"]
        self.converged_: bool = reply["converged"]
        self.n_iter_: int = reply["iterations"]
        return reply

    def _predict(self, X: Any, **options: Any) -> Reply:
        self._check_fitted()
        matrix = match_table(X, self._columns, type(self).__name__)
        parts = {"data": Rows(matrix), "columns": range(self._columns.count), "model": self.model_, **options}
        parts["missing"] = (self.options or {}).get("missing")
        return self._call(Call(f"{self._family}/predict", parts, wants_arrays=True), self._columns)

    def _call(self, call: Call, columns: Columns) -> Reply:
        try:
            token = self.token or os.environ.get("FITD_TOKEN")
            reply = call_service(call, self.url, token) if self.url else call_command(call)
        except Refusal as refusal:
            raise Refusal(_with_name(refusal.problem, "detail", columns)) from None
        for each in reply["warnings"]:
            named = _with_name(each, "message", columns)
            kind = NotConvergedWarning if named["code"] == "not_converged" else FitdWarning
            warn(kind(named["message"], named["code"], named.get("column")))
        return reply

    def _seed(self) -> int | None:
        state = self.random_state
        if state is None or isinstance(state, Integral):
            return None if state is None else int(state)
        return int(state.integers(SEEDS) if isinstance(state, np.random.Generator) else state.randint(SEEDS))

    def _check_fitted(self) -> None:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first.")

    def __repr__(self) -> str:
        """The parameters that were set, without the token's text."""
        defaults = inspect.signature(type(self)).parameters
        shown = {
            name: "'...'" if name == "token" and value else repr(value) for name, value in self.get_params().items()
        }
        changed = (f"{name}={text}" for name, text in shown.items() if text != repr(defaults[name].default))
        return f"{type(self).__name__}({', '.join(changed)})"

    def _more_tags(self) -> dict[str, Any]:
        """For scikit-learn before 1.6."""
        return {"allow_nan": True, "requires_y": self._family == "rvm"}

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        return Tags(
            estimator_type=self._estimator_type,
            target_tags=TargetTags(required=self._family == "rvm"),
            classifier_tags=ClassifierTags() if self._estimator_type == "classifier" else None,
            regressor_tags=RegressorTags() if self._estimator_type == "regressor" else None,
            input_tags=InputTags(allow_nan=True),
        )


def _with_name(about: Reply, text: str, columns: Columns) -> Reply:
    """A problem or a warning with the column's name in place of its index, which is all that fitd knows of it."""
    names, index = columns.names, about.get("column")
    if not names or not isinstance(index, int) or about.get("field", "data") not in ("data", "transform"):
        return about
    name = names[index]
    return {**about, "column": name, text: re.sub(rf"\bcolumn {index}\b", lambda _: f'column "{name}"', about[text])}


def _show(progress: Reply) -> None:
    likelihood = "" if progress["log_likelihood"] is None else f", log-likelihood {progress['log_likelihood']:.9g}"
    print(f"fitd: {progress['stage']} {progress['iteration']}{likelihood}", file=sys.stderr, flush=True)
