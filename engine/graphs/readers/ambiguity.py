"""The question that a reader asks when a file can be read in more than one way."""

from collections.abc import Sequence

from engine.errors import InputError

_MOST_LISTED = 8


class Ambiguous(InputError):
    """`reason` says why; one of the `choices` for the reading option `option` settles it."""

    def __init__(self, reason: str, option: str, choices: Sequence[str | bool]) -> None:
        super().__init__(reason, option, choices)
        self.reason, self.option, self.choices = reason, option, tuple(choices)

    def __str__(self) -> str:
        if isinstance(self.choices[0], bool):
            flags = " or ".join(flag(self.option, choice) for choice in self.choices)
            return f"{self.reason} Say which with {flags} (in Python, {self.option}=)."
        return (
            f"{self.reason} Choose with {flag(self.option)} (in Python, {self.option}=) "
            f"from {listed(self.choices)}."
        )


def flag(option: str, value: object = True) -> str:
    """The option as the command line spells it."""
    if value is False:
        return "--undirected" if option == "directed" else f"--no-{option}"
    return f"--{option.replace('_', '-')}"


def listed(names: Sequence[object]) -> str:
    """The first few, quoted."""
    more = f" and {len(names) - _MOST_LISTED:,} more" * (len(names) > _MOST_LISTED)
    return ", ".join(f"{name!r:.40}" for name in names[:_MOST_LISTED]) + more
