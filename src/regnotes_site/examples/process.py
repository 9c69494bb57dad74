"""What runs in an example's own process. Importing it loads the slow libraries, to be forked."""

import faulthandler
import gc
import os
from multiprocessing.connection import Connection

import altair  # noqa: F401
import scipy.linalg
import scipy.optimize
import scipy.stats  # noqa: F401

from regnotes_site.common.files import NOTEBOOK_NAMES, BookError
from regnotes_site.examples import figures
from regnotes_site.examples.cells import GENERATORS, Cell, Job
from regnotes_site.examples.execute import Session
from regnotes_site.examples.notebook import run_notebook
from regnotes_site.examples.notebook_page import run_page
from regnotes_site.examples.preload import preload, unload

figures.warm_up()
PRELOADED = preload()
gc.freeze()  # or each example's collector would go through the libraries' objects, and copy them


def work(pipe: Connection, job: Job) -> None:
    """Send each cell as it starts, then the Run."""
    # The process ends itself: that stops a loop inside C, and works if the build was killed.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    faulthandler.dump_traceback_later(job.time_limit, exit=True, file=nowhere)
    os.environ["REGNOTES_LANG"] = job.lang
    if job.jupyter:
        pipe.send(run_page(job) if job.path.name in NOTEBOOK_NAMES else run_notebook(job))
        return
    if job.package and job.package == PRELOADED:
        from regnotes import set_language

        set_language(job.lang)
    else:
        unload()
    session = Session(job)
    try:
        for cell in job.cells:
            pipe.send(cell)
            session.execute(cell)
        if job.path.name == GENERATORS:
            # This imports regnotes, which may have been edited since this module was loaded.
            from regnotes_site.examples import variants

            for name, generator in variants.generators(session.namespace).items():
                with session.blamed_on(Cell(name, generator.__code__.co_firstlineno, "")):
                    session.run.variants[name] = variants.site_variants(name, generator)
    except BookError as error:
        session.run.error = error
    pipe.send(session.finish())
