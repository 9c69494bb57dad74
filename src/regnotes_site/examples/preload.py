"""Loading `regnotes` once for all examples, for as long as it stays the same on disk."""

import sys
from contextlib import suppress

from regnotes_site.common.cache import digest_files
from regnotes_site.common.paths import PACKAGE


def package_digest() -> str:
    return digest_files([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.toml")])


def preload() -> str:
    """The digest of the package that is now loaded whole, or else an empty string."""
    version = package_digest()
    with suppress(Exception):  # each example will meet the fault itself, and report it
        import regnotes as rn

        for name in dir(rn):
            getattr(rn, name)
        # A first fit builds the formula parser, and a long one finds BLAS.
        rn.lm("y ~ I(x)", {"x": range(3000), "y": [0, 1] * 1500})
        return version if version == package_digest() else ""
    return ""


def unload() -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE.name]:
        del sys.modules[name]
