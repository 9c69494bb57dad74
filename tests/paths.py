from pathlib import Path

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
CHAPTERS = sorted(
    page.parent
    for page in DOCS.glob("*/**/index.en.md")
    if page.relative_to(DOCS).parts[0] not in ("labs", "reference")
)
LABS = sorted(notebook.parent for notebook in DOCS.glob("labs/*/lab.ipynb"))


def by_folder(path):
    """A test's id."""
    return path.parent.name
