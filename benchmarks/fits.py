"""Time regnotes beside other regression libraries, and print the results as Markdown.

    python -m benchmarks.fits                      every section
    python -m benchmarks.fits lm glm --rows 1e5    two sections, up to 100,000 rows

Needs the `bench` extra, and R with MASS, quantreg, glmnet, leaps and boot.
The shapes count the intercept in p.
"""

import argparse
import platform
import time
import warnings
from importlib.metadata import version

from benchmarks import between, core, counts, floor, models, selection
from benchmarks.contest import Contest, R
from benchmarks.timing import HEADER

# Each has SECTIONS, which print rows of the table of races, and FLOORS, rows of the second table.
MODULES = [
    core,
    between,
    counts,
    models,
    selection,
]
RACES = {name: section for module in MODULES for name, section in module.SECTIONS.items()}
FLOORS = {name: section for module in MODULES for name, section in module.FLOORS.items()}
SECTIONS = RACES | FLOORS


def main() -> None:
    """Run the sections named on the command line, or all."""
    parser = argparse.ArgumentParser(description="Time regnotes beside other libraries.")
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--rows", type=float, default=1e6, help="skip shapes with more rows")
    parser.add_argument("--cpu", action="store_true", help="use CPU time, for a busy machine")
    parser.add_argument(
        "--every-peer",
        action="store_true",
        help="on the largest shape too, where all but glum and statsmodels are skipped as slower",
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"unknown section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}")
    warnings.simplefilter("ignore")  # the peers warn about dropped rows and iteration limits
    contest = Contest(
        R(options.cpu), time.process_time if options.cpu else time.perf_counter, options.every_peer
    )
    with contest.r.process:
        libraries = ["numpy", "scipy", "pandas", "statsmodels", "scikit-learn", "glum", "pyfixest"]
        versions = ", ".join(f"{name} {version(name)}" for name in libraries)
        print(
            f"{platform.system()} {platform.machine()}, Python {platform.python_version()},",
            versions,
        )
        print(f"\n{HEADER}")
        chosen = options.sections or SECTIONS
        for name in [name for name in RACES if name in chosen]:
            RACES[name](contest, options.rows)
        if floors := [name for name in FLOORS if name in chosen]:
            print(f"\n{floor.header(int(min(options.rows, 10**6)))}")
        for name in floors:
            FLOORS[name](contest, options.rows)


if __name__ == "__main__":
    main()
