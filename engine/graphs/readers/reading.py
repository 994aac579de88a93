"""One reading of a graph: what the user asked for, what there was to choose, and the report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, Literal, get_args

from engine.errors import InputError
from engine.graphs.readers.ambiguity import flag, listed
from engine.graphs.readers.options import HELP

Topic = Literal["Format", "Edges", "Direction", "Nodes", "Ignored", "Dropped", "Check"]
TOPICS: tuple[str, ...] = get_args(Topic)
_DETAILS = tuple(f"{topic}: " for topic in TOPICS[: TOPICS.index("Dropped")])
_NEEDED = ("source_column", "target_column", "id_column")


def brief(report: Iterable[str]) -> tuple[str, ...]:
    """The lines that bear on a result, without those that only say what was understood."""
    return tuple(line for line in report if not line.startswith(_DETAILS))


@dataclass(frozen=True)
class Offer:
    choices: Sequence[Any]
    chosen: Any
    """None where the reader could not tell."""


class Reading:
    """After a refusal too, `offers` has each choice that was met on the way."""

    def __init__(self, **options: Any) -> None:
        if unknown := [option for option in options if option not in HELP]:
            raise InputError(f"{unknown[0]} is no reading option. They are {', '.join(HELP)}.")
        self.options = {option: value for option, value in options.items() if value is not None}
        self.offers: dict[str, Offer] = {}
        self._said: dict[str, list[str]] = {topic: [] for topic in TOPICS}

    def say(self, topic: Topic, sentence: str) -> None:
        self._said[topic].append(sentence)

    @property
    def report(self) -> list[str]:
        return [f"{topic}: {' '.join(said)}" for topic, said in self._said.items() if said]

    def choose(self, option: str, choices: Sequence[Any], default: Any) -> Any:
        chosen = self.options.get(option, default)
        self.offers[option] = Offer(choices, chosen if chosen in choices else None)
        if option in self.options and chosen not in choices:
            raise InputError(
                f"{flag(option)} must be one of {listed(choices)}, not {chosen!r:.60}."
            )
        return chosen

    def column(
        self, option: str, titles: Sequence[str], default: str = "", counted: Sequence[str] = ()
    ) -> str:
        """The chosen title, or "" for none. A number counts along `counted`, or else `titles`."""
        offered = [*titles] if option in _NEEDED else ["", *titles]
        self.offers[option] = Offer(offered, None)
        given = str(self.options.get(option, ""))
        chosen = (
            (given and _title(option, given, titles, counted))
            if option in self.options
            else default
        )
        self.offers[option] = Offer(offered, chosen if chosen in offered else None)
        return chosen

    def columns(
        self, option: str, titles: Sequence[str], default: list[str], counted: Sequence[str]
    ) -> list[str]:
        """Several titles, each of which may be a list with commas or a pattern with `*`."""
        self.offers[option] = Offer(titles, default)
        if option not in self.options:
            return default
        given, known = self.options[option], set(titles)
        chosen: list[str] = []
        for item in map(str, [given] if isinstance(given, str | int) else given):
            for part in [item] if item in known else filter(None, map(str.strip, item.split(","))):
                fitting = [part] if part in known else [t for t in titles if fnmatchcase(t, part)]
                chosen += fitting or [_title(option, part, titles, counted)]
        self.offers[option] = Offer(titles, chosen := list(dict.fromkeys(chosen)))
        return chosen

    def check_all_used(self, name: str) -> None:
        for option in self.options.keys() - self.offers.keys():
            raise InputError(f"{flag(option)} does not apply to {name}.")


def _title(option: str, given: str, titles: Sequence[str], counted: Sequence[str]) -> str:
    alike = [title for title in titles if title.lower() == given.lower()]
    number = given.removeprefix("column ")
    if alike:
        return given if given in alike else alike[0]
    numbered = {str(place): title for place, title in enumerate(counted or titles, start=1)}
    if numbered.get(number) in titles:
        return numbered[number]
    there = f"There are {listed(titles)}." if titles else "There are none."
    raise InputError(f"{flag(option)} asks for the column {given!r:.60}. {there}")
