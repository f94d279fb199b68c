"""What a study found."""

from collections.abc import Mapping

import pandas as pd
from attrs import frozen

from riskbench.study.run import Run


@frozen(eq=False)
class Findings:
    """The main analysis, or one variation of it."""

    run: Run
    table: pd.DataFrame
    """Every horizon's rows, pooled over imputations if there are any."""
    notes: tuple[str, ...] = ()


@frozen(eq=False)
class Results:
    main: Findings
    variations: Mapping[str, Findings]

    @property
    def table(self) -> pd.DataFrame:
        """The rows of results.csv."""
        return self.main.table
