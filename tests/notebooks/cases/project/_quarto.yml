project:
  execute-dir: project
execute:
  error: true
knitr:
  opts_chunk:
    comment: "##"
