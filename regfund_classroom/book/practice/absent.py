"""The course's packages that have no build for a browser, and what a student is told of them."""

import sys
from typing import Any, ClassVar, NoReturn

PACKAGES = {
    "matplotlib": "matplotlib",
    "pandas": "pandas",
    "regfund_helpers.explorers": "matplotlib",
    "regfund_helpers.plots": "matplotlib",
    "scipy": "SciPy",
    "seaborn": "seaborn",
    "sklearn": "scikit-learn",
    "statsmodels": "statsmodels",
}


class NotHere(ModuleNotFoundError):
    raised: ClassVar[list["NotHere"]] = []
    """Noted here, since a check turns whatever an answer raises into a verdict."""

    def __init__(self, package: str, subject: str = "That") -> None:
        super().__init__(
            f"{subject} needs {package}, which does not run in this page. If numpy and the "
            "arrays that are given will not do, go on in the notebook."
        )
        self.package = package
        self.raised.append(self)


class StandIn:
    """Takes the place of a table, module or class that given code could not make."""

    def __init__(self, name: str, package: str) -> None:
        self._name, self._package = name, package

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise NotHere(self._package, f"`{self._name}`")

    __getattr__ = __call__ = __getitem__ = __setitem__ = __iter__ = __len__ = __repr__ = _refuse


class Refusal:
    """An import hook."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> None:
        if name in PACKAGES:
            raise NotHere(PACKAGES[name])


def refuse_imports() -> None:
    sys.meta_path.insert(0, Refusal)
