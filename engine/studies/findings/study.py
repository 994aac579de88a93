"""What a study is: a table of settings to train, what to show of it, and what is claimed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from engine.studies.findings.claims import Claim

Size = Literal["quick", "full", "tuned"]
"""`full` has the authors' settings wherever they are known, and `tuned` has ours throughout."""
SIZES: dict[Size, str] = {
    "quick": "Quick",
    "full": "Full, authors' settings",
    "tuned": "Full, our settings",
}
Settings = Mapping[str, Any]
"""Of a `RunSpec`, and `graph`. A row's override its column's, and those the study's."""


@dataclass(frozen=True)
class Row:
    title: str
    settings: Settings = field(compare=False)
    twin_of: str | None = None
    """The title of the row whose flat twin this is."""

    def but(self, title: str, **settings: Any) -> "Row":
        return Row(title, {**self.settings, **settings})

    @property
    def twin(self) -> "Row":
        return replace(self.but(f"{self.title}, flat twin", curvature=0), twin_of=self.title)


@dataclass(frozen=True)
class Column:
    """Its `label` is the same in every study that has it, and keys the published figures."""

    group: str
    title: str
    settings: Settings = field(compare=False)
    any_dim: bool = False
    """Whether the authors chose each model's dimension. Ours is then that in `settings`."""

    @property
    def label(self) -> str:
        return f"{self.group}, {self.title}"

    def is_called(self, name: str) -> bool:
        names = (self.group, self.title, self.title.split()[-1])
        return name.strip().casefold() in (own.casefold() for own in names)


@dataclass(frozen=True)
class Exhibit:
    """One of the paper's tables or figures, with our results in it."""

    title: str
    metric: str
    groups: tuple[str, ...] = ()
    """Of the study's columns; none for all."""
    kind: Literal["scores", "gains", "disks", "fits", "factors"] = "scores"
    pictured: tuple[tuple[Row, Column], ...] = ()
    """The cells whose disks or fits are drawn."""


@dataclass(frozen=True)
class Quick:
    """How a study is cut down to about a minute on two cores."""

    columns: Sequence[Column]
    settings: Settings
    graphs: Mapping[str, str] = field(default_factory=dict)
    """Smaller ones, by the names of those that they stand in for."""


@dataclass(frozen=True)
class Study:
    key: str
    title: str
    source: str
    question: str
    rows: Sequence[Row]
    columns: Sequence[Column]
    exhibits: Sequence[Exhibit]
    claims: Sequence["Claim"]
    quick: Quick
    settings: Settings = field(default_factory=dict)
    along: str = ""
    """What the columns of a group step through, if they are in order."""
    notes: Sequence[str] = ()
    """Where it differs from the paper, and which of its choices are ours."""
    by_authors: bool = True
    """Whether the authors' settings for its graphs are those of this experiment."""
    trains: bool = True
    """If not, each row is a graph whose δ is measured."""

    def columns_of(self, exhibit: Exhibit) -> list[Column]:
        return [c for c in self.columns if c.group in (exhibit.groups or (c.group,))]

    @property
    def sizes(self) -> list[Size]:
        """Those that differ from one another."""
        return list(SIZES)[: 1 + self.trains + (self.trains and self.by_authors)]

    def size_title(self, size: Size) -> str:
        return "Full" if size == "full" and not self.by_authors else SIZES[size]

    @property
    def measures_theory(self) -> bool:
        return any(exhibit.kind == "factors" for exhibit in self.exhibits)

    @property
    def metrics(self) -> list[str]:
        named = [*(exhibit.metric for exhibit in self.exhibits), *(c.metric for c in self.claims)]
        return list(dict.fromkeys(named))
