"""What every module does on the host. This is the only file under module_utils that knows Ansible."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Callable

from ansible.module_utils.basic import AnsibleModule

from ._measurements.codec import to_json
from ._options import Options, argument_spec
from ._probes.nvml import load_pynvml


class _QuietModule(AnsibleModule):
    def log(self, msg: str, log_args: Any = None) -> None:
        """Keep the arguments out of the host's syslog: they hold pynvml and the operator's environment.

        `no_log` would not do, since it masks its value wherever that occurs in the result.
        """


def serve(options: Options, measure: Callable[[Any, Mapping[str, Any]], Any], *, supports_check_mode: bool) -> None:
    spec = {**argument_spec(options), "_pynvml": {"type": "str"}}
    module = _QuietModule(spec, supports_check_mode=supports_check_mode)
    try:
        measurement = measure(load_pynvml(module.params["_pynvml"]), module.params)
    except OSError as error:
        module.fail_json(msg=str(error), invocation={})
    module.exit_json(measurement=to_json(measurement), invocation={})
