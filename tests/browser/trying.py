"""The page "Try it on your data", as a reader uses it, and the files that readers bring."""

import csv
import io
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.cells import STARTING

COEFFICIENTS = {
    "analysis.R": '\ncat("\\nCOEF", nobs(fit), sprintf("%.15g", coef(fit)))',
    "analysis.py": '\nprint("\\nCOEF", fit.nobs, *fit.coef)',
}


class TryIt:
    def __init__(self, page):
        self.page, self.box = page, page.locator(".try-it")
        self.status = self.box.locator("> [role=status]")
        self.open_points = self.box.locator(".findings > .open")
        self.findings, self.results = self.box.locator(".findings"), self.box.locator(".results")

    def open(self, content, name="data.csv"):
        """What the page says of a file, given as bytes or as a path."""
        self.status.evaluate("(status) => status.replaceChildren()")
        with self.page.expect_file_chooser() as chooser:
            self.box.locator(".choose").click()
        if isinstance(content, bytes):
            self.file = {"name": name, "mimeType": "text/csv", "buffer": content}
        chooser.value.set_files(self.file if isinstance(content, bytes) else content)
        expect(self.status).to_contain_text(name, timeout=STARTING)
        return self.status.text_content()

    @property
    def names(self):
        return self.box.locator("[type=checkbox]").evaluate_all("(all) => all.map((b) => b.value)")

    def choose(self, response, *predictors):
        self.box.locator("[name=response]").select_option(response)
        for name in set(self.names) - {response}:
            self.box.locator(f"[type=checkbox][value='{name}']").set_checked(name in predictors)

    def answer(self, question, value):
        self.box.locator(f"[name='{question}'][value='{value}']").check()

    def fit(self):
        """R's output, or None if the page stops to name a fault."""
        self.box.locator(".fit").click()
        done = self.results.locator(".run[aria-disabled=false]").or_(self.open_points)
        done.first.wait_for(timeout=STARTING)
        if self.open_points.count():
            expect(self.results).to_be_empty()
            return None
        assert self.results.locator(".error").all_text_contents() == []
        return self.results.locator("samp").text_content()

    def on_a_desktop(self, script, folder):
        """The count of rows and the coefficients, from a saved script run beside the file."""
        with self.page.expect_download() as download:
            self.results.get_by_role("button", name=script).click()
        code = download.value.path().read_text(encoding="utf-8")
        shown = self.results.locator("pre > code").nth(list(COEFFICIENTS).index(script))
        assert code == shown.text_content() + "\n"
        (folder / self.file["name"]).write_bytes(self.file["buffer"])
        (folder / script).write_text(code + COEFFICIENTS[script], encoding="utf-8")
        strict = [sys.executable, "-W", "error::DeprecationWarning:__main__"]
        done = subprocess.run(
            [*(["Rscript"] if script.endswith("R") else strict), script],
            cwd=folder,
            env=os.environ | {"MPLBACKEND": "agg"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, code + done.stderr
        return [float(number) for number in done.stdout.rpartition("COEF")[2].split()]


def estimates(output):
    """The first column of the coefficients that `summary` printed."""
    table = output.partition("Coefficients:")[2].partition("\n\n")[0]
    number = r"-?\d[\d.]*(?:e[-+]\d+)?"
    rows = re.findall(rf"(?m) (-?\d+\.\d+(?:e[-+]\d+)?) +{number} +{number}(?: |$)", table)
    return [float(value) for value in rows]


def saved(rows, encoding="utf-8", **dialect):
    """As a spreadsheet saves them, with CRLF."""
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def clean_table(n=60):
    rng = np.random.default_rng(1)
    steps, group = rng.integers(800, 15000, n), rng.choice(["가", "나", "똠"], n)
    weight = rng.normal(60, 8, n).round(1)
    y = (100 + steps / 1000 + weight / 2 + 5 * (group == "나") + rng.normal(0, 3, n)).round(2)
    sick = rng.random(n) < 1 / (1 + np.exp((60 - weight) / 8))
    return pd.DataFrame({"y": y, "steps": steps, "weight": weight, "group": group, "sick": sick})
