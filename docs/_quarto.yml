# Built by `python docs/build.py`, which adds the reference pages to a copy of this folder.
project:
  type: website
  resources: [tutorial/]

website:
  title: pyglmr
  page-navigation: true
  sidebar:
    style: docked
    search: true
    collapse-level: 2
    contents:
      - { href: index.md, text: Start here }
      - { href: tutorial.md, text: Tutorial }
      - { href: tutoriel.md, text: Tutoriel (en français) }
      - section: From R to Python
        contents: [migrate.md, twins.md, bridge.md, notebooks.md, departures.md]
      - section: Prove that nothing changed
        contents: [verify.md, ports.md, reports.md, recordings.md]
      - section: Fit and judge a model
        contents: [models.md, formulas.md, methods.md, selection.md, evaluation.md, dask.md]
      - section: Among Python's tools
        contents: [saved-models.md, from-statsmodels.md, scikit-learn.md]
      - section: Handle data
        contents: [files.md, data.md, dates.md, values.md, printing.md, random.md]
      - section: Draw
        contents: [plots.md, plots-base.md, ggplot.md]
      - section: Reference
        contents: [functions.md, auto: reference/*.md]
      - section: The project
        contents: [performance.md, architecture.md, CHANGELOG.md]

format:
  html:
    # Read the pages as GitHub does: `$`, `@`, `~`, `^` and backslashes are R's, and no markup.
    # Quarto's navigation breaks under pandoc's own `gfm` reader.
    from: markdown+gfm_auto_identifiers+lists_without_preceding_blankline-smart-tex_math_dollars-citations-subscript-superscript-raw_tex
    tbl-colwidths: false
    toc: true
    css: site.css
    grid: { body-width: 900px }
