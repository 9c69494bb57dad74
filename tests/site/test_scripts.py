"""The site's scripts load only when a reader asks, so a broken one would go unseen in a build."""

import json

from regnotes_site.common import vendor
from regnotes_site.common.paths import SITE_PACKAGE

PARSE = """
import { stop, transform } from "esbuild";
const scripts = await new Response(Deno.stdin.readable).json();
for (const [sourcefile, code] of scripts) {
  await transform(code, { sourcefile }).catch((error) => console.log(error.message));
}
await stop();
"""


def test_every_script_parses():
    scripts = [[str(path), path.read_text("utf-8")] for path in SITE_PACKAGE.rglob("*.js")]
    scripts.append(["cut-short.js", "function judge() {"])
    faults = vendor.deno(vendor.installed(), "eval", PARSE, stdin=json.dumps(scripts))
    assert faults.count("ERROR") == 1 and "cut-short.js" in faults, faults
