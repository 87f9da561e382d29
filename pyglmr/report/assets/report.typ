// One function for each kind of node in tree.py. Each takes a style, a name and its children.
#let ink = rgb("1c2430")
#let soft = rgb("5a6575")
#let rule = 0.5pt + rgb("d5dae2")
#let shade = rgb("f6f8fa")
#let accent = rgb("1f4e8c")
#let mono = "DejaVu Sans Mono"
#let tones = (
  identical: (rgb("17693a"), rgb("e6f4ea")),
  equivalent: (rgb("0d6a70"), rgb("e0f3f4")),
  r-is-wrong: (rgb("1f4e8c"), rgb("e5eefb")),
  unstable: (rgb("7d5300"), rgb("fdf2d5")),
  accepted: (rgb("7d5300"), rgb("fdf2d5")),
  still-in-r: (rgb("7d5300"), rgb("fdf2d5")),
  not-compared: (rgb("5a6575"), rgb("eef1f5")),
  r-fails: (rgb("b3261e"), rgb("fdeceb")),
  different: (rgb("b3261e"), rgb("fdeceb")),
  not-migrated: (rgb("76339c"), rgb("f4eafa")),
)
#let tone(style) = tones.at(style.split(" ").first())
#let all(children) = children.pos().map(child => [#child]).sum(default: [])
#let fixed(body) = {
  set text(font: mono, ligatures: false, hyphenate: false, lang: "en")
  set par(justify: false, leading: 0.5em, spacing: 0.5em)
  body
}

#let pg-span(style, name, ..children) = {
  if style == "large" { text(size: 16pt, weight: "bold", all(children)) }
  else if style == "facts" { text(size: 8.5pt, fill: soft, all(children)) }
  else if style == "strong" { strong(all(children)) }
  else { all(children) }
}
#let pg-anchor(style, name) = [#metadata(none)#label(name)]
#let pg-link(style, name, ..children) = link(label(name), all(children))
#let pg-mono(style, name, ..children) = text(font: mono, size: 0.8em, all(children))
#let pg-sign(style, name, sign) = box(width: 1.15em, text(font: mono, sign))
#let pg-badge(style, name, ..children) = box(
  fill: tone(style).last(), radius: 6pt, inset: (x: 5pt), outset: (y: 2.5pt),
  text(size: 8.5pt, weight: "bold", fill: tone(style).first(), all(children)),
)
#let pg-toggle(..ignored) = none
#let pg-fold(..ignored) = none
#let pg-break(..ignored) = pagebreak(weak: true)
#let pg-together(style, name, ..children) = block(breakable: false, all(children))
#let pg-paragraph(style, name, ..children) = if style == "facts" {
  block(above: 8pt, below: 5pt, sticky: true, text(size: 8.5pt, fill: soft, all(children)))
} else {
  block(width: 22cm, par(justify: true, all(children)))
}

#let pg-banner(style, name, title, detail) = block(
  width: 100%, fill: tone(style).last(), stroke: (left: 4pt + tone(style).first()), inset: 10pt,
  stack(spacing: 8pt, text(fill: tone(style).first(), title), detail),
)
#let pg-rubric(style, name, ..children) = block(below: 7pt, sticky: true, strong(all(children)))
#let pg-item(style, name, ..children) = all(children)
#let pg-list(style, name, ..items) = text(size: 9.5pt, list(spacing: 7pt, ..items))
#let pg-panel(style, name, ..children) = block(
  width: 100%, stroke: (top: 1.5pt + tone(style).first()), inset: (top: 7pt), all(children),
)
#let pg-panels(style, name, ..panels) = grid(columns: (1fr,) * panels.pos().len(), gutter: 16pt, ..panels)
#let pg-tile(style, name, figure, what) = block(
  width: 100%, stroke: rule, radius: 4pt, inset: 9pt, stack(spacing: 6pt, figure, what),
)
#let pg-tiles(style, name, ..tiles) = grid(columns: (1fr,) * tiles.pos().len(), gutter: 8pt, ..tiles)

#let pg-cell(style, name, ..children) = table.cell(align: (left: left, right: right).at(style, default: auto), all(children))
#let pg-head(style, name, ..children) = pg-cell(style, name, text(weight: "bold", fill: soft, all(children)))
#let pg-row(style, name, ..cells) = if style == "header" { (table.header(..cells),) } else { cells.pos() }
// A table that a script printed shrinks to the width of its side.
#let printed-table(rows) = layout(room => {
  let body = table(columns: rows.first().first().children.len(), inset: (x: 0.5em, y: 0.35em), ..rows.flatten())
  set text(size: 8.5pt)
  context text(size: 8.5pt * calc.min(1, 0.98 * room.width / measure(body).width), body)
})
#let pg-kable(style, name, ..children) = block(width: 100%, spacing: 5pt, align(center, all(children)))
#let pg-table(style, name, ..rows) = {
  if style == "printed" { return printed-table(rows.pos()) }
  let (columns, numeric) = (
    verdicts: ((auto, auto, 1fr), (1,)),
    facts: ((auto, 1fr), ()),
    scripts: ((1fr, 1fr, auto, 1fr, auto, auto), (4, 5)),
    acceptances: ((2fr, 2.5fr, 5fr, 1.6fr, auto), ()),
    findings: ((3fr, 2fr), ()),
    environment: ((auto, 1fr, auto, 1fr), ()),
    commands: ((2fr, 4fr, 4fr), ()),
    files: ((1fr, auto, auto, auto, auto), (2,)),
    signatures: ((1fr, 3fr, 1fr, 3fr), ()),
    departures: ((auto, 1fr, 1fr), ()),
    cases: ((8cm, 1.6cm, 1.6cm, 2cm, 2.2cm, 1fr), (1, 2, 3, 4)),
    functions: ((4.2cm, 4.2cm, 1.6cm, 1.6cm, 2cm, 2.2cm, 3.8cm, 1fr), (2, 3, 4, 5)),
  ).at(style)
  set text(size: if style in ("files", "cases", "functions") { 8.5pt } else { 9.5pt })
  table(
    columns: columns,
    rows: if style == "signatures" { (auto, 1.6cm) } else { auto },
    align: (x, y) => if x in numeric { right } else { left },
    inset: (left: 0pt, right: 10pt, y: if style == "facts" { 2.2pt } else { 4.5pt }),
    stroke: if style == "facts" { none } else { (x, y) => (bottom: rule) },
    ..rows.pos().flatten(),
  )
}

#let pg-chip(style, name, side) = {
  text(size: 8pt, weight: "bold", fill: (r: accent, python: rgb("8a5a00"), port: soft).at(style), side)
  h(6pt)
}
#let pg-token(style, name, token) = text(
  fill: (comment: rgb("667080"), string: rgb("17693a"), number: rgb("9a4a00"), keyword: rgb("76339c")).at(style),
  token,
)
#let pg-source(style, name, ..tokens) = block(above: 5pt, fixed(all(tokens)))
#let pg-mark(style, name, part) = box(fill: rgb("f9d66b"), outset: (y: 1.5pt), text(weight: "bold", part))
#let pg-line(style, name, ..parts) = {
  if style == "changed" { highlight(fill: rgb("fdeceb"), all(parts)) }
  else { text(fill: if style == "" { ink } else { soft }, all(parts)) }
}
// Wide output, such as a summary of statsmodels', shrinks by up to a third before it wraps.
#let pg-output(style, name, ..lines) = block(spacing: 5pt, layout(room => {
  let body = fixed(lines.pos().join(linebreak()))
  text(size: 1em * calc.clamp(0.99 * room.width / measure(body).width, 2 / 3, 1), body)
}))
#let pg-condition(style, name, message) = block(spacing: 5pt, inset: (left: 1.15em), fixed(text(
  fill: (warning: rgb("7d5300"), error: rgb("b3261e")).at(style, default: soft), message,
)))
#let pg-picture(file) = align(center, block(spacing: 4pt, image(file, width: 100%, height: 7.2cm, fit: "contain")))
#let pg-input(style, name, ..children) = block(width: 100%, inset: (left: 9pt, right: 4pt, y: 5pt), {
  set text(size: 7.3pt) if style == "alone"
  all(children)
})
#let pg-results(style, name, ..children) = if children.pos().len() > 0 {
  block(width: 100%, inset: (x: 1pt, y: 5pt), all(children))
}
#let pg-sides(style, name, ..parts) = {
  let sides = parts.pos().chunks(2)
  set text(size: if sides.len() > 2 { 6.5pt } else { 7.3pt })
  let row(at, ..options) = block(..options, grid(
    columns: (1fr,) * sides.len(), stroke: (x, y) => if x > 0 { (left: rule) },
    ..sides.map(side => side.at(at)),
  ))
  let has-results = sides.any(side => side.last() != none)
  row(0, fill: shade, sticky: has-results)
  if has-results { row(1, sticky: "captioned" in style) }
}
#let pg-header(style, name, ..parts) = block(
  width: 100%, inset: (x: 6pt, y: 5pt), stroke: (bottom: rule), sticky: true, parts.pos().join(h(1fr)),
)
#let pg-note(style, name, ..children) = block(inset: (x: 9pt, y: 3.5pt), text(
  size: 9pt, fill: if style == "compared" { soft } else { ink }, all(children),
))
#let pg-caption(style, name, caption) = align(center, pg-note("", "", emph(caption)))
#let pg-card(style, name, ..children) = context {
  let card = block.with(
    width: 100%, spacing: 10pt, inset: (left: 1.25pt),
    stroke: (left: 2.5pt + tone(style).first(), rest: rule),
  )
  let body = { set block(spacing: 0pt); all(children) }
  // A short card stays on one page.
  card(breakable: measure(card(body), width: 26.7cm).height > 7cm, body)
}
#let pg-prose(breakable, body) = layout(room => block(
  width: calc.min(room.width, 20cm), breakable: breakable, { set par(justify: true); body },
))
#let pg-callout(style, body) = block(
  width: 20cm, inset: 9pt, breakable: false, body,
  fill: if style == "note" { rgb("f1f6fd") } else { rgb("fef8e8") },
  stroke: (left: 2.5pt + if style == "note" { accent } else { rgb("b97a00") }),
)
#let horizontalrule = line(length: 100%, stroke: rule)

#set document(title: [$heading$], keywords: "pyglmr-report")
#set page(
  paper: "a4", flipped: true, margin: (x: 1.5cm, top: 1.4cm, bottom: 1.6cm),
  footer: context text(size: 8pt, fill: soft)[pyglmr · $heading$ #h(1fr) #counter(page).display("1 / 1", both: true)],
)
#set text(font: "Libertinus Serif", size: 10.5pt, fill: ink, lang: "$language$")
#set table(stroke: (x, y) => (bottom: rule))
#show figure.where(kind: table): set block(breakable: true)
#show link: set text(fill: accent)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(size: 15pt, fill: accent)

#text(size: 22pt, weight: "bold")[$heading$]
#block(above: 10pt, below: 14pt, text(size: 12pt, fill: soft)[$subheading$])

$opening$

$if(sections)$
#block(width: 20cm, breakable: false, outline(title: [$contents$], depth: 1))
$endif$

$body$
