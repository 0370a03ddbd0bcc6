"""One HTML file that needs nothing else: no script, and no request to anywhere."""

from base64 import b64encode
from collections.abc import Callable
from io import BytesIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import rc_context
from matplotlib.figure import Figure

from gaitid.evaluation import plots, tables
from gaitid.evaluation.running import Evaluation


def to_html(evaluation: Evaluation) -> str:
    def picture(draw: Callable[[Evaluation], Figure]) -> str:
        svg = BytesIO()
        # With a fixed salt and no date, the same evaluation gives the same bytes.
        with rc_context({"svg.hashsalt": "gaitid", "axes.spines.top": False, "axes.spines.right": False}):
            draw(evaluation).savefig(svg, format="svg", metadata={"Date": None})
        return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"

    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        evaluation=evaluation, tables=tables, plots=plots, picture=picture
    )
