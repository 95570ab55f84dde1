"""Errors, by who can fix them. Anything else that is raised is our own bug and keeps its traceback."""


class ResearchError(Exception):
    """The user can fix this. The message is one line: the cause, then the next step."""


class UsageError(ResearchError):
    """The request itself is wrong, such as an empty question or a negative limit."""


class ModelError(ResearchError):
    """A local model cannot be had."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


class MissingModelError(ModelError):
    """It is a default one, not the user's choice. Whoever can go on without it does, and the report says so."""


class UnreadableError(ResearchError):
    """One file cannot be read. The message is the reason listed beside its name."""


class ToolError(ResearchError):
    """The model can fix this: the message goes back to it as the tool's result."""


class OverBudgetError(ToolError):
    """A tool wanted to ask the language model, and this bound did not allow it."""

    def __init__(self, bound: str) -> None:
        super().__init__("the budget did not allow it")
        self.bound = bound
