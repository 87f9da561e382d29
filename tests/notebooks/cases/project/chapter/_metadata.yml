execute:
  eval: false
