"""An example plugin. Each hook imports what it needs, so that the command line starts quickly."""

from pathlib import Path

from riskbench import hookimpl


@hookimpl
def riskbench_specs():
    return [Path(__file__).with_name("points-example.yaml")]


@hookimpl
def riskbench_engines():
    from riskbench_points.engine import PointsModel

    return [PointsModel]


@hookimpl
def riskbench_metrics():
    from riskbench_points.metric import DISCRIMINATION_SLOPE

    return [DISCRIMINATION_SLOPE]


@hookimpl
def riskbench_readers():
    from riskbench_points.reader import JsonLines

    return [JsonLines()]
