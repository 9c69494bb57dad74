"""What mkdocs.yml says about the book."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from regnotes_site.common.ui_text import in_language

SOURCE_SUFFIXES = (".md", ".py", ".pyc", ".ipynb", ".R", ".R.json", ".tsv")


@dataclass(frozen=True)
class Settings:
    docs: Path
    contents: list[tuple[str, list[str]]]  # each part's title, if it has one, and its folders
    files: frozenset[Path] = field(repr=False)  # less those of exclude_docs and draft_docs
    hidden: list[str]  # the folders of the pages that they hide
    unnumbered: list[str]
    title: str
    author: str
    copyright: str
    edition: str
    year: str
    site_url: str
    on_github: str  # "owner/repository/blob/branch/folder/", where the build is published
    time_limit: float
    pdf: bool
    markdown_extensions: dict[str, Any]

    @property
    def folders(self) -> list[str]:
        """The pages, in reading order."""
        return [folder for _, folders in self.contents for folder in folders]

    @property
    def key(self) -> str:
        """The book's name in file names and BibTeX keys."""
        return "-".join(re.findall("[a-z0-9]+", in_language(self.title, "en").lower())) or "book"

    @property
    def hidden_names(self) -> set[str]:
        """The folders and slugs that name a hidden page and no published one."""
        names = {name for folder in self.hidden for name in (folder, folder.rpartition("/")[2])}
        return names - {"", *(folder.rpartition("/")[2] for folder in self.folders)}

    def publishes(self, path: Path) -> bool:
        """Whether the contents of a file in docs/ may reach the site."""
        return path in self.files

    def serves(self, path: Path) -> bool:
        """Whether a file in docs/ is copied to the site as it is."""
        return self.publishes(path) and not path.name.endswith(SOURCE_SUFFIXES)

    def pdf_name(self, lang: str) -> str:
        return f"{self.key}-{lang}.pdf"
