# %% settings
import json

from regnotes.design import event
from regnotes_site.outputs.runtimes import r_megabytes

# The page states these, and hands them to its script.
limits = {"megabytes": 30, "rows": 100_000, "columns": 1_000, "coefficients": 100}
limits_json = json.dumps(limits)
yes_no = {"yes": event.YES.split(), "no": event.NO.split(), "negations": event.NEGATIONS}
yes_no_json = json.dumps(yes_no, ensure_ascii=False)
download = r_megabytes()
