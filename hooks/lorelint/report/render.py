"""The health report, as one HTML page that needs nothing else."""

import base64
import hashlib
from collections import Counter
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lorelint.catalogue import RULES
from lorelint.index.scoring import Status
from lorelint.report.health import Health
from lorelint.report.sources import SourceLines
from lorelint.report.timeline import timeline
from lorelint.text import one_line, plural, printable
from lorelint.verify.render import describe

_FOLDER = "page"
_SEVERITIES = {"error": "Errors", "warning": "Warnings"}
_CLASSES: dict[Status, str] = {
    "current": "Current",
    "needs-review": "Needs review",
    "likely-stale": "Likely stale",
}


def render_page(health: Health, lines: SourceLines) -> str:
    script = _asset("script.js")
    page = _environment().get_template("page.html")
    return page.render(
        health=health,
        lines=lines,
        timeline=timeline(health.docs) if health.docs else None,
        class_counts=Counter(doc.status for doc in health.docs),
        severity_counts=Counter(each.severity for each in health.diagnostics),
        rule_counts=Counter(each.rule for each in health.diagnostics),
        file_counts=Counter(each.path for each in health.diagnostics),
        style=_asset("style.css"),
        script=script,
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
    )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lorelint.report", _FOLDER),
        autoescape=True,
        # Escaping stops markup. This stops what would reverse the text around it, or could not be saved.
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(classes=_CLASSES, severities=_SEVERITIES, rules=RULES)
    environment.filters.update(plural=plural, one_line=one_line, describe=describe, thousands="{:,}".format)
    return environment


def _asset(name: str) -> Markup:
    return Markup(files("lorelint.report").joinpath(_FOLDER, name).read_text("utf-8"))
