"""The adapter to MkDocs, and the only file that imports it."""

import gc
import logging
import os
import re
import threading
from collections.abc import Collection
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

from filelock import FileLock
from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config import Config, load_config
from mkdocs.config import config_options as option
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import ConfigurationError, PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel, get_files
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import get_toc
from mkdocs.utils.templates import TemplateContext
from watchdog.observers.polling import PollingObserver

from regnotes_site.build import Builder, Site
from regnotes_site.common.cache import Cache
from regnotes_site.common.files import LANGUAGES, BookError
from regnotes_site.common.paths import PACKAGE
from regnotes_site.common.published import published
from regnotes_site.common.settings import Settings
from regnotes_site.common.ui_text import WORDS, in_language
from regnotes_site.examples import runner
from regnotes_site.outputs.web import Page, whole_html
from regnotes_site.pages import outline
from regnotes_site.serving import KeptFiles, watch, why_not_served

THEME = Path(__file__).parent / "theme"
FEATURES = ["content.code.copy", "content.tabs.link", "navigation.footer", "navigation.sections"]
GITHUB = re.compile(r"(?i)https?://(?:www\.)?github\.com/([^/]+/[^/]+?)(?:\.git)?/?")
UNUSED_THEME_FILES = ("/lunr/", ".map", "/workers/")

log = logging.getLogger("mkdocs.plugins.regnotes")


class BookConfig(Config):  # type: ignore[no-untyped-call]
    edition = option.Type(str, default="")
    year = option.Optional(option.Type(int))
    pdf = option.Type(bool, default=False)
    unnumbered = option.ListOfItems(option.Type(str), default=["labs", "reference"])
    time_limit = option.Type((int, float), default=runner.TIME_LIMIT)


class KeptFile(File):
    """One that `mkdocs serve` has written before."""

    def copy_file(self, dirty: bool = False) -> None:
        pass


class ReadyPage(MkDocsPage):
    """A page whose HTML the book has already made."""

    def __init__(self, page: Page, site: Site, config: MkDocsConfig, notice: str) -> None:
        source = self.source = page.source
        # MkDocs takes only a .md file for a page.
        name = source.path.with_suffix(".md").relative_to(config.docs_dir).as_posix()
        file = File.generated(config, name, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        file.dest_uri = source.url + "index.html"
        super().__init__(escape(source.numbered_title, quote=False), file, config)
        self.content = notice + whole_html(page, site.math)
        self.toc = get_toc(_resolved(page.toc, page, site))
        self.update_date = "1970-01-01"  # stamps sitemap.xml.gz, which today would make differ

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown, self.meta = "", {"description": escape(self.source.description)}

    def render(self, config: MkDocsConfig, files: Files) -> None:
        pass


def _resolved(toc: list[Any], page: Page, site: Site) -> list[Any]:
    return [
        entry
        | {"name": page.with_formulas(entry["name"], site.math.html.get)}
        | {"children": _resolved(entry["children"], page, site)}
        for entry in toc
    ]


class BookPlugin(BasePlugin[BookConfig]):  # type: ignore[no-untyped-call]
    serving = False
    advised: Collection[str] = ()
    builder: Builder | None = None
    lock: FileLock | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving, self.kept = command == "serve", KeptFiles()

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        gc.freeze()  # the collector would go through the whole book in every few rebuilds
        # MkDocs looks for changes every half second, which is as long as a rebuild takes.
        server.unwatch(str(self.settings.docs))
        usual, server.observer = server.observer, PollingObserver(timeout=0.15)
        server.watch(str(self.settings.docs))
        server.observer.start()
        server.observer = usual
        server.watch(str(PACKAGE))
        signal = self.cache_folder / "outside-changed"
        signal.touch()
        server.watch(str(signal))
        threading.Thread(target=watch, args=[self._read_outside, signal], daemon=True).start()

    def _read_outside(self) -> list[str]:
        """What the examples have looked at, beyond the folders that MkDocs watches."""
        watched = (str(self.settings.docs) + os.sep, str(PACKAGE) + os.sep)
        read = self.builder.read if self.builder else ()
        return [name for name in read if ".." in name or not name.startswith(watched)]

    @event_priority(-50)  # after mike has added the edition to site_url
    def on_config(self, config: MkDocsConfig) -> None:
        config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(THEME))
        config.theme["font"] = False  # Material would call Google Fonts
        config.theme["features"] = [*FEATURES, *config.theme["features"]]
        config.theme["palette"] = {"primary": "custom", "accent": "custom"}
        config.theme["favicon"] = "assets/images/logo.svg"
        config.use_directory_urls = True
        if config.site_url:
            config.site_url = config.site_url.rstrip("/") + "/"
        if edition := os.environ.get("MIKE_DOCS_VERSION"):
            config.extra["version"] = {"provider": "mike"}  # without mike, versions.json is a 404
        docs = Path(config.docs_dir)
        self.cache_folder = Path(config.config_file_path).parent / ".cache" / "regnotes"
        files, hidden = self._published(config)
        contents, config.nav = _contents(config.nav or outline.find_folders(docs), hidden), []
        self.settings = Settings(
            docs=docs,
            contents=contents,
            files=files,
            hidden=hidden,
            unnumbered=self.config.unnumbered,
            title=config.site_name,
            author=config.site_author or "",
            copyright=config.copyright or "",
            edition=edition or self.config.edition,
            year=str(self.config.year or ""),
            pdf=self.config.pdf,
            site_url=config.site_url or "",
            on_github=self._place_on_github(config, edition),
            time_limit=self.config.time_limit,
            markdown_extensions={
                name: config.mdx_configs.get(name, {})
                for name in config.markdown_extensions
                if name != "fenced_code"
            },
        )

    def _place_on_github(self, config: MkDocsConfig, edition: str | None) -> str:
        """Where mike or gh-deploy puts this build. Colab opens notebooks only from a branch."""
        repository = GITHUB.fullmatch(config.repo_url or "")
        if not repository:
            return ""
        mike = config.plugins.get("mike")
        folders = [mike.config["deploy_prefix"] if mike else "", edition] if edition else []
        parts = [repository[1], "blob", config.remote_branch, *folders]
        return "".join(f"{part.strip('/')}/" for part in parts if part)

    def _published(self, config: MkDocsConfig) -> tuple[frozenset[Path], list[str]]:
        levels = {file.src_uri: file.inclusion for file in get_files(config)}
        hiding = [InclusionLevel.EXCLUDED, None if self.serving else InclusionLevel.DRAFT]
        patterns = [config.exclude_docs, None if self.serving else config.draft_docs]

        def excluded(name: str) -> bool:
            if level := levels.get(name):
                return level in hiding
            return any(spec.match_file(name) for spec in patterns if spec)

        return published(Path(config.docs_dir), list(levels), excluded)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if self.serving and not self.builder and (cause := why_not_served(*config.dev_addr)):
            raise PluginError(cause)
        self.builder = self.builder or Builder(Cache(self.cache_folder))
        self.site = self.builder.build(self.settings, lambda: self._published(config)[0])
        for advice in dict.fromkeys(map(str, self.site.advice)):
            if advice not in self.advised:
                log.info(advice)
        self.advised = set(map(str, self.site.advice))
        for warning in dict.fromkeys(map(str, self.site.warnings)):
            log.warning(warning)
        self.errors = list(dict.fromkeys(map(str, self.site.errors)))
        if self.errors and not self.serving:
            raise PluginError("\n".join(self.errors))  # the last good site is still whole
        for error in self.errors:
            log.error(error)
        # MkDocs now empties site_dir and fills it: a second build has to wait its turn.
        self.lock = FileLock(self.cache_folder / "site.lock")
        self.lock.acquire()
        if self.serving:
            self.kept.hide(Path(config.site_dir))

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.settings.pdf:
            from regnotes_site.outputs.pdf import print_books  # only this needs the "pdf" extra

            log.info("Printing the PDFs")
            try:
                print_books(self.site.pages, self.site.math, self.settings, Path(config.site_dir))
            except BookError as error:
                raise PluginError(str(error)) from None
        if self.serving:
            self.kept.finish()
        self.on_build_error()

    def on_build_error(self, **_: Any) -> None:
        if self.lock:
            self.lock.release()

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        site = Path(config.site_dir)
        unchanged = self.kept.restore(site, self.site.files) if self.serving else ()
        others = [
            file
            for file in files
            if file.src_dir != config.docs_dir
            and not any(part in file.src_uri for part in UNUSED_THEME_FILES)
        ]
        for address, content in self.site.files.items():
            given: Any = (
                {"abs_src_path": str(content)}
                if isinstance(content, Path)
                else {"content": content}
            )
            kind = KeptFile if address in unchanged else File
            others.append(
                kind.generated(config, address, inclusion=InclusionLevel.INCLUDED, **given)
            )
        text = escape("\n\n".join(self.errors))
        self.notice = text and f'<pre class="build-errors" role="alert">{text}</pre>'
        pages = [ReadyPage(page, self.site, config, self.notice) for page in self.site.pages]
        self.navigation = {lang: self._navigation(pages, lang) for lang in LANGUAGES}
        return Files([*others, *(page.file for page in pages)])

    def _navigation(self, pages: list[ReadyPage], lang: str) -> Navigation:
        ours = {page.source.folder: page for page in pages if page.source.lang == lang}
        items: list[Any] = []
        for title, folders in self.settings.contents:
            children: list[Any] = [ours[folder] for folder in folders if folder in ours]
            section = Section(escape(in_language(title, lang)), children)
            for child in children:
                child.parent = section if title else None
            items += [section] if title else children
        in_order: list[MkDocsPage] = list(ours.values())
        for before, after in pairwise(in_order):
            before.next_page, after.previous_page = after, before
        navigation = Navigation(items, in_order)
        navigation.homepage = in_order[0] if in_order else None
        return navigation

    def on_env(self, env: Environment, /, **_: Any) -> None:
        env.bytecode_cache = FileSystemBytecodeCache()  # or each rebuild compiles the theme anew
        env.globals |= {
            "address": outline.address,
            "in_language": in_language,
            "book": self.settings,
            "notice": self.notice,
            "serving": self.serving,
        }

    def on_page_context(
        self, context: TemplateContext, /, *, page: MkDocsPage, config: MkDocsConfig, **_: Any
    ) -> None:
        assert isinstance(page, ReadyPage)
        self._set_language(page.source.lang, context, config)

    def on_template_context(
        self, context: TemplateContext, /, *, config: MkDocsConfig, **_: Any
    ) -> None:
        self._set_language(LANGUAGES[0], context, config)

    def _set_language(self, lang: str, context: Any, config: MkDocsConfig) -> None:
        """Material reads these anew for every page, so one pass builds both languages."""
        config.theme["language"] = lang
        config.site_name = in_language(self.settings.title, lang)
        context.update(nav=self.navigation[lang], words=WORDS[lang])


def load_settings() -> tuple[Settings, list[Path]]:
    """What mkdocs.yml in this folder says, and the folders whose files get published."""
    try:
        config = load_config()
    except ConfigurationError as error:
        raise BookError(Path("mkdocs.yml"), 0, f"{error} Run this in the book's folder.") from None
    plugin = config.plugins.get("regnotes")
    if not isinstance(plugin, BookPlugin):
        raise BookError(Path("mkdocs.yml"), 0, "regnotes is not among its plugins")
    plugin.on_config(config)
    public = [config.docs_dir, config.site_dir, config.theme.custom_dir]
    return plugin.settings, [Path(folder) for folder in public if folder]


def _contents(nav: list[Any], hidden: list[str]) -> list[tuple[str, list[str]]]:
    """The nav as (title, folders). An entry is a folder, or a title over a list of folders."""
    contents = []
    for entry in nav:
        [(title, folders)] = entry.items() if isinstance(entry, dict) else [("", [entry])]
        if not isinstance(folders, list) or not all(isinstance(f, str) for f in folders):
            raise PluginError(f"mkdocs.yml: nav lists folders, alone or under a title, not {entry}")
        names = ["/".join(Path(folder).parts) for folder in folders]
        if shown := [name for name in names if name not in hidden]:
            contents.append((title, shown))
    return contents
