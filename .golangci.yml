version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - intrange
    - makezero
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - revive
    - rowserrcheck
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gosec:
      excludes:
        - G104 # errcheck does this
        # A linter's job is to run the go command on, and open, the files that its user names.
        - G204
        - G304
        - G702
        - G703
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      test:
        begin: false
      tb:
        name: false
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: _test\.go
        linters: [gosec]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/cachevet/cachevet

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
