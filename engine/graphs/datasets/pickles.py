"""Reading the catalogue's pickles, once their hash is checked. Never for a user's file."""

import collections
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError


class Inert:
    """Stands in for a library's object, and only keeps its pickled state."""

    state: Any

    def __init__(self, *_: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        self.state = state


_GLOBALS = {
    "__builtin__.list": list,
    "builtins.dict": dict,
    "builtins.slice": slice,
    "collections.defaultdict": collections.defaultdict,
    "numpy.dtype": np.dtype,
    "numpy.ndarray": np.ndarray,
    # NumPy has moved this function; an array's own recipe names it wherever it is.
    "numpy.core.multiarray._reconstruct": np.empty(0).__reduce__()[0],
    "networkx.classes.graph.Graph": Inert,
    "networkx.classes.reportviews.NodeView": Inert,
    "pandas.core.frame.DataFrame": Inert,
    "pandas.core.indexes.base.Index": Inert,
    "pandas.core.indexes.base._new_Index": Inert,
    "pandas.core.indexes.range.RangeIndex": Inert,
    "pandas.core.internals.BlockManager": Inert,
    "scipy.sparse.csr.csr_matrix": Inert,
}


def unpickle(path: Path) -> Any:
    class Restricted(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            if f"{module}.{name}" not in _GLOBALS:
                raise InputError(f"{path} asks for {module}.{name}, which no data set may use.")
            return _GLOBALS[f"{module}.{name}"]

    with path.open("rb") as file:
        return Restricted(file, encoding="latin1").load()
