"""Keep BLAS on one thread while a tall, thin problem is solved.

The solvers make hundreds of small matrix products. Sharing each among threads gains nothing, and
when another program holds a core, waiting for it made fits up to a hundred times slower.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

from regnotes.arrays import Array

SMALL = 5_000  # cells: BLAS keeps to one thread by itself
WIDE = 200  # columns: each product is large enough to share
_AS_IT_IS = nullcontext()
_changing = threading.Lock()  # the setting is the whole process's, so one fit at a time holds it


def one_thread(x: Array, small_steps: bool = False) -> AbstractContextManager[None]:
    """A context for work on `x`, which may be in `small_steps` however wide `x` is.

    The previous setting returns at its end.
    """
    return _limited() if x.size > SMALL and (small_steps or x.shape[1] < WIDE) else _AS_IT_IS


@contextmanager
def _limited() -> Iterator[None]:
    if not _changing.acquire(blocking=False):
        yield
        return
    before = {}
    try:
        for library in _libraries():  # threadpoolctl's own `limit` costs a tenth of a quick fit
            before[library] = library.get_num_threads()
            library.set_num_threads(1)
        yield
    finally:
        for library, count in before.items():
            library.set_num_threads(count)
        _changing.release()


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController  # small fits never pay for the search

    return ThreadpoolController().select(user_api="blas").lib_controllers
