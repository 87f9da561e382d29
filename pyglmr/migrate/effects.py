"""What running a piece of R may do, besides giving a value.

R computes an argument when it is first read, and Python before the call. The two agree unless the
argument, or the function until it reads it, has one of these effects.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Flag, auto

from pyglmr.migrate.library import entries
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


# They are called for what they do, and R does not print their value.
INVISIBLE = words(
    """invisible print print.default print.data.frame print.table show cat message warning
    writeLines str glimpse View printCoefmat stopifnot set.seed RNGversion setwd load save
    saveRDS library require attach detach rm assign source data dir.create download.file unlink
    grid.arrange ggsave theme_set plot qqnorm qqline
    qqplot halfnorm interaction.plot auc.roc.plot presence.absence.hist
    presence.absence.summary lines.roc dev.new win.graph X11 x11 windows quartz png jpeg pdf
    cairo_pdf svg on.exit graphics.off"""
)
# They run their argument with handlers, a clock or a capture of their own.
WATCHING = words(
    "try tryCatch suppressWarnings suppressMessages withCallingHandlers capture.output system.time"
)
_ACTING = INVISIBLE | words(
    """stop Sys.time Sys.Date date proc.time system.time file.choose dev.off par step stepAIC
    simulate cv.glm boot jitter sample_n sample_frac slice_sample"""
)
# They change the files that later code reads.
WRITING = words(
    """write.csv write.csv2 write.table write_csv writeLines save saveRDS download.file file.copy
    file.rename file.remove unlink"""
)
_CHANGING = WRITING | words("options setwd assign rm remove load source dir.create")
# They neither warn nor fail.
_TOTAL = words(
    """( { ~ $ :: c list if ifelse return is.na is.null is.numeric is.factor is.character isTRUE
    isFALSE length nrow ncol names paste paste0 as.character %in% missing n"""
)
# They fail only on values of the wrong type, which the twin then says.
_OPERATORS = words("+ - * / ^ %% %/% == != < <= > >= ! & | && || : abs exp round")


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
        """Those of the call itself, and of the functions that it is given by name."""
        name = function_name(node)
        if name in (*ASSIGNMENTS, "%<>%", "for"):
            is_own = in_function and name != "<<-"
            return Effect.NONE if is_own else Effect.ACTS | Effect.CHANGES
        if name is None:
            return Effect.ACTS | Effect.SIGNALS
        if name in self._definitions or name in _TOTAL:
            return self._of_function(name)
        if name in _OPERATORS or (name == "[" and len(node.arguments) == 2):
            if all(isinstance(one, Constant) and text_of(one) is None for one in node.operands):
                return Effect.NONE
            has_text = name in "+-*/^" and any(map(text_of, node.operands))
            return Effect.SIGNALS if self.are_watched or has_text else Effect.NONE
        found = self._of_function(name)
        for given in map(label, node.operands):
            if given in self._definitions or (given in entries() and given not in self._variables):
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
        if name in _TOTAL:
            return Effect.NONE
        if name in _CHANGING or name.startswith(("write.", "write_")):
            return Effect.ACTS | Effect.CHANGES | Effect.SIGNALS
        if (entry := entries().get(name)) is None:
            acts = name in _ACTING or name in self._variables
        else:
            acts = entry.draws or name in _ACTING or entry.package == "graphics"
        return Effect.ACTS | Effect.SIGNALS if acts else Effect.SIGNALS
