"""The one error that users are meant to see."""


class InputError(ValueError):
    """A setting, name or file cannot be used; the message says why and is fit to show as it is."""
