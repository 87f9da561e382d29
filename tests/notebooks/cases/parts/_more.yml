execute:
  error: true
