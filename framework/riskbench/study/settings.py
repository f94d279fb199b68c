"""The study file: which models are compared, on whom, and how."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Literal, Self, TypeAlias, TypeVar

from attrs import Factory, frozen

from riskbench import registry
from riskbench.config.structure import structure
from riskbench.config.times import MAX_HORIZON
from riskbench.config.tree import Node, Place, read_yaml, tree_of
from riskbench.data.settings import DataSettings
from riskbench.dataset import OutcomeType
from riskbench.errors import InputError, Problems, choices
from riskbench.metric import Metric
from riskbench.spec.schema import Kind
from riskbench.stats.splits import Split

T = TypeVar("T")
Risks: TypeAlias = tuple[float, ...]

MAX_BOOTSTRAP = 100_000
MAX_GROUPS = 100
MAX_THRESHOLDS = MAX_RISK_GROUPS = 200


@frozen(kw_only=True)
class ModelEntry:
    """A registered model or a spec's path; or a column of predictions from another program."""

    model: str | None = None
    options: Mapping[str, str] = Factory(dict)
    column: str | Mapping[float, str] | None = None
    unit: Literal["fraction", "percent"] | None = None
    kind: Kind | None = None
    miscalibrated: bool = False
    """Confirms that an E/O below 0.1 or above 10 is a finding, and not a mistake in the study."""
    place: Place = Place()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(model=text)

    def __attrs_post_init__(self) -> None:
        if (self.model is None) == (self.column is None):
            raise ValueError("give either `model` or `column`")
        if self.column and self.options:
            raise ValueError("a column has no `options`")
        if self.unit and (self.model or self.kind == "score"):
            raise ValueError("`unit` is for a column of risks")


@frozen(kw_only=True)
class Subgroup:
    """The levels of a column, its bands or its quantiles; or bands or quantiles of one model's risk."""

    column: str | None = None
    risk: str | None = None
    bands: tuple[float, ...] = ()
    """The lower limits of every band but the first."""
    quantiles: int | None = None
    place: Place = Place()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(column=text)

    def __attrs_post_init__(self) -> None:
        if (self.column is None) == (self.risk is None):
            raise ValueError("give either `column` or `risk`")
        if self.bands and self.quantiles is not None:
            raise ValueError("give `bands` or `quantiles`, not both")
        if self.risk and not self.bands and self.quantiles is None:
            raise ValueError("a subgroup by risk needs `bands` or `quantiles`")
        if self.quantiles is not None and not 2 <= self.quantiles <= MAX_GROUPS:
            raise ValueError(f"found {self.quantiles} quantiles, expected 2 to {MAX_GROUPS}")
        if any(low >= high for low, high in pairwise(self.bands)):
            raise ValueError(f"found the bands {list(self.bands)}, expected rising numbers")

    @property
    def name(self) -> str:
        return self.column or f"{self.risk} risk"


@frozen(kw_only=True)
class Intercepts(Split):
    """Turns scores into probabilities in case-control data, with intercepts fitted on other people."""

    ranking: Literal["within", "across"] = "within"
    """`across` ranks everyone together, which credits a model with the strata's shares of cases."""


@frozen(kw_only=True)
class RiskGroups:
    """The study key `calibration_groups`. Default: ten groups of equal size."""

    quantiles: int | None = None
    """This many groups of equal size."""
    width: float | None = None
    """Or groups that each span this much risk."""
    cuts: tuple[float, ...] = ()
    """Or the lower limits of every group but the first."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        if not text.isdecimal():
            raise ValueError(f"found {text[:60]!r}, expected a number of groups, or `width` or `cuts`")
        return cls(quantiles=int(text))

    def __attrs_post_init__(self) -> None:
        if (self.quantiles is not None) + (self.width is not None) + bool(self.cuts) > 1:
            raise ValueError("give only one of `quantiles`, `width` and `cuts`")
        if self.quantiles is not None and not 2 <= self.quantiles <= MAX_RISK_GROUPS:
            raise ValueError(f"found {self.quantiles} quantiles, expected 2 to {MAX_RISK_GROUPS}")
        if self.width is not None and not 1 / MAX_RISK_GROUPS <= self.width < 1:
            raise ValueError(
                f"found the width {self.width:g}, expected a fraction from {1 / MAX_RISK_GROUPS:g}"
            )
        if len(self.cuts) >= MAX_RISK_GROUPS or any(
            low >= high for low, high in pairwise((0, *self.cuts, 1))
        ):
            raise ValueError(
                f"expected fewer than {MAX_RISK_GROUPS} cuts, rising between 0 and 1 (0.03 for 3%)"
            )


@frozen(kw_only=True)
class Study(DataSettings):
    """A study file, read and checked. Its fields are the file's keys, beside those of `DataSettings`.

    `evaluate` builds one from a path or a mapping, and keeps it in `Results.study`.
    """

    title: str = ""
    """The report's title."""
    note: str = ""
    """Printed at the top of the report."""
    models: Mapping[str, ModelEntry]
    """Each model or column of predictions, under its name in the results."""
    specs: tuple[Path, ...] = ()
    """Folders of the user's own specs."""
    reference: str | None = None
    """The model with which the others are compared. Default: the first."""
    horizons: tuple[float, ...] = ()
    """The years at which risk is evaluated."""
    at_age_cap: Literal["count_out", "shorten"] = "count_out"
    """Those who would reach `max_age` before the horizon are excluded, or get their risk to that age."""
    subgroups: tuple[Subgroup, ...] = ()
    """The columns or risks whose levels are each analysed as a cohort of their own."""
    strata: tuple[Subgroup, ...] = ()
    """People are ranked only against others of the same stratum."""
    intercepts: Intercepts | None = None
    """How to turn scores into probabilities in case-control data."""
    censoring_strata: tuple[Subgroup, ...] | None = None
    """Groups that each get a censoring curve; empty for one curve. Default: from a model of censoring."""
    cuts: Risks | Mapping[float, Risks] = ()
    """The limits between categories of risk, or such limits for each horizon."""
    thresholds: Risks | Mapping[float, Risks] | None = None
    """The risks at which people are classed as positive, or such risks for each horizon. Default: `cuts`."""
    calibration_groups: RiskGroups = Factory(RiskGroups)
    """The groups of risk in calibration plots."""
    metrics: tuple[str, ...] | None = None
    """The names of the metrics. Default: the standard set, for which `standard` also stands in a list."""
    confidence: float = 0.95
    """The level of the confidence intervals."""
    bootstrap: int = 0
    """The number of resamples, for metrics that give no influence."""
    seed: int = 1
    """For the bootstrap and for splits."""
    complete_cases: bool = False
    """Whether to exclude everyone who has an unknown input."""
    imputations: str | None = None
    """For multiply imputed data: the column that numbers the data sets, or `files` for one set to a file."""
    characteristics: tuple[Subgroup, ...] | None = None
    """The rows of Table 1. Default: the models' inputs and the subgroups."""
    suppress_below: int | None = None
    """Hides every count below this; 0 hides nothing. Default: only groups of under five people are hidden."""
    variations: Mapping[str, Node] = Factory(dict)
    """Sensitivity analyses by name: each is keys of this file to change."""

    def __attrs_post_init__(self) -> None:
        problems = Problems()
        with problems.gathering():
            super().__attrs_post_init__()
        for key, message in self._faults():
            problems.add(self.place.at(*key), message)
        problems.raise_any()

    def _faults(self) -> list[tuple[tuple[str, ...], str]]:
        faults: list[tuple[tuple[str, ...], str]] = []

        def require(holds: object, key: str, message: str) -> None:
            if not holds:
                faults.append(((key,), message))

        require(self.outcome or self.prepare, "outcome", "a study needs an outcome")
        require(self.models and all(self.models), "models", "name at least one model, and each by a name")
        require(self.metrics != (), "metrics", "name at least one, or omit this for the standard set")
        require(
            0.5 <= self.confidence < 1, "confidence", f"found {self.confidence:g}, expected one like 0.95"
        )
        require(
            0 <= self.bootstrap <= MAX_BOOTSTRAP, "bootstrap", f"expected 0 to {MAX_BOOTSTRAP:,} resamples"
        )
        require((self.suppress_below or 0) >= 0, "suppress_below", "expected a whole number from 0")
        require(self.seed >= 0, "seed", "expected a whole number from 0")
        require(len(set(self.horizons)) == len(self.horizons), "horizons", "a horizon is listed twice")
        require(
            all(0 < horizon <= MAX_HORIZON for horizon in self.horizons),
            "horizons",
            f"horizons are in years, above 0 and at most {MAX_HORIZON}, whatever `time_unit` is",
        )
        named = [("reference", self.reference)]
        for key in ("subgroups", "strata", "censoring_strata", "characteristics"):
            groups = getattr(self, key) or ()
            named += [(key, group.risk) for group in groups]
            require(len({group.name for group in groups}) == len(groups), key, "a column is listed twice")
        for key, name in named:
            require(
                name is None or name in self.models, key, f"found {name!r}; {choices(str(name), self.models)}"
            )
        for key, setting in (("cuts", self.cuts), ("thresholds", self.thresholds)):
            for risks in setting.values() if isinstance(setting, Mapping) else [setting or ()]:
                rising = all(low < high for low, high in pairwise((0, *risks)))
                require(
                    all(0 <= risk < 1 for risk in risks) and (rising or key == "thresholds"),
                    key,
                    f"found {list(risks)}, expected rising fractions between 0 and 1 (0.03 for 3%)",
                )
                require(len(risks) <= MAX_THRESHOLDS, key, f"expected at most {MAX_THRESHOLDS} values")
        for keys, value in self._tied_to_a_horizon().items():
            if not isinstance(value, Mapping):
                if len(self.horizons) > 1:
                    example = ", ".join(f"{horizon:g}: ..." for horizon in self.horizons)
                    faults.append((keys, f"one value cannot serve several horizons; write {{{example}}}"))
            elif absent := [horizon for horizon in self.horizons if horizon not in value]:
                if keys[0] == "models" or len(absent) == len(self.horizons):
                    faults.append((keys, f"nothing is given for the horizon {absent[0]:g}"))
            elif not self.horizons:
                faults.append((keys, "this is keyed by horizon, and the study has no `horizons`"))
        return faults

    def _tied_to_a_horizon(self) -> dict[tuple[str, ...], object]:
        tied: dict[tuple[str, ...], object] = {("cuts",): self.cuts, ("thresholds",): self.thresholds}
        for name, entry in self.models.items():
            if entry.kind != "score":
                tied["models", name, "column"] = entry.column
        return {keys: value for keys, value in tied.items() if value}

    def varied(self) -> dict[str, "Study"]:
        """Apply each of `variations`.

        Returns:
            Each variation as a study of its own, by name.

        Raises:
            InputError: If a variation does not give a valid study.
        """
        problems, studies = Problems(), {}
        for name, changes in self.variations.items():
            place = self.place.at("variations", name)
            with problems.gathering():
                if not isinstance(changes.value, dict) or changes.child("variations"):
                    raise place.error("expected the keys to change, such as horizons or include")
                studies[name] = study = structure(
                    self.place.node.without("variations").overlaid(changes), Study
                )
                for keys, value in study._tied_to_a_horizon().items():
                    restated = Place(changes).at(*keys).node.value is not None
                    if study.horizons != self.horizons and not isinstance(value, Mapping) and not restated:
                        raise place.error(
                            f"it changes the horizon, so key `{keys[-1]}` by horizon or restate it"
                        )
        problems.raise_any()
        return studies


def load_study(study: "str | Path | Mapping[str, object] | Study") -> Study:
    """Read a study from its file, or from a mapping of the same shape."""
    if isinstance(study, Study):
        return study
    if isinstance(study, str | Path):
        return structure(read_yaml(Path(study)), Study)
    if isinstance(study, Mapping):
        return structure(tree_of(study), Study)
    raise InputError(f"a study is a path, a mapping or a Study, not a {type(study).__name__}")


def changes_the_table(variation: Node) -> bool:
    """Whether a variation must read its data afresh, and cannot share the main analysis's."""
    return any(map(variation.child, ("data", "simulate", "read", "prepare", "join", "id", "imputations")))


def study_metrics(study: Study, outcome: OutcomeType) -> list[Metric]:
    """The metrics that a study names, where `standard` stands for those that are standard for its outcome."""
    registered: dict[str, Metric] = registry.metrics()
    chosen: list[Metric] = []
    for name in study.metrics or ("standard",):
        if name == "standard":
            chosen += [metric for metric in registered.values() if outcome in metric.standard]
        else:
            chosen.append(registry.pick(registered, name, "metric", study.place.at("metrics")))
    return list({metric.name: metric for metric in chosen}.values())


def at_horizon(setting: T | Mapping[float, T], horizon: float | None, default: T) -> T:
    """The value of a setting that may be keyed by horizon."""
    if isinstance(setting, Mapping):
        return default if horizon is None else setting.get(horizon, default)
    return setting
