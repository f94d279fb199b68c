"""The disease that is a study's outcome, who is at risk of it, and follow-up as the pedigrees record it."""

from collections.abc import Iterable

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench import Categories, DataSettings
from riskbench.toolkit import BoolArray, Column, IntArray, RawColumns
from riskbench_boadicea.pedigree import Finding, Pedigrees, Sex, any_of
from riskbench_boadicea.records.layout import CancerFields, Layout
from riskbench_boadicea.study.settings import PedigreeSettings
from riskbench_boadicea.study.view import View
from riskbench_boadicea.years import between, is_date

SECOND = "contralateral"
NOT_A_WOMAN = "not a woman"
_END = "follow_up_end"


@frozen(eq=False)
class Followed:
    diseases: tuple[str, ...] = ()
    """Cancers by their names in the pedigrees, or `death`. Empty if the study does not show which."""
    exclusions: dict[str, BoolArray] = Factory(dict)
    columns: dict[str, Column] = Factory(dict)

    @property
    def disease(self) -> str | None:
        """As specs name their outcomes."""
        names = {"death": "death", SECOND: "contralateral_breast_cancer"}
        return " or ".join(names.get(name, f"{name}_cancer") for name in self.diseases) or None


def followed(
    pedigrees: Pedigrees,
    person: IntArray,
    view: View,
    raw: RawColumns | None,
    settings: PedigreeSettings,
    data_settings: DataSettings,
) -> Followed:
    """`raw` is the study's table, if the pedigrees were read from its columns."""
    for key in ("follow_up", "disease"):
        if (name := getattr(settings, key)) and name not in pedigrees.cancers:
            raise settings.place.at(key).error(f"found {name!r}; use one of: {', '.join(pedigrees.cancers)}")
    outcome, own = data_settings.outcome, Followed()
    if outcome and raw and settings.columns:
        own = _own_outcome(pedigrees, person, raw, settings.columns, data_settings)
    if settings.disease and own.diseases and own.diseases != (settings.disease,):
        raise settings.place.at("disease").error(f"the outcome's columns are those of {own.disease}")
    diseases = own.diseases or tuple(filter(None, [settings.follow_up or settings.disease]))
    read = _follow_up(pedigrees, person, view, settings.follow_up) if settings.follow_up else Followed()
    if outcome and outcome.status == _END and settings.follow_up:
        diseases = tuple(
            name for name in (settings.follow_up, "death") if name.lower() in map(str.lower, outcome.event)
        )

    exclusions = {}
    if diseases and set(diseases) <= {"breast", "ovarian", SECOND}:
        # A sex that follows only from a later child was not known at entry.
        sex = np.where(np.isnan(view.entry), pedigrees.sex[person], view.pedigrees.sex[view.person])
        exclusions[NOT_A_WOMAN] = sex != Sex.FEMALE
    if diseases == (SECOND,):
        exclusions["no first breast cancer before entry"] = ~view.pedigrees.cancer("breast").affected[
            view.person
        ]
    exclusions |= read.exclusions
    for reason, rows in own.exclusions.items():
        exclusions[reason] = exclusions.get(reason, False) | rows
    for name in diseases:
        exclusions.setdefault(
            f"{name} cancer before entry", view.pedigrees.cancer(name).affected[view.person]
        )
    return Followed(diseases, exclusions, read.columns)


def _follow_up(pedigrees: Pedigrees, person: IntArray, view: View, name: str) -> Followed:
    """From entry to this cancer, death or last follow-up, as recorded: an outcome is never imputed."""
    cancer, born, dead = pedigrees.cancer(name)[person], pedigrees.born[person], pedigrees.dead[person]
    end = np.where(cancer.affected, cancer.age, pedigrees.age[person])
    date = np.where(cancer.affected, cancer.dates, pedigrees.seen[person])
    # An event at a whole age happened in the course of that year of age.
    years = end + 0.5 * ((cancer.affected | dead) & (end % 1 == 0)) - view.age
    years = np.where(is_date(date) & (is_date(view.entry) | is_date(born)), between(view.entry, date), years)
    prior = view.pedigrees.cancer(name).affected[view.person] | (cancer.affected & (years <= 0))
    ended = Categories.first_of({name: cancer.affected, "death": dead, "last_contact": ~dead}, len(person))
    exclusions = {
        "the year of birth is not recorded": np.isnan(born),
        f"{name} cancer status is unknown": cancer.status == Finding.UNKNOWN,
        f"{name} cancer at an unknown age": cancer.affected & np.isnan(cancer.age),
        f"{name} cancer before entry": prior,
        "no follow-up after entry": ~(years > 0),
    }
    return Followed((name,), exclusions, {"follow_up_years": years, _END: ended})


def _own_outcome(
    pedigrees: Pedigrees, person: IntArray, raw: RawColumns, layout: Layout, data_settings: DataSettings
) -> Followed:
    """An outcome that reads a cancer's columns would take an empty cell to mean that there was no cancer."""
    outcome, size = data_settings.outcome, len(person)
    assert outcome
    form = outcome.dates or outcome.ages
    diseases, exclusions = dict[str, None](), dict[str, BoolArray]()
    for event in form.event if form else [str(outcome.status)]:
        columns = _headers(raw, _source_columns(event, data_settings))
        found = {
            name: each for name, each in layout.cancers.items() if columns & _own_headers(raw, layout, each)
        }
        if len(found) == 1:
            diseases |= dict.fromkeys(found)
        elif not found or not all(each.sex for each in found.values()):
            continue
        # One column may hold a cancer of women and another of men.
        cancers = [pedigrees.cancer(name)[person] for name in found]
        what = f"{' or '.join(found)} cancer"
        unknown = ~any_of((cancer.status != Finding.UNKNOWN for cancer in cancers), size)
        undated = any_of(
            (each.affected & np.isnan(each.age) & np.isnan(each.dates) for each in cancers), size
        )
        if form:
            undated |= any_of((each.affected for each in cancers), size) & _empty(raw, event, data_settings)
        exclusions[f"{what} status is unknown"] = unknown
        if not outcome.is_binary:
            exclusions[f"{what} at an unknown {'date' if outcome.dates else 'age'}"] = undated
    if form and exclusions:
        undated = np.isnan(pedigrees.age) & np.isnan(pedigrees.seen)
        cases = any_of((pedigrees.cancer(name).affected for name in diseases), len(pedigrees))
        exclusions["died at an unknown time"] = (pedigrees.dead & undated & ~cases)[person]
    if "breast" in diseases:
        diseases.pop(SECOND, None)
    return Followed(tuple(diseases), exclusions)


def _source_columns(name: str, data_settings: DataSettings) -> set[str]:
    """The columns of the data from which `inputs` makes this one."""
    names = {name}
    for made, source in reversed(list(data_settings.inputs.items())):
        if made in names:
            names.remove(made)
            if source.value is None:
                names.update(source.expression.names if source.expression else [source.column or made])
    return names


def _headers(raw: RawColumns, names: Iterable[str]) -> set[str]:
    return {str(raw[name].values.name) for name in names if name in raw}


def _own_headers(raw: RawColumns, layout: Layout, cancer: CancerFields) -> set[str]:
    """A cancer's columns, but for one that also holds everyone's last follow-up."""
    last = [
        layout.age.column if layout.age else "age",
        layout.last_seen.column if layout.last_seen else "last_seen",
    ]
    return _headers(raw, (field.column for field in cancer.fields)) - _headers(raw, last)


def _empty(raw: RawColumns, event: str, data_settings: DataSettings) -> BoolArray:
    """The rows in which none of the columns behind this one holds anything."""
    source, filled = data_settings.inputs.get(event), []
    for name in _source_columns(event, data_settings):
        if name in raw:
            cells = evolve(raw[name], missing=("0", *(source.missing if source else ())))
            filled.append(cells.distinct.lookup(map(cells.is_missing, cells.distinct.levels), 1) == 0)
    return ~any_of(filled, len(raw.table))
