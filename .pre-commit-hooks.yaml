- id: symreg
  name: symreg
  description: Check the maths in manuscripts.
  entry: symreg check --force-exclude
  language: python
  files: (?i)\.(md|markdown|myst|qmd|rmd|rst|tex|ltx|rnw|ipynb|txt)$
  require_serial: true
