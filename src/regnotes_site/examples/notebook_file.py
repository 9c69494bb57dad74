"""Reading a Jupyter notebook that is a whole page, such as index.ko.ipynb."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from unicodedata import normalize

from regnotes_site.common.files import BookError, read_text


@dataclass(frozen=True)
class NotebookCell:
    kind: str  # "markdown" or "code"
    source: str
    tags: frozenset[str]
    attachments: tuple[tuple[str, str, str], ...]  # name, media type, and data in base 64
    name: str = ""  # a code cell's number among the code cells


def read_notebook(path: Path) -> tuple[NotebookCell, ...]:
    """Its Markdown and code, less empty cells. Stored output is ignored: the build runs it."""
    return _parsed(path, read_text(path))


@lru_cache(maxsize=100)
def _parsed(path: Path, text: str) -> tuple[NotebookCell, ...]:
    cells: list[NotebookCell] = []
    try:
        notebook = json.loads(text)
        language = notebook["metadata"].get("kernelspec", {}).get("language", "python")
        if language.lower() != "python":
            raise BookError(path, 0, f"only a Python notebook can be a page; this is in {language}")
        for cell in notebook["cells"]:
            kind, source = cell["cell_type"], _joined(cell["source"])
            if kind in ("markdown", "code") and source.strip():
                tags = frozenset(t.replace("_", "-") for t in cell["metadata"].get("tags", []))
                attachments = tuple(
                    (_joined(name), media_type, "".join(data))
                    for name, forms in (cell.get("attachments") or {}).items()
                    for media_type, data in forms.items()
                )
                number = str(1 + sum(c.kind == "code" for c in cells)) if kind == "code" else ""
                cells.append(NotebookCell(kind, source.rstrip(), tags, attachments, number))
    except json.JSONDecodeError as error:
        raise BookError(path, error.lineno, f"not a notebook: {error.msg}") from None
    except (KeyError, TypeError, AttributeError):
        cause = "not a notebook of format 4: open it in Jupyter and save it again"
        raise BookError(path, 0, cause) from None
    return tuple(cells)


def _joined(lines: Any) -> str:
    """JSON's escapes hide CRLF and decomposed Hangul from the reading of the file."""
    return normalize("NFC", "".join(lines)).replace("\r\n", "\n")
