"""Each generated problem, for as many variants as the largest class and the site use together."""

import os
import subprocess
import sys

from regnotes_site.examples.variants import ON_THE_SITE
from regnotes_site.homework.roster import MOST_STUDENTS
from tests.paths import ROOT


def test_the_answers_agree_with_the_independent_calculations():
    seeds = {"REGNOTES_SEEDS": str(MOST_STUDENTS + ON_THE_SITE)}
    command = [sys.executable, "-m", "pytest", "-q", "tests/problems"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | seeds, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
