"""The report's files."""

import enum
import json
from pathlib import Path
from typing import Any

import jinja2

from .._rules.results import Component
from .._store.folder import RunFolder
from .figures import figure_table
from .heat_maps import heat_maps, link_line
from .model import BAD, Report, Verdict
from .text import html_with_code, markdown
from .work_list import work_by_action


def write_report(folder: RunFolder, report: Report) -> None:
    folder.write("report.json", dump_json(report))
    for name in ("report.md", "report.html"):
        folder.write(name, _render(name, report))
    # To --limit, an empty file means every host.
    folder.write("failed.txt", "".join(f"{name}\n" for name in report.with_verdict(BAD) or ["!all"]))


def dump_json(value: Any) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Component):
        return {name: item for name, item in vars(value).items() if item is not None}
    return vars(value)


def _render(name: str, report: Report) -> str:
    is_html = name.endswith(".html")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=is_html,
        finalize=(lambda value: "" if value is None else value) if is_html else _markdown_unless_safe,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        with_code=html_with_code,
        cells=lambda row: vars(row).values(),
        figure_table=figure_table,
        link_line=link_line,
        heat_maps=heat_maps,
    )
    return environment.get_template(f"{name}.j2").render(
        report=report, hosts=report.with_verdict(Verdict), work=work_by_action(report)
    )


def _markdown_unless_safe(value: object) -> str:
    return str(value) if hasattr(value, "__html__") else markdown(value)
