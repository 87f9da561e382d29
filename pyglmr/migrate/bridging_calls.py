"""The call of `r.in_r` for a piece of a script: its R code, and the values that it is given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import dropwhile
from typing import TYPE_CHECKING

from pyglmr.migrate.code import Code, Passed, Untranslatable, call_text, string
from pyglmr.migrate.effects import Effect, watches_code
from pyglmr.migrate.static_types import Kind, Shape
from pyglmr.migrate.translator import STATEMENTS, Translator, is_known_function
from pyglmr.stats.generics import FittedModel
from pyglmr.syntax import (
    Call,
    Function,
    Node,
    RSyntaxError,
    Span,
    Symbol,
    children,
    deparse_lines,
    is_syntactic,
    parse,
    parse_expression,
    quoted,
    variable_name,
    walk,
)
from pyglmr.syntax.blocks import CHUNK_EVAL, UNSETTLED
from pyglmr.syntax.queries import (
    LOOPS,
    argument,
    assigned_variables,
    function_name,
    is_call,
    own_nodes,
    package_of,
    target_of,
    text_of,
    variables,
    words,
)
from pyglmr.twin.path_maps import mapped

if TYPE_CHECKING:
    from pyglmr.migrate.bridging import Bridging

# What a call of R gives. A value that Python computes from it is only a `GAP`.
FROM_R = Kind(Shape.GAP, visible=None)

# They ask about the function that calls them, or change its variables.
_OF_THE_FRAME = words(
    """substitute match.call match.arg sys.call sys.function sys.frames parent.frame environment
    missing nargs on.exit UseMethod NextMethod standardGeneric callNextMethod Recall eval evalq
    get get0 mget exists assign ls objects rm load ...length ...names ...elt enquo enquos ensym
    ensyms enexpr enexprs englue caller_env current_env"""
)
# They make sense only inside one of dplyr's verbs.
_OF_THE_VERB = words(
    """n across if_any if_all pick c_across cur_data cur_data_all cur_group cur_group_id
    cur_group_rows cur_column everything starts_with ends_with contains matches num_range last_col
    all_of any_of where :="""
)
_OF_KNITR = (CHUNK_EVAL, UNSETTLED, ".inline", ".knitr")
# They take code, and not its value.
_QUOTING = words(
    """quote bquote substitute expression alist evalq local curve replicate microbenchmark mark
    benchmark profvis quo quos expr exprs aes vars funs assertError assertWarning assertCondition
    expect_error expect_warning expect_message expect_output expect_silent"""
)
# They do too little to be worth a crossing.
_TRIVIAL = words("$ @ [[ :: ::: c list ~ : ( { -")
_TABLES = words("kable kbl")
_HOLDERS = (Shape.FRAME, Shape.RESULT)
_KEPT_IN_PYTHON = (Shape.PLOT, Shape.FUNCTION)
_PIPES = ("%>%", "%$%", "%T>%")
_WORD = re.compile(r"[\w.]+")


def kind_held(t: Translator, node: Node) -> Kind | None:
    """What the variable holds, if `node` is one of the script's."""
    return t.kind_of(node.name) if isinstance(node, Symbol) else None


def is_from_r(t: Translator, node: Node) -> bool:
    """Whether the value comes straight from R, and so may well be a handle."""
    if held := kind_held(t, node):
        return held.shape is Shape.GAP and held.visible is None
    node = t.rewritten(node)
    name = function_name(node) if isinstance(node, Call) else None
    return name is not None and not t.kind_of(name) and not is_known_function(name)


def _has_loose_jump(node: Node) -> bool:
    """Whether it leaves a loop or a function that lies around it."""
    waiting = [(node, False)]
    while waiting:
        part, in_loop = waiting.pop()
        if is_call(part, "return") or (is_call(part, "break", "next") and not in_loop):
            return True
        if not isinstance(part, Function):
            waiting += [(child, in_loop or is_call(part, *LOOPS)) for child in children(part)]
    return False


def _has_loose_dots(node: Node) -> bool:
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Symbol) and re.fullmatch(r"\.\.(\.|\d+)", part.name):
            return True
        if not (isinstance(part, Function) and any(one.name == "..." for one in part.parameters)):
            waiting += children(part)
    return False


def _injects(node: Node) -> bool:
    """Whether it is rlang's `{{ x }}` or `!!x`."""
    is_outer = isinstance(node, Call) and node.name in ("{", "!") and len(node.operands) == 1
    return is_outer and is_call(children(node)[1], str(function_name(node)))  # type: ignore[arg-type]


def can_stand_alone(t: Translator, node: Node) -> bool:
    """Whether R can run it apart from the Python code around it, with the same effect."""
    parts = list(own_nodes(node := t.original(node)))
    # A rule's own kind of symbol stands for nothing in R.
    if any(isinstance(part, Symbol) and type(part) is not Symbol for part in walk(node)):
        return False
    if _has_loose_jump(node) or _has_loose_dots(node):
        return False
    if any(is_call(part, *_OF_KNITR) for part in parts):
        return False
    scopes = list(t.scope.chain())[:-1]
    if any(scope.mask for scope in scopes) and any(
        is_call(part, *_OF_THE_VERB) or _injects(part) for part in parts
    ):
        return False
    if (scopes or t.context.thunk is not None) and assigned_variables(node):
        return False
    if t.home is t.top:
        return True
    local = {name for scope in scopes for name in scope.locals | scope.parameters}
    return not any(target_of(part, ("<<-",)) in local for part in walk(node)) and not any(
        is_call(part, *_OF_THE_FRAME) or _injects(part) for part in parts
    )


def find_strings(code: str) -> list[tuple[Span, str]]:
    """The strings in R code, with their places."""
    nodes = (part for statement in parse(code).statements for part in walk(statement))
    return [(part.span, text) for part in nodes if (text := text_of(part))]


def map_paths(code: str, move: Callable[[str], str]) -> str:
    """R code with `--map`, which `move` stands for, applied to its strings."""
    for span, text in sorted(find_strings(code), reverse=True):
        if (moved := move(text)) != text:
            code = code[: span.start] + quoted(moved) + code[span.end :]
    return code


def _code_of(t: Translator, node: Node) -> str:
    """As the script has it, unless a rule made the node, or it reads otherwise out of its place."""
    code, move = t.program.source(node), partial(mapped, maps=t.surroundings.maps)
    with suppress(RSyntaxError):
        if code and parse_expression(code) == node:
            return map_paths(code, move)
    if isinstance(node, Symbol) and not is_syntactic(node.name):
        return quoted(node.name, "`")
    return map_paths("\n".join(deparse_lines(node, 500)), move)


def _holds_only_frames_and_fits(t: Translator, node: Node) -> bool:
    kinds = [t.kind_of(name) for name in variables(node)]
    return bool(kinds) and all(kind and kind.shape in _HOLDERS for kind in kinds)


def _plain_arguments(t: Translator, bridging: Bridging, node: Node) -> Iterator[tuple[Node, bool]]:
    """The arguments that R computes in the usual way, and whether a pipe brings each."""
    if not isinstance(node, Call) or not node.operands:
        return
    name, first = function_name(node) or "", node.operands[0]
    if name in _PIPES or (
        name[:1].isalpha() and first.span.start == node.span.start < first.span.end
    ):
        yield first, True
        return
    is_code = name in _QUOTING or name in STATEMENTS or name in bridging.functions
    if is_code or watches_code(name) or name == "~" or name.endswith("<-"):
        return
    data = argument(node, "data")
    for value in node.operands:
        # Any other argument may name the columns of a frame that the function is given.
        is_subject = value is (data or first) and node.arguments[0].name in (None, "x", "data")
        is_plain = is_subject or value is data or argument(node, "newdata") is value
        if is_plain or _holds_only_frames_and_fits(t, value):
            yield value, False


def _translate_argument(t: Translator, bridging: Bridging, node: Call) -> Code | None:
    """An argument in Python, if that leaves less in R."""
    place = node.span, node.name, len(node.arguments)
    # Our tables are in Markdown and have no style, and what R adds to one depends on both.
    if place in bridging.wholly_in_r or any(is_call(part, *_TABLES) for part in walk(node)):
        return None
    restart = t.checkpoint()
    with suppress(Untranslatable):
        code = t.value(node)
        result = code.kind.result if code.kind.shape is Shape.RESULT else FittedModel
        can_cross = code.kind.shape not in _KEPT_IN_PYTHON and issubclass(
            result or object, FittedModel
        )
        if can_cross and code.kind != FROM_R:
            return code
    restart()
    bridging.wholly_in_r.add(place)
    return None


def _find_pieces(
    t: Translator, bridging: Bridging, node: Node
) -> Iterator[tuple[Node, Code, bool]]:
    """The parts of the code that Python computes, each with whether a pipe brings it."""
    waiting = [] if bridging.imposed else list(_plain_arguments(t, bridging, node))[::-1]
    while waiting:
        part, is_piped = waiting.pop()
        if not isinstance(part, Call) or part.name in _TRIVIAL:
            continue
        # R may compute an argument twice, or never, which shows if it draws or prints.
        effects = t.effects_of(part)
        may_move = Effect.CHANGES not in effects and (is_piped or Effect.ACTS not in effects)
        is_worth_it = is_piped or any(map(t.kind_of, variables(part)))
        if may_move and is_worth_it and (code := _translate_argument(t, bridging, part)):
            yield part, code, is_piped
        else:
            waiting += list(_plain_arguments(t, bridging, part))[::-1]


def _free_names(node: Node) -> set[str]:
    """The names in the code, less those that stand only for a parameter of its functions."""
    found = {part.name for part in own_nodes(node) if isinstance(part, Symbol)}
    for part in own_nodes(node):
        if isinstance(part, Function):
            inner = set().union(*map(_free_names, children(part)))
            found |= inner - {one.name for one in part.parameters}
    return found


def _mentioned_names(node: Node) -> Iterator[str]:
    """The names that R may look up: in the code, and in the text of a template or a formula."""
    outside = _free_names(node)
    yield from (name for name in variables(node) if name in outside)
    for part in walk(node):
        if isinstance(part, Call) and part.name:
            yield part.name
        elif re.search("[{~]", text := text_of(part) or ""):
            yield from _WORD.findall(text)


def _pass_variables(t: Translator, bridging: Bridging, node: Node) -> dict[str, Code]:
    """By R's name, the script's variables that the code mentions, and that surely exist."""
    passed = {}
    for name in dict.fromkeys(_mentioned_names(node)):
        scope, kind = next((pair for pair in t.bindings(name) if pair[1]), (t.top, None))
        if scope is t.top:
            is_sure = name in scope.certain and name not in t.names.maybe_removed
            if kind and is_sure:
                passed[name] = t.read(name, kind)
            elif name in t.names.at_top_level:
                bridging.reached[name] = None
        elif kind and name in scope.variables:
            passed[name] = t.read(name, kind)
    return passed


def _hides_column(t: Translator, name: str) -> bool:
    """Whether the variable is nearer than a frame's columns, as one made inside `with` is."""
    outer = dropwhile(lambda scope: name not in scope.variables, t.scope.chain())
    return is_syntactic(name) and any(scope.mask for scope in outer)


def _as_keywords(passed: Mapping[str, Code]) -> list[Passed]:
    """A variable goes by its Python name, unless R could take that for another's."""
    spellings = [variable_name(name) for name in passed]
    return [
        (spelled if spellings.count(spelled) == 1 else name, code)
        for spelled, (name, code) in zip(spellings, passed.items(), strict=True)
    ]


def _note_assignments(t: Translator, bridging: Bridging, node: Node) -> None:
    """R hands the global variables that it assigns back to the twin."""
    outer = (target_of(part, ("<<-",)) for part in own_nodes(node))
    for name in filter(None, (*assigned_variables(node), *outer)):
        bridging.reached[name] = None
        t.top.set(name, FROM_R, certain=False)


def write_call(t: Translator, bridging: Bridging, node: Node, autoprint: bool) -> Code:
    """With `autoprint`, R prints the value as its top level would."""
    code = _code_of(t, node)
    places = {
        id(part): read.span
        for part, read in zip(walk(node), walk(parse_expression(code)), strict=False)
    }
    computed: dict[str, Code] = {}
    piped: dict[str, Code] = {}
    found = [
        (places[id(part)], value, is_piped)
        for part, value, is_piped in _find_pieces(t, bridging, node)
    ]
    for span, value, is_piped in sorted(found, key=lambda piece: piece[0], reverse=True):
        if is_piped:
            name = t.names.fresh("piped", frozenset(piped))
            code, piped[name] = code[: span.start] + name + code[span.end :], value
        else:
            computed = {code[span.start : span.end]: value} | computed
    left = parse_expression(code)
    moved = {span.start: span.end for span, _, is_piped in found if not is_piped}
    bridging.scenes.note_in_r(left)
    bridging.ggplots.give_to_r(t, left)
    bridging.packages |= dict.fromkeys(filter(None, map(package_of, walk(left))))
    passed: list[Passed] = [(None, " ".join(map(string, re.split(r"(?<=\n)", code))))]
    given = _pass_variables(t, bridging, left)
    if moved and not piped:
        given = _drop_unused(given, left, moved)
    for name in [name for name in given if name == "autoprint" or _hides_column(t, name)]:
        computed[name] = given.pop(name)
    if computed:
        items = (f"{string(text)}: {value}" for text, value in computed.items())
        passed.append((None, f"{{{', '.join(items)}}}"))
    passed += [(None, scope.mask) for scope in t.scope.chain() if scope.mask]
    passed += _as_keywords(piped | given)
    _note_assignments(t, bridging, node)
    return Code(
        call_text("r.in_r", [*passed, ("autoprint", "True")] if autoprint else passed), FROM_R
    )


def _drop_unused(given: dict[str, Code], node: Node, moved: Mapping[int, int]) -> dict[str, Code]:
    """Leave out the variables that only the pieces computed in Python mention."""
    outside = set()
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if moved.get(part.span.start) != part.span.end:
            outside.update([part.name] if isinstance(part, Symbol) else [])
            outside.update(_WORD.findall(text_of(part) or ""))
            waiting += children(part)
    return {name: code for name, code in given.items() if name in outside}
