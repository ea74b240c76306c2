"""Each module's options as documentation, made from the same table as its argument spec."""

import re

import yaml

from ..module_utils._options import Options, argument_spec, options_of

_NOTES = [
    "An option that is left out comes from its C(gpufleet_*) variable, then the profile, then its default.",
    "A finding never fails the task. The status is provisional, and C(report.json) is final.",
]


def _fragment(options: Options) -> str:
    documented = {
        name: {**spec, "description": re.sub(r"`([^`]+)`", r"C(\1)", options[name].help)}
        for name, spec in argument_spec(options).items()
    }
    return yaml.safe_dump({"options": documented, "notes": _NOTES})


class ModuleDocFragment:
    FACTS = _fragment(options_of("facts"))
    HEALTH = _fragment(options_of("health"))
