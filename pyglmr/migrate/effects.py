"""What running a piece of R may do, besides giving a value.

R computes an argument when it is first read, and Python before the call. The two agree unless the
argument, or the function until it reads it, has one of these effects.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Flag, auto

from pyglmr.migrate.library import mirrored, traits
from pyglmr.syntax import Call, Constant, Function, Node, Symbol, call, children, walk
from pyglmr.syntax.queries import (
    ASSIGNMENTS,
    function_name,
    is_call,
    label,
    target_of,
    text_of,
    words,
)


class Effect(Flag):
    NONE = 0
    # It may warn or fail.
    SIGNALS = auto()
    # It prints, plots, draws random numbers or reads the clock, so its turn matters.
    ACTS = auto()
    # It changes what other code computes: a variable, an option or a file.
    CHANGES = auto()


# Of the functions that the library does not mirror: those whose value R does not print,
_INVISIBLE = words("library require rm assign source theme_set theme_update on.exit")
# those that write a file,
_WRITING = words(
    """write_csv write_csv2 write_tsv write_delim write_rds write_xlsx write.xlsx write.dta
    write_dta write_sav"""
)
# those that change a variable,
_CHANGING = words("assign rm remove source")
# and those that neither warn nor fail.
_TOTAL = words("( { ~ :: if return missing")
# Arithmetic fails only on values of the wrong type, and the twin then fails too.
_OPERATORS = words("+ - * / ^ %% %/% == != < <= > >= ! & | && || : abs exp round")


def is_invisible(name: str) -> bool:
    """Whether R does not print the value of this function, whatever its arguments."""
    return traits(name).invisible or name in _INVISIBLE or name in _WRITING


def writes_file(name: str) -> bool:
    return traits(name).effect == "file" or name in _WRITING


def watches_code(name: str | None) -> bool:
    return "watches code" in traits(name).hints


def _cannot_fail(name: str) -> bool:
    return name in _TOTAL or "cannot fail" in traits(name).hints


class Effects:
    def __init__(self, statements: Sequence[Node]) -> None:
        nodes = [node for statement in statements for node in walk(statement)]
        calls = [node for node in nodes if isinstance(node, Call) and node.operands]
        self._definitions: dict[str, list[Function]] = {}
        self._variables = set(filter(None, map(target_of, calls)))
        for node in nodes:
            if isinstance(node, Function):
                self._variables.update(str(one.name) for one in node.parameters)
        for node in calls:
            if node.name in ASSIGNMENTS and isinstance(value := node.arguments[-1].value, Function):
                self._definitions.setdefault(label(node.operands[0]) or "", []).append(value)
        # Whether a warning or an error may change what the script computes.
        self.are_watched = any(
            is_call(node, "try", "tryCatch", "withCallingHandlers")
            or (is_call(node, "options") and any(one.name == "warn" for one in node.arguments))
            for node in calls
        )
        # Whether the script may run a fit's call again, or read the data that it kept.
        self.has_refits = any(
            is_call(node, "step", "stepAIC", "add1", "addterm", "cv.glm")
            or (is_call(node, "update") and all(one.name != "data" for one in node.arguments))
            or (is_call(node, "$", "[[") and label(node.operands[-1]) == "data")
            for node in calls
        )
        # The effects whose order shows.
        self.noticed = Effect.ACTS | (Effect.SIGNALS if self.are_watched else Effect.NONE)
        self._of_functions: dict[str, Effect] = {}

    def of(self, node: Node, promises: Mapping[str, Effect] | None = None) -> Effect:
        """`promises` gives the effects of reading the parameters that are still to be computed."""
        found = Effect.NONE
        waiting: list[tuple[Node, bool]] = [] if isinstance(node, Function) else [(node, False)]
        while waiting:
            part, is_inner = waiting.pop()
            if isinstance(part, Symbol):
                found |= (promises or {}).get(part.name, Effect.NONE)
            elif isinstance(part, Call):
                found |= self.of_call(part, is_inner)
            # A function given to another is taken to run.
            is_inner |= isinstance(part, Function)
            if not is_call(part, "~"):
                inner = children(part)[:2] if is_call(part, "$", "@") else children(part)
                waiting += [(child, is_inner) for child in inner]
        return found

    def of_call(self, node: Call, in_function: bool = False) -> Effect:
        """The effects of the call itself, and of the functions that it is given by name."""
        name = function_name(node)
        if name in (*ASSIGNMENTS, "%<>%", "for"):
            is_own = in_function and name != "<<-"
            return Effect.NONE if is_own else Effect.ACTS | Effect.CHANGES
        if name is None:
            return Effect.ACTS | Effect.SIGNALS
        if name in self._definitions or _cannot_fail(name):
            return self._of_function(name)
        if name in _OPERATORS or (name == "[" and len(node.arguments) == 2):
            if all(isinstance(one, Constant) and text_of(one) is None for one in node.operands):
                return Effect.NONE
            has_text = name in "+-*/^" and any(map(text_of, node.operands))
            return Effect.SIGNALS if self.are_watched or has_text else Effect.NONE
        found = self._of_function(name)
        for given in map(label, node.operands):
            if given in self._definitions or (given in mirrored() and given not in self._variables):
                found |= self._of_function(given)
        return found

    def _of_function(self, name: str) -> Effect:
        if name not in self._definitions:
            return self._of_library(name)
        if name not in self._of_functions:
            # A function that calls itself adds no effect by that.
            self._of_functions[name] = Effect.SIGNALS
            for definition in self._definitions[name]:
                self._of_functions[name] |= self.of(call("(", definition))
        return self._of_functions[name]

    def _of_library(self, name: str) -> Effect:
        if _cannot_fail(name):
            return Effect.NONE
        effect = traits(name).effect
        if effect == "session" or writes_file(name) or name in _CHANGING:
            return Effect.ACTS | Effect.CHANGES | Effect.SIGNALS
        # A variable may hold any function, and an invisible one is called for what it does.
        is_variable = name in self._variables and name not in mirrored()
        acts = effect is not None or is_invisible(name) or is_variable
        return Effect.ACTS | Effect.SIGNALS if acts else Effect.SIGNALS
