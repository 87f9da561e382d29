"""The idioms, in the order in which they are tried. words.py has the conditions of their words."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from pyglmr.migrate import static_types
from pyglmr.migrate.code import Binding, Code
from pyglmr.migrate.idioms import words  # noqa: F401
from pyglmr.migrate.idioms.matching import Idiom, Site
from pyglmr.migrate.inference.frames import drop_columns, pick_columns
from pyglmr.migrate.inference.indexing import Place, kind_after_replacement, with_item
from pyglmr.migrate.rules import ownership
from pyglmr.migrate.static_types import ATOMIC, NUMERIC, Kind, Mode, Shape
from pyglmr.migrate.translator import Translator
from pyglmr.syntax.queries import root


def _is_of_numbers(site: Site) -> bool:
    """pandas' text and factors sort, and mark what is missing, otherwise than R's."""
    site.checks.append(lambda: site.t.readings.rely_on([Code("", site.subject)]))
    return site.subject.mode in NUMERIC and site.subject.is_clean


def _is_of_doubles(site: Site) -> bool:
    return site.subject.mode is Mode.DOUBLE


def _is_of_counts(site: Site) -> bool:
    return site.subject.shape is Shape.TABLE


def _shows_all_gaps(site: Site) -> bool:
    """pandas does not count as missing a NaN that stands beside an NA."""
    columns = site.subject.columns.values()
    site.checks.append(lambda: site.t.readings.rely_on_finite(site.subject))
    return all(kind.is_clean or kind.present for kind in columns)


def _is_known_double(site: Site) -> bool:
    return site.codes["DOUBLE"].kind.is_known


def _is_still_private(site: Site) -> bool:
    """The value may have come from a function that keeps the variable."""
    return ownership.holds(site.t, root(site.node.operands[0]) or "", "private")


def _is_private_list(site: Site) -> bool:
    holds_itself = root(site.nodes["OWN"]) in ownership.find_held(site.t, site.nodes["VALUE"])
    is_list = site.subject.shape not in ATOMIC | {Shape.FRAME}
    return is_list and _is_still_private(site) and not holds_itself


def _is_private_frame(site: Site) -> bool:
    return _is_still_private(site) and site.codes["OWN"].kind.shape is Shape.FRAME


def _is_no_tibble(site: Site) -> bool:
    """A tibble gives a frame for one column, and its columns may have names."""
    return not next(iter(site.codes.values())).kind.tibble


def _some_rows(site: Site, kind: Kind) -> Kind:
    """No row of NA has come in."""
    return replace(site.codes["FRAME"].kind.with_some_rows(), rows=_kept_rows(site))


def _kept_rows(site: Site) -> Hashable:
    mask = site.nodes.get("MASK")
    return mask and static_types.rows_kept_by(site.translate(mask, Translator.operand).kind)


def _either_constant(site: Site, kind: Kind) -> Kind:
    return static_types.join(site.codes["YES"].kind, site.codes["NO"].kind)


def _after_renaming(site: Site, held: Kind) -> Kind:
    old = site.codes.get("OLD_NAME")
    name = old.kind.text if old else list(held.columns)[int(site.codes["ONE_COLUMN"].text)]
    new = site.codes["NEW_NAME"].kind.text or ""
    return replace(held, columns={new if n == name else n: k for n, k in held.columns.items()})


def _cell(site: Site, kind: Kind) -> Kind:
    if site.subject.shape is Shape.TABLE:
        return _count(site, kind)
    return _item(site, kind)


def _count(site: Site, kind: Kind) -> Kind:
    return replace(static_types.COUNT, numpy=True, surely_numpy=True)


def _item(site: Site, kind: Kind) -> Kind:
    subject = site.subject
    is_number, nonzero = subject.mode is not Mode.TEXT, bool(subject.coefficients)
    item = replace(subject.item(), within=None, nonzero=nonzero, as_read=subject.as_read)
    return replace(item, numpy=is_number, surely_numpy=is_number, tame=subject.tame)


def _named_items(site: Site, kind: Kind) -> Kind:
    """Some of the subject's items, in a Series that has their names."""
    subject = site.subject
    items = static_types.of_items([subject], Shape.VECTOR, subject.mode, tame=subject.tame)
    return replace(items, flat=True, array=True, named=True, as_read=subject.as_read)


def _named_item(site: Site, kind: Kind) -> Kind:
    return replace(_named_items(site, kind), lone=True, nonzero=bool(site.subject.coefficients))


def _for_each_coefficient(site: Site, kind: Kind) -> Kind:
    return replace(_named_items(site, kind), coefficients=site.subject.coefficients, rows=kind.rows)


def _has_several_coefficients(site: Site, least: int = 1) -> bool:
    """A column of a matrix of one row has no name."""
    known = site.subject.coefficients
    return bool(known and known.are_kept and len(known.labels) > least)


def _is_of_coefficients(site: Site) -> bool:
    """Their matrices have two columns or more, but for the `vcov` of one."""
    return bool(site.subject.coefficients and (site.subject.present or not site.subject.count))


def _some_items(site: Site, kind: Kind) -> Kind:
    """What a mask keeps of the subject is held as the subject is."""
    subject = site.subject
    items = static_types.of_items([subject], subject.shape, subject.mode, as_read=subject.as_read)
    return replace(items, flat=True, array=True, bare=subject.bare, rows=_kept_rows(site))


def _number(site: Site, kind: Kind) -> Kind:
    return site.codes["LONE"].kind


def _named_columns(site: Site, kind: Kind) -> Kind:
    return pick_columns(site.subject, site.codes["NAMES"].kind.texts)


def _has_known_types(site: Site) -> bool:
    """pandas counts durations as numbers. R would make a vector of one column."""
    columns = site.subject.columns.values()
    site.checks.append(lambda: site.t.readings.rely_on(Code("", kind) for kind in columns))
    modes = NUMERIC | {Mode.TEXT, Mode.LOGICAL, Mode.FACTOR}
    is_known = all(kind.mode in modes and not kind.may_be_logical for kind in columns)
    return is_known and sum(kind.mode in NUMERIC for kind in columns) > 1


def _numeric_columns(site: Site, kind: Kind) -> Kind:
    frame = site.subject
    return pick_columns(frame, [name for name, one in frame.columns.items() if one.mode in NUMERIC])


def _is_wide(site: Site) -> bool:
    """R would make a vector of the one column that is left."""
    site.checks.append(lambda: site.t.readings.rely_on_width(site.subject, 3))
    return len(site.subject.columns) > 2


def _any_column(site: Site, kind: Kind) -> Kind:
    frame = site.subject
    return replace(frame.with_other_columns().column(""), shape=Shape.COLUMN, rows=frame.rows)


def _name(site: Site, kind: Kind) -> Kind:
    return static_types.STRING


def _other_columns(site: Site, kind: Kind) -> Kind:
    return drop_columns(site.subject, site.codes["EXCLUDED"].kind.texts)


def _column(site: Site, kind: Kind) -> Kind:
    return replace(kind, shape=Shape.COLUMN, bare=False, rows=None)


def _counts_by_column(site: Site, kind: Kind) -> Kind:
    return Kind(Shape.VECTOR, Mode.INTEGER, present=True, flat=True, array=True)


def _after_change(site: Site, held: Kind) -> Kind:
    """The subject has some other items, and keeps its length."""
    old, new = site.subject, (site.codes.get("ITEM") or site.codes["DOUBLE"]).kind
    mode = Mode.DOUBLE if "DOUBLE" in site.codes else old.mode
    as_read = static_types.missing_as_read([old, new])
    kind = static_types.of_items([old, new], old.shape, mode, as_read=as_read)
    if held.shape is Shape.FRAME:
        return held.with_column(site.codes["COLUMN"].kind.text or "", kind)
    return replace(
        kind, flat=old.flat, bare=old.bare, array=True, rows=old.rows, extents=old.extents
    )


def _after_method(site: Site, held: Kind) -> Kind:
    """`fillna` and `clip` bring in no missing value: given one, they change nothing."""
    old, name = site.subject, site.codes["COLUMN"].kind.text or ""
    new = replace(_after_change(site, held).column(name), clean=True)
    return held.with_column(name, replace(new, present=old.present, as_read=old.as_read))


def _after_put(site: Site, held: Kind) -> Kind:
    target, value = site.node.operands[0], site.codes["VALUE"].kind
    given = iter(
        Place(site.nodes[word], site.codes[word].kind) for word in site.nodes if "INDEX" in word
    )
    places = [next(given) if one.value else None for one in target.arguments[1:]]  # type: ignore[union-attr]
    if site.subject.shape not in ATOMIC | {Shape.FRAME}:
        ownership.release(site.t, site.nodes["VALUE"], value)
    if "NEW_COLUMN" not in site.codes:
        return kind_after_replacement(held, places, value)
    name = site.codes["NEW_COLUMN"].kind.text or ""
    column = kind_after_replacement(site.subject, places, value) if held.has(name) else None
    return with_item(held, name, column or static_types.VALUE)


VALUES = [
    # Rows of a frame.
    Idiom("FRAME[!duplicated(FRAME), ]", "{FRAME}.drop_duplicates()"),
    Idiom(
        "FRAME[order(FRAME$COLUMN), ]",
        '{FRAME}.sort_values({COLUMN}, kind="stable")',
        _is_of_numbers,
    ),
    *(
        Idiom(
            f"FRAME[order({key}), ]",
            '{FRAME}.sort_values({COLUMN}, ascending=False, kind="stable")',
            _is_of_numbers,
        )
        for key in ("-FRAME$COLUMN", "FRAME$COLUMN, decreasing = TRUE")
    ),
    Idiom("FRAME[which(TEST), ]", "{FRAME}[{TEST}]", gives=_some_rows),
    Idiom("FRAME[ROWS, ]", "{FRAME}.iloc[{ROWS}]", gives=_some_rows),
    Idiom("FRAME[AT, ]", "{FRAME}.iloc[[{AT}]]", gives=_some_rows),
    Idiom("FRAME[SOME, ]", "{FRAME}.iloc[{SOME}]", gives=_some_rows),
    Idiom("FRAME[-UNWANTED, ]", "{FRAME}.drop({FRAME}.index[{UNWANTED}])"),
    Idiom("FRAME[ROWS, COLUMNS]", "{FRAME}.iloc[{ROWS}, {COLUMNS}]"),
    Idiom(
        "KNOWN_FRAME[ROWS, ONE_COLUMN]", "{KNOWN_FRAME}.iloc[{ROWS}, {ONE_COLUMN}]", gives=_column
    ),
    Idiom("FRAME[DRAWN, ]", "{FRAME}.iloc[{DRAWN} - 1]"),
    Idiom("FRAME[-DRAWN, ]", "{FRAME}.drop({FRAME}.index[{DRAWN} - 1])"),
    Idiom("FRAME[SHARE, ]", "{FRAME}.take({SHARE} - 1)"),
    Idiom("FRAME[-SHARE, ]", "{FRAME}.drop({FRAME}.index[{SHARE} - 1])"),
    Idiom("FRAME[PARTITION, ]", "{FRAME}.iloc[{PARTITION} - 1]"),
    Idiom("FRAME[-PARTITION, ]", "{FRAME}.drop({FRAME}.index[{PARTITION} - 1])"),
    Idiom("FRAME[MASK, ]", "{FRAME}[{MASK}]", gives=_some_rows),
    Idiom("FRAME[MASK, COLUMNS]", "{FRAME}[{MASK}].iloc[:, {COLUMNS}]"),
    Idiom("FRAME[MASK, NAMES]", "{FRAME}.loc[{MASK}, {NAMES}]"),
    # Items of a column.
    Idiom("FRAME[MASK, COLUMN_NAME]", "{FRAME}.loc[{MASK}, {COLUMN_NAME}]", gives=_column),
    Idiom("ANY_FRAME$COLUMN[MASK]", "{ANY_FRAME}.loc[{MASK}, {COLUMN}]", _is_no_tibble, _column),
    Idiom("ANY_FRAME$COLUMN[SOME]", "{ANY_FRAME}[{COLUMN}].iloc[{SOME}]", _is_no_tibble, _column),
    Idiom(
        "ANY_FRAME$COLUMN[DRAWN]", "{ANY_FRAME}[{COLUMN}].iloc[{DRAWN} - 1]", _is_no_tibble, _column
    ),
    # Columns of a frame.
    Idiom(
        "KNOWN_FRAME[, COLUMN_NAME]",
        "{KNOWN_FRAME}[{COLUMN_NAME}]",
        _is_no_tibble,
    ),
    *(
        idiom
        for comma in (", ", "")
        for idiom in (
            Idiom(f"ANY_FRAME[{comma}NAMES]", "{ANY_FRAME}[{NAMES}]", gives=_named_columns),
            Idiom(
                f"KNOWN_FRAME[{comma}sapply(KNOWN_FRAME, is.numeric)]",
                '{KNOWN_FRAME}.select_dtypes("number")',
                _has_known_types,
                _numeric_columns,
            ),
            Idiom(
                f"KNOWN_FRAME[{comma}!names(KNOWN_FRAME) %in% EXCLUDED]",
                "{KNOWN_FRAME}.loc[:, ~{KNOWN_FRAME}.columns.isin({EXCLUDED})]",
                gives=_other_columns,
            ),
        )
    ),
    Idiom("KNOWN_FRAME[, ONE_COLUMN]", "{KNOWN_FRAME}.iloc[:, {ONE_COLUMN}]"),
    Idiom("ANY_FRAME[[KEY]]", "{ANY_FRAME}[{KEY}]", gives=_any_column),
    Idiom("ANY_FRAME[, KEY]", "{ANY_FRAME}[{KEY}]", _is_no_tibble, _any_column),
    Idiom("KNOWN_FRAME[, ncol(KNOWN_FRAME)]", "{KNOWN_FRAME}.iloc[:, -1]", _is_no_tibble),
    Idiom("KNOWN_FRAME[, -ncol(KNOWN_FRAME)]", "{KNOWN_FRAME}.iloc[:, :-1]", _is_wide),
    Idiom("KNOWN_FRAME[, 2:ncol(KNOWN_FRAME)]", "{KNOWN_FRAME}.iloc[:, 1:]", _is_wide),
    *(
        Idiom(
            f"{names}(KNOWN_FRAME)[ONE_COLUMN]", "{KNOWN_FRAME}.columns[{ONE_COLUMN}]", gives=_name
        )
        for names in ("names", "colnames")
    ),
    Idiom("READ_FRAME[, J]", "{READ_FRAME}.iloc[:, {J}]"),
    Idiom("KNOWN_FRAME[, COLUMNS]", "{KNOWN_FRAME}.iloc[:, {COLUMNS}]"),
    Idiom("KNOWN_FRAME[COLUMNS]", "{KNOWN_FRAME}.iloc[:, {COLUMNS}]"),
    Idiom(
        "KNOWN_FRAME[, -LEFT_OUT]", "{KNOWN_FRAME}.drop(columns={KNOWN_FRAME}.columns[{LEFT_OUT}])"
    ),
    Idiom(
        "KNOWN_FRAME[-LEFT_OUT]", "{KNOWN_FRAME}.drop(columns={KNOWN_FRAME}.columns[{LEFT_OUT}])"
    ),
    Idiom(
        "sapply(KNOWN_FRAME, function(X) sum(is.na(X)))",
        "{KNOWN_FRAME}.isna().sum()",
        _shows_all_gaps,
        _counts_by_column,
    ),
    Idiom(
        "sapply(KNOWN_FRAME, function(X) length(unique(X)))",
        "{KNOWN_FRAME}.nunique(dropna=False)",
        gives=_counts_by_column,
    ),
    # Cells of a table, or of a model's table of coefficients.
    Idiom("GRID[I, J]", "{GRID}.iloc[{I}, {J}]", gives=_cell),
    Idiom("GRID[ROW_LABEL, COLUMN_LABEL]", "{GRID}.loc[{ROW_LABEL}, {COLUMN_LABEL}]", gives=_cell),
    Idiom("GRID[I, COLUMN_LABEL]", "{GRID}[{COLUMN_LABEL}].iloc[{I}]", gives=_cell),
    Idiom("GRID[ROW_LABEL, J]", "{GRID}.loc[{ROW_LABEL}].iloc[{J}]", gives=_cell),
    # A Series that has a name would pass for a column, whose items have none.
    *(
        Idiom(f"GRID[{place}]", f"{{GRID}}{python}.rename(None)", when, gives)
        for place, python, when, gives in (
            (", J", ".iloc[:, {J}]", _has_several_coefficients, _for_each_coefficient),
            (
                ", COLUMN_LABEL",
                "[{COLUMN_LABEL}]",
                _has_several_coefficients,
                _for_each_coefficient,
            ),
            ("-1, J", ".iloc[1:, {J}]", partial(_has_several_coefficients, least=2), _named_items),
            ("I, ", ".iloc[{I}]", _is_of_coefficients, _named_items),
            ("ROW_LABEL, ", ".loc[{ROW_LABEL}]", _is_of_coefficients, _named_items),
        )
    ),
    Idiom("sum(GRID[I, ])", "{GRID}.iloc[{I}].sum()", _is_of_counts, _count),
    Idiom("sum(GRID[, J])", "{GRID}.iloc[:, {J}].sum()", _is_of_counts, _count),
    Idiom("sum(GRID[I, SEVERAL])", "{GRID}.iloc[{I}, {SEVERAL}].sum()", _is_of_counts, _count),
    Idiom("sum(GRID[SEVERAL, J])", "{GRID}.iloc[{SEVERAL}, {J}].sum()", _is_of_counts, _count),
    # Single items and numbers.
    Idiom("ARRAY[AT]", "{ARRAY}[{AT}]", gives=_item),
    Idiom("NUMBERS[AT]", "{NUMBERS}[{AT}]", gives=_item),
    Idiom("ARRAY[AT_ROW, AT_COLUMN]", "{ARRAY}[{AT_ROW}, {AT_COLUMN}]", gives=_item),
    Idiom("SOME_FRAME$READ_COLUMN[AT]", "{SOME_FRAME}[{READ_COLUMN}].iloc[{AT}]", gives=_item),
    Idiom("SOME_FRAME[AT, READ_NAME]", "{SOME_FRAME}[{READ_NAME}].iloc[{AT}]", gives=_item),
    # Items of a vector.
    Idiom("NAMED[[I]]", "{NAMED}.iloc[{I}]", gives=_item),
    Idiom("NAMED[[COEFFICIENT]]", "{NAMED}[{COEFFICIENT}]", gives=_item),
    Idiom("NAMED[AT]", "{NAMED}.iloc[[{AT}]]", gives=_named_item, alone="{NAMED}.iloc[{AT}]"),
    Idiom(
        "NAMED[COEFFICIENT]",
        "{NAMED}[[{COEFFICIENT}]]",
        gives=_named_item,
        alone="{NAMED}[{COEFFICIENT}]",
    ),
    Idiom("NAMED[SOME]", "{NAMED}.iloc[{SOME}]", gives=_named_items),
    Idiom("NAMED[-1]", "{NAMED}.iloc[1:]", gives=_named_items),
    Idiom("NAMED[MASK]", "{NAMED}[{MASK}]", gives=_named_items),
    Idiom("VECTOR[MASK]", "{VECTOR}[{MASK}]", gives=_some_items),
    Idiom("VECTOR[DRAWN]", "{VECTOR}.take({DRAWN} - 1)", gives=_some_items),
    Idiom("NAMED[DRAWN]", "{NAMED}.iloc[{DRAWN} - 1]", gives=_named_items),
    *(Idiom(f"{name}(LONE)", "{LONE}", gives=_number) for name in ("as.numeric", "unname")),
    Idiom("LIST[[I]]", "{LIST}[{I}]"),
    Idiom(
        "ifelse(FLAG, YES, NO)",
        "{YES} if {FLAG} else {NO}",
        gives=_either_constant,
        binding=Binding.CONDITIONAL,
    ),
    Idiom("FIRST:LAST", "np.arange({FIRST}, {LAST})"),
    Idiom("sqrt(NOT_NEGATIVE)", "math.sqrt({NOT_NEGATIVE})"),
    Idiom("log(POSITIVE)", "math.log({POSITIVE})"),
]
_COLUMN = "{ANY_FRAME}[{COLUMN}]"
_AS_DOUBLES = f"{_COLUMN} = r.as_numeric({_COLUMN})"
CHANGES = [
    *(
        Idiom(
            f"{names}(KNOWN_FRAME)[{place}] <- NEW_NAME",
            "{KNOWN_FRAME} = {KNOWN_FRAME}.rename(columns={" + old + ": {NEW_NAME}})",
            gives=_after_renaming,
            needs=None,
        )
        for names in ("names", "colnames")
        for place, old in (
            ("ONE_COLUMN", "{KNOWN_FRAME}.columns[{ONE_COLUMN}]"),
            (f"{names}(KNOWN_FRAME) == OLD_NAME", "{OLD_NAME}"),
        )
    ),
    # R makes doubles of a column of integers, even if no item changes.
    *(
        Idiom(
            f"ANY_FRAME$COLUMN[{test}] <- DOUBLE",
            f"{start}.{method}",
            when,
            _after_method,
            needs="owned",
        )
        for test, method in (
            ("is.na(ANY_FRAME$COLUMN)", "fillna({DOUBLE})"),
            ("ANY_FRAME$COLUMN > DOUBLE", "clip(upper={DOUBLE})"),
            ("ANY_FRAME$COLUMN < DOUBLE", "clip(lower={DOUBLE})"),
        )
        for start, when in ((f"{_COLUMN} = {_COLUMN}", _is_of_doubles), (_AS_DOUBLES, bool))
    ),
    Idiom(
        "ANY_FRAME$COLUMN[TEST] <- ITEM",
        "{ANY_FRAME}.loc[{TEST}, {COLUMN}] = {ITEM}",
        gives=_after_change,
    ),
    Idiom(
        "ANY_FRAME$COLUMN[TEST] <- DOUBLE",
        _AS_DOUBLES + "\n{ANY_FRAME}.loc[{TEST}, {COLUMN}] = {DOUBLE}",
        _is_known_double,
        _after_change,
    ),
    Idiom("ARRAY[AT] <- ITEM", "{ARRAY}[{AT}] = {ITEM}", gives=_after_change),
    Idiom(
        "ARRAY[AT_ROW, AT_COLUMN] <- ITEM",
        "{ARRAY}[{AT_ROW}, {AT_COLUMN}] = {ITEM}",
        gives=_after_change,
    ),
    Idiom("ARRAY[MASK] <- ITEM", "{ARRAY}[{MASK}] = {ITEM}", gives=_after_change),
    # Where less is known, a loop still need not copy its result at each turn.
    Idiom(
        "OWN$NEW_COLUMN[INDEX] <- VALUE",
        "{OWN} = r.put_cell({OWN}, {NEW_COLUMN}, {INDEX}, {VALUE})",
        _is_private_frame,
        _after_put,
    ),
    Idiom(
        "OWN[INDEX] <- VALUE",
        "{OWN} = r.put({OWN}, {INDEX}, value={VALUE})",
        _is_still_private,
        _after_put,
    ),
    Idiom(
        "OWN[INDEX, ] <- VALUE",
        "{OWN} = r.put({OWN}, {INDEX}, ..., value={VALUE})",
        _is_still_private,
        _after_put,
    ),
    Idiom(
        "OWN[INDEX, OTHER_INDEX] <- VALUE",
        "{OWN} = r.put({OWN}, {INDEX}, {OTHER_INDEX}, value={VALUE})",
        _is_still_private,
        _after_put,
    ),
    Idiom(
        "OWN[[INDEX]] <- VALUE",
        "{OWN} = r.put_item({OWN}, {INDEX}, {VALUE})",
        _is_private_list,
        _after_put,
    ),
]
