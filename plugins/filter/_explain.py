"""A filter that is private to the install_deps role."""

from typing import Any

from ..plugin_utils._install.failures import explain

DOCUMENTATION = r"""
name: _explain
short_description: The cause and the remedy of a failed task
description: [Private to the C(install_deps) role.]
"""


class FilterModule:
    def filters(self) -> dict[str, Any]:
        return {"_explain": explain}
