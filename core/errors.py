"""The one error that is shown to people as it stands."""


class UserError(Exception):
    """Something that the user can put right. The message says what happened and what to do next."""
