"""Where the two packages lie."""

from importlib.util import find_spec
from pathlib import Path

SITE_PACKAGE = Path(__file__).parents[1]
# Found, not imported: the build has to outlive a package that its author has just broken.
PACKAGE = Path(getattr(find_spec("regnotes"), "origin", "")).parent
STYLE = SITE_PACKAGE / "examples" / "book.mplstyle"
DATA = PACKAGE / "data"
