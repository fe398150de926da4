"""Python runs this as it starts, because Firedrill puts this folder first on PYTHONPATH."""

import os
import sys

import _firedrill_preload


def run_next_sitecustomize() -> None:
    """This file hides the user's own, which is further along the path."""
    folder = os.path.dirname(os.path.abspath(__file__))
    places = [(index, entry) for index, entry in enumerate(sys.path) if os.path.abspath(entry) == folder]
    for index, _ in reversed(places):
        del sys.path[index]
    this_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this_module)
        for index, entry in places:
            sys.path.insert(index, entry)


_firedrill_preload.intercept_process()
run_next_sitecustomize()
