- id: cachevet
  name: cachevet
  description: Find cache faults in every Go module of the repository.
  entry: cachevet -all-modules
  language: golang
  # A change in one file can cause a finding in another, and pre-commit never names a deleted file.
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.0.0
